// Each road first takes the profile that moves the least ground. The stations of all are then one graph, whose links
// limit how far two heights may differ, and the profiles are smoothed and brought within those limits in turn.

#include "shaping/roads.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"

#include <queue>

namespace terrabake {
namespace {

constexpr int smoothing_rounds = 5;
constexpr double road_smoothing_m = 7;
/// A road gets its full slope only this far from a level crossing, so that it has no kink there.
constexpr double easing_m = 10;
/// The sine of the angle below which two roads run on together, and do not cross.
constexpr double parallel_sine = 0.09;
/// The least that a road is over water. Its profile is drawn higher at first, since smoothing lowers a crest.
constexpr double over_water_m = 0.4;
constexpr double crest_m = 0.8;
constexpr double abutment_m = 1.5;     ///< between a river's channel and the end of a road
constexpr double grade_margin = 0.997; ///< for rounding

/// A road's station, or a whole pad.
struct Node {
    int course = 0;
    double wished_m = 0;
    double floor_m = -HUGE_VAL;
    std::optional<double> given_m{};
    std::optional<double> drawn_to_m{}; ///< a given height, or that of a pad that it lies on
    bool is_at_crossing = false;
    double rise_m = -1; ///< the most to the next node; negative at the end of a course
};

struct Link {
    int from = 0;
    int to = 0;
    double rise_m = 0;

    auto operator<=>(const Link&) const = default;
};

struct Network {
    std::vector<Alignment> alignments;
    std::vector<std::vector<double>> steps_m{}; ///< none for a pad
    std::vector<int> first_nodes{};
    std::vector<Node> nodes{};
    std::vector<Link> links{}; ///< between courses, both ways and in order
};

/// The median, at which the least ground is moved.
double best_pad_height_m(const Course& pad, GroundProbe& probe) {
    constexpr int side = 48;
    const Works alone = make_works({pad}, size_m(probe.heights.shape));
    Area area = point_at(plan_of(pad.stations.front().at_m));
    std::vector<double> heights_m;
    for (const Station& corner : pad.stations) {
        area = joined(area, point_at(plan_of(corner.at_m)));
    }
    for (int i = 0; i < side * side; ++i) {
        const auto [row, column] = std::div(i, side);
        if (const Double2 at_m{mix(area.x_m.low, area.x_m.high, (column + 0.5) / side),
                               mix(area.z_m.low, area.z_m.high, (row + 0.5) / side)};
            is_on_works(alone, at_m, 0)) {
            heights_m.push_back(sound(probe, at_m).ground_m);
        }
    }
    heights_m.push_back(sound(probe, plan_of(pad.stations.front().at_m)).ground_m);
    std::ranges::sort(heights_m);
    // Half floats hold a sixteenth exactly.
    return std::round(16 * heights_m[heights_m.size() / 2]) / 16;
}

/// Marks each run of stations that comes near a river and also crosses it, and raises their floors.
void leave_gaps(Course& road, const Works& rivers, std::span<Node> nodes) {
    const auto nearest = [&](std::size_t i, double right_m, double reach_m) {
        return nearest_facet(rivers, plan_of(beside(road.stations[i], {right_m, 0})), reach_m,
                             [](const Facet& /*any*/) { return true; })
            .facet;
    };
    const auto is_near = [&](std::size_t i) {
        return std::ranges::any_of(std::array{-0.5, 0.0, 0.5},
                                   [&](double side) { return nearest(i, side * road.width_m, abutment_m) != nullptr; });
    };
    for (std::size_t first = 0, end = 0; first < nodes.size(); first = end + 1) {
        double water_m = -HUGE_VAL;
        for (end = first; end < nodes.size() && is_near(end); ++end) {
            if (const Facet* under = nearest(end, 0, 1)) {
                water_m = std::max(water_m, rivers.courses[under->course].stations[under->step].at_m[1]);
            }
        }
        for (std::size_t i = first > 0 ? first - 1 : 0; water_m > -HUGE_VAL && i <= std::min(end, nodes.size() - 1);
             ++i) {
            road.stations[i].is_gap = i < end && i + 1 < nodes.size();
            nodes[i].floor_m = std::max(nodes[i].floor_m, water_m + over_water_m);
            nodes[i].wished_m = -HUGE_VAL;
        }
    }
}

void add_nodes(Network& network, int index, const Works& rivers, GroundProbe& probe) {
    Alignment& alignment = network.alignments[index];
    Course& course = alignment.course;
    network.first_nodes.push_back(static_cast<int>(network.nodes.size()));
    if (course.kind == PathKind::pad) {
        const double height_m = alignment.given_m[0] ? alignment.given_m[0].value() : best_pad_height_m(course, probe);
        network.steps_m.emplace_back();
        network.nodes.push_back({index, height_m, -HUGE_VAL, alignment.given_m[0], height_m});
        return;
    }
    network.steps_m.push_back(steps_m(course));
    for (std::size_t i = 0; i < course.stations.size(); ++i) {
        const auto [ground_m, level_m] = sound(probe, plan_of(course.stations[i].at_m));
        network.nodes.push_back({index, ground_m, std::fmax(level_m + over_water_m, -HUGE_VAL), alignment.given_m[i],
                                 alignment.given_m[i]});
    }
    leave_gaps(course, rivers, std::span(network.nodes).last(course.stations.size()));
}

/// Of the step of a road that a facet lies on, or twice the node of a pad.
std::array<int, 2> nodes_under(const Network& network, const Facet& facet) {
    const int first = network.first_nodes[facet.course] + facet.step;
    return {first, first + (network.steps_m[facet.course].empty() ? 0 : 1)};
}

void link_facets(Network& network, const Facet& one, const Facet& other) {
    const Alignment& own = network.alignments[one.course];
    const Station& here = own.course.stations[one.step];
    const Station& there = network.alignments[other.course].course.stations[other.step];
    const auto [first, second] = std::pair(nodes_under(network, one), nodes_under(network, other));
    const auto link = [&](int from, int to, double rise_m) {
        network.links.insert(network.links.end(), {{from, to, rise_m}, {to, from, rise_m}});
    };
    const double apart_m = std::abs(plan_cross(here.right, step_between(plan_of(here.at_m), plan_of(there.at_m))));
    const bool is_tight_bend = one.course == other.course && std::abs(one.step - other.step) < 16;
    if (first[0] != first[1] && second[0] != second[1] && !is_tight_bend &&
        std::abs(plan_cross(here.right, there.right)) < parallel_sine) {
        link(first[0], second[0], apart_m * own.most_grade);
        return;
    }
    for (const int node : {first[0], first[1], second[0], second[1]}) {
        link(first[0], node, 0);
        network.nodes[node].is_at_crossing = true;
        const Node& pad = network.nodes[first[0] == first[1] ? first[0] : second[0] == second[1] ? second[0] : node];
        network.nodes[node].drawn_to_m =
            network.nodes[node].drawn_to_m ? network.nodes[node].drawn_to_m : pad.drawn_to_m;
    }
}

/// Links those that overlap, and a road's end to whatever it reaches.
void link_courses(Network& network, Double2 terrain_m) {
    std::vector<Course> courses(network.alignments.size());
    std::ranges::transform(network.alignments, courses.begin(), &Alignment::course);
    const Works plan = make_works(std::move(courses), terrain_m);
    std::vector<std::vector<const Facet*>> overlaps(plan.facets.size());
    parallel_for(static_cast<int>(overlaps.size()), [&](int index) {
        const Facet& facet = plan.facets[index];
        const auto last_step = static_cast<int>(network.steps_m[facet.course].size()) - 1;
        const std::vector<Station>& stations = plan.courses[facet.course].stations;
        const bool is_end = last_step >= 0 && (facet.step == 0 || facet.step == last_step);
        const Double2 end_m = plan_of((facet.step == 0 ? stations.front() : stations.back()).at_m);
        const Polygon own = polygon_under(facet.corners_m);
        for_each_facet(plan, with_margin(area_around(facet.corners_m), is_end ? 1 : 0), [&](const Facet& other) {
            if ((is_end && (other.course != facet.course || std::abs(other.step - facet.step) >= 16) &&
                 near_facet(other, end_m).away_m < 0.5) ||
                (&other < &facet &&
                 signed_area(corners_in(intersection(own, polygon_under(other.corners_m)))) > 1e-3)) {
                overlaps[index].push_back(&other);
            }
        });
    });
    for (std::size_t index = 0; index < overlaps.size(); ++index) {
        for (const Facet* other : overlaps[index]) {
            link_facets(network, plan.facets[index], *other);
        }
    }
    std::ranges::sort(network.links);
    network.links.erase(std::unique(network.links.begin(), network.links.end()), network.links.end());
}

std::span<Node> nodes_of(Network& network, int course) {
    return std::span(network.nodes).subspan(network.first_nodes[course], network.steps_m[course].size() + 1);
}

void limit_rises(Network& network, int course) {
    const std::span<Node> nodes = nodes_of(network, course);
    const std::vector<double>& steps = network.steps_m[course];
    std::vector<double> from_crossing_m(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        from_crossing_m[i] = nodes[i].is_at_crossing ? 0 : i > 0 ? from_crossing_m[i - 1] + steps[i - 1] : HUGE_VAL;
    }
    for (std::size_t i = steps.size(); i > 0; --i) {
        from_crossing_m[i - 1] = std::min(from_crossing_m[i - 1], from_crossing_m[i] + steps[i - 1]);
        const double ease = std::min((from_crossing_m[i - 1] + from_crossing_m[i]) / 2 / easing_m, 1.0);
        nodes[i - 1].rise_m = grade_margin * network.alignments[course].most_grade * steps[i - 1] * ease;
    }
}

/// The highest heights that keep every limit and are nowhere above those given, times `sign`. So with -1, the lowest
/// that are nowhere below. `sources` gets the node whose height each follows from.
std::vector<double> envelope_m(const Network& network, std::vector<double> heights_m, double sign,
                               std::vector<int>* sources = nullptr) {
    std::priority_queue<std::tuple<double, int, int>> open;
    for (int node = 0; node < std::ssize(heights_m); ++node) {
        if (std::isfinite(heights_m[node])) {
            open.emplace(-sign * heights_m[node], node, node);
        }
    }
    while (!open.empty()) {
        const auto [less_m, node, source] = open.top();
        open.pop();
        if (-less_m > sign * heights_m[node]) {
            continue;
        }
        if (sources != nullptr) {
            (*sources)[node] = source;
        }
        const auto reach = [&, own_m = -less_m, from = source](int other, double rise_m) {
            if (rise_m >= 0 && own_m + rise_m < sign * heights_m[other]) {
                heights_m[other] = sign * (own_m + rise_m);
                open.emplace(-(own_m + rise_m), other, from);
            }
        };
        reach(node + 1, network.nodes[node].rise_m);
        reach(node - 1, node > 0 ? network.nodes[node - 1].rise_m : -1);
        for (auto link = std::ranges::lower_bound(network.links, node, {}, &Link::from);
             link != network.links.end() && link->from == node; ++link) {
            reach(link->to, link->rise_m);
        }
    }
    return heights_m;
}

/// What the given heights and the water leave to each node. Over water, it is `raised_m` higher if it can be.
std::vector<Interval> allowed_heights_m(const Network& network, double raised_m) {
    std::vector<double> highest_m(network.nodes.size());
    std::vector<double> lowest_m(highest_m.size());
    std::vector<double> floors_m(highest_m.size());
    for (std::size_t i = 0; i < highest_m.size(); ++i) {
        highest_m[i] = network.nodes[i].given_m.value_or(HUGE_VAL);
        lowest_m[i] = network.nodes[i].given_m.value_or(-HUGE_VAL);
        const Node& node = network.nodes[i];
        floors_m[i] = std::max(lowest_m[i], node.floor_m + (node.wished_m < node.floor_m ? raised_m : 0));
    }
    std::vector<int> sources(highest_m.size());
    highest_m = envelope_m(network, highest_m, 1, &sources);
    floors_m = envelope_m(network, floors_m, -1);
    const auto place_text = [&](int node) {
        const int course = network.nodes[node].course;
        const Double3& at_m = network.alignments[course].course.stations[node - network.first_nodes[course]].at_m;
        return fmt::format("{:.6g} m at {}", network.nodes[node].given_m.value(),
                           world_place_text(plan_of(at_m), network.alignments[course].origin_m));
    };
    std::vector<Interval> allowed_m(highest_m.size());
    for (int node = 0; node < std::ssize(allowed_m); ++node) {
        if (lowest_m[node] > highest_m[node] + 1e-3) {
            const std::string& name = network.alignments[network.nodes[node].course].name;
            const std::string& other = network.alignments[network.nodes[sources[node]].course].name;
            bad_input("{}: no road within max-slope leads from {} down to {}{}; change or leave out a height, or give "
                      "the road more length or max-slope. A point is x, z and then its height",
                      name, place_text(node), place_text(sources[node]), other == name ? "" : " of " + other);
        }
        allowed_m[node] = {std::min(floors_m[node], highest_m[node]), highest_m[node]};
    }
    return allowed_m;
}

void add_cheapest_profile(Network& network, int course, std::vector<double>& heights_m) {
    const std::span<Node> nodes = nodes_of(network, course);
    std::vector<Wish> wishes(nodes.size());
    std::vector<Interval> rises_m(nodes.size() - 1);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::int64_t cost =
            nodes[i].drawn_to_m ? insistent_cost : step_cost(network.steps_m[course][std::min(i, rises_m.size() - 1)]);
        wishes[i] = {nodes[i].drawn_to_m.value_or(std::max(nodes[i].wished_m, nodes[i].floor_m)), cost, cost};
        if (i < rises_m.size()) {
            rises_m[i] = {-nodes[i].rise_m, nodes[i].rise_m};
        }
    }
    std::ranges::copy(cheapest_profile_m(wishes, rises_m), std::back_inserter(heights_m));
}

/// Smoothing takes a road off the heights that it is drawn to. This bends it back, over a stretch and without a kink.
void smooth_road(std::span<const Node> nodes, std::span<const double> steps, std::span<double> heights_m) {
    smooth_profile(heights_m, steps, road_smoothing_m);
    std::vector<double> shifts_m(nodes.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(nodes); ++i) {
        const double off_m = nodes[i].drawn_to_m.value_or(heights_m[i]) - heights_m[i];
        shifts_m[i] += off_m;
        for (const int way : {-1, 1}) {
            std::vector<double> away_m;
            for (std::ptrdiff_t at = i; off_m != 0 && at + way >= 0 && at + way < std::ssize(nodes); at += way) {
                away_m.push_back((away_m.empty() ? 0 : away_m.back()) + steps[std::min(at, at + way)]);
                if (nodes[at + way].drawn_to_m || away_m.back() > 4 * road_smoothing_m) {
                    break;
                }
            }
            for (std::ptrdiff_t step = 0; step < std::ssize(away_m); ++step) {
                const double left = 1 - away_m[step] / away_m.back();
                shifts_m[i + way * (step + 1)] += off_m * left * left * (3 - 2 * left);
            }
        }
    }
    std::ranges::transform(heights_m, shifts_m, heights_m.begin(), std::plus());
}

} // namespace

std::vector<Course> settle_roads(std::vector<Alignment> alignments, const Works& rivers, GroundProbe& probe) {
    Network network{std::move(alignments)};
    const auto courses = static_cast<int>(network.alignments.size());
    for (int course = 0; course < courses; ++course) {
        add_nodes(network, course, rivers, probe);
    }
    link_courses(network, size_m(probe.heights.shape));
    std::vector<double> heights_m;
    for (int course = 0; course < courses; ++course) {
        limit_rises(network, course);
        add_cheapest_profile(network, course, heights_m);
    }
    std::vector<Interval> allowed_m = allowed_heights_m(network, crest_m);
    for (int round = 0; round < smoothing_rounds; ++round) {
        if (round + 2 == smoothing_rounds) {
            allowed_m = allowed_heights_m(network, 0);
        }
        parallel_for(courses, [&](int course) {
            const std::span<Node> nodes = nodes_of(network, course);
            smooth_road(nodes, network.steps_m[course],
                        std::span(heights_m).subspan(network.first_nodes[course], nodes.size()));
        });
        // Each envelope keeps the limits, and so does their mean, and that held between two more.
        const std::vector<double> under_m = envelope_m(network, heights_m, 1);
        const std::vector<double> over_m = envelope_m(network, heights_m, -1);
        for (std::size_t i = 0; i < heights_m.size(); ++i) {
            heights_m[i] = std::clamp((under_m[i] + over_m[i]) / 2, allowed_m[i].low, allowed_m[i].high);
        }
    }
    std::vector<Course> settled(courses);
    for (int course = 0; course < courses; ++course) {
        settled[course] = std::move(network.alignments[course].course);
        for (std::size_t i = 0; Station & station : settled[course].stations) {
            // Rounding hides the last bits by which an edit far away changes a height.
            const double height_m =
                heights_m[network.first_nodes[course] + std::min(i++, network.steps_m[course].size())];
            station.at_m[1] = std::round(1e4 * height_m) / 1e4;
        }
    }
    return settled;
}

} // namespace terrabake
