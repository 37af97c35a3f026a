#include "shaping/curve.hpp"

#include <numeric>

namespace terrabake {
namespace {

constexpr double longest_step_m = 2;
constexpr double shortest_step_m = 0.2;
constexpr double most_turn_radians = 0.1;
/// A straight step in a climbing bend cannot be level across all along. It is off by this at its edges.
constexpr double most_twist_m = 0.004;
/// With fewer between two points, a texture would be stretched too far to end there on a whole repeat.
constexpr double fewest_fitted_repeats = 4;

Double2 place_of(const PathPoint& point) {
    return {point.x_m, point.z_m};
}

/// Points on each long leg, near its ends, keep the curve on it.
std::vector<PathPoint> with_legs_held(std::span<const PathPoint> points, double corner_m) {
    std::vector<PathPoint> held{points.front()};
    for (const PathPoint& point : points.subspan(1)) {
        const Double2 from_m = place_of(held.back());
        if (const double length_m = plan_distance(from_m, place_of(point)); length_m > 3 * corner_m) {
            for (const double along_m : {corner_m, length_m - corner_m}) {
                const auto [x_m, z_m] = stepped(from_m, way_between(from_m, place_of(point)), along_m);
                held.push_back({x_m, z_m});
            }
        }
        held.push_back(point);
    }
    return held;
}

/// That of the parabola through the point and its neighbours, which keeps closer to the shorter leg. It is zero where
/// the line turns right back.
Double2 heading_at(std::span<const PathPoint> points, std::size_t index) {
    const std::size_t last = points.size() - 1;
    const bool is_loop = last > 2 && place_of(points.front()) == place_of(points.back());
    const Double2 here_m = place_of(points[index]);
    const Double2 before_m = place_of(points[index > 0 ? index - 1 : is_loop ? last - 1 : 0]);
    const Double2 after_m = place_of(points[index < last ? index + 1 : is_loop ? 1 : last]);
    if (before_m == here_m || after_m == here_m) {
        return way_between(before_m, after_m);
    }
    return way_between({}, stepped(stepped({}, way_between(before_m, here_m), plan_distance(here_m, after_m)),
                                   way_between(here_m, after_m), plan_distance(before_m, here_m)));
}

using Bezier = std::array<Double2, 4>;

/// Halves a cubic until each piece is short and nearly straight, and adds the end of each.
void add_stations(const Bezier& whole, double most_turn, std::vector<Station>& stations) {
    const auto middle = [](Double2 a, Double2 b) { return Double2{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2}; };
    for (std::vector pieces{whole}; !pieces.empty();) {
        const auto [a, b, c, d] = pieces.back();
        pieces.pop_back();
        const double length_m = plan_distance(a, b) + plan_distance(b, c) + plan_distance(c, d);
        const double turn =
            plan_distance(way_between(a, b), way_between(b, c)) + plan_distance(way_between(b, c), way_between(c, d));
        if (length_m > longest_step_m || (turn > most_turn && length_m > 2 * shortest_step_m)) {
            const Double2 left = middle(middle(a, b), middle(b, c));
            const Double2 right = middle(middle(b, c), middle(c, d));
            pieces.push_back({middle(left, right), right, middle(c, d), d});
            pieces.push_back({a, middle(a, b), left, middle(left, right)});
            continue;
        }
        const Double2 heading = way_between(c != d ? c : a, d);
        stations.push_back({{d[0], 0, d[1]}, {-heading[1], heading[0]}});
    }
}

/// It ends on a whole repeat at each of `fixed`, so that a change before there does not shift it further on.
void lay_texture(Course& course, std::span<const int> fixed, double tile_size_m) {
    const std::vector<double> steps = steps_m(course);
    int first = 0;
    for (const int last : fixed) {
        const double length_m = std::accumulate(steps.begin() + first, steps.begin() + last, 0.0);
        const double repeats = length_m / tile_size_m;
        const double per_m = (repeats >= fewest_fitted_repeats ? std::round(repeats) : repeats) / length_m;
        for (double along_m = 0; first < last; along_m += steps[first++]) {
            course.stations[first].phase = static_cast<float>(along_m * per_m - std::floor(along_m * per_m));
            course.stations[first].repeats = static_cast<float>(steps[first] * per_m);
        }
    }
}

void lay_curve(Alignment& alignment, const PathLine& line, double tile_size_m) {
    Course& course = alignment.course;
    const std::vector<PathPoint> points =
        line.has_straight_legs ? with_legs_held(line.points, std::max(2 * course.width_m, 8.0)) : line.points;
    const double most_turn =
        std::min(most_turn_radians, 4 * most_twist_m / std::max(alignment.most_grade * course.width_m, 1e-9));
    std::vector<int> whole_repeats;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const Double2 from_m = place_of(points[i]);
        const Double2 to_m = place_of(points[i + 1]);
        const double length_m = plan_distance(from_m, to_m);
        if (i == 0) {
            const Double2 heading =
                heading_at(points, 0) != Double2{} ? heading_at(points, 0) : way_between(from_m, to_m);
            course.stations.push_back({{from_m[0], 0, from_m[1]}, {-heading[1], heading[0]}});
            alignment.given_m = {points[0].height_m};
        }
        add_stations({from_m, stepped(from_m, heading_at(points, i), length_m / 3),
                      stepped(to_m, heading_at(points, i + 1), -length_m / 3), to_m},
                     most_turn, course.stations);
        alignment.given_m.resize(course.stations.size());
        alignment.given_m.back() = points[i + 1].height_m;
        if (length_m >= fewest_fitted_repeats * tile_size_m || i + 2 == points.size()) {
            whole_repeats.push_back(static_cast<int>(course.stations.size()) - 1);
        }
    }
    if (course.is_textured) {
        lay_texture(course, whole_repeats, tile_size_m);
    }
}

} // namespace

double grade_of(double degrees) {
    return std::round(1e6 * std::tan(degrees / degrees_per_radian)) / 1e6;
}

Alignment lay_out(const PathLine& line, PathKind kind, int table, const PathSettings& settings) {
    assert(line.points.size() >= 2);
    Alignment alignment{line.name,
                        {kind, table, settings.width_m.value_or(0), settings.depth_m.value_or(0),
                         grade_of(settings.bank_slope_degrees.value()), settings.layer.value_or(0),
                         !settings.texture.empty()},
                        {},
                        grade_of(settings.max_slope_degrees.value_or(0))};
    if (kind != PathKind::pad) {
        lay_curve(alignment, line, settings.tile_size_m.value_or(HUGE_VAL));
        return alignment;
    }
    for (const PathPoint& point : line.points) {
        alignment.course.stations.push_back({{point.x_m, 0, point.z_m}});
    }
    alignment.course.stations.push_back(alignment.course.stations.front());
    alignment.given_m = {settings.height_m};
    return alignment;
}

} // namespace terrabake
