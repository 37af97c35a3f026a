#pragma once

// Free heights: a vertex need not lie on the surface. Each sample under its fan allows it an interval of heights, and
// any height in all of them keeps the bound.

#include "mesh/scan.hpp"
#include "mesh/triangulation.hpp"

#include <span>

namespace terrabake {

/// Twice the area over the longest edge squared. Below this a triangle is a sliver.
constexpr double sliver_shape = 0.1;

[[nodiscard]] inline double squared_distance_m2(const Point& a, const Point& b) {
    const double x = double{a.x_m} - b.x_m;
    const double z = double{a.z_m} - b.z_m;
    return x * x + z * z;
}

[[nodiscard]] inline double shape(const Point& a, const Point& b, const Point& c) {
    return doubled_area(a, b, c) /
           std::max(squared_distance_m2(a, b), std::max(squared_distance_m2(b, c), squared_distance_m2(c, a)));
}

/// Whether every triangle of the fan faces up and has at least this shape. No needle passes, whatever is asked.
[[nodiscard]] bool well_shaped(const Point& hub, const Ring& ring, double least_shape);

/// Whether the fan is right in all but its samples: no normal bleeds along it, and each triangle fits in a UV island,
/// keeps the limit on its colours, and keeps to the facets under it.
[[nodiscard]] bool well_spread(const Patch& patch, const Point& hub, const Ring& ring);

[[nodiscard]] Witness witness_of(const Patch& patch, int sample);

/// What a new hub has to serve.
struct Fan {
    const Ring& ring;
    double least_shape = 0;
    std::span<const Witness> witnesses{};
    const Patch* thin = nullptr; ///< a few of the samples, which refuse most large fans in a fraction of the time
};

/// Whether the fan is right in every way, with its hub as it is.
[[nodiscard]] bool fan_fits(const Patch& patch, const Point& hub, const Fan& fan);

/// Flips an edge if the two new triangles have `least_shape` and are right in every way. `ring` is for scratch.
bool flip_if_fits(Triangulation& mesh, const Patch& patch, int edge, double least_shape, Ring& ring);

/// Whether half floats hold the point exactly; or all but its height, in a patch with `float32_heights`.
[[nodiscard]] bool is_snapped(const Patch& patch, const Point& point);

struct Fit {
    Point hub;
    float room_m = -1e30F; ///< the width of the interval; negative by as much as it is empty
    bool found = false;    ///< `hub` is snapped to half floats, and its fan keeps the bound
};

/// What a vertex itself must stay within the bound of, so that no spike hides between samples.
enum class Anchor {
    surface,        ///< the blend of its cell's samples
    nearest_sample, ///< for the brink of a cliff, where that blend has dropped far within one half-float step
    cell,           ///< anywhere from the lowest of its cell's samples to the highest, which is all that is promised
};

/// Looks for the hub of a fan at the half-float place nearest to (x, z). Gives up on less room than `least_room_m`.
[[nodiscard]] Fit fit_hub(const Patch& patch, const Fan& fan, double x_m, double z_m, float least_room_m,
                          Anchor anchor = Anchor::surface);

} // namespace terrabake
