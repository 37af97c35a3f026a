#pragma once

#include "settings/flags.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

[[nodiscard]] HeightmapInfo info_with_flags(const std::filesystem::path& heightmap, const Flags& flags);

/// Which images a build of this project file or heightmap takes from each texture set. That is no part of its report,
/// since the images that it leaves may change while the output does not.
[[nodiscard]] std::string texture_sets_info(const std::filesystem::path& input, const Flags& flags);

/// What `terrabake info --json` prints. docs/inputs.md describes it.
[[nodiscard]] std::string info_json(const HeightmapInfo& info);

} // namespace terrabake
