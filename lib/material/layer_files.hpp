#pragma once

// Which files a layer is made of.

#include "terrabake/settings.hpp"

namespace terrabake {

/// The kinds of map that the shader would read.
struct MapUses {
    bool normal = false;
    bool roughness = false;
    bool height = false;
};

[[nodiscard]] MapUses map_uses(const BuildSettings& settings);

/// Whether it is a folder or a .zip, and so holds a colour and its maps.
[[nodiscard]] bool is_texture_set(const std::filesystem::path& path);

/// With a file in the place of a set and of each "alpha", nothing in the place of "none", and the normal map's
/// convention if its name tells that. A set gives only the maps that are of use. Throws a bad-input error if it has no
/// colour, or two of a kind.
[[nodiscard]] LayerSettings with_files_found(LayerSettings layer, MapUses uses);

/// The colour's and the maps', as far as there are any.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const LayerSettings& found);

/// For each layer that is a set, a few lines that say which of its images was taken for what, and which were not.
[[nodiscard]] std::string texture_sets_text(const BuildSettings& settings);

} // namespace terrabake
