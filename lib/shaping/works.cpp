#include "shaping/works.hpp"

#include <numeric>

namespace terrabake {
namespace {

/// With what the stations themselves are off the curve, a road is then within 3 cm of its profile.
constexpr float level_tolerance_m = 0.021F;

constexpr double least_cell_m = 8;
constexpr double most_works_cells_a_side = 1024;

/// Of a quadrilateral whose first two corners are across from its last two.
void add_quad(Works& works, Facet facet, const std::array<Double3, 4>& corners_m) {
    for (const std::array<int, 3> order : {std::array{0, 1, 2}, {1, 3, 2}}) {
        facet.corners_m = {corners_m[order[0]], corners_m[order[1]], corners_m[order[2]]};
        if (signed_area(corners_in(polygon_under(facet.corners_m))) > 1e-7) {
            works.facets.push_back(facet);
        }
    }
}

void add_strips(Works& works, int index) {
    const Course& course = works.courses[index];
    const std::vector<Double2> section_m = cross_section_m(course);
    for (int step = 0; step + 1 < std::ssize(course.stations); ++step) {
        const Station& from = course.stations[step];
        const Station& to = course.stations[step + 1];
        for (std::size_t i = 0; i + 1 < section_m.size(); ++i) {
            Facet facet{{}, index, step, from.is_gap ? FacetRole::gap : FacetRole::level, false, level_tolerance_m};
            if (course.kind == PathKind::river) {
                facet = {{},          index,
                         step,        i == 1 ? FacetRole::bed : FacetRole::side,
                         from.is_gap, static_cast<float>(freeboard_of_m(course) / (i == 1 ? 6 : 2))};
            }
            facet.tolerance_m = facet.role == FacetRole::gap ? 0 : facet.tolerance_m;
            add_quad(works, facet,
                     {beside(from, section_m[i]), beside(from, section_m[i + 1]), beside(to, section_m[i]),
                      beside(to, section_m[i + 1])});
        }
    }
}

/// As trapezoids between the z of one corner and the next, which suits any outline.
void add_pad(Works& works, int index) {
    const std::vector<Station>& corners = works.courses[index].stations;
    std::vector<double> rows_m(corners.size());
    std::ranges::transform(corners, rows_m.begin(), [](const Station& corner) { return corner.at_m[2]; });
    std::ranges::sort(rows_m);
    const double y_m = corners.front().at_m[1];
    for (std::size_t row = 0; row + 1 < rows_m.size(); ++row) {
        const double north_m = rows_m[row];
        const double south_m = rows_m[row + 1];
        std::vector<Double2> sides_m;
        for (std::size_t i = 0; i + 1 < corners.size() && south_m > north_m; ++i) {
            const Double3& from_m = corners[i].at_m;
            const Double3& to_m = corners[i + 1].at_m;
            const auto x_at = [&](double z_m) {
                return mix(from_m[0], to_m[0], (z_m - from_m[2]) / (to_m[2] - from_m[2]));
            };
            if (std::min(from_m[2], to_m[2]) <= north_m && std::max(from_m[2], to_m[2]) >= south_m) {
                sides_m.push_back({x_at(north_m), x_at(south_m)});
            }
        }
        std::ranges::sort(sides_m, {}, [](Double2 side_m) { return std::pair(side_m[0] + side_m[1], side_m[0]); });
        for (std::size_t i = 0; i + 1 < sides_m.size(); i += 2) {
            add_quad(works, {.course = index, .tolerance_m = level_tolerance_m},
                     {{{sides_m[i][0], y_m, north_m},
                       {sides_m[i + 1][0], y_m, north_m},
                       {sides_m[i][1], y_m, south_m},
                       {sides_m[i + 1][1], y_m, south_m}}});
        }
    }
}

void index_facets(Works& works, Double2 terrain_m) {
    works.cell_m = std::max(least_cell_m, std::ranges::max(terrain_m) / most_works_cells_a_side);
    works.cells = {1 + static_cast<int>(terrain_m[0] / works.cell_m),
                   1 + static_cast<int>(terrain_m[1] / works.cell_m)};
    const auto for_each_member = [&](const auto& visit) {
        for (auto facet = static_cast<int>(works.facets.size()) - 1; facet >= 0; --facet) {
            const auto [columns, rows] = cells_over(works, area_around(works.facets[facet].corners_m));
            for (int row = rows.first; row <= rows.last; ++row) {
                for (int column = columns.first; column <= columns.last; ++column) {
                    visit(works.starts[row * works.cells[0] + column], facet);
                }
            }
        }
    };
    works.starts.resize(static_cast<std::size_t>(works.cells[0]) * works.cells[1] + 1);
    for_each_member([](int& members, int /*facet*/) { ++members; });
    std::partial_sum(works.starts.begin(), works.starts.end(), works.starts.begin());
    works.members.resize(works.starts.back());
    for_each_member([&](int& end, int facet) { works.members[--end] = facet; });
}

} // namespace

Works make_works(std::vector<Course> courses, Double2 terrain_m) {
    Works works{std::move(courses)};
    for (int index = 0; index < std::ssize(works.courses); ++index) {
        works.courses[index].kind == PathKind::pad ? add_pad(works, index) : add_strips(works, index);
    }
    if (!works.facets.empty()) {
        index_facets(works, terrain_m);
    }
    return works;
}

std::vector<const Facet*> facets_in(const Works& works, const Area& area) {
    std::vector<const Facet*> facets;
    for_each_facet(works, area, [&](const Facet& facet) { facets.push_back(&facet); });
    std::ranges::sort(facets);
    return facets;
}

NearFacet near_facet(const Facet& facet, Double2 at_m) {
    const std::array<Double3, 3>& corners_m = facet.corners_m;
    if (const auto [least, most] =
            std::ranges::minmax(plan_areas(corners_m[0], corners_m[1], corners_m[2], at_m[0], at_m[1]));
        least >= 0 || most <= 0) {
        return {&facet, 0, plane_height(corners_m, at_m)};
    }
    NearFacet nearest{&facet};
    for (std::size_t i = 0; i < corners_m.size(); ++i) {
        const Double3& from_m = corners_m[i];
        const Double3& to_m = corners_m[(i + 1) % 3];
        const double fraction = nearest_fraction(plan_of(from_m), plan_of(to_m), at_m);
        if (const double away_m =
                plan_distance(at_m, {mix(from_m[0], to_m[0], fraction), mix(from_m[2], to_m[2], fraction)});
            away_m < nearest.away_m) {
            nearest = {&facet, away_m, mix(from_m[1], to_m[1], fraction)};
        }
    }
    return nearest;
}

Digest works_digest(const Works& works, const Area& area) {
    Hasher hasher;
    for (const Facet* facet : facets_in(works, area)) {
        const Course& course = works.courses[facet->course];
        const Station& station = course.stations[facet->step];
        hasher.add(bytes_of(facet->corners_m));
        hasher.add(bytes_of(std::array<double, 9>{facet->tolerance_m, 1.0 * static_cast<int>(facet->role),
                                                  course.bank_grade, 1.0 * course.table, station.is_gap ? 1.0 : 0.0,
                                                  station.is_in_river ? 1.0 : 0.0, station.own_water, station.phase,
                                                  station.repeats}));
    }
    return hasher.digest();
}

} // namespace terrabake
