#include "material/horizon.hpp"

#include "base/parallel.hpp"
#include "heightmap/area.hpp"

namespace terrabake {
namespace {

constexpr int horizon_tiles = horizon_tiles_a_side * horizon_tiles_a_side;
constexpr int horizon_directions = 2 * horizon_tiles;

/// The samples that are nearest to one of fewer texels over the same length.
SampleSpan samples_of_texel(int texel, int texels, int samples) {
    const double step = (samples - 1.0) / (texels - 1);
    const auto nearest = [&](double at) { return std::clamp(static_cast<int>(std::lround(at)), 0, samples - 1); };
    const double reach = std::max(step - 1, 0.0) / 2;
    return {nearest(texel * step - reach), nearest(texel * step + reach)};
}

/// The mean of the ground, or of the liquid over it, around each texel.
Raster<float> mean_surface_m(const HeightSource& heights, std::span<const RasterSource<float>> liquid_levels_m,
                             std::array<int, 2> sides) {
    Raster<float> means_m = make_raster<float>(sides[0], sides[1], 1);
    parallel_for(sides[1], [&](int y) {
        const SampleWindow band{{0, heights.shape.columns - 1}, samples_of_texel(y, sides[1], heights.shape.rows)};
        const Heightfield field = heights.read(band);
        std::vector<Raster<float>> liquids_m(liquid_levels_m.size());
        std::ranges::transform(liquid_levels_m, liquids_m.begin(), [&](const auto& one) { return one.read(band); });
        for (int x = 0; x < sides[0]; ++x) {
            const SampleSpan columns = samples_of_texel(x, sides[0], field.columns);
            double sum_m = 0;
            for (int row = band.rows.first; row <= band.rows.last; ++row) {
                for (int column = columns.first; column <= columns.last; ++column) {
                    double top_m = height_m(field, column, row);
                    for (const Raster<float>& levels_m : liquids_m) {
                        // In this order, a level that is no number is passed over.
                        top_m = std::max<double>(top_m, texel_of(levels_m, column, row)[0]);
                    }
                    sum_m += top_m;
                }
            }
            texel_of(means_m, x, y)[0] = static_cast<float>(sum_m / (count(columns) * count(band.rows)));
        }
    });
    return means_m;
}

/// Adds a point to the upper hull of those before it, each a distance and a height, and returns the sine of its
/// horizon.
double next_horizon(std::vector<Double2>& hull, Double2 point_m) {
    const auto rise = [&](const Double2& other_m) { return (other_m[1] - point_m[1]) / (point_m[0] - other_m[0]); };
    while (hull.size() > 1 && rise(hull[hull.size() - 2]) >= rise(hull.back())) {
        hull.pop_back();
    }
    const double most = hull.empty() ? 0 : std::max(rise(hull.back()), 0.0);
    hull.push_back(point_m);
    return most / std::sqrt(1 + most * most);
}

/// Walks away from the sun along lines one texel apart, so that the work grows only with the texels.
Raster<float> horizon_towards(const Raster<float>& surface_m, Double2 texel_m, const Double3& sun) {
    const std::array sides = sides_of(surface_m);
    const Double2 away{-sun[0] / texel_m[0], -sun[2] / texel_m[1]};
    const int along = std::abs(away[0]) >= std::abs(away[1]) ? 0 : 1;
    const int across = 1 - along;
    const double shift = away[across] / std::abs(away[along]);
    const double step_m = 1 / std::abs(away[along]);
    const auto drift = static_cast<int>(std::ceil(std::abs(shift) * sides[along]));
    Raster<float> sines = make_raster<float>(sides[0], sides[1], 1);
    std::vector<Double2> hull;
    for (int line = -1 - drift; line <= sides[across] + drift; ++line) {
        hull.clear();
        for (int step = 0; step < sides[along]; ++step) {
            Double2 at{};
            at[along] = away[along] > 0 ? step : sides[along] - 1 - step;
            const double off = at[across] = line + step * shift;
            if (off <= -1 || off >= sides[across]) {
                continue;
            }
            const double sine = next_horizon(hull, {step * step_m, texel_between(surface_m, at[0], at[1], 0)});
            for (const double texel : {std::floor(off), std::floor(off) + 1}) {
                at[across] = texel;
                if (texel >= 0 && texel < sides[across]) {
                    texel_of(sines, static_cast<int>(at[0]), static_cast<int>(at[1]))[0] +=
                        static_cast<float>(sine * (1 - std::abs(texel - off)));
                }
            }
        }
    }
    return sines;
}

} // namespace

Image8 horizon_shape(const Heightfield& terrain, int most_texels) {
    const int most = std::min(most_texels, std::max(terrain.columns, terrain.rows) > 2049 ? 2048 : 1024);
    // Whole blocks, so that compression keeps the tiles apart.
    const auto side = [&](int samples) {
        return horizon_tiles_a_side * std::clamp(samples / 4, 1, most / horizon_tiles_a_side / 4) * 4;
    };
    return {side(terrain.columns), side(terrain.rows), 3, {}};
}

Image8 bake_horizon(const HeightSource& heights, std::span<const RasterSource<float>> liquid_levels_m,
                    const Image8& shape) {
    const std::array sides{shape.width / horizon_tiles_a_side, shape.height / horizon_tiles_a_side};
    const Raster<float> surface_m = mean_surface_m(heights, liquid_levels_m, sides);
    const Double2 texel_m{heights.shape.size_x_m / (sides[0] - 1), heights.shape.size_z_m / (sides[1] - 1)};
    Image8 map = make_raster<std::uint8_t>(shape.width, shape.height, shape.channels);
    parallel_for(horizon_directions, [&](int direction) {
        const Raster<float> sines =
            horizon_towards(surface_m, texel_m, sun_direction({360.0 * direction / horizon_directions, 0}));
        const auto store = [&](int tile, int channel) {
            for (int i = 0; i < sides[0] * sides[1]; ++i) {
                texel_of(map, tile % horizon_tiles_a_side * sides[0] + i % sides[0],
                         tile / horizon_tiles_a_side * sides[1] + i / sides[0])[channel] =
                    static_cast<std::uint8_t>(std::lround(255 * sines.values[i]));
            }
        };
        store(direction / 2, direction % 2);
        if (direction % 2 == 0) {
            store((direction / 2 + horizon_tiles - 1) % horizon_tiles, 2);
        }
    });
    return map;
}

} // namespace terrabake
