#include "liquid/shore.hpp"

#include "base/raster_store.hpp"

namespace terrabake {
namespace {

/// For each sample of the field's window, the distance along its column to one that is wet, up to `reach_m`.
Raster<float> along_columns_m(const Heightfield& field, Raster<float> levels_m, double reach_m) {
    const auto [columns, rows] = held_window(field);
    Raster<float> away_m = std::move(levels_m);
    const auto step_m = static_cast<float>(spacing_z_m(field));
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            float& value = texel_of(away_m, column, row)[0];
            const float above_m = row > rows.first ? texel_of(away_m, column, row - 1)[0] + step_m : HUGE_VALF;
            value = value > height_m(field, column, row) ? 0 : std::min(above_m, static_cast<float>(reach_m));
        }
    }
    for (int row = rows.last - 1; row >= rows.first; --row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            float& value = texel_of(away_m, column, row)[0];
            value = std::min(value, texel_of(away_m, column, row + 1)[0] + step_m);
        }
    }
    return away_m;
}

/// Felzenszwalb and Huttenlocher's transform: the lower envelope of a parabola on each column.
void fill_shore_row(const Raster<float>& columns_m, double step_m, int row, Raster<float>& distances_m) {
    struct Parabola {
        double x_m = 0;
        double floor_m2 = 0;
        double from_m = 0; ///< where it becomes the lowest
    };
    std::vector<Parabola> envelope;
    for (auto [column, last] = held_window(columns_m).columns; column <= last; ++column) {
        const double away_m = texel_of(columns_m, column, row)[0];
        Parabola next{column * step_m, away_m * away_m, -HUGE_VAL};
        while (!envelope.empty()) {
            const Parabola& before = envelope.back();
            next.from_m =
                (next.floor_m2 - before.floor_m2) / (2 * (next.x_m - before.x_m)) + (next.x_m + before.x_m) / 2;
            if (next.from_m > before.from_m) {
                break;
            }
            envelope.pop_back();
        }
        envelope.push_back(next);
    }
    std::size_t lowest = 0;
    for (auto [column, last] = held_window(distances_m).columns; column <= last; ++column) {
        while (lowest + 1 < envelope.size() && envelope[lowest + 1].from_m <= column * step_m) {
            ++lowest;
        }
        const double across_m = column * step_m - envelope[lowest].x_m;
        texel_of(distances_m, column, row)[0] =
            static_cast<float>(std::sqrt(across_m * across_m + envelope[lowest].floor_m2));
    }
}

} // namespace

RasterSource<float> shore_distances_m(const HeightSource& heights, const RasterSource<float>& levels_m,
                                      double reach_m) {
    const Heightfield& shape = heights.shape;
    const auto margin = static_cast<int>(std::min<double>(
        std::ceil(reach_m / std::min(spacing_x_m(shape), spacing_z_m(shape))), std::max(shape.columns, shape.rows)));
    const auto measure = [&](const SampleWindow& window) {
        const SampleWindow around = with_margin(window, margin, shape.columns, shape.rows);
        const Raster<float> columns_m = along_columns_m(heights.read(around), levels_m.read(around), reach_m);
        Raster<float> distances_m = make_raster<float>(shape.columns, shape.rows, 1, window);
        for (int row = window.rows.first; row <= window.rows.last; ++row) {
            fill_shore_row(columns_m, spacing_x_m(shape), row, distances_m);
        }
        return distances_m;
    };
    return in_store(RasterSource<float>{{shape.columns, shape.rows, 1, {}}, measure});
}

} // namespace terrabake
