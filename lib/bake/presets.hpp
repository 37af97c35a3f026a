#pragma once

// The settings that we would choose for a map on a kind of device.

#include "settings/flags.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

enum class Platform { mobile, web, desktop };

inline constexpr std::array platform_names{"mobile", "web", "desktop"};

/// Adds flags to the user's, which all stand: a choice that does not go with them is left out. `settings` has the
/// heightmap's file and an output folder, and `map` its size and heights. Throws `Error` if the user's flags are bad.
[[nodiscard]] Flags with_preset(Platform platform, Flags flags, const BuildSettings& settings,
                                const HeightmapInfo& map);

} // namespace terrabake
