#pragma once

// The mesher's inner loops: triangles held against the samples under them. They use the widest vectors that the
// processor has, and give the same bits on all. Corners go round as `Triangulation` has them.

#include "mesh/patch.hpp"

#include <span>

namespace terrabake {

/// Floats that a scan may read past the last sample.
constexpr int scan_padding = 8;

/// The far edge of one triangle of a fan.
struct RimEdge {
    const Point* from = nullptr;
    const Point* to = nullptr;
};

struct HeightRange {
    float low_m = 0;
    float high_m = 0; ///< below `low_m` when no height will do
};

/// How far the triangle passes outside the band of its worst sample. Negative when it has room to spare.
[[nodiscard]] float worst_excess_m(const Patch& patch, const Point& a, const Point& b, const Point& c);

/// The index of that sample. The triangle must cover one.
[[nodiscard]] int worst_sample(const Patch& patch, const Point& a, const Point& b, const Point& c);

/// Narrows `range` to the heights of `hub` at which its fan stays within every band. Both are relative to `hub.y_m`.
/// Stops as soon as the range is narrower than `give_up_m`.
[[nodiscard]] HeightRange fan_heights(const Patch& patch, const Point& hub, std::span<const RimEdge> rim,
                                      HeightRange range, float give_up_m);

} // namespace terrabake
