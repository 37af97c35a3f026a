#pragma once

// Vectors and small convex polygons on the plan, where the first coordinate is x and the second z.

#include "base/geometry.hpp"

#include <cassert>

namespace terrabake {

[[nodiscard]] inline Double2 plan_of(const Double3& point) {
    return {point[0], point[2]};
}

[[nodiscard]] inline Double2 step_between(Double2 from, Double2 to) {
    return {to[0] - from[0], to[1] - from[1]};
}

[[nodiscard]] inline Double2 stepped(Double2 from, Double2 step, double times) {
    return {from[0] + step[0] * times, from[1] + step[1] * times};
}

[[nodiscard]] inline double plan_dot(Double2 a, Double2 b) {
    return a[0] * b[0] + a[1] * b[1];
}

[[nodiscard]] inline double plan_cross(Double2 a, Double2 b) {
    return a[0] * b[1] - a[1] * b[0];
}

[[nodiscard]] inline double plan_distance(Double2 a, Double2 b) {
    return std::sqrt(plan_dot(step_between(a, b), step_between(a, b)));
}

/// Of unit length, or zero if the two are one.
[[nodiscard]] inline Double2 way_between(Double2 from, Double2 to) {
    const double length = plan_distance(from, to);
    return length > 0 ? stepped({}, step_between(from, to), 1 / length) : Double2{};
}

/// From 0 at `from` to 1 at `to`, of the nearest place on the line between them.
[[nodiscard]] inline double nearest_fraction(Double2 from, Double2 to, Double2 point) {
    const Double2 step = step_between(from, to);
    const double squared = plan_dot(step, step);
    return squared > 0 ? std::clamp(plan_dot(step_between(from, point), step) / squared, 0.0, 1.0) : 0;
}

/// Convex. Its corners go round so that `plan_cross` of each side and the next is positive.
struct Polygon {
    std::array<Double2, 16> corners;
    int size = 0;
};

[[nodiscard]] inline std::span<const Double2> corners_in(const Polygon& polygon) {
    return std::span(polygon.corners).first(polygon.size);
}

[[nodiscard]] inline double signed_area(std::span<const Double2> corners) {
    double doubled = 0;
    for (std::size_t i = 2; i < corners.size(); ++i) {
        doubled += plan_cross(step_between(corners[0], corners[i - 1]), step_between(corners[0], corners[i]));
    }
    return doubled / 2;
}

/// The corners may go round either way.
[[nodiscard]] inline Polygon make_polygon(std::initializer_list<Double2> corners) {
    Polygon polygon{{}, static_cast<int>(corners.size())};
    if (signed_area(corners) >= 0) {
        std::ranges::copy(corners, polygon.corners.begin());
    } else {
        std::ranges::reverse_copy(corners, polygon.corners.begin());
    }
    return polygon;
}

/// The part on the inner side of a line that would be one of its own sides.
[[nodiscard]] inline Polygon clipped(const Polygon& polygon, Double2 from, Double2 to) {
    const auto depth = [&](int i) {
        return plan_cross(step_between(from, to), step_between(from, polygon.corners[i]));
    };
    Polygon part;
    for (int i = 0; i < polygon.size && part.size + 1 < std::ssize(part.corners); ++i) {
        const int following = (i + 1) % polygon.size;
        const double here = depth(i);
        const double there = depth(following);
        if (here >= 0) {
            part.corners[part.size++] = polygon.corners[i];
        }
        if (here * there < 0) {
            part.corners[part.size++] =
                stepped(polygon.corners[i], step_between(polygon.corners[i], polygon.corners[following]),
                        here / (here - there));
        }
    }
    return part;
}

[[nodiscard]] inline Polygon intersection(Polygon polygon, const Polygon& other) {
    for (int i = 0; i < other.size && polygon.size > 0; ++i) {
        polygon = clipped(polygon, other.corners[i], other.corners[(i + 1) % other.size]);
    }
    return polygon;
}

/// Of the plane through a triangle, which must have area on the plan.
[[nodiscard]] inline double plane_height(const std::array<Double3, 3>& corners, Double2 at) {
    const auto [a, b, c] = plan_areas(corners[0], corners[1], corners[2], at[0], at[1]);
    return (a * corners[0][1] + b * corners[1][1] + c * corners[2][1]) / (a + b + c);
}

[[nodiscard]] inline Polygon polygon_under(const std::array<Double3, 3>& corners) {
    return make_polygon({plan_of(corners[0]), plan_of(corners[1]), plan_of(corners[2])});
}

} // namespace terrabake
