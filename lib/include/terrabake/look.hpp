#pragma once

// What the terrain looks like: its layers, where they lie, and how it is shaded.

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace terrabake {

/// Red, green and blue, as stored in an sRGB image, from 0 to 1. A tint is a factor on those, and may be up to 16.
using Rgb = std::array<float, 3>;

/// Gray layers in the channels of one texture, or a colour texture for each.
enum class LayerMode { packed, colour };

/// What painted weights mean: shares of their sum, shares that leave the rest to a base layer, or masks over one.
enum class SplatMode { sum, base, masks };

/// Whether a normal map's green points up its image, as in OpenGL, or down. `automatic` goes by its name or its slopes.
enum class NormalConvention { automatic, opengl, directx };

/// Whether a colour map multiplies the layers, or takes the place of their average colours.
enum class ColourMapMode { tint, replace };

enum class Blend { height, linear };

/// The baked two are sun, cast shadows and ambient occlusion, worked out in the build. `engine` leaves all to the game,
/// and `engine_diffuse` does so without highlights.
enum class Lighting { lambert, unlit, baked_vertex, baked_map, engine, engine_diffuse };

enum class BakedMap { normals, ridges, colour, occlusion, horizon, heights };

/// What the far tiles of a tree are drawn with.
enum class FarGround { baked, layers };

enum class Engine { gles, godot3, godot4, unity, three };

/// An end that is unset is open. At each other end the layer is half there.
struct RuleRange {
    std::optional<double> from{};
    std::optional<double> to{};
    std::optional<double> fade{}; ///< the width of the change at each end; unset suits the quantity

    bool operator==(const RuleRange&) const = default;
};

/// A layer covers those before it where all its ranges hold.
struct Rule {
    RuleRange height_m{};
    RuleRange slope_degrees{};
    RuleRange curvature_degrees{}; ///< how steeply the ground falls away all round; negative in hollows
    RuleRange aspect_degrees{};    ///< the way that a slope faces, clockwise from -Z; it may run on past 360 to 0
    RuleRange shore_m{};           ///< from the nearest water
    double noise = 0;              ///< how far each border strays, in its fades
    double noise_size_m = 30;      ///< about how long each bend of that is
    bool is_nowhere = false;       ///< for a layer that only paint or a path puts down

    bool operator==(const Rule&) const = default;
};

struct LayerSettings {
    std::filesystem::path file;          ///< an image, or a folder or a .zip with one and its maps
    std::optional<Rgb> tint{};           ///< unset keeps a colour image's own hue, and gives a gray one a ground colour
    std::optional<double> tile_size_m{}; ///< unset means the detail size
    std::filesystem::path weight_map{};  ///< a gray image, instead of a splat map's channel; may be empty
    std::optional<Rule> rule{};          ///< where it lies, beside where it is painted
    std::filesystem::path normal_map{};  ///< empty takes a set's, and "none" does not; so for the other two
    NormalConvention normal_convention = NormalConvention::automatic;
    std::filesystem::path roughness_map{}; ///< gray, or "alpha" for that of the normal map
    std::filesystem::path height_map{};    ///< gray, or "alpha" for that of `file`
    std::optional<double> roughness{};     ///< from 0 to 1 all over, in the place of a map
};

struct Palette {
    std::string name;
    std::vector<std::optional<Rgb>> tints; ///< one for each layer; unset keeps the layer's own
};

struct GradientStop {
    Rgb colour{};
    std::optional<double> height_m{}; ///< set for all stops, or for none to spread them over the relief
};

struct MaterialSettings {
    std::vector<LayerSettings> layers; ///< up to 32
    LayerMode layer_mode = LayerMode::packed;
    std::vector<std::filesystem::path> splats; ///< up to 8
    std::optional<SplatMode> splat_mode;       ///< unset means `sum`, or `masks` if the first layer has no weight map
    bool vertex_weights = false;               ///< in the vertex colours, instead of a texture
    std::optional<double> max_weight_error;    ///< of those, 0.02 to 1; unset means 0.1
    Blend blend = Blend::height;
    std::optional<double> blend_sharpness; ///< of height blending, 0 to 0.9; unset means 0.5
    std::vector<Palette> palettes;
    bool stochastic = false; ///< shift the layers from place to place, so that they do not show their repeats
    bool triplanar = false;  ///< steep ground takes its layers from the side
    std::filesystem::path colour_map{};             ///< an image over the whole terrain; may be empty
    std::optional<ColourMapMode> colour_map_mode{}; ///< unset means `tint`
    std::optional<double> far_tile_size_m{};        ///< of the layers in the distance; unset means no second scale
    std::optional<double> far_distance_m{};         ///< where that is half there; unset means twice its tile size
    FarGround far_ground = FarGround::baked;
};

struct ShadingSettings {
    Lighting lighting = Lighting::lambert;
    std::array<double, 2> sun_degrees{315, 40}; ///< clockwise from -Z seen from above, and above the horizon
    std::optional<double> max_shade_error;      ///< of `baked_vertex`, 0.02 to 1; unset means 0.1
    bool flat = false;
    std::optional<double> specular; ///< strength, 0 to 4
    std::optional<double> rim;      ///< strength, 0 to 4
    std::optional<double> fog_m;    ///< the distance that hides half
    std::optional<Rgb> sky_colour;  ///< of fog and rim light
    std::vector<GradientStop> gradient;
    std::set<BakedMap> maps;
    std::filesystem::path hook{}; ///< a GLSL function that changes the surface before it is lit; may be empty
    bool follow_sun = false;      ///< under `lambert`, take the sun from a light of the game's
};

} // namespace terrabake
