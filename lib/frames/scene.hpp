#pragma once

// All that decides what a frame costs in one engine. Counts are doubles, so that no manifest can overflow their sums.

#include "base/geometry.hpp"
#include "frames/scatter.hpp"
#include "terrabake/look.hpp"

#include <functional>

namespace terrabake {

struct Load {
    double gpu_bytes = 0;
    double fetched_bytes = 0;
};

enum class PartKind { ground, liquid, grass, model };

/// What the user can tell apart, and has settings for. The scene's other members name theirs by its index.
struct ScenePart {
    std::string name;
    PartKind kind{};
    double gpu_bytes = 0; ///< of its meshes that are there from the start
};

/// One draw call: a chunk, a sheet that is in no tile, or a primitive of anybody's glTF.
struct FrameMesh {
    struct Lod {
        double from_m = 0; ///< from the middle of the bounds
        double triangles = 0;
    };
    Box bounds_m;
    std::vector<Lod> lods; ///< the nearest first
    int part = 0;
};

struct FrameTile {
    /// Water or lava, which is loaded and drawn with the tile.
    struct Sheet {
        Box bounds_m;
        double triangles = 0;
        double gpu_bytes = 0;
        int part = 0;
    };
    Box bounds_m;
    double error_m = 0;
    double triangles = 0;
    Load load;
    std::vector<int> children; ///< they come after it
    std::vector<int> maps{};   ///< among the scene's textures
    std::vector<Sheet> sheets{};
};

struct FrameTexture {
    std::array<int, 2> size{};
    int texel_bytes = 4; ///< unless it is compressed
    bool compressed = false;
    double fetched_bytes = 0;
    bool with_tiles = false; ///< it is loaded only with those that list it
    int part = 0;
};

struct FrameGrass {
    struct Cell {
        Box bounds_m;
        double tufts = 0;
    };
    struct Patch {
        Box bounds_m; ///< of its chunk
        double fetched_bytes = 0;
        /// Or the whole chunk as one. They are made when asked for, since a large world has millions.
        std::function<std::vector<Cell>()> cells;
        int tile = -1; ///< that is fetched with it, for the tufts to stand on
    };
    std::vector<Patch> patches;
    double blades = 0;
    double tuft_bytes = 0; ///< on the GPU
    double margin_m = 0;   ///< around a patch's bounds, for culling
    double thinning_m = 0;
    double fading_m = 0;
    double far_m = 0;
    double fetched_within = 1; ///< times that
    int part = 0;
    double overhang_m = 0; ///< how far a cell may lie outside its patch's bounds
};

struct FrameScene {
    Engine engine{};
    std::vector<FrameMesh> meshes{};
    std::vector<FrameTile> tiles{}; ///< the root first
    std::vector<FrameTexture> textures{};
    FrameGrass grass{};
    std::vector<ScenePart> parts{{"ground"}};
    double shipped_bytes = 0;
    std::optional<double> first_bytes{};  ///< of those, what it starts with; unset if it needs them all
    std::optional<Double3> towards_sun{}; ///< unset if nothing casts a shadow
    bool is_ours = true;                  ///< so that a build's settings can change it
    std::vector<FrameScatter> scatter{};
    bool ground_casts_shadow = true;
};

} // namespace terrabake
