#pragma once

// A layer's normal, roughness and height maps, from their files to the channels that hold them.

#include "material/layer_files.hpp"
#include "material/material.hpp"

#include <functional>

namespace terrabake {

using ImageReader = std::function<Image16(const std::filesystem::path&)>;

/// Each is empty or as large as the layer's image.
struct LayerMaps {
    Image8 height;
    Image8 roughness;
    Image8 normal; ///< x and y, as OpenGL has them
    std::vector<std::string> warnings;
};

/// `found` has its files found, and `image` is its colour. Throws a bad-input error for a map of another
/// kind. One that is of no use is left out, with a warning.
[[nodiscard]] LayerMaps read_maps(const LayerSettings& found, const Image16& image, MapUses uses,
                                  const ImageReader& read_image);

/// Some sets have the roughness of a single waxy blade or wet pebble. Seen along the ground, that mirrors the sky. This
/// raises such a map, with a warning that names its `file`.
void dull_wet_look(LayerMaps& maps, const std::filesystem::path& file);

/// Once the layers have their own textures, fills the channels that those leave, and then further textures.
void place_maps(std::span<const LayerMaps> maps, Material& material);

} // namespace terrabake
