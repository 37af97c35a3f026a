#pragma once

// What dresses the terrain. Each part is left out unless its first setting, or a liquid's mask, is given.
// docs/settings.md has each range, and the default of whatever is unset.

#include "terrabake/look.hpp"

namespace terrabake {

/// Painted patterns, or waves that mirror the sky and the sun.
enum class WaterStyle { stylised, natural };

/// Water or lava.
struct LiquidSettings {
    std::optional<double> level_m; ///< with only a mask, each pool fills to its lowest bank
    std::filesystem::path mask;    ///< image whose white parts may be flooded
    std::optional<double> depth_m; ///< at which the bed is hidden
    std::optional<double> foam_depth_m;
    std::optional<Rgb> colour;
    std::optional<Rgb> crest_colour;
    std::optional<Rgb> bed_colour;
    std::optional<Rgb> foam_colour;
    std::filesystem::path texture; ///< foam, surface and bed in R, G and B
    std::optional<double> tile_size_m;
    std::optional<double> speed_m_s;
    std::optional<double> distortion; ///< in repeats, 0 to 1
    std::optional<double> rim;        ///< 0 to 1
    std::optional<double> highlights; ///< 0 to 4
    bool flow = false;
    bool soft_edge = false;
    std::optional<WaterStyle> style{};    ///< of water alone; unset means `stylised`
    std::optional<double> chunk_size_m{}; ///< of its meshes; unset means that of the ground's
    bool horizon = false;                 ///< of water alone: it goes on beyond the rim

    bool operator==(const LiquidSettings&) const = default;
};

/// Whether the bake stores each tuft, or only where grass grows.
enum class GrassPlacement { baked, runtime };

/// Whether all tufts take one colour, or each that of the ground under it.
enum class GrassTint { layer, ground };

struct GrassSettings {
    std::optional<double> density; ///< tufts on a square metre
    std::vector<int> layers;       ///< from 1; empty means the first
    std::optional<Rule> rule;
    std::optional<double> height_m;
    std::optional<double> clump_size_m;
    std::optional<double> distance_m; ///< beyond which none is drawn
    std::optional<int> blades;        ///< in a tuft
    std::optional<Rgb> colour;
    std::optional<Rgb> tip_colour;
    bool gltf = false;                         ///< also with EXT_mesh_gpu_instancing
    std::optional<GrassPlacement> placement{}; ///< unset means `runtime` wherever every engine can
    std::optional<GrassTint> tint{}; ///< unset means `ground` at run time, unless a colour or a texture is given
    std::filesystem::path mesh{};    ///< a glTF file with one tuft; may be empty, like the next
    std::filesystem::path texture{}; ///< blades on a transparent background
    std::filesystem::path mask{};    ///< image whose white parts get the full density

    bool operator==(const GrassSettings&) const = default;
};

/// What stops bodies at a model: a box or a convex hull around it, or its own collider nodes.
enum class ScatterCollision { box, hull, model, none };

/// A model that is placed many times, such as a tree. Each pair is the least and the most.
struct ScatterSettings {
    std::filesystem::path model{};   ///< a .glb or .gltf, whose origin stands on the ground
    std::optional<double> density{}; ///< on a square metre
    std::optional<double> spacing_m{};
    std::vector<int> layers{}; ///< from 1; empty means any
    std::optional<Rule> rule{};
    std::filesystem::path mask{}; ///< image whose white parts get the full density; may be empty
    std::optional<int> seed{};
    std::optional<std::array<double, 2>> scale{};
    std::optional<std::array<double, 2>> turn_degrees{};
    std::optional<std::array<double, 2>> tilt_degrees{};
    std::optional<double> align{};              ///< from 0, upright, to 1, along the ground's normal
    std::optional<double> distance_m{};         ///< beyond which none is drawn
    std::optional<double> collision_radius_m{}; ///< of a cylinder
    /// In the place of a cylinder. With neither, the model's own collider nodes count, if it has any.
    std::optional<ScatterCollision> collision{};
    std::filesystem::path places{};    ///< a CSV or GIS file of points, in the place of a density; may be empty
    std::optional<double> cluster_m{}; ///< the width of a grove
    std::optional<double> wind{};      ///< how far it sways with the gusts; 1 suits a tree
    std::optional<double> detail{};    ///< multiplies the distances at which it gets simpler
    std::optional<int> mesh{};         ///< the id of the mesh whose instances are the places, in a Terrain3D folder
};

struct PathPoint {
    double x_m = 0;
    double z_m = 0;
    std::optional<double> height_m{};

    bool operator==(const PathPoint&) const = default;
};

/// A road, a river, or the outline of a pad. It has a file or points, and the file may hold many lines.
struct PathSettings {
    std::filesystem::path file{}; ///< CSV, OBJ, glTF or GIS
    std::vector<PathPoint> points{};
    std::optional<double> width_m{};           ///< of a road, or of a river's water
    std::optional<double> max_slope_degrees{}; ///< along a road
    std::optional<double> bank_slope_degrees{};
    std::optional<double> depth_m{};     ///< of a river
    std::optional<double> height_m{};    ///< of a pad; unset means that which moves the least ground
    std::optional<int> layer{};          ///< from 1; unset leaves the ground's own
    std::filesystem::path texture{};     ///< across a road from left to right, and along it from bottom to top
    std::optional<double> tile_size_m{}; ///< of one repeat of that, along the road
};

struct WeatherSettings {
    std::optional<double> cloud_shadows; ///< 0 to 1
    std::optional<double> fog_noise;     ///< 0 to 1
    std::optional<double> cloud_size_m;
    std::optional<double> wind_degrees; ///< where it comes from, measured like the sun's azimuth
    std::optional<double> wind_speed_m_s;
};

/// Places that a game gives at run time, which bend the grass and ripple the water.
struct ActorSettings {
    std::optional<int> count; ///< 1 to 20
    std::optional<double> radius_m;
};

/// Materials for the user's own meshes.
enum class Prop { terrain, flame, clouds };

struct LandscapeSettings {
    LiquidSettings water;
    LiquidSettings lava;
    GrassSettings grass;
    WeatherSettings weather;
    ActorSettings actors;
    std::set<Prop> props;
    std::vector<ScatterSettings> scatter{};
    std::vector<PathSettings> roads{};
    std::vector<PathSettings> rivers{};
    std::vector<PathSettings> pads{};
};

} // namespace terrabake
