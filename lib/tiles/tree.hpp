#pragma once

// The levels of the tile tree. Level 0 is the chunks, and each one above has tiles twice as wide.

#include "mesh/grid.hpp"
#include "mesh/tolerance.hpp"

namespace terrabake {

struct TileLevel {
    ChunkGrid grid;
    double size_m = 0;
    double bound_m = 0; ///< what its tiles are meshed to
};

/// From the chunks up to the one tile that covers them all. It reads heights only as `share_origins` does.
[[nodiscard]] std::vector<TileLevel> plan_tile_levels(const HeightSource& heights, const ChunkGrid& chunks,
                                                      double chunk_size_m, double max_error_m);

/// The bound to state for a level, given the largest error of its tiles. That passes the level's own only where a tile
/// has more sheer walls than it has vertices to spare for.
[[nodiscard]] inline double kept_bound_m(const TileLevel& level, double measured_m) {
    return std::max(level.bound_m, measured_m);
}

/// How far from the surface a tile can be while it morphs. It takes its parent's heights at its own vertices, and
/// between those it may be off by its own bound twice more.
[[nodiscard]] inline double morph_bound_m(const TileLevel& level, const TileLevel& above) {
    return above.bound_m + 2 * level.bound_m;
}

/// The tolerance of a level above the chunks, from the chunks' own. The detail mask, the limit on UV2 and the facets
/// are for ground that is near.
[[nodiscard]] Tolerance tolerance_of(const TileLevel& level, const Tolerance& finest);

/// `above` is the next level.
[[nodiscard]] ChunkId parent_of(ChunkId id, const TileLevel& above);

[[nodiscard]] std::string tile_name(int level, ChunkId id);

/// The error by which a game chooses the tile. Flat ground has none, but up close a large tile would still lack its
/// small holes, its vertex colours and precise UVs.
[[nodiscard]] double geometric_error_m(const TileLevel& level, double measured_m);

} // namespace terrabake
