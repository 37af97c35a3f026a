#include "shaping/profile.hpp"

#include <numeric>
#include <queue>

namespace terrabake {
namespace {

constexpr int probed_samples = 48; ///< each way

/// The least cost so far is a convex function of the last height, made of straight pieces. These are its bends on one
/// side of its lowest point, the nearest first, with how much steeper it gets at each.
struct Bends {
    double sign = 1; ///< 1 for those below, and -1 for those above
    double shift_m = 0;
    std::priority_queue<std::pair<double, std::int64_t>> queue{};
};

double nearest_bend_m(const Bends& bends) {
    return bends.sign * bends.queue.top().first + bends.shift_m;
}

void add_bend(Bends& bends, double height_m, std::int64_t cost) {
    bends.queue.emplace(bends.sign * (height_m - bends.shift_m), cost);
}

/// Adds a cost for being on the other side of that height, which moves the lowest point across as many bends.
void add_one_sided_cost(Bends& from, Bends& to, double height_m, std::int64_t cost) {
    add_bend(from, height_m, cost);
    while (cost > 0) {
        const auto [place, own] = from.queue.top();
        add_bend(to, nearest_bend_m(from), std::min(own, cost));
        from.queue.pop();
        if (own > cost) {
            from.queue.emplace(place, own - cost);
        }
        cost -= own;
    }
}

} // namespace

Sounding sound(GroundProbe& probe, Double2 at_m) {
    const Heightfield& shape = probe.heights.shape;
    if (!contains(probe.held, point_at(at_m))) {
        probe.held = with_margin(point_at(at_m), probed_samples * std::min(spacing_x_m(shape), spacing_z_m(shape)));
        probe.field = read_over(probe.heights, probe.held, size_m(shape));
        probe.held_levels_m = read_over(probe.levels_m, probe.held, size_m(shape));
    }
    Sounding found{surface_m(probe.field, at_m[0], at_m[1])};
    if (probe.levels_m.read) {
        const auto nearest = [](double samples, int all) {
            return static_cast<int>(std::clamp(samples + 0.5, 0.0, all - 1.0));
        };
        found.level_m = texel_of(probe.held_levels_m, nearest(at_m[0] / spacing_x_m(shape), shape.columns),
                                 nearest(at_m[1] / spacing_z_m(shape), shape.rows))[0];
    }
    return found;
}

std::vector<double> cheapest_profile_m(std::span<const Wish> wishes, std::span<const Interval> rises_m) {
    assert(wishes.size() == rises_m.size() + 1);
    Bends below{1};
    Bends above{-1};
    std::vector<double> heights_m(wishes.size());
    for (std::size_t i = 0; i < wishes.size(); ++i) {
        if (i > 0) {
            below.shift_m += rises_m[i - 1].low;
            above.shift_m += rises_m[i - 1].high;
        }
        add_one_sided_cost(below, above, wishes[i].height_m, wishes[i].fill_cost);
        add_one_sided_cost(above, below, wishes[i].height_m, wishes[i].cut_cost);
        heights_m[i] = (nearest_bend_m(below) + nearest_bend_m(above)) / 2;
    }
    for (std::size_t i = rises_m.size(); i > 0; --i) {
        heights_m[i - 1] =
            std::clamp(heights_m[i - 1], heights_m[i] - rises_m[i - 1].high, heights_m[i] - rises_m[i - 1].low);
    }
    return heights_m;
}

void smooth_profile(std::span<double> heights_m, std::span<const double> steps_m, double reach_m) {
    const std::vector before_m(heights_m.begin(), heights_m.end());
    // The area under the profile on one side of a station, over the station's own height.
    const auto area_m2 = [&](std::ptrdiff_t station, int way, double length_m) {
        double area = 0;
        for (std::ptrdiff_t i = station; length_m > 0 && i + way >= 0 && i + way < std::ssize(before_m); i += way) {
            const double step_m = steps_m[std::min(i, i + way)];
            const double taken_m = std::min(step_m, length_m);
            area += taken_m *
                    (mix(before_m[i], before_m[i + way], taken_m / std::max(step_m, 1e-9) / 2) - before_m[station]);
            length_m -= taken_m;
        }
        return area;
    };
    const double whole_m = std::accumulate(steps_m.begin(), steps_m.end(), 0.0);
    double along_m = 0;
    for (std::ptrdiff_t i = 1; i < std::ssize(steps_m); ++i) {
        along_m += steps_m[i - 1];
        const double each_way_m = std::max(std::min({reach_m, along_m, whole_m - along_m}), 1e-9);
        heights_m[i] += (area_m2(i, -1, each_way_m) + area_m2(i, 1, each_way_m)) / (2 * each_way_m);
    }
}

} // namespace terrabake
