#include "mesh/cliffs.hpp"

#include "base/parallel.hpp"
#include "mesh/attributes.hpp"

namespace terrabake {
namespace {

/// A vertex's gradient is a blend of those at the samples around it, and so no steeper than the steepest.
bool has_cliff(const Heightfield& field, const ChunkGrid& grid, ChunkId id) {
    const auto [columns, rows] = samples_around(field, grid, id);
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            if (normal_at(field, column * spacing_x_m(field), row * spacing_z_m(field))[1] < cliff_normal_y.high) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

std::vector<std::uint8_t> find_cliffs(const Heightfield& field, const ChunkGrid& grid) {
    std::vector<std::uint8_t> cliffs(chunk_count(grid));
    parallel_for(chunk_count(grid), [&](int index) {
        cliffs[index] = !grid.all_hole[index] && has_cliff(field, grid, chunk_at(grid, index)) ? 1 : 0;
    });
    return cliffs;
}

} // namespace terrabake
