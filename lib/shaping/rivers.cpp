#include "shaping/rivers.hpp"

#include "base/fail.hpp"
#include "shaping/works.hpp"

namespace terrabake {
namespace {

constexpr double steepest_fall = 3;
/// A river on a dyke looks more wrong than one in a cutting.
constexpr int river_fill_factor = 6;
constexpr double river_smoothing_m = 4;
/// Over this much of its last drop, a river's water gives way to that of a lake.
constexpr double mouth_drop_m = 0.25;

/// The rivers on the plan, and those of them that have their heights.
struct Basin {
    Works plan;
    std::vector<std::optional<Course>> settled;
};

/// What one station finds.
struct Reach {
    Wish wish;
    double floor_m = -HUGE_VAL;      ///< the level of the water that its bed would let in
    std::optional<double> fixed_m{}; ///< by the user, or by the water that it lies in
    bool is_in_water = false;
    bool is_in_river = false;
};

double top_m(const Sounding& sounding) {
    return std::fmax(sounding.ground_m, sounding.level_m);
}

Reach reach_at(const Basin& basin, const Course& river, const Station& station, GroundProbe& probe) {
    const double lip_m = lip_of_m(river);
    const Double2 at_m = plan_of(station.at_m);
    const Sounding middle = sound(probe, at_m);
    const double lowest_m = std::min({middle.ground_m, sound(probe, stepped(at_m, station.right, lip_m)).ground_m,
                                      sound(probe, stepped(at_m, station.right, -lip_m)).ground_m});
    Reach reach{{lowest_m - freeboard_of_m(river)}, std::fmax(middle.level_m, -HUGE_VAL)};
    reach.is_in_water = middle.level_m > lowest_m && middle.level_m > middle.ground_m - 2 * river.depth_m;
    if (middle.level_m > middle.ground_m) {
        reach.fixed_m = middle.level_m;
    }
    const NearFacet other =
        nearest_facet(basin.plan, at_m, 1, [&](const Facet& facet) { return basin.settled[facet.course].has_value(); });
    if (other.facet != nullptr && !reach.fixed_m) {
        const std::vector<Station>& stations = basin.settled[other.facet->course].value().stations;
        const Double3& from_m = stations[other.facet->step].at_m;
        const Double3& to_m = stations[other.facet->step + 1].at_m;
        reach.fixed_m = mix(from_m[1], to_m[1], nearest_fraction(plan_of(from_m), plan_of(to_m), at_m));
        reach.is_in_water = true;
        reach.is_in_river = other.away_m == 0 && other.facet->role == FacetRole::bed;
    }
    return reach;
}

void require_descent(const Alignment& river) {
    double last_m = HUGE_VAL;
    for (std::size_t i = 0; i < river.given_m.size(); ++i) {
        if (const Double3& at_m = river.course.stations[i].at_m; river.given_m[i] > last_m) {
            bad_input("{}: its water would rise from {:.6g} to {:.6g} m at {}; give heights that "
                      "only descend, or leave them out",
                      river.name, last_m, river.given_m[i].value(), world_place_text(plan_of(at_m), river.origin_m));
        }
        last_m = river.given_m[i].value_or(last_m);
    }
}

std::vector<double> surface_of_m(std::span<const Reach> reaches, std::span<const double> steps) {
    std::vector<Wish> wishes(reaches.size());
    std::vector<Interval> rises_m(steps.size());
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        const std::int64_t cost = step_cost(steps[std::min(i, steps.size() - 1)]);
        const std::optional<double> fixed_m = reaches[i].fixed_m;
        wishes[i] = fixed_m ? Wish{*fixed_m, insistent_cost, insistent_cost}
                            : Wish{reaches[i].wish.height_m, river_fill_factor * cost, cost};
    }
    std::ranges::transform(steps, rises_m.begin(), [](double step_m) { return Interval{-steepest_fall * step_m, 0}; });
    std::vector<double> heights_m = cheapest_profile_m(wishes, rises_m);
    smooth_profile(heights_m, steps, river_smoothing_m);
    double ceiling_m = HUGE_VAL;
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        ceiling_m = reaches[i].fixed_m.value_or(ceiling_m);
        heights_m[i] = reaches[i].fixed_m.value_or(
            std::max(std::min(std::round(1e4 * heights_m[i]) / 1e4, ceiling_m), reaches[i].floor_m));
    }
    for (std::size_t i = steps.size(); i > 0; --i) {
        heights_m[i - 1] = std::max(heights_m[i - 1], heights_m[i]);
    }
    return heights_m;
}

Course settled_river(const Basin& basin, Alignment river, GroundProbe& probe) {
    require_descent(river);
    Course& course = river.course;
    std::vector<Reach> reaches(course.stations.size());
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        reaches[i] = reach_at(basin, course, course.stations[i], probe);
        reaches[i].fixed_m = reaches[i].fixed_m ? reaches[i].fixed_m : river.given_m[i];
    }
    const std::vector<double> heights_m = surface_of_m(reaches, steps_m(course));
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        Station& station = course.stations[i];
        station.at_m[1] = heights_m[i];
        station.is_gap = reaches[i].is_in_water || reaches[std::min(i + 1, reaches.size() - 1)].is_in_water;
        station.is_in_river = reaches[i].is_in_river;
        station.own_water = static_cast<float>(
            std::min((heights_m[i] - reaches[i].floor_m) / std::min(mouth_drop_m, course.depth_m), 1.0));
    }
    return std::move(course);
}

} // namespace

void turn_downstream(PathLine& river, GroundProbe& probe) {
    std::vector<double> heights_m;
    for (const PathPoint& point : river.points) {
        heights_m.insert(heights_m.end(), point.height_m ? 1 : 0, point.height_m.value_or(0));
    }
    // Of two ends in one lake, the deeper is the mouth.
    const auto rank_of = [&](const PathPoint& end, double given_m) {
        const Sounding found = sound(probe, {end.x_m, end.z_m});
        return std::tuple(given_m, end.height_m.value_or(top_m(found)), found.ground_m, end.x_m, end.z_m);
    };
    if (rank_of(river.points.front(), heights_m.empty() ? 0 : heights_m.front()) <
        rank_of(river.points.back(), heights_m.empty() ? 0 : heights_m.back())) {
        std::ranges::reverse(river.points);
    }
}

std::vector<Course> settle_rivers(std::vector<Alignment> rivers, GroundProbe& probe) {
    std::vector<Course> courses(rivers.size());
    std::ranges::transform(rivers, courses.begin(), &Alignment::course);
    Basin basin{make_works(courses, size_m(probe.heights.shape)), std::vector<std::optional<Course>>(rivers.size())};
    // A river comes before those that flow into it: it has the lower mouth, or is the longer of two that share one.
    std::vector<std::tuple<double, std::ptrdiff_t, std::size_t>> order(rivers.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        order[i] = {top_m(sound(probe, plan_of(courses[i].stations.back().at_m))), -std::ssize(courses[i].stations), i};
    }
    std::ranges::sort(order);
    for (const auto& [mouth_m, less_stations, index] : order) {
        basin.settled[index] = courses[index] = settled_river(basin, std::move(rivers[index]), probe);
    }
    return courses;
}

} // namespace terrabake
