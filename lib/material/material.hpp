#pragma once

#include "base/image.hpp"
#include "heightmap/heightfield.hpp"
#include "settings/features.hpp"

#include <bit>
#include <string>

namespace terrabake {

using MapSource = Windowed<Image8>;

/// `textures/NAME.png`, which a shader may sample as `u_NAME`. One that spans the terrain has only its shape until the
/// regions are baked.
struct Texture {
    std::string name;
    Image8 image;
    bool repeats = false;
    int anisotropy = 1;
    bool nearest = false;
    int slices = 0;        ///< of a texture array, which lie one under the other; 0 for a plain texture
    bool is_exact = false; ///< so that it must not be compressed
};

/// Where a layer's map is kept.
struct MapPlace {
    int texture = 0; ///< among `layer_textures`
    int channel = 0; ///< the first, of a normal map's two
};

struct Layer {
    std::string name;
    Rgb tint{};
    double tile_size_m = 0;
    int texture = 0;            ///< among `layer_textures`
    std::optional<int> channel; ///< unset for a colour texture
    /// Its height map or else its gray, times `gain` less `bias`, is 1 on average, so that no layer wins for its level.
    double gain = 0;
    double bias = -1;
    std::optional<MapPlace> height;
    std::optional<MapPlace> roughness;
    std::optional<MapPlace> normal;
    Rgb mean{}; ///< of its texels, before the tint
};

/// The colour is reached over this range of heights.
struct GradientStep {
    Rgb colour{};
    Interval heights_m;
};

/// Without layers or a colour map, the gradient alone colours the terrain.
struct Material {
    std::vector<Layer> layers;
    std::vector<Texture> textures;
    std::vector<GradientStep> gradient;
    SplatUv splat_uv = SplatUv::unit;
    Interval heights_m;
    std::vector<std::string> warnings;
    std::string hook; ///< the text of --shader-hook
    /// Where the ground is drawn with layer sets, the layers' own textures, of which the arrays are made.
    std::vector<Texture> set_sources{};
    Double2 size_m{};                     ///< of the terrain
    std::optional<double> far_ground_m{}; ///< the distance from which far tiles take the place of the layers
    bool goes_beyond_rim = false;         ///< with land or with the sea
};

[[nodiscard]] inline bool has_layer_sets(const Material& material) {
    return !material.set_sources.empty();
}

[[nodiscard]] inline const std::vector<Texture>& layer_textures(const Material& material) {
    return has_layer_sets(material) ? material.set_sources : material.textures;
}

constexpr const char* colour_map_name = "colour_map";
constexpr const char* grass_colour_map_name = "grass_colour_map"; ///< where the ground's is cut into pages
constexpr const char* grass_ground_name = "grass_ground";         ///< the ground's colour, for --grass-tint
constexpr const char* grass_texture_name = "grass_blades";
constexpr const char* far_colour_name = "far_colour";
constexpr const char* far_normals_name = "far_normals";

constexpr const char* surround_colour_name = "surround_colour";
constexpr const char* surround_normals_name = "surround_normals";

constexpr const char* far_material = "far_ground";
constexpr const char* surround_material = "surround";

/// What a colour map is divided by is held above this, where the ground is all but black.
constexpr double least_mean_colour = 0.02;

/// The least that a layer's height counts for, which keeps a lone layer from vanishing in its own pits.
constexpr double least_layer_height = 0.1;

[[nodiscard]] inline std::string file_of(const Texture& texture) {
    return "textures/" + texture.name + ".png";
}

[[nodiscard]] inline std::string astc_file_of(const Texture& texture) {
    return "textures/" + texture.name + ".ktx2";
}

[[nodiscard]] inline std::string sampler_of(const Texture& texture) {
    return "u_" + texture.name;
}

[[nodiscard]] inline std::string channels_of(const Layer& layer) {
    return layer.channel ? std::string(1, "rgba"[*layer.channel]) : "rgb";
}

[[nodiscard]] inline std::string channels_of(MapPlace place, std::size_t count = 1) {
    return std::string("rgba").substr(place.channel, count);
}

[[nodiscard]] inline std::string tint_uniform(std::size_t layer) {
    return "u_tint" + std::to_string(layer + 1);
}

[[nodiscard]] inline Rgb tinted_mean(const Layer& layer) {
    return {layer.mean[0] * layer.tint[0], layer.mean[1] * layer.tint[1], layer.mean[2] * layer.tint[2]};
}

/// Only then can OpenGL ES 2 and WebGL 1 repeat it, or give it mipmaps.
[[nodiscard]] inline bool has_power_of_two_sides(const Texture& texture) {
    return std::has_single_bit(texel_count(texture.image) / std::max(texture.slices, 1));
}

/// Null if there is none.
[[nodiscard]] const Texture* find_texture(const Material& material, std::string_view name);

/// The layers' own tints, named "default", and then the user's with every tint filled in.
[[nodiscard]] std::vector<std::pair<std::string, std::vector<Rgb>>> palettes_of(const Material& material,
                                                                                const MaterialSettings& settings);

/// The fraction by which a palette's tints brighten or darken one layer or, with none given, all layers at least.
[[nodiscard]] Rgb palette_shift(const Material& material, std::span<const Rgb> tints, std::optional<std::size_t> layer);

/// The user's stops or, if nothing else colours the terrain either, sand, grass, rock and snow.
[[nodiscard]] std::vector<GradientStep> make_gradient(const std::vector<GradientStop>& stops, bool is_coloured,
                                                      Interval heights_m);

/// From 0 at `from` to 1 at `to`, level at both ends.
[[nodiscard]] inline double smooth_ramp(double value, double from, double to) {
    const double fraction = from == to ? (value >= to ? 1 : 0) : std::clamp((value - from) / (to - from), 0.0, 1.0);
    return fraction * fraction * (3 - 2 * fraction);
}

/// What is likely to surprise the user once the material is drawn. `shown_layers` has a bit for each layer that has
/// weight somewhere.
[[nodiscard]] std::vector<std::string> material_warnings(const Material& material, std::uint32_t shown_layers);

} // namespace terrabake
