#pragma once

#include "fixtures.hpp"

namespace terrabake::tests {

inline const std::string tree_file = SOURCE_DIR "/examples/island/tree.glb";
inline const std::string boulder_file = SOURCE_DIR "/examples/island/boulder.glb";

struct Standing {
    Double3 at_m{};
    double turn_degrees = 0;
    double scale = 0;
    Double3 up{};

    auto operator<=>(const Standing&) const = default;
};

/// The instances of one model, decoded as docs/formats.md says.
[[nodiscard]] std::vector<Standing> standing_in(const fs::path& folder, int model = 0);

} // namespace terrabake::tests
