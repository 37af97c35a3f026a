#pragma once

#include "terrabake/info.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace terrabake {

/// The worst that happens to the terrain when an engine stores its attributes in one number format.
struct StorageReport {
    double max_error_m = 0;      ///< vertical, against the heightmap
    double position_error_m = 0; ///< the distance that a vertex moves
    double seam_gap_m = 0;
    double splat_uv_error_texels = 0; ///< with the varying and the shader's arithmetic, like the next
    double detail_uv_error_texels = 0;
};

struct MissedChunk {
    std::string name;
    double max_error_m = 0;
};

/// How far vertex colours may be, and are, from any texel of their map. 1 is the whole range.
struct PaintReport {
    double bound = 0;
    double max_error = 0;
};

/// One level of detail, measured on the data written.
struct LevelReport {
    double bound_m = 0;
    std::int64_t triangles = 0;
    std::int64_t vertices = 0;
    std::int64_t float32_vertices = 0; ///< those that a conversion to half floats moves
    double rms_error_m = 0;
    std::optional<double> mask_error_m; ///< the largest error under the white of the detail mask
    std::optional<PaintReport> vertex_weights;
    std::optional<PaintReport> vertex_shade;
    StorageReport float32;
    StorageReport half_nearest;
    StorageReport half_truncated;
    std::vector<MissedChunk> missed_chunks; ///< over the bound because of the triangle cap
};

/// One level of the tile tree, with its skirts.
struct TileLevelReport {
    double size_m = 0;
    double bound_m = 0;     ///< that the mesher aims for. At a sheer wall, a large tile may miss it
    double max_error_m = 0; ///< measured at every sample
    int tiles = 0;
    std::int64_t triangles = 0;
    std::int64_t float32_vertices = 0;
    std::int64_t bytes = 0; ///< of the files
};

/// What ASTC does to one texture. The errors are for each of its channels, in eight-bit steps, at full size.
struct CompressionReport {
    std::string file;       ///< the PNG
    std::int64_t bytes = 0; ///< on the device, with mipmaps
    std::vector<double> rms_error_steps;
    std::vector<int> max_error_steps;
};

struct MaterialReport {
    int texture_fetches = 0;                          ///< for each pixel
    std::int64_t texture_bytes = 0;                   ///< of those sampled: uncompressed, as stored, with mipmaps
    std::map<std::string, std::int64_t> shader_bytes; ///< by engine, of the text that holds the fragment shader
    int cliff_fetches = 0;                            ///< for each pixel of a steep chunk; 0 without `triplanar`
    int far_fetches = 0;                              ///< for each pixel of a far tile; 0 where it draws its layers
    /// Where ground reads only some of its layers: the largest fraction of a place's weight that went to others.
    std::optional<double> dropped_weight{};
    std::array<double, 2> dropped_at_m{}; ///< x and z
};

/// What one view takes.
struct FrameCost {
    std::int64_t draw_calls = 0; ///< with the shadow passes, like the triangles
    std::int64_t triangles = 0;
    std::int64_t gpu_bytes = 0;      ///< of all that is loaded for its place, in view or not
    std::int64_t download_bytes = 0; ///< of all that ships, so the same in every view
    std::int64_t fetched_bytes = 0;  ///< of that, what a game needs for this place; all of it, unless it streams
    std::int64_t shadow_draw_calls = 0;
    std::int64_t shadow_triangles = 0;
};

/// The ground, the water, the lava, the grass or one model.
struct FramePart {
    std::string name;
    FrameCost cost; ///< without the bytes to download or fetch
};

inline constexpr auto frame_pixels = std::to_array({1280, 720});
inline constexpr int frame_fov_y_degrees = 60;
inline constexpr std::size_t frame_directions = 8; ///< at each place

struct FrameCamera {
    std::array<double, 3> eye_m{};
    std::array<double, 3> ahead{}; ///< level, and of unit length
};

struct EngineFrames {
    std::string engine;
    std::vector<FrameCost> costs;   ///< one for each camera
    std::vector<FramePart> parts{}; ///< their shares of each figure, in the view where that figure is worst
};

struct FrameReport {
    double camera_height_m = 0;
    std::optional<double> view_distance_m;
    std::optional<double> pixel_error; ///< set with `hlod`
    std::vector<FrameCamera> cameras;  ///< place by place
    std::vector<EngineFrames> engines;
    double shadow_distance_m = 0;
    int shadow_cascades = 0; ///< 0 where nothing casts a shadow
};

/// One mesh of a model, or its impostor, measured against the whole model.
struct ModelLevelReport {
    std::string name;
    int triangles = 0;
    double from_m = 0;     ///< the distance from which it is drawn
    double side_cover = 0; ///< 1 is that of the whole model, like the next
    double top_cover = 0;
    double colour_error = 0;
};

struct ScatterReport {
    std::string name; ///< of the model's file, without its ending
    std::int64_t instances = 0;
    std::vector<ModelLevelReport> levels{};
    double distance_m = 0; ///< beyond which none is drawn
};

/// What this run did, which unlike the rest depends on the output that was there before.
struct WorkReport {
    int meshed_chunks = 0; ///< over all levels
    int written_files = 0;
};

struct Report {
    int chunks = 0;
    std::array<int, 2> splat_texels{};  ///< the texture size behind `splat_uv_error_texels`
    std::array<int, 2> detail_texels{}; ///< the texture size behind `detail_uv_error_texels`
    std::vector<LevelReport> levels;
    std::vector<std::string> warnings; ///< the heightmap's own too
    HeightmapInfo heightmap;
    MaterialReport material;
    WorkReport work{};
    std::int64_t liquid_triangles = 0;
    std::int64_t grass_instances = 0;
    std::vector<CompressionReport> compressed_textures{};
    std::vector<TileLevelReport> tile_levels{}; ///< from the chunks up; empty without `hlod`
    FrameReport frames{};
    std::vector<ScatterReport> scatter{};
};

} // namespace terrabake
