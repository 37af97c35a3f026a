#include "liquid/colours.hpp"

#include "base/noise.hpp"
#include "base/parallel.hpp"
#include "heightmap/area.hpp"
#include "liquid/flood.hpp"
#include "material/relief.hpp"
#include "material/splat.hpp"
#include "settings/features.hpp"

#include <utility>

namespace terrabake {
namespace {

// Where a sheet is not meant to be seen, it is about as bright as open water.
constexpr double unseen_shade = 0.75;

/// Foam, surface and bed, from 0 to 1. `detail` is 1 for all of the lava's patches, and 0 for their mean.
Double3 weights_at(const Look& look, double depth_m, Double2 place_m, double detail) {
    const double foam = look.foam_depth_m.value() > 0 ? 1 - std::min(depth_m / look.foam_depth_m.value(), 1.0) : 0;
    const double shallow = 1 - std::min(depth_m / look.depth_m.value(), 1.0);
    double deep = 1 - shallow * shallow;
    if (look.kind == LookKind::lava && deep > 0) {
        // Patches of it have cooled.
        const double patch_m = 2 * look.tile_size_m.value();
        deep *= std::clamp(0.62 + 1.1 * detail * fractal(place_m[0] / patch_m, place_m[1] / patch_m, 5, 2), 0.2, 1.0);
    }
    return {foam, (1 - foam) * deep, (1 - foam) * (1 - deep)};
}

double edge_opacity(const Look& look, double depth_m) {
    return std::min(depth_m / (0.15 * look.depth_m.value()), 1.0);
}

/// The depths at the terrain's own samples. Not a number from the second sample under the shore on.
Raster<float> depths_at_samples_m(const LiquidSource& liquid, const SampleWindow& window) {
    const Heightfield field = liquid.heights.read(window);
    Raster<float> depths_m = make_flood(field, liquid.levels_m.read(window), 0);
    for (int row = window.rows.first; row <= window.rows.last; ++row) {
        for (int column = window.columns.first; column <= window.columns.last; ++column) {
            float& at_m = texel_of(depths_m, column, row)[0];
            at_m = static_cast<float>(at_m - height_m(field, column, row));
        }
    }
    return depths_m;
}

/// The depths at the corners of larger cells. Dry samples do not count, or foam would be as wide as a cell.
Raster<float> mean_depths_m(const Heightfield& shape, const SampleWindow& window, const FloodCells& cells) {
    Raster<float> depths_m = make_raster<float>(shape.columns, shape.rows, 1, window);
    for (int row = window.rows.first; row <= window.rows.last; ++row) {
        for (int column = window.columns.first; column <= window.columns.last; ++column) {
            FloodCell sum;
            for_cells_around(cells, column, row, [&](const FloodCell& cell) {
                sum.depths_m += cell.depths_m;
                sum.wet_samples += cell.wet_samples;
            });
            texel_of(depths_m, column, row)[0] = sum.wet_samples > 0 ? sum.depths_m / sum.wet_samples : NAN;
        }
    }
    return depths_m;
}

/// The ground with the liquid over it, which is what casts and takes shadows, as far as shade reads around a window.
Heightfield flooded_top(const LiquidSource& liquid, const Heightfield& shape, const SampleWindow& window,
                        FloodReach reach) {
    const Heightfield& terrain = liquid.heights.shape;
    const SampleWindow wide = shade_window(shape, sun_direction(liquid.shading.sun_degrees), liquid.relief_m, window);
    Heightfield top{shape.columns, shape.rows, {}, shape.size_x_m, shape.size_z_m, 1};
    top.inset = inset_of(wide, shape.columns, shape.rows);
    top.floats.reserve(count(wide));
    const auto fill = [&](const auto& top_at) {
        for (int row = wide.rows.first; row <= wide.rows.last; ++row) {
            for (int column = wide.columns.first; column <= wide.columns.last; ++column) {
                top.floats.push_back(top_at(column, row));
            }
        }
    };
    if (sides_of(shape) == sides_of(terrain)) {
        const Heightfield field = liquid.heights.read(wide);
        const Flood flood = make_flood(field, liquid.levels_m.read(wide), reach.margin_m);
        fill([&](int column, int row) {
            return std::fmax(static_cast<float>(height_m(field, column, row)), texel_of(flood, column, row)[0]);
        });
        return top;
    }
    // In large cells the sky would be searched over kilometres, so the ground only runs on beyond the terrain's reach.
    const Double2 terrain_m = size_m(terrain);
    const Area own = area_of(window, terrain_m, sides_of(shape));
    const Area shading =
        area_of(shading_window(liquid, window_over(own, terrain_m, sides_of(terrain))), terrain_m, sides_of(terrain));
    const FloodCells cells = read_flood_cells(liquid.heights, liquid.levels_m, !liquid.look.mask.empty(), shape,
                                              window_over(shading, terrain_m, sides_of(shape), -1), reach);
    const SampleWindow held = held_window(cells);
    fill([&](int column, int row) {
        const FloodCell& cell = texel_of(cells, std::clamp(column, held.columns.first, held.columns.last),
                                         std::clamp(row, held.rows.first, held.rows.last))[0];
        return std::isinf(cell.level_m) ? cell.lowest_m : std::max(cell.lowest_m, cell.level_m);
    });
    return top;
}

} // namespace

Rgba8 liquid_colour(const LiquidSource& liquid, double depth_m, double foam) {
    const auto [shore, surface, bed] = weights_at(liquid.look, depth_m, {}, 0);
    Rgba8 colour{};
    set_weights(std::span(colour).first(3), {mix(shore, 1, foam), surface * (1 - foam), bed * (1 - foam)});
    const double alpha = liquid.look.soft_edge ? edge_opacity(liquid.look, depth_m)
                         : takes_shade(liquid) ? unseen_shade
                                               : 1;
    colour[3] = static_cast<std::uint8_t>(std::lround(255 * alpha));
    return colour;
}

bool takes_shade(const LiquidSource& liquid) {
    return is_baked(liquid.shading.lighting) && liquid.look.kind == LookKind::water && !liquid.look.soft_edge;
}

SampleWindow shading_window(const LiquidSource& liquid, const SampleWindow& samples) {
    return shade_window(liquid.heights.shape, sun_direction(liquid.shading.sun_degrees), liquid.relief_m, samples);
}

SheetColours colour_sheets(const LiquidSource& liquid, const Heightfield& shape, const SampleWindow& window,
                           const FloodCells& cells, FloodReach reach) {
    const Look& look = liquid.look;
    const bool is_reduced = sides_of(shape) != sides_of(liquid.heights.shape);
    const Raster<float> depths_m =
        is_reduced ? mean_depths_m(shape, window, cells) : depths_at_samples_m(liquid, window);
    // Coarse ground may dip under the level where the true ground does not. That shows as shallows, and not as foam.
    const double unseen_depth_m = is_reduced ? look.foam_depth_m.value() : 0;
    // Patches that are only a few cells wide would take a vertex for each cell.
    const double detail =
        is_reduced ? std::clamp(look.tile_size_m.value() / spacing_x_m(shape) / 2 - 0.5, 0.0, 1.0) : 1;
    const bool shaded = takes_shade(liquid);
    const Heightfield top = shaded ? flooded_top(liquid, shape, window, reach) : Heightfield();
    const double top_m = shaded ? std::ranges::max(top.floats) : 0;
    const Double3 sun = sun_direction(liquid.shading.sun_degrees);
    const auto blank = [&](int channels) {
        return make_raster<std::uint8_t>(shape.columns, shape.rows, channels, window);
    };
    SheetColours colours{blank(3), shaded || look.soft_edge ? blank(1) : Image8(), blank(1)};
    parallel_for(count(window.rows), [&](int held_row) {
        const int row = window.rows.first + held_row;
        double last_m = -1;
        for (int column = window.columns.first; column <= window.columns.last; ++column) {
            const double own_m = texel_of(depths_m, column, row)[0];
            const bool seen = !std::isnan(own_m);
            const double depth_m = seen ? std::clamp(own_m, 0.0, reach.deepest_m) : unseen_depth_m;
            texel_of(colours.seen, column, row)[0] = seen ? 255 : 0;
            if (std::exchange(last_m, depth_m) == depth_m && (look.kind == LookKind::water || depth_m == 0)) {
                std::ranges::copy(texel_of(colours.weights, column - 1, row),
                                  texel_of(colours.weights, column, row).begin());
            } else {
                const auto [foam, surface, bed] =
                    weights_at(look, depth_m, {column * spacing_x_m(shape), row * spacing_z_m(shape)}, detail);
                set_weights(texel_of(colours.weights, column, row), {foam, surface, bed});
            }
            if (!colours.alpha.values.empty()) {
                const double edge = seen ? edge_opacity(look, depth_m) : 0;
                const double alpha = !shaded ? edge : seen ? shade_at(top, sun, top_m, column, row) : unseen_shade;
                texel_of(colours.alpha, column, row)[0] = static_cast<std::uint8_t>(std::lround(255 * alpha));
            }
        }
    });
    return colours;
}

} // namespace terrabake
