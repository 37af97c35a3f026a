#pragma once

#include "settings/flags.hpp"

namespace terrabake {

struct NewProject {
    std::filesystem::path file;
    Texts wanted; ///< the keys that the user must fill in
    std::vector<std::string> warnings;
    Texts left_out{}; ///< of a preset or of a Terrain3D terrain, each with the reason
};

/// Writes a project file with every key explained, or under --preset a short one. The settings in `flags` go into it,
/// and an --output that ends in .toml names it. Throws `Error` if the heightmap cannot be read, or the file exists.
[[nodiscard]] NewProject init_project(const std::filesystem::path& heightmap, Flags flags);

} // namespace terrabake
