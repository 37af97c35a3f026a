#pragma once

// The settings that we would choose for a map on a kind of device.

#include "settings/flags.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

enum class Platform { mobile, web, desktop };

inline constexpr auto platform_names = std::to_array({"mobile", "web", "desktop"});

[[nodiscard]] int most_fetches_on(Platform platform);

struct PresetChoices {
    Flags flags;
    Texts left_out; ///< each with the reason
};

/// Adds flags to the user's, which all stand: a choice that does not go with them is left out. `settings` has the
/// heightmap's file and an output folder, and `map` its size and heights. Grass goes on the `grass_layers`, or without
/// them on the first. Throws `Error` if the user's flags are bad.
[[nodiscard]] PresetChoices with_preset(Platform platform, Flags flags, const BuildSettings& settings,
                                        const HeightmapInfo& map,
                                        const std::optional<std::vector<int>>& grass_layers = {});

} // namespace terrabake
