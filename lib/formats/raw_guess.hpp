#pragma once

#include "formats/raw_layout.hpp"

namespace terrabake {

struct RawGuess {
    RawLayout layout;
    std::string remark;  ///< for the user; empty if the usual reading is plainly right
    bool clear = false;  ///< the values themselves decide it, so it holds for the other tiles of a set too
    std::string doubt{}; ///< for the user; that the file may have another shape or more channels
};

/// Picks among the layouts by how smooth each makes the ground. Throws a bad-input error that lists them if the
/// file is rough in all.
[[nodiscard]] RawGuess guess_raw_layout(const HeightmapSettings& settings);

/// What else the values suggest that the file is, with the flags that would settle it; or nothing. Throws that as a
/// bad-input error if the layout cannot be right. With `only_shape`, channels are not considered.
[[nodiscard]] std::string raw_doubt(const HeightmapSettings& settings, const RawLayout& layout, bool only_shape);

} // namespace terrabake
