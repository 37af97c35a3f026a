#include "shaping/flats.hpp"

#include <cmath>
#include <optional>

namespace terrabake {
namespace {

/// Heights this close to their middle are flat even where they vary smoothly, as resampled or surveyed water does.
constexpr double least_tolerance_m = 0.08;
/// The same for a lake that falls from one end to the other.
constexpr double tilt_tolerance_m = 0.25;
/// Heights this close to the level are in its plane.
constexpr double coplanar_m = 0.02;
/// A surface has this many times as many samples as lie just under it. An even slope has 2.
constexpr int least_spike = 8;
constexpr std::size_t least_samples = 16;

struct Place {
    int column = 0;
    int row = 0;
};

/// Connected samples near the level.
using Patch = std::vector<Place>;

struct FlatSearch {
    const Heightfield& field;
    const Raster<float>& levels_m;
    double under_m = 0; ///< the furthest that a surface may lie under the level
    double over_m = 0;  ///< and over it
    double noise_m = 0; ///< the furthest that a sample may lie from its surface
    Raster<Wetness> wetness{};
    std::size_t wet_samples = 0;
};

/// Over the level, or not a number.
double rise_m(const FlatSearch& search, Place at) {
    return height_m(search.field, at.column, at.row) - texel_of(search.levels_m, at.column, at.row)[0];
}

Wetness& wetness_at(FlatSearch& search, Place at) {
    return texel_of(search.wetness, at.column, at.row)[0];
}

/// The eight around it. Beyond the rim the nearest sample stands in, so that the rim is no shore.
std::array<Place, 8> neighbours_of(const Heightfield& field, Place at) {
    std::array<Place, 8> places{{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
    for (Place& place : places) {
        place = {std::clamp(at.column + place.column, 0, field.columns - 1),
                 std::clamp(at.row + place.row, 0, field.rows - 1)};
    }
    return places;
}

/// It reaches far enough to hold what lies just under and just over a surface.
bool is_near_level(const FlatSearch& search, Place at) {
    const double rise = rise_m(search, at);
    return rise <= 3 * search.noise_m + search.over_m && rise >= -search.under_m - 3 * search.noise_m;
}

/// Evenly spread, and enough for its statistics.
Patch some_of(const Patch& patch) {
    Patch some;
    // An odd stride cannot keep in step with rows of a power of two.
    const std::size_t stride = (patch.size() >> 16U) | 1U;
    for (std::size_t i = 0; i < patch.size(); i += stride) {
        some.push_back(patch[i]);
    }
    return some;
}

double quantile(std::span<const double> sorted, double share) {
    return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

/// Three standard deviations of the noise, which is told from a slope by how far samples are from their neighbours'
/// mean.
double tolerance_of(const FlatSearch& search, const Patch& some) {
    std::vector<double> bumps_m;
    for (const Place at : some) {
        double sum_m = 0;
        for (const Place other : neighbours_of(search.field, at)) {
            sum_m += is_near_level(search, other) ? rise_m(search, other) : NAN;
        }
        if (!std::isnan(sum_m) && sum_m / 8 <= search.over_m + least_tolerance_m) {
            bumps_m.push_back(std::abs(rise_m(search, at) - sum_m / 8));
        }
    }
    std::ranges::sort(bumps_m);
    // Three quarters of those differences are within 1.2 standard deviations.
    return std::clamp(bumps_m.empty() ? 0 : 2.5 * quantile(bumps_m, 0.75), least_tolerance_m, search.noise_m);
}

/// Of the runs that span `span_m` and start within `starts_m`, the one with the most heights.
std::span<const double> densest_run(std::span<const double> sorted_m, double span_m, Interval starts_m) {
    std::span<const double> densest;
    for (auto first = sorted_m.begin(), end = first; first != sorted_m.end() && *first <= starts_m.high; ++first) {
        while (end != sorted_m.end() && *end <= *first + span_m) {
            ++end;
        }
        if (*first >= starts_m.low && end - first > std::ssize(densest)) {
            densest = {first, end};
        }
    }
    return densest;
}

/// The heights over the level that make up a surface of that tolerance, if the patch has one.
std::optional<Interval> surface_within(const FlatSearch& search, const Patch& patch, const Patch& some,
                                       double tolerance_m) {
    std::vector<double> rises_m(some.size());
    std::ranges::transform(some, rises_m.begin(), [&](Place at) { return rise_m(search, at); });
    std::ranges::sort(rises_m);
    const auto run = densest_run(rises_m, 2 * tolerance_m, {-search.under_m - tolerance_m, search.over_m});
    // It takes more samples to tell loud noise from rough land.
    if (static_cast<double>(run.size()) < least_samples * tolerance_m / least_tolerance_m) {
        return std::nullopt;
    }
    const double middle_m = quantile(run, 0.5);
    const double spread_m = std::min(2 * (quantile(run, 0.9) - middle_m), tolerance_m);
    const Interval surface_m{middle_m - tolerance_m, middle_m + spread_m + 1e-4};
    const auto count_between = [&](double low_m, double high_m) {
        return std::ranges::count_if(rises_m, [&](double rise) { return rise > low_m && rise < high_m; });
    };
    const auto just_under = count_between(run.front() - tolerance_m - 1.01 * quantum_m(search.field), run.front());
    // The floor of a hollow has nothing under it, but goes on upwards. Only a level surface may have a wide beach.
    const bool is_level = quantile(run, 0.75) - quantile(run, 0.25) < 0.005;
    const auto just_over = is_level ? 0 : count_between(run.back(), run.back() + tolerance_m);
    const auto is_on_surface = [&](Place at) { return std::abs(rise_m(search, at) - middle_m) <= tolerance_m; };
    const auto inner = std::ranges::count_if(some, [&](Place at) {
        return is_on_surface(at) && std::ranges::all_of(neighbours_of(search.field, at), is_on_surface);
    });
    // A plain just over the level is land, unless the liquid would have next to nothing else to cover.
    const bool is_meant = middle_m <= std::max(1.5 * spread_m, 0.005) ||
                          (middle_m <= search.over_m && 100 * search.wet_samples < patch.size());
    const bool is_spike = std::ssize(run) > least_spike * (just_under + just_over / 2) && 4 * inner >= std::ssize(run);
    return is_meant && is_spike && middle_m >= -search.under_m ? std::optional(surface_m) : std::nullopt;
}

/// Whether the lower half of a surface ends at banks, as a tilted lake's does. That of a beach runs on into deeper
/// water or off the map, and that of a shallow dish lies away from the shore.
bool is_banked_below(const FlatSearch& search, const Patch& patch, Interval surface_m) {
    const double middle_m = surface_m.low + tilt_tolerance_m;
    std::size_t at_banks = 0;
    std::size_t low_at_banks = 0;
    std::size_t open = 0;
    for (const Place at : patch) {
        const double rise = rise_m(search, at);
        if (rise < surface_m.low || rise > surface_m.high) {
            continue;
        }
        const std::array around = neighbours_of(search.field, at);
        const auto is_bank = [&](Place other) { return !(rise_m(search, other) <= surface_m.high); };
        const auto is_way_out = [&](Place other) {
            return rise_m(search, other) < surface_m.low || (other.column == at.column && other.row == at.row);
        };
        if (std::ranges::any_of(around, is_bank)) {
            at_banks += 1;
            low_at_banks += rise < middle_m ? 1 : 0;
        }
        open += rise < middle_m && std::ranges::any_of(around, is_way_out) ? 1 : 0;
    }
    return 8 * low_at_banks > at_banks && 8 * open < low_at_banks;
}

std::optional<Interval> surface_of(const FlatSearch& search, const Patch& patch) {
    const Patch some = some_of(patch);
    const double tolerance_m = tolerance_of(search, some);
    const std::optional level = surface_within(search, patch, some, tolerance_m);
    // One that fills its tolerance may be only a part of a tilted one.
    if ((level && level->high - level->low < 2 * tolerance_m) || tolerance_m >= tilt_tolerance_m) {
        return level;
    }
    const std::optional tilted = surface_within(search, patch, some, tilt_tolerance_m);
    return tilted && is_banked_below(search, patch, *tilted) ? tilted : level;
}

void mark_flat(FlatSearch& search, const Patch& patch, Interval surface_m) {
    Patch peaks;
    for (const Place at : patch) {
        if (const double rise = rise_m(search, at); rise >= surface_m.low && rise <= surface_m.high) {
            wetness_at(search, at) = Wetness::flat;
        } else if (rise > surface_m.high && rise <= 2 * surface_m.high - surface_m.low) {
            peaks.push_back(at);
        }
    }
    // The highest peaks of the noise would be islands of a sample or two.
    std::erase_if(peaks, [&](Place at) {
        return std::ranges::count_if(neighbours_of(search.field, at),
                                     [&](Place other) { return wetness_at(search, other) == Wetness::dry; }) > 3;
    });
    for (const Place at : peaks) {
        wetness_at(search, at) = Wetness::flat;
    }
}

void mark_ledges(FlatSearch& search, const Patch& patch) {
    for (const auto [column, row] : patch) {
        const double first_m = rise_m(search, {column, row});
        if (std::abs(first_m) > coplanar_m || column + 1 == search.field.columns || row + 1 == search.field.rows) {
            continue;
        }
        const std::array<Place, 4> cell{{{column, row}, {column + 1, row}, {column, row + 1}, {column + 1, row + 1}}};
        if (std::ranges::all_of(cell, [&](Place at) { return rise_m(search, at) == first_m; })) {
            for (const Place at : cell) {
                wetness_at(search, at) = wetness_at(search, at) == Wetness::flat ? Wetness::flat : Wetness::ledge;
            }
        }
    }
}

Patch patch_from(const FlatSearch& search, Place first, std::vector<bool>& seen) {
    Patch patch;
    const auto offer = [&](Place at) {
        const std::size_t index = static_cast<std::size_t>(at.row) * search.field.columns + at.column;
        if (!seen[index] && is_near_level(search, at)) {
            seen[index] = true;
            patch.push_back(at);
        }
    };
    offer(first);
    // NOLINTNEXTLINE(modernize-loop-convert): the patch grows meanwhile
    for (std::size_t next = 0; next < patch.size(); ++next) {
        std::ranges::for_each(neighbours_of(search.field, patch[next]), offer);
    }
    return patch;
}

} // namespace

Raster<Wetness> find_flats(const Heightfield& field, const Raster<float>& levels_m, double shallow_m) {
    // A little more, for the rounding of heights and levels.
    const double step_m = 1.01 * quantum_m(field);
    FlatSearch search{field, levels_m, std::max(shallow_m, step_m), std::max(step_m / 2, 0.05), std::max(step_m, 0.5)};
    search.wetness = make_raster<Wetness>(field.columns, field.rows, 1);
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            if (rise_m(search, {column, row}) < 0) {
                wetness_at(search, {column, row}) = Wetness::wet;
                ++search.wet_samples;
            }
        }
    }
    std::vector<bool> seen(sample_count(field));
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            const Patch patch = patch_from(search, {column, row}, seen);
            if (const auto surface_m = patch.size() < least_samples ? std::nullopt : surface_of(search, patch)) {
                mark_flat(search, patch, *surface_m);
            }
            mark_ledges(search, patch);
        }
    }
    return std::move(search.wetness);
}

} // namespace terrabake
