#pragma once

// manifest.json. docs/output.md describes it; a change that is more than a new key needs a new version.

#include "base/json.hpp"
#include "manifest/checksums.hpp"
#include "manifest/provenance.hpp"
#include "model/collider.hpp"
#include "precision/texel_error.hpp"
#include "scatter/batches.hpp"
#include "settings/paths.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

// The screen behind the switching distances. Half its height over the tangent of 30 degrees is its focal length.
constexpr int view_height_px = 1080;
constexpr int view_fov_y_degrees = 60;
constexpr double view_focal_px = view_height_px / 2.0 * 1.7320508075688772;

struct Manifest {
    struct Settings {
        std::array<int, 2> samples{};
        Double2 size_m{};
        HeightmapSettings heightmap{}; ///< without its file, size and RAW layout, which `heightmap_as_read` adds
        double chunk_size_m = 0;
        double max_error_m = 0;
        std::optional<double> mask_error_m{};
        std::optional<int> max_triangles{};
        Effort effort{};
        int lods = 0;
        double lod_factor = 0;
        double detail_size_m = 0;
        Uv2 uv2{};
        bool collision = false;
        bool split = false;
        bool compress = false;
        std::optional<double> pixel_error{};          ///< set with --hlod
        std::optional<double> collision_distance_m{}; ///< unset where all the ground has it from the start
        Double2 sun_degrees = ShadingSettings().sun_degrees;
        std::optional<int> region_level{}; ///< of the tiles that are baked, and archived, with all under them
        bool archive = false;
    };

    struct Limits : Budgets {
        std::optional<double> max_error_m{}; ///< after conversion
        std::optional<int> max_triangles{};
    };

    struct Level {
        std::optional<std::string> file; ///< unset with --split
        std::int64_t triangles = 0;
        std::int64_t vertices = 0;
        double max_error_m = 0;
        double bound_m = 0;
    };

    /// One chunk at one level.
    struct Mesh {
        std::string file;
        int triangles = 0;
        int vertices = 0;
        /// Against the heightmap, for each way to store positions; not a number where the build did not measure it.
        std::array<double, position_storages> errors_m{};
        std::string checksum;
        double switch_distance_m = 0; ///< from the middle of the chunk's bounds
    };

    struct Tufts {
        std::string file;
        std::uint32_t offset = 0;
        std::uint32_t count = 0;
        std::uint32_t crc = 0;
        std::vector<Double3> cells{}; ///< row by row: the count, and the heights that the roots lie between
    };

    /// It says all about itself, so nothing that reads it needs the chunks to form a grid.
    struct Chunk {
        std::string name;
        ChunkId id;
        Double3 origin_m{};
        Box bounds_m{};             ///< over all levels
        std::vector<Mesh> levels{}; ///< none if it is all hole
        std::optional<Tufts> grass{};
        std::optional<std::string> material{}; ///< unset means the terrain's
    };

    /// One mesh of water, lava or a road's texture in a tile's file.
    struct TileSheet {
        std::string material;
        int triangles = 0;
        int vertices = 0;
        Box bounds_m{};
    };

    /// Of the tree of --hlod. The counts and the checksum are of its ground, with the skirts. At level 0 it is also a
    /// chunk.
    struct Tile {
        std::string name;
        int level = 0;
        ChunkId id{};
        std::string file{};
        std::int64_t bytes = 0; ///< of its file, before an archive deflates it
        Box bounds_m{};         ///< with those of its sheets and its descendants
        int triangles = 0;
        int vertices = 0;
        int float32_vertices = 0;
        double max_error_m = 0;
        double geometric_error_m = 0;
        std::string checksum{};
        std::optional<std::string> material{};
        std::map<std::string, std::string> maps{}; ///< by uniform, the pages that replace the material's textures
        std::optional<std::array<int, 2>> map_pixels{};
        std::vector<int> children{};
        std::vector<TileSheet> sheets{}; ///< in the order of their nodes
    };

    /// Of the tree for culling the chunks.
    struct Node {
        Box bounds_m;
        std::vector<int> children;
        std::optional<int> chunk;
    };

    /// One mesh of water, lava or scenery at full detail. With --hlod, its file is that of a tile of level 0.
    struct Sheet {
        std::string name;
        std::string material;
        std::string file;
        Double3 origin_m{};
        Box bounds_m;
        int triangles = 0;
        std::string checksum;
    };

    struct Bridge {
        Double3 from_m{};
        Double3 to_m{};
    };

    /// A road's middle, a river's surface from its source on, or a pad's outline.
    struct Path {
        std::string name;
        PathKind kind{};
        int table = 0; ///< among those of its kind, from 1
        double width_m = 0;
        std::vector<Double3> points_m{};
        std::vector<Bridge> bridges{};
    };

    /// The shaped heightmap, and the settings that read it.
    struct Heights {
        std::string file;
        double height_m = 0;
        double height_offset_m = 0;
    };

    struct Map {
        int texture = 0;
        std::string channel;
    };

    struct Layer {
        std::string name;
        int texture = 0;
        std::string channel;
        Rgb tint{};
        double tile_size_m = 0;
        double height_gain = 0;
        double height_bias = 0;
        std::optional<Map> height{};
        std::optional<Map> roughness{};
        std::optional<Map> normal{};
    };

    enum class Wrap { clamp, repeat };

    struct Texture {
        std::string file;
        std::optional<std::string> uniform; ///< unset if the shader does not sample it
        std::array<int, 2> size{};
        Wrap wrap{};
        bool mipmaps = true;
        std::optional<int> anisotropy{};
        std::optional<bool> nearest{};          ///< set if its texels are not to be blended
        std::optional<bool> compressed{};       ///< set if engines are to compress it
        std::optional<std::string> astc_file{}; ///< for those that do not
        std::optional<int> slices{};            ///< of an array, one under the other; `size` is that of all
    };

    struct Palette {
        std::string name;
        std::vector<Rgb> tints{};   ///< of the terrain's layers
        std::optional<Rgb> shift{}; ///< of water or grass
    };

    struct Material {
        std::string name;
        std::vector<Texture> textures{};
        std::map<std::string, Rgb> uniforms{};
        std::vector<Palette> palettes{};
        OwnUvs uvs{};            ///< but for the terrain's, only the paths
        int texture_fetches = 0; ///< for each pixel. Before version 4, the terrain's does not state it
        // Only the terrain's has these,
        std::vector<Layer> layers{};
        bool vertex_weights = false;
        Blend blend{};
        bool stochastic = false;
        Lighting lighting{};
        std::vector<Engine> engines{};
        // and only the others these.
        bool blends = false;
        bool two_sided = false;
    };

    /// What a game needs to place the tufts itself.
    struct RuntimeGrass {
        double density = 0;
        double clump_size_m = 0;
        std::optional<Rgb> sun{}; ///< unset where a tuft holds the slope, or the maps hold its light
    };

    struct Grass {
        std::string mesh;
        std::int64_t instances = 0;
        Double3 box_m{};
        double tallest_m = 0;
        double thinning_m = 0;
        double fading_m = 0;
        double far_m = 0;
        std::optional<int> cells{}; ///< along a side of a chunk; version 1 may have none
        std::optional<RuntimeGrass> runtime{};
    };

    struct ScatterBlock {
        std::string file;
        std::array<int, 2> place{}; ///< x and z, in blocks
        int count = 0;
    };

    struct ScatterImpostor {
        double from_m = 0; ///< at a scale of 1
        Likeness likeness{};
    };

    /// One model, and where it stands.
    struct Scatter {
        std::string name;
        std::string model;
        std::int64_t instances = 0;
        Double2 scale{};
        double height_m = 0; ///< at a scale of 1, like the radius
        double reach_m = 0;  ///< of any instance from its foot
        std::optional<double> collision_radius_m{};
        std::vector<Collider> colliders{};
        std::int64_t gpu_bytes =
            0; ///< of its meshes. Before version 4, its images were in the same file, and count too
        BatchRules rules{};
        std::optional<ScatterImpostor> impostor{}; ///< unset before version 4
        std::vector<ScatterBlock> blocks{};        ///< those of the finest level that have instances
        std::optional<int> archive_blocks{};       ///< with --archive, along a side of each archive
    };

    /// Of the layer that has the most weight.
    struct LayerMap {
        std::array<int, 2> size{};
        int block_texels = 0; ///< along a side of each file
    };

    struct Actors {
        int count = 0;
        double radius_m = 0;
        double start_m = 0;
        double span_m = 0;
    };

    Settings settings;
    std::optional<Provenance> built_from; ///< version 1 may lack it, and then has no checksums either
    HeightmapInfo heightmap;
    Limits budgets;
    std::array<int, 2> grid{};
    std::vector<Level> levels;
    std::vector<Material> materials; ///< the terrain's first
    std::vector<Chunk> chunks;
    std::vector<Node> quadtree; ///< the root first
    std::vector<Tile> tiles;    ///< likewise; none without --hlod
    std::vector<std::string> files;
    std::vector<Sheet> liquids;
    std::vector<Sheet> scenery; ///< what else is in no tile: roads' textures without --hlod, and all beyond the rim
    std::vector<Path> paths;
    std::optional<Heights> heights;
    std::optional<Grass> grass;
    std::optional<Actors> actors;
    std::optional<LayerMap> layer_map;
    std::vector<Scatter> scatter;
    std::vector<Double3> camera_places_m;     ///< on the ground; none in an output from before the frame budgets
    std::vector<std::string> import_settings; ///< each different text among Godot's .import files
    Checksums checksums;
};

/// Whether the ground has vertex colours.
[[nodiscard]] inline bool is_painted(const Manifest::Material& ground) {
    return ground.vertex_weights || ground.lighting == Lighting::baked_vertex;
}

/// Whether the hills' shadows come from a map, so that the ground is not drawn into the engine's.
[[nodiscard]] inline bool has_horizon(const Manifest::Material& ground) {
    return std::ranges::any_of(ground.textures,
                               [](const Manifest::Texture& one) { return one.uniform == "u_horizon"; });
}

/// Where the engines put the terrain's own space, in which all else here is.
[[nodiscard]] inline Double2 world_origin_m(const Manifest& manifest) {
    return manifest.heightmap.world_origin_m.value_or(Double2());
}

/// The liquids that are in no tile, and the scenery.
[[nodiscard]] inline std::vector<Manifest::Sheet> loose_sheets(const Manifest& manifest) {
    std::vector<Manifest::Sheet> sheets = manifest.tiles.empty() ? manifest.liquids : std::vector<Manifest::Sheet>();
    sheets.insert(sheets.end(), manifest.scenery.begin(), manifest.scenery.end());
    return sheets;
}

/// With the long lists, and without the checksums.
[[nodiscard]] Json manifest_json(const Manifest& manifest);
/// With --archive, the long lists are left to `write_lists`.
void write_manifest(const Manifest& manifest, const Sink& sink);
/// Of the file that a game reads them from.
[[nodiscard]] std::string paths_text(std::vector<Manifest::Path> paths);
[[nodiscard]] Json heightmap_json(HeightmapInfo info);

/// Throws a bad-input error if the folder has no manifest that this release can read.
[[nodiscard]] Manifest read_manifest(const std::filesystem::path& folder);

/// Only `files`, `checksums`, `import_settings` and `built_from`, of any version. Empty if the manifest is missing,
/// damaged or another's.
[[nodiscard]] Manifest read_listing(const std::filesystem::path& folder);

/// Whether the file is sound JSON, and so no damaged manifest but somebody's own.
[[nodiscard]] bool is_foreign_json(const std::filesystem::path& path);

/// The settings that read the heightmap as the build did, but for its file.
[[nodiscard]] HeightmapSettings heightmap_as_read(const Manifest& manifest);

} // namespace terrabake
