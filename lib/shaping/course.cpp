#include "shaping/course.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

/// A course is simplified between the places where it enters another square of this side, so an edit stays local.
constexpr double simplified_square_m = 64;

/// How wide each side of a river's channel is under its water.
double side_of_m(const Course& river) {
    return std::min(0.3 * river.width_m, 1.5 * river.depth_m);
}

bool is_always_kept(const Course& course, int index) {
    if (index == 0 || index + 1 == std::ssize(course.stations) || course.kind == PathKind::pad) {
        return true;
    }
    const auto kind_of = [](const Station& station) {
        return std::tuple(std::floor(station.at_m[0] / simplified_square_m),
                          std::floor(station.at_m[2] / simplified_square_m), station.is_gap, station.is_in_river,
                          std::ceil(2 * station.own_water));
    };
    return kind_of(course.stations[index]) != kind_of(course.stations[index - 1]);
}

/// Douglas and Peucker's method, on the middle and both edges. It adds the stations after `first`, up to `last`.
void add_simplified(const Course& course, int first, int last, Leeway leeway, std::vector<int>& kept) {
    std::vector ends{last};
    while (!ends.empty()) {
        double worst = 1;
        int worst_index = -1;
        for (int index = first + 1; index < ends.back(); ++index) {
            for (const double right_m : {-course.width_m / 2, 0.0, course.width_m / 2}) {
                const auto edge_m = [&](int station) { return beside(course.stations[station], {right_m, 0}); };
                const Double3 from_m = edge_m(first);
                const Double3 to_m = edge_m(ends.back());
                const Double2 at_m = plan_of(edge_m(index));
                const double fraction = nearest_fraction(plan_of(from_m), plan_of(to_m), at_m);
                const Double2 on_m{mix(from_m[0], to_m[0], fraction), mix(from_m[2], to_m[2], fraction)};
                const double off =
                    std::max(plan_distance(at_m, on_m) / leeway.plan_m,
                             std::abs(edge_m(index)[1] - mix(from_m[1], to_m[1], fraction)) / leeway.height_m);
                worst_index = off > worst ? index : worst_index;
                worst = std::max(worst, off);
            }
        }
        if (worst_index >= 0) {
            ends.push_back(worst_index);
        } else {
            kept.push_back(first = ends.back());
            ends.pop_back();
        }
    }
}

} // namespace

double lip_of_m(const Course& river) {
    return river.width_m / 2 + freeboard_of_m(river) * side_of_m(river) / river.depth_m;
}

std::vector<Double2> cross_section_m(const Course& course) {
    const double half_m = course.width_m / 2;
    if (course.kind != PathKind::river) {
        return {{-half_m, 0}, {half_m, 0}};
    }
    const double side_m = side_of_m(course);
    const double freeboard_m = freeboard_of_m(course);
    const double lip_m = lip_of_m(course);
    return {{-lip_m, freeboard_m},
            {side_m - half_m, -course.depth_m},
            {half_m - side_m, -course.depth_m},
            {lip_m, freeboard_m}};
}

std::string world_place_text(Double2 at_m, Double2 origin_m) {
    return fmt::format("x = {:.7g}, z = {:.7g}", at_m[0] + origin_m[0], at_m[1] + origin_m[1]);
}

std::vector<double> steps_m(const Course& course) {
    std::vector<double> steps(course.stations.size() - 1);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        steps[i] = plan_distance(plan_of(course.stations[i].at_m), plan_of(course.stations[i + 1].at_m));
    }
    return steps;
}

std::vector<int> simplified_stations(const Course& course, int first, int last, Leeway leeway) {
    while (!is_always_kept(course, first)) {
        --first;
    }
    std::vector kept{first};
    for (int index = first + 1; kept.back() <= last && index < std::ssize(course.stations); ++index) {
        if (is_always_kept(course, index)) {
            add_simplified(course, kept.back(), index, leeway, kept);
        }
    }
    return kept;
}

} // namespace terrabake
