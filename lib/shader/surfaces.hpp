#pragma once

// Each material up to its surface, before any light.

#include "settings/looks.hpp"
#include "shader/tiling.hpp"

namespace terrabake {

/// What the layers give beside their colour.
struct LayerValues {
    std::string roughness{};   ///< the name of a value, or empty
    std::string mean_colour{}; ///< likewise: the colour if each layer were even, for a colour map to replace
    bool tilts = false;        ///< there is a `tilt` for the normal
};

/// Gives `color`: the layers, weighed and tinted. A prop tiles them by its first UV set, and weighs the first four by
/// its vertex colours.
[[nodiscard]] LayerValues add_layers(Shader& shader, const MaterialSettings& settings, const ShadingSettings& shading,
                                     const Material& material, const UvLayout& layout, GroundRange range);

/// The same for a material that has layer sets.
[[nodiscard]] LayerValues add_layer_sets(Shader& shader, const MaterialSettings& settings, const Material& material,
                                         const UvLayout& layout, GroundRange range);

/// The code for the four weights that vertex colours hold. What a prop's leave goes to the fourth layer, or else to the
/// first.
[[nodiscard]] std::string vertex_weights_code(Shader& shader, std::size_t layers);

/// Gives `distant` and `farness`.
void add_far_scale(Shader& shader, Tiling& tiling, const MaterialSettings& settings, const Material& material);

/// With `settings.triplanar`, a chunk's is the cliffs' material.
[[nodiscard]] Shader ground_surface(Geometry geometry, const MaterialSettings& settings, const ShadingSettings& shading,
                                    const Material& material, const Heightfield& field, const UvLayout& layout,
                                    GroundRange range = GroundRange::all);

/// Tints grass with the ground's colour if that is baked, and else as any colour map tints the layer that it grows on.
void add_colour_map_to_grass(Shader& grass, const MaterialSettings& settings, const Material& material,
                             const Heightfield& field, std::size_t layer);

/// What grass and liquids share.
struct Surroundings {
    const Material& material;
    const ShadingSettings& shading;
    Wind wind;
    Double2 terrain_size_m;
    const ActorSettings* actors; ///< null if none reach this material
    bool takes_palettes;
    bool has_rivers = false;
};

[[nodiscard]] Shader liquid_surface(const Look& look, const Surroundings& around);
[[nodiscard]] Shader grass_surface(const GrassSettings& grass, const Double3& box_m, const Surroundings& around);

/// Of a road's texture, whose name it takes.
[[nodiscard]] Shader road_surface(const Texture& texture, const ShadingSettings& shading);

[[nodiscard]] Shader surround_surface(const Surroundings& around);

/// A part of actors.glsl.
[[nodiscard]] std::string actor_part(const Surroundings& around, std::string_view name, Entry texts = {});

/// The code of a loop that has that part's effect once for each actor.
[[nodiscard]] std::string for_each_actor(Shader& shader, const Surroundings& around, std::string_view effect,
                                         ShaderStage stage);

/// Lets a game's palette change `color`.
void add_palette_shift(Shader& shader, const Surroundings& around);

} // namespace terrabake
