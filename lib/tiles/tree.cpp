#include "tiles/tree.hpp"

#include "mesh/origins.hpp"
#include "tiles/reduce.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

// At two pixels of 720 rows, a tile with this bound gives way to its children at half its width from the camera. With
// a tighter one it would be drawn from closer by, and its far side would be much finer than anyone could see.
constexpr double least_bound_fraction = 1.0 / 640;

TileLevel level_above(const TileLevel& below, const Heightfield& shape) {
    TileLevel level{{}, 2 * below.size_m};
    level.bound_m = std::max(2 * below.bound_m, least_bound_fraction * level.size_m);
    ChunkGrid& grid = level.grid = plan_grid(reduced_shape(shape, level.size_m), level.size_m);
    grid.all_hole.assign(grid.all_hole.size(), true);
    grid.ranges_m.assign(grid.ranges_m.size(), {HUGE_VAL, -HUGE_VAL});
    for (int child = 0; child < chunk_count(below.grid); ++child) {
        const int parent = index_of(grid, parent_of(chunk_at(below.grid, child), level));
        grid.all_hole[parent] = grid.all_hole[parent] && below.grid.all_hole[child];
        Interval& range_m = grid.ranges_m[parent];
        range_m = {std::min(range_m.low, below.grid.ranges_m[child].low),
                   std::max(range_m.high, below.grid.ranges_m[child].high)};
    }
    centre_origins(grid, level.size_m);
    return level;
}

} // namespace

std::vector<TileLevel> plan_tile_levels(const HeightSource& heights, const ChunkGrid& chunks, double chunk_size_m,
                                        double max_error_m) {
    assert(chunk_size_m == exact_chunk_size_m(chunk_size_m) && max_error_m > 0);
    std::vector<TileLevel> levels{{chunks, chunk_size_m, max_error_m}};
    while (chunk_count(levels.back().grid) > 1) {
        TileLevel level = level_above(levels.back(), heights.shape);
        share_origins(level.grid, heights, make_tolerance(level.bound_m, nullptr, 0));
        levels.push_back(std::move(level));
    }
    return levels;
}

Tolerance tolerance_of(const TileLevel& level, const Tolerance& finest) {
    Tolerance tolerance = loosened(finest, level.bound_m / finest.max_error_m);
    tolerance.max_error_m = level.bound_m;
    tolerance.mask = nullptr;
    tolerance.mask_factor = 1;
    tolerance.uv = {};
    tolerance.works = nullptr;
    return tolerance;
}

ChunkId parent_of(ChunkId id, const TileLevel& above) {
    // A sliver that made a chunk of its own may count as rounding in a larger tile.
    return {std::min(id.x / 2, count(above.grid.x) - 1), std::min(id.z / 2, count(above.grid.z) - 1)};
}

std::string tile_name(int level, ChunkId id) {
    return fmt::format("tile_{}_{}_{}", level, id.x, id.z);
}

double geometric_error_m(const TileLevel& level, double measured_m) {
    return std::max(measured_m, least_bound_fraction / 2 * level.size_m);
}

} // namespace terrabake
