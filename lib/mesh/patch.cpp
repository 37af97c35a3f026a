#include "mesh/patch.hpp"

#include "mesh/facets.hpp"
#include "mesh/lattice.hpp"
#include "mesh/ring.hpp"

#include <cmath>

namespace terrabake {

Point exact_point(const Patch& patch, int sample) {
    const int row = sample / patch.columns;
    const int column = sample % patch.columns;
    return make_point(patch, round_to(patch.first_x_m + column * patch.spacing_x_m, patch.plan_step_m),
                      patch.target_m[sample], round_to(patch.first_z_m + row * patch.spacing_z_m, patch.plan_step_m));
}

std::optional<Double2> badly_painted(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    for (const Paint& paint : patch.paints) {
        if (paint.map == nullptr) {
            continue;
        }
        const auto corner = [&](const Point& point) {
            const double x_m = patch.origin_m[0] + point.x_m;
            const double z_m = patch.origin_m[2] + point.z_m;
            return PaintedCorner{x_m, z_m, paint_at(*patch.field, *paint.map, x_m, z_m)};
        };
        const WorstTexel worst = worst_texel(*patch.field, paint, {corner(a), corner(b), corner(c)});
        // The margin is for measuring the same triangle from another corner.
        if (worst.error > paint.max_error * (1 - 1e-6)) {
            return std::array{worst.x_m - patch.origin_m[0], worst.z_m - patch.origin_m[2]};
        }
    }
    return std::nullopt;
}

namespace {

/// All but its samples.
Patch placed_patch(const Heightfield& field, const ChunkGrid& grid, ChunkId id, const Tolerance& tolerance) {
    const auto [origin_x, origin_y, origin_z] = origin_m(grid, id);
    Patch patch;
    patch.spacing_x_m = spacing_x_m(field);
    patch.spacing_z_m = spacing_z_m(field);
    patch.columns_per_m = 1 / patch.spacing_x_m;
    patch.rows_per_m = 1 / patch.spacing_z_m;
    const auto [columns, rows] = samples_around(field, grid, id);
    patch.columns = count(columns);
    patch.rows = count(rows);
    patch.first_column = columns.first;
    patch.first_row = rows.first;
    patch.first_x_m = columns.first * patch.spacing_x_m - origin_x;
    patch.first_z_m = rows.first * patch.spacing_z_m - origin_z;
    patch.extent_x_m = {grid.x.cuts_m[id.x] - origin_x, grid.x.cuts_m[id.x + 1] - origin_x};
    patch.extent_z_m = {grid.z.cuts_m[id.z] - origin_z, grid.z.cuts_m[id.z + 1] - origin_z};
    patch.plan_step_m = grid.plan_step_m;
    patch.origin_m = origin_m(grid, id);
    patch.max_bleed_cells = tolerance.max_bleed_cells;
    patch.uv = tolerance.uv;
    patch.paints = tolerance.paints;
    patch.field = &field;
    patch.works =
        works_near(tolerance.works, field,
                   {{grid.x.cuts_m[id.x], grid.x.cuts_m[id.x + 1]}, {grid.z.cuts_m[id.z], grid.z.cuts_m[id.z + 1]}});
    patch.facet_slack = tolerance.facet_slack;
    return patch;
}

} // namespace

Patch make_patch(const Heightfield& field, const ChunkGrid& grid, ChunkId id, const Tolerance& tolerance) {
    Patch patch = placed_patch(field, grid, id, tolerance);
    const double origin_y = patch.origin_m[1];
    const auto [columns, rows] = samples_around(field, grid, id);
    const std::size_t samples = static_cast<std::size_t>(patch.columns) * patch.rows;
    patch.low_m.resize(samples + patch.columns + scan_padding);
    patch.high_m.resize(samples + patch.columns + scan_padding);
    patch.target_m.resize(samples);
    patch.bound_m.resize(samples);
    patch.flat = flat_samples(field, columns, rows);
    patch.has_flat = std::ranges::count(patch.flat, 1) > 0;
    const std::vector<double> origins = origins_y_m(grid, {id.x - 1, id.z - 1}, {id.x + 1, id.z + 1});
    const Interval heights_m = height_range_m(field, columns, rows);
    const double reach_m = std::max(heights_m.high - origin_y, origin_y - heights_m.low);
    const double clear_m = std::max({heights_m.low - origin_y, origin_y - heights_m.high, 0.0});
    patch.float32_heights = half_step(clear_m) > 2 * tolerance.max_error_m;
    // The scans work in float32. Their noise grows with the heights, and must not carry the mesh over the bound.
    // Slopes make more of it than a mere distance from the origin does.
    const auto height_noise_m = static_cast<float>((reach_m - clear_m) * 4e-6 + clear_m * 5e-7);
    const auto noise_under = [&](double bound) { return static_cast<float>(bound) / 1024 + height_noise_m; };
    const double tightest_m = tightest_bound_m(tolerance);
    patch.noise_m = std::min(noise_under(tightest_m), static_cast<float>(tightest_m) / 256);
    const auto set_band = [&](std::size_t i, const Band& band) {
        const auto low_m = static_cast<float>(band.allowed_m.low - origin_y);
        const auto high_m = static_cast<float>(band.allowed_m.high - origin_y);
        const auto target_m = static_cast<float>(band.target_m - origin_y);
        // The target must stay inside, and on flat ground it is not in the middle.
        patch.low_m[i] = low_m + std::min(noise_under(band.bound_m), (target_m - low_m) / 2);
        patch.high_m[i] = high_m - std::min(noise_under(band.bound_m), (high_m - target_m) / 2);
        patch.target_m[i] = target_m;
        patch.bound_m[i] = static_cast<float>(band.bound_m);
    };
    for (int row = rows.first; row <= rows.last; ++row) {
        const std::size_t first = static_cast<std::size_t>(row - rows.first) * patch.columns;
        // With no test in it, this loop is vectorised, and most samples need no more.
        for (int i = 0; i < patch.columns; ++i) {
            set_band(first + i, plain_band(height_m(field, columns.first + i, row), tolerance.max_error_m));
        }
        for (int i = 0; (patch.has_flat || tolerance.mask != nullptr) && i < patch.columns; ++i) {
            const int column = columns.first + i;
            if (patch.flat[first + i] != 0) {
                set_band(first + i, band_at(field, tolerance, column, row, true, origins));
            } else if (tolerance.mask != nullptr) {
                set_band(first + i, plain_band(height_m(field, column, row), bound_at(field, tolerance, column, row)));
            }
        }
    }
    return patch;
}

Patch thin_patch(const Patch& patch, int stride) {
    assert(stride >= 2);
    Patch thin;
    thin.columns = (patch.columns - 1) / stride + 1;
    thin.rows = (patch.rows - 1) / stride + 1;
    thin.noise_m = patch.noise_m;
    thin.first_x_m = patch.first_x_m;
    thin.first_z_m = patch.first_z_m;
    thin.columns_per_m = patch.columns_per_m / stride;
    thin.rows_per_m = patch.rows_per_m / stride;
    thin.low_m.resize(static_cast<std::size_t>(thin.columns) * (thin.rows + 1) + scan_padding);
    thin.high_m.resize(thin.low_m.size());
    std::size_t kept = 0;
    for (int row = 0; row < patch.rows; row += stride) {
        for (int column = 0; column < patch.columns; column += stride, ++kept) {
            thin.low_m[kept] = patch.low_m[row * patch.columns + column];
            thin.high_m[kept] = patch.high_m[row * patch.columns + column];
        }
    }
    return thin;
}

} // namespace terrabake
