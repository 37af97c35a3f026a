#pragma once

// The colour that the shader gives the ground before any light, for viewers that do not run the shader.

#include "material/material.hpp"

#include <map>

namespace terrabake {

struct ColourRecipe {
    std::optional<double> sharpness; ///< unset for linear blending
    bool replaces = false;           ///< whether a colour map replaces the layers' average colours
    double anchor_m = 0;             ///< the world x and z at which a repeat starts
    /// By their index and tile size, the textures shrunk to what the map can show of them.
    std::map<std::pair<int, double>, Image8> tiles{};
    bool is_of_layers_alone = false; ///< without the colour map and the gradient
};

/// The windows that a place's colour is read from.
struct ColourSources {
    const Material& material;
    Heightfield field; ///< needs its samples only for a gradient
    Image8 weights;
    Image8 colour_map; ///< may be empty
};

/// For a map whose texels are `texel_m` wide.
[[nodiscard]] ColourRecipe make_recipe(const Material& material, const MaterialSettings& settings, double anchor_m,
                                       double texel_m);

/// From 0 up, where 1 is white.
[[nodiscard]] Double3 base_colour_at(const ColourRecipe& recipe, const ColourSources& sources, double x_m, double z_m);

} // namespace terrabake
