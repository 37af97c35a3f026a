#include "tiles/far_ground.hpp"

#include "heightmap/area.hpp"
#include "mesh/borders.hpp"
#include "mesh/stages.hpp"
#include "tiles/mend.hpp"
#include "tiles/reduce.hpp"

namespace terrabake {
namespace {

// A reduced map leaves a mesh less room, and its tiles fill much of every view. This wins back a quarter of their
// triangles; `Effort::best` would win a third, in twice the time.
constexpr Decimation reduced_decimation{.rounds = 3, .search_steps = 10, .search_reach = 2};

double normal_reach_m(const TileLevel& level) {
    return level.size_m / 128;
}

/// The samples that a tile's mesh and normals read, in the shape that it is meshed from.
SampleWindow meshed_window(const Heightfield& meshed, const TileLevel& level, ChunkId id) {
    const auto wider = [&](SampleSpan span, double spacing_m, int samples) {
        const int reach =
            std::max(chunk_margin_samples, static_cast<int>(std::min(normal_reach_m(level) / spacing_m, 1e6)) + 2);
        return SampleSpan{std::max(span.first - reach, 0), std::min(span.last + reach, samples - 1)};
    };
    const auto [columns, rows] = samples_around(meshed, level.grid, id);
    return {wider(columns, spacing_x_m(meshed), meshed.columns), wider(rows, spacing_z_m(meshed), meshed.rows)};
}

} // namespace

SampleWindow far_tile_window(const Heightfield& shape, const TileLevel& level, ChunkId id) {
    const Heightfield meshed = reduced_shape(shape, level.size_m);
    const SampleWindow window = meshed_window(meshed, level, id);
    return sides_of(meshed) == sides_of(shape)
               ? window
               : samples_under(shape, meshed, with_margin(window, 1, meshed.columns, meshed.rows));
}

FarSurface mesh_far_ground(const HeightSource& heights, const TileLevel& level, ChunkId id, Tolerance tolerance,
                           Effort effort) {
    const ChunkGrid& grid = level.grid;
    assert(!grid.all_hole[index_of(grid, id)] && tolerance.mask == nullptr);
    const Heightfield meshed = reduced_shape(heights.shape, level.size_m);
    const SampleWindow window = meshed_window(meshed, level, id);
    const bool is_reduced = sides_of(meshed) != sides_of(heights.shape);
    ReducedMap map =
        is_reduced ? reduce_map(heights, meshed, window, level.bound_m) : ReducedMap{heights.read(window), {}};
    if (is_reduced) {
        tolerance.mask = &map.tightening;
        tolerance.mask_factor = tightest_fraction;
    }
    Borders borders = plan_borders(map.field, grid, tolerance, effort, std::array{index_of(grid, id)});
    std::array<Border, 4> missing;
    for (std::size_t side = 0; is_reduced && side < missing.size(); ++side) {
        const CutLine line = sides_of(id)[side];
        missing[side] = mend_border(borders.at(index_of(grid, line)), heights, grid, line, level.bound_m);
    }
    Patch patch = make_patch(map.field, grid, id, tolerance);
    Triangulation mesh =
        triangulate(patch, outline_of(grid, borders, id), effort,
                    is_reduced && effort == Effort::standard ? reduced_decimation : decimation_for(effort));
    for (std::size_t side = 0; side < missing.size(); ++side) {
        add_to_side(mesh, patch, side, missing[side]);
    }
    const double error_m = mend_surface(mesh, patch, heights, level.bound_m);
    Surface surface = to_surface(mesh, patch);
    return {std::move(map.field), std::move(surface), error_m};
}

void widen_normals(ChunkMesh& mesh, const Heightfield& field, const TileLevel& level) {
    const double reach_m = normal_reach_m(level);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const double x_m = mesh.origin_m[0] + mesh.positions[i][0];
        const double z_m = mesh.origin_m[2] + mesh.positions[i][2];
        const Interval xs{std::max(x_m - reach_m, 0.0), std::min(x_m + reach_m, field.size_x_m)};
        const Interval zs{std::max(z_m - reach_m, 0.0), std::min(z_m + reach_m, field.size_z_m)};
        const double x = (surface_m(field, xs.low, z_m) - surface_m(field, xs.high, z_m)) / (xs.high - xs.low);
        const double z = (surface_m(field, x_m, zs.low) - surface_m(field, x_m, zs.high)) / (zs.high - zs.low);
        const double y = 1 / std::sqrt(x * x + 1 + z * z);
        mesh.normals[i] = to_float3({x * y, y, z * y});
    }
}

} // namespace terrabake
