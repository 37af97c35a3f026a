#pragma once

// What `init` makes of a Terrain3D terrain.

#include "base/image.hpp"
#include "settings/flags.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

struct Terrain3dProject {
    Flags flags; ///< the user's, and those that carry the terrain over
    std::vector<int> grass_layers{};
    std::map<std::filesystem::path, Image8> images{}; ///< that the asset list holds itself, and where they are to go
    Texts left_out{};                                 ///< each with what to do
};

/// `settings` are those of the user's `flags`, with the data folder as the heightmap. `most_fetches` is a preset's
/// budget. Throws a bad-input error.
[[nodiscard]] Terrain3dProject plan_terrain3d_project(const std::filesystem::path& project, BuildSettings settings,
                                                      Flags flags, std::optional<int> most_fetches);

/// Once a preset has made its choices: keeps the paint finer than the textures, and takes out the maps that its light
/// would not show. `given` are the user's flags. Returns what that leaves out.
[[nodiscard]] Texts settle_terrain3d_project(BuildSettings& settings, const Flags& given, const HeightmapInfo& map);

} // namespace terrabake
