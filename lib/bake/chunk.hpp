#pragma once

#include "base/digest.hpp"
#include "precision/measure.hpp"
#include "tiles/skirts.hpp"

namespace terrabake {

/// What a chunk takes of the settings, beside its reference.
struct Meshing {
    Effort effort{};
    std::optional<int> max_triangles{};
    Uv2 uv2{};
    bool compress = false;
    double splat_uv_step = 0; ///< that compression rounds to
    bool float_colours = false;
    bool bound_after_conversion = false;
    std::optional<double> max_position_error_m{};
    Digest settings_key{};
};

struct BakedChunk {
    ChunkMesh mesh;
    ChunkFigures figures;
};

/// One chunk as it will be written, and its figures. Where it misses a budget that a finer mesh could meet, a few
/// finer ones are tried, and the best is kept.
[[nodiscard]] BakedChunk bake_chunk(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline);

/// The same for a tile above the chunks. It is meshed as the reference says, and measured against `field`.
[[nodiscard]] BakedChunk bake_far_tile(Meshing meshing, const Reference& reference, const ChunkOutline& outline,
                                       const Heightfield& field, double size_m);

/// Turns either into a tile of the tree.
void make_tile(BakedChunk& baked, std::string name, const SkirtPlans& skirts);

} // namespace terrabake
