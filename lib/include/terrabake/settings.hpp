#pragma once

#include "terrabake/landscape.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace terrabake {

enum class ByteOrder { little, big };

/// Unsigned, signed or floating point, and the bits.
enum class RawType { u8, i8, u16, i16, f16, f32 };

enum class Channel { r, g, b, a };

/// Of heights in the colours of an 8-bit image: those of web maps' tiles, or 16 bits with the upper byte in red.
enum class Encoding { terrain_rgb, terrarium, rg16 };

/// What becomes of samples that have no data.
enum class Voids { error, fill, hole };

/// Whether a tile's last row and column are also the first of its neighbours.
enum class TileEdges { shared, unshared };

/// How long the mesher looks for fewer triangles. The bound holds at every effort.
enum class Effort { fast, standard, best };

/// What a terrain is predicted for. `half` is the worst of rounding and truncating every attribute.
enum class Target { float32, half, godot3, godot4, unity };

/// What the second UV set holds. Unless it is `detail`, the shader takes the layers' UV from the position.
enum class Uv2 { detail, lightmap, none };

/// From 0 to 1, or from -0.5 to 0.5 over a splat map that is rolled to match.
enum class SplatUv { unit, centred };

/// Each from 0 up; unset means no limit.
struct Budgets {
    std::optional<Target> target; ///< unset means `half`
    std::optional<double> max_position_error_m;
    std::optional<double> max_seam_gap_m;
    std::optional<double> max_texel_error;

    std::optional<int> max_draw_calls{}; ///< in the worst view, like the next two
    std::optional<int> max_frame_triangles{};
    std::optional<double> max_gpu_memory_mb{}; ///< millions of bytes
    std::optional<double> view_distance_m{};   ///< the far plane of the game's camera, above 0
    std::optional<double> camera_height_m{};   ///< over the ground; unset means 2
    std::optional<double> shadow_distance_m{}; ///< of the game's sun, under the engine's light; unset means 100
    std::optional<int> shadow_cascades{};      ///< 0 to 4, with 0 for no shadows; unset means 2
    std::optional<int> max_fetches{};          ///< of textures, for one pixel of any material
};

struct HeightmapSettings {
    std::filesystem::path file;                 ///< or a folder of georeferenced tiles, or a pattern with *, {x} or {y}
    std::optional<double> size_x_m;             ///< first column to last, above 0; required unless the file states it
    std::optional<double> size_z_m;             ///< first row to last; unset gives square cells
    std::optional<double> height_m;             ///< of full scale, above 0; required unless the file holds metres
    double height_offset_m = 0;                 ///< of the value 0
    std::optional<std::array<int, 2>> raw_size; ///< columns and rows of a RAW file; unset means square
    std::optional<ByteOrder> byte_order;        ///< of a RAW file; unset is worked out, like the next
    std::optional<RawType> raw_type;
    std::optional<std::int64_t> raw_header_bytes; ///< to skip
    std::optional<Channel> channel;               ///< of a colour image
    std::optional<Encoding> encoding;
    std::optional<TileEdges> tile_edges; ///< unset is worked out
    bool flip_tiles = false;             ///< the tiles' rows are numbered from the bottom of the map
    bool flip_rows = false;              ///< put the file's last row at z = 0
    std::optional<Voids> voids;          ///< unset means `error`
    bool smooth = false;                 ///< turn the stairs of a map with few levels into slopes
    std::optional<std::array<double, 4>>
        crop_m{};                       ///< x, z, width and depth of the part to take; the size is of the whole
    std::optional<double> exaggerate{}; ///< above 0; multiplies the heights before the offset is added
    std::optional<int> raw_channels{};  ///< interleaved in a RAW file, 1 to 4
    std::optional<double> surround_m{}; ///< how far coarse land goes on beyond the rim
    /// The x and z of the first sample in a game's world. Unset means 0, or where Terrain3D has it.
    std::optional<std::array<double, 2>> origin_m{};
};

struct TextureSettings {
    bool compress = false;
    std::optional<int> max_side;       ///< in pixels, 256 to 16384
    std::optional<int> anisotropy;     ///< 1 to 16; unset means 8
    std::optional<int> max_map_side{}; ///< of maps over the whole terrain; unset means `max_side`
};

struct BuildSettings {
    HeightmapSettings heightmap;
    std::filesystem::path output_dir;

    double chunk_size_m = 100;         ///< above 0
    std::optional<double> max_error_m; ///< vertical bound, above 0; unset means 0.1, which `max_triangles` may miss
    Effort effort = Effort::standard;
    std::optional<int> max_triangles;   ///< in each chunk, from 2
    std::filesystem::path detail_mask;  ///< image whose white parts get a tighter bound; may be empty
    std::optional<double> mask_error_m; ///< the bound under white; unset means a quarter of the bound
    std::filesystem::path holes;        ///< image whose white parts are cut out; may be empty
    int lods = 1;                       ///< levels of detail, 1 to 16
    double lod_factor = 2;              ///< each level's bound over the one before, above 1

    MaterialSettings material;
    ShadingSettings shading;

    double detail_size_m = 4; ///< ground covered by one repeat of UV2, above 0
    Uv2 uv2 = Uv2::detail;
    std::optional<SplatUv> splat_uv; ///< unset means `unit`, unless the texel budget needs `centred`

    Budgets budgets; ///< with its target set, a `max_error_m` that is set must also hold after conversion

    std::set<Engine> engines{Engine::gles};
    bool collision = false;     ///< in the scenes for Godot and Unity
    bool split = false;         ///< a file for each chunk and level
    bool compress = false;      ///< EXT_meshopt_compression
    std::optional<int> threads; ///< from 1; unset uses every core. The output does not depend on it

    LandscapeSettings landscape;
    TextureSettings textures{};

    bool hlod = false;      ///< a tree of ever larger tiles above the chunks, for a game to stream
    double pixel_error = 2; ///< that a tile may show at 720 rows, 0.1 to 100

    /// Around each body, in Godot 4 and Unity. Unset means everywhere, or 50 with `hlod` or with models that have
    /// collision.
    std::optional<double> collision_distance_m{};

    bool archive = false; ///< with `hlod`, puts the tiles into a few compressed files
};

} // namespace terrabake
