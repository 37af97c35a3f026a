#include "tiles/tree.hpp"

#include "mesh/origins.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

// At two pixels of 720 rows, a tile with this bound gives way to its children at half its width from the camera. With
// a tighter one it would be drawn from closer by, and its far side would be much finer than anyone could see.
constexpr double least_bound_share = 1.0 / 640;

// Half floats have 2048 steps or more across a tile, so each cell keeps two places for a vertex.
constexpr double most_cells_a_side = 1024;

int reduced_samples(int samples, double terrain_m, double tile_m) {
    const double stride = std::ceil((samples - 1) * std::min(tile_m / terrain_m, 1.0) / most_cells_a_side);
    return static_cast<int>(std::ceil((samples - 1) / stride)) + 1;
}

} // namespace

std::vector<TileLevel> plan_tile_levels(const Heightfield& field, const ChunkGrid& chunks, double chunk_size_m,
                                        double max_error_m) {
    std::vector<TileLevel> levels{{chunks, chunk_size_m, max_error_m}};
    while (chunk_count(levels.back().grid) > 1) {
        TileLevel level{{}, 2 * levels.back().size_m};
        level.bound_m = std::max(2 * levels.back().bound_m, least_bound_share * level.size_m);
        const std::array samples{reduced_samples(field.columns, field.size_x_m, level.size_m),
                                 reduced_samples(field.rows, field.size_z_m, level.size_m)};
        if (samples != std::array{field.columns, field.rows}) {
            level.reduced = reduce_map(field, samples, level.bound_m);
        }
        level.grid = make_grid(field_of(level, field), level.size_m);
        share_origins(level.grid, field_of(level, field), tolerance_of(level, make_tolerance(max_error_m, nullptr, 0)));
        // Its holes are smaller than the chunks', and ground that none of them has is not wanted.
        const ChunkGrid& below = levels.back().grid;
        level.grid.all_hole.assign(level.grid.all_hole.size(), true);
        for (int index = 0; index < chunk_count(below); ++index) {
            if (!below.all_hole[index]) {
                level.grid.all_hole[index_of(level.grid, parent_of(chunk_at(below, index), level))] = false;
            }
        }
        levels.push_back(std::move(level));
    }
    return levels;
}

Tolerance tolerance_of(const TileLevel& level, const Tolerance& finest) {
    Tolerance tolerance = loosened(finest, level.bound_m / finest.max_error_m);
    tolerance.max_error_m = level.bound_m;
    tolerance.mask = level.reduced ? &level.reduced->tightening : nullptr;
    tolerance.mask_factor = level.reduced ? tightest_share : 1;
    tolerance.uv = {};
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
    return std::max(measured_m, least_bound_share / 2 * level.size_m);
}

} // namespace terrabake
