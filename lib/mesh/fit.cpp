#include "mesh/fit.hpp"

#include "mesh/facets.hpp"
#include "mesh/lattice.hpp"
#include "mesh/normal_bleed.hpp"

namespace terrabake {
namespace {

HeightRange screen(const Point& hub, const Fan& fan) {
    return screen_fan(hub, fan.ring, static_cast<float>(std::max(fan.least_shape, sliver_shape / 100)), fan.witnesses);
}

Interval heights_by_samples_m(const Patch& patch, const Point& point, int nearest, Anchor anchor) {
    if (anchor == Anchor::surface) {
        return {blend(patch, patch.low_m, point), blend(patch, patch.high_m, point)};
    }
    Interval heights{patch.low_m[nearest], patch.high_m[nearest]};
    const Between x = between(point.column, patch.columns);
    const Between z = between(point.row, patch.rows);
    for (int corner = 0; anchor == Anchor::cell && corner < 4; ++corner) {
        const int right = corner % 2;
        const int down = corner / 2;
        // A point on the side of a cell is as much in the next one, so the far corners do not count.
        if (std::abs(x.fraction - right) < 0.999 && std::abs(z.fraction - down) < 0.999) {
            const double target = patch.target_m[(z.index + down) * patch.columns + x.index + right];
            heights = {std::min(heights.low, target), std::max(heights.high, target)};
        }
    }
    return heights;
}

/// Where the works have a say, a vertex also keeps to the samples around it, unless those are too far apart to show
/// what is built there.
Interval anchored_heights_m(const Patch& patch, const Point& point, int nearest, Anchor anchor) {
    const std::optional<HeldHeight> held =
        held_height(patch.works, *patch.field, {patch.origin_m[0] + point.x_m, patch.origin_m[2] + point.z_m},
                    patch.bound_m[nearest]);
    const Interval by_samples_m = heights_by_samples_m(patch, point, nearest, held ? Anchor::cell : anchor);
    if (!held) {
        return by_samples_m;
    }
    const double reach_m = held->tolerance_m * patch.facet_slack;
    const Interval by_works_m{held->height_m - patch.origin_m[1] - reach_m,
                              held->height_m - patch.origin_m[1] + reach_m};
    const Interval both_m{std::max(by_works_m.low, by_samples_m.low), std::min(by_works_m.high, by_samples_m.high)};
    return both_m.low <= both_m.high ? both_m : by_works_m;
}

} // namespace

bool well_shaped(const Point& hub, const Ring& ring, double least_shape) {
    const HeightRange range = screen(hub, {ring, least_shape});
    return range.low_m < range.high_m;
}

bool well_spread(const Patch& patch, const Point& hub, const Ring& ring) {
    const auto too_large = [&](const Point& from, const Point& to) { return !fits_island(patch, hub, from, to); };
    const auto miscoloured = [&](const Point& from, const Point& to) {
        return badly_painted(patch, hub, from, to).has_value();
    };
    const auto strays = [&](const Point& from, const Point& to) {
        return worst_stray_m(patch, hub, from, to).has_value();
    };
    return !fan_bleeds(patch, hub, ring) && !(patch.works != nullptr && any_edge(ring, strays)) &&
           !(is_limited(patch.uv) && any_edge(ring, too_large)) &&
           !(any_paint(patch.paints) && any_edge(ring, miscoloured));
}

Witness witness_of(const Patch& patch, int sample) {
    const int row = sample / patch.columns;
    return {static_cast<float>(patch.first_x_m + (sample % patch.columns) * patch.spacing_x_m),
            static_cast<float>(patch.first_z_m + row * patch.spacing_z_m),
            {patch.low_m[sample], patch.high_m[sample]}};
}

bool fan_fits(const Patch& patch, const Point& hub, const Fan& fan) {
    if (const HeightRange allowed = screen(hub, fan); hub.y_m < allowed.low_m || hub.y_m > allowed.high_m) {
        return false;
    }
    const HeightRange range = fan_heights(patch, hub, fan.ring, {0, 0}, 0);
    return range.low_m <= range.high_m && well_spread(patch, hub, fan.ring);
}

bool flip_if_fits(Triangulation& mesh, const Patch& patch, int edge, double least_shape, Ring& ring) {
    const auto [a, b, c, d] = quad_around(mesh, edge);
    if (std::min(shape(c, a, d), shape(c, d, b)) <= std::max(least_shape, sliver_shape / 100) ||
        worst_excess(patch, c, a, d).sample >= 0 || worst_excess(patch, c, d, b).sample >= 0) {
        return false;
    }
    ring.size = 0;
    for (const Point* point : {&a, &d, &b}) {
        add_point(ring, *point);
    }
    if (!well_spread(patch, c, ring)) {
        return false;
    }
    flip(mesh, edge);
    return true;
}

bool is_snapped(const Patch& patch, const Point& point) {
    return round_to_half(point.x_m) == point.x_m && round_to_half(point.z_m) == point.z_m &&
           (patch.float32_heights || round_to_half(point.y_m) == point.y_m);
}

Fit fit_hub(const Patch& patch, const Fan& fan, double x_m, double z_m, float least_room_m, Anchor anchor) {
    const auto snap = [&](double value) { return round_to(value, std::max(half_step(value), patch.plan_step_m)); };
    Fit fit{make_point(patch, snap(x_m), 0, snap(z_m))};
    const HeightRange allowed = screen(fit.hub, fan);
    if (allowed.high_m - allowed.low_m < least_room_m) {
        return fit;
    }
    const int nearest = nearest_sample(patch, fit.hub.column, fit.hub.row);
    const auto [low, high] = anchored_heights_m(patch, fit.hub, nearest, anchor);
    fit.hub.y_m = static_cast<float>((low + high) / 2);
    const auto reach = static_cast<float>((high - low) / 2);
    HeightRange range{std::max(-reach, allowed.low_m - fit.hub.y_m), std::min(reach, allowed.high_m - fit.hub.y_m)};
    if (fan.thin != nullptr && range.high_m - range.low_m >= least_room_m) {
        range = fan_heights(*fan.thin, make_point(*fan.thin, fit.hub.x_m, fit.hub.y_m, fit.hub.z_m), fan.ring, range,
                            least_room_m);
    }
    if (range.high_m - range.low_m >= (fan.thin != nullptr ? std::max(least_room_m, 0.0F) : least_room_m)) {
        range = fan_heights(patch, fit.hub, fan.ring, range, least_room_m);
    }
    fit.room_m = range.high_m - range.low_m;
    if (fit.room_m < std::max(least_room_m, 0.0F)) {
        return fit;
    }
    // The middle leaves the most room to the neighbours. On flat ground only its own height will do.
    const double best_m =
        patch.flat[nearest] != 0 ? patch.target_m[nearest] : fit.hub.y_m + (range.low_m + range.high_m) / 2;
    const auto in_range = [&](double y_m) {
        return y_m - fit.hub.y_m >= range.low_m && y_m - fit.hub.y_m <= range.high_m;
    };
    const double half_m = round_to_half(best_m);
    const double height = patch.float32_heights && !in_range(half_m) ? best_m : half_m;
    const bool fits = in_range(height);
    fit.hub.y_m = static_cast<float>(height);
    fit.found = fits && well_spread(patch, fit.hub, fan.ring);
    return fit;
}

} // namespace terrabake
