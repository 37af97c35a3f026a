#include "shaping/bed.hpp"

#include "base/raster_store.hpp"
#include "heightmap/metres.hpp"
#include "shaping/flats.hpp"

#include <atomic>
#include <cmath>

namespace terrabake {
namespace {

/// Rise over run. One can wade out on it, and the foam is a few metres wide.
constexpr double bed_slope = 1.0 / 6;
/// Between the level and the highest mesh that the bound allows over a bed.
constexpr double bed_room_m = 0.05;
/// A bed deepens for at most this many samples from the shore, which bounds the windows that it is planned in.
constexpr int longest_bed_reach = 1024;

/// One row of a chamfer transform, from the row before it and then along itself in the direction `way`.
void sweep_distances(std::span<float> row, std::span<const float> before, int way, Float3 steps_m) {
    const auto [x_m, z_m, diagonal_m] = steps_m;
    for (std::size_t i = 0; i < before.size(); ++i) {
        row[i] = std::min(row[i], before[i] + z_m);
    }
    for (std::size_t i = 1; i < before.size(); ++i) {
        row[i] = std::min(row[i], before[i - 1] + diagonal_m);
    }
    for (std::size_t i = 1; i < before.size(); ++i) {
        row[i - 1] = std::min(row[i - 1], before[i] + diagonal_m);
    }
    float last_m = HUGE_VALF;
    for (std::size_t i = 0; i < row.size(); ++i) {
        float& own_m = row[way > 0 ? i : row.size() - 1 - i];
        own_m = last_m = std::min(own_m, last_m + x_m);
    }
}

/// To the nearest sample of one kind in the window, along rows, columns and diagonals; infinite if there is none.
Raster<float> distances_m(const Heightfield& shape, const Raster<Wetness>& wetness, Wetness kind) {
    const SampleWindow window = held_window(wetness);
    Raster<float> distances = make_raster<float>(shape.columns, shape.rows, 1, window);
    std::ranges::transform(wetness.values, distances.values.begin(),
                           [kind](Wetness own) { return own == kind ? 0 : HUGE_VALF; });
    if (!has_any(wetness, kind)) {
        return distances;
    }
    const auto x_m = static_cast<float>(spacing_x_m(shape));
    const auto z_m = static_cast<float>(spacing_z_m(shape));
    const std::size_t width = count(window.columns);
    const int rows = count(window.rows);
    // One sweep from the first sample, and one from the last.
    for (const int way : {1, -1}) {
        std::span<const float> before;
        for (int i = 0; i < rows; ++i) {
            const std::span row = std::span(distances.values).subspan((way > 0 ? i : rows - 1 - i) * width, width);
            sweep_distances(row, before, way, {x_m, z_m, std::sqrt(x_m * x_m + z_m * z_m)});
            before = row;
        }
    }
    return distances;
}

/// What one liquid asks of the ground.
struct BedPlan {
    RasterSource<float> levels_m;
    RasterSource<Wetness> wetness;
    double least_m = 0; ///< of depth, like the next
    double deepest_m = 0;
    int reach = 0; ///< in samples; no shore or flat further away changes a depth
};

BedPlan plan_for(const HeightSource& heights, const Liquid& liquid, double max_error_m) {
    const Heightfield& shape = heights.shape;
    const double least_m = max_error_m + bed_room_m;
    const double fall_m = bed_slope * std::min(spacing_x_m(shape), spacing_z_m(shape));
    // A wide sea is seen from far away, where a depth buffer and coarse tiles cannot tell a few metres apart.
    const double wanted_m =
        std::max({2 * liquid.depth_m, 4 * least_m, std::max(shape.size_x_m, shape.size_z_m) / 2000});
    const double deepest_m = std::min(wanted_m, least_m + fall_m * (longest_bed_reach - 1));
    return {liquid.levels_m, find_flats(heights, liquid.levels_m, std::max(liquid.foam_depth_m, max_error_m)), least_m,
            deepest_m, static_cast<int>(std::min<double>(deepest_m / fall_m + 2, longest_bed_reach))};
}

std::int16_t in_bed_steps(double steps) {
    return static_cast<std::int16_t>(std::clamp<double>(steps, INT16_MIN, INT16_MAX));
}

/// Deepens a window of the beds to what this liquid needs.
void deepen(Raster<std::int16_t>& beds, const HeightSource& heights, const BedPlan& plan) {
    const Heightfield& shape = heights.shape;
    const SampleWindow window = held_window(beds);
    const Raster<Wetness> around = plan.wetness.read(with_margin(window, plan.reach, shape.columns, shape.rows));
    const Raster<Wetness> wetness = window_from(around, window);
    const bool has_slopes = has_any(wetness, Wetness::wet) || has_any(wetness, Wetness::ledge);
    const bool nears_flat = has_any(wetness, Wetness::flat) || (has_slopes && has_any(around, Wetness::flat));
    if (!nears_flat && !has_any(wetness, Wetness::ledge)) {
        return;
    }
    const auto distances_to = [&](Wetness kind, const Raster<Wetness>& within) {
        return window_from(distances_m(shape, within, kind), window).values;
    };
    const std::vector<float> from_shore_m = distances_to(Wetness::dry, nears_flat ? around : wetness);
    const std::vector<float> from_flat_m = distances_to(Wetness::flat, nears_flat && has_slopes ? around : wetness);
    const std::vector<double> ground_m = in_metres<double>(heights.read(window)).values;
    const std::vector<float> levels_m = plan.levels_m.read(window).values;
    // The shore lies between a dry sample and a wet one.
    const double shore_m = std::min(spacing_x_m(shape), spacing_z_m(shape)) / 2;
    for (std::size_t i = 0; i < beds.values.size(); ++i) {
        if (wetness.values[i] == Wetness::dry) {
            continue;
        }
        // Away from the flat it rises again, to meet whatever real bed there is.
        double depth_m = std::min(plan.least_m + bed_slope * (from_shore_m[i] - shore_m), plan.deepest_m) -
                         bed_slope * from_flat_m[i];
        if (wetness.values[i] == Wetness::ledge) {
            depth_m = std::max({depth_m, plan.least_m, quantum_m(shape) / 2});
        }
        if (const auto drop_m = static_cast<float>(ground_m[i] - (levels_m[i] - depth_m)); drop_m > 0) {
            beds.values[i] = std::max(beds.values[i], in_bed_steps(std::ceil(drop_m / bed_step_m)));
        }
    }
}

/// `shape_block` is given each block of that side, all zeros.
Beds beds_by_block(const Heightfield& shape, int side, const std::function<void(Raster<std::int16_t>&)>& shape_block) {
    RasterStore<std::int16_t> store(shape.columns, shape.rows, 1);
    std::atomic<bool> any_moves = false;
    const auto job = [&](const SampleWindow& block) {
        Raster<std::int16_t> beds = make_raster<std::int16_t>(shape.columns, shape.rows, 1, block);
        shape_block(beds);
        if (range_of(beds.values) != std::array<std::int16_t, 2>{}) {
            store.put(beds);
            any_moves = true;
        }
    };
    for_each_block(shape, job, side);
    return any_moves ? store.source() : Beds();
}

/// Over a sample, or else the highest over those around it, whose bank it is. Not a number if there is none.
double level_near_m(const Raster<float>& levels_m, int column, int row) {
    float level_m = texel_of(levels_m, column, row)[0];
    if (!std::isnan(level_m)) {
        return level_m;
    }
    for (int z = std::max(row - 1, 0); z <= std::min(row + 1, levels_m.height - 1); ++z) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, levels_m.width - 1); ++x) {
            level_m = std::fmax(level_m, texel_of(levels_m, x, z)[0]);
        }
    }
    return level_m;
}

/// The heights that keep a sample on its side of each liquid's level, and clear of that by half as far as it is, or by
/// `clearance_m`.
Interval heights_allowed_m(std::span<const Raster<float>> liquids_m, int column, int row, double own_m,
                           double clearance_m) {
    Interval allowed_m{-HUGE_VAL, HUGE_VAL};
    for (const Raster<float>& levels_m : liquids_m) {
        const double level_m = level_near_m(levels_m, column, row);
        const double rise_m = own_m - level_m;
        // The lowest bank of a pool sets its level.
        if (std::abs(rise_m) < 1e-3) {
            return {own_m, own_m};
        }
        if (rise_m > 0) {
            allowed_m.low = std::max(allowed_m.low, level_m + std::min(rise_m / 2, clearance_m));
        } else if (rise_m < 0) {
            allowed_m.high = std::min(allowed_m.high, level_m - std::min(-rise_m / 2, clearance_m));
        }
    }
    return allowed_m;
}

} // namespace

Beds plan_beds(const HeightSource& heights, std::span<const Liquid> liquids, double max_error_m) {
    std::vector<BedPlan> plans;
    for (const Liquid& liquid : liquids) {
        if (BedPlan plan = plan_for(heights, liquid, max_error_m); plan.wetness.read) {
            plans.push_back(std::move(plan));
        }
    }
    if (plans.empty()) {
        return {};
    }
    // Larger blocks spend less on their margins.
    const int side = square_side * (2 + std::ranges::max(plans, {}, &BedPlan::reach).reach / (2 * square_side));
    return beds_by_block(heights.shape, side, [&](Raster<std::int16_t>& beds) {
        for (const BedPlan& plan : plans) {
            deepen(beds, heights, plan);
        }
    });
}

Beds plan_smoothed_beds(const HeightSource& unsmoothed, const HeightSource& smoothed, std::span<const Liquid> liquids,
                        double max_error_m) {
    if (liquids.empty()) {
        return {};
    }
    const Beds plain = plan_beds(unsmoothed, liquids, max_error_m);
    return beds_by_block(smoothed.shape, square_side, [&](Raster<std::int16_t>& beds) {
        const SampleWindow window = held_window(beds);
        const Heightfield before = unsmoothed.read(window);
        const Heightfield after = smoothed.read(window);
        std::vector<Raster<float>> levels_m(liquids.size());
        std::ranges::transform(liquids, levels_m.begin(), [&](const Liquid& liquid) {
            return liquid.levels_m.read(with_margin(window, 1, beds.width, beds.height));
        });
        if (plain.read) {
            beds = plain.read(window);
        }
        for (int row = window.rows.first; row <= window.rows.last; ++row) {
            for (int column = window.columns.first; column <= window.columns.last; ++column) {
                std::int16_t& steps = texel_of(beds, column, row)[0];
                const double shaped_m = height_m(before, column, row) - steps * bed_step_m;
                const double smoothed_m = height_m(after, column, row);
                const auto [low_m, high_m] =
                    steps > 0 ? Interval{-HUGE_VAL, shaped_m}
                              : heights_allowed_m(levels_m, column, row, shaped_m, max_error_m + bed_room_m);
                // Where the two are too close for a step, the sample stays dry.
                steps = in_bed_steps(std::min(std::max(std::ceil((smoothed_m - high_m) / bed_step_m), 0.0),
                                              std::floor((smoothed_m - low_m) / bed_step_m)));
            }
        }
    });
}

HeightSource carved(const HeightSource& heights, const Beds& beds) {
    const auto read = [heights, beds](const SampleWindow& window) {
        Heightfield field = heights.read(window);
        if (field.floats.empty()) {
            field.floats.assign(field.values.begin(), field.values.end());
            field.values = std::vector<std::uint16_t>();
        }
        std::ranges::transform(field.floats, beds.read(window).values, field.floats.begin(),
                               [step = bed_step_m / field.unit_m](float value, std::int16_t steps) {
                                   return static_cast<float>(value - step * steps);
                               });
        return field;
    };
    return beds.read ? HeightSource{heights.shape, read} : heights;
}

} // namespace terrabake
