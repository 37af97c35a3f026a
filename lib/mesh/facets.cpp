#include "mesh/facets.hpp"

#include "mesh/holes.hpp"

namespace terrabake {
namespace {

bool is_held(const Facet& facet) {
    return facet.tolerance_m > 0;
}

} // namespace

double works_reach_m(const Heightfield& field) {
    return std::min(longest_bank_m, 1.5 * std::max(spacing_x_m(field), spacing_z_m(field))) + verge_m;
}

const Works* works_near(const Works* works, const Heightfield& field, const Area& area) {
    return works != nullptr && !facets_in(*works, with_margin(area, works_reach_m(field))).empty() ? works : nullptr;
}

std::optional<HeldHeight> held_height(const Works* works, const Heightfield& field, Double2 at_m, double bound_m) {
    if (works == nullptr) {
        return std::nullopt;
    }
    const auto sets_height = [](const Facet& facet) { return is_held(facet) && !facet.only_cuts; };
    if (const NearFacet on = nearest_facet(*works, at_m, 0.7 * verge_m, sets_height); on.facet != nullptr) {
        return HeldHeight{on.height_m, on.facet->tolerance_m};
    }
    // Between samples that are far apart, this keeps a cliff from standing right beside a road.
    const double ground_m = surface_m(field, at_m[0], at_m[1]);
    const double shaped_m = shaped_height_m(*works, at_m, ground_m, works_reach_m(field));
    const double least_m = is_on_works(*works, at_m, 0) ? 0.01 : 4 * bound_m;
    return std::abs(shaped_m - ground_m) > least_m ? std::optional(HeldHeight{shaped_m, bound_m}) : std::nullopt;
}

std::optional<Double3> worst_stray_m(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    const auto world = [&](const Point& point) {
        return moved_by(patch.origin_m, Float3{point.x_m, point.y_m, point.z_m});
    };
    const std::array corners_m{world(a), world(b), world(c)};
    const Polygon own = polygon_under(corners_m);
    // The edge of a hole takes no more vertices.
    const double hole_margin_m = std::max(patch.spacing_x_m, patch.spacing_z_m) / 8;
    std::pair<double, Double3> worst{};
    for_each_facet(*patch.works, area_around(corners_m), [&](const Facet& facet) {
        const Polygon shared = is_held(facet) ? intersection(polygon_under(facet.corners_m), own) : Polygon();
        for (const Double2 at_m : corners_in(shared)) {
            const double height_m = plane_height(facet.corners_m, at_m);
            const double over_m = plane_height(corners_m, at_m) - height_m;
            const std::pair stray{(facet.only_cuts ? over_m : std::abs(over_m)) - facet.tolerance_m * patch.facet_slack,
                                  Double3{at_m[0], height_m, at_m[1]}};
            if (stray > worst && (patch.field->holes.empty() || !is_near_hole(*patch.field, at_m, hole_margin_m))) {
                worst = stray;
            }
        }
    });
    const auto [x_m, y_m, z_m] = worst.second;
    return worst.first > 0
               ? std::optional(Double3{x_m - patch.origin_m[0], y_m - patch.origin_m[1], z_m - patch.origin_m[2]})
               : std::nullopt;
}

std::vector<Double3> facet_crossings_m(const Works& works, Double2 from_m, Double2 to_m) {
    const std::size_t across = from_m[0] == to_m[0] ? 0 : 2;
    const double line_m = from_m[across / 2];
    std::vector<Double3> crossings_m;
    for (const Facet* facet : facets_in(works, joined(point_at(from_m), point_at(to_m)))) {
        for (std::size_t i = 0; i < 3 && is_held(*facet); ++i) {
            const Double3& start_m = facet->corners_m[i];
            const Double3& end_m = facet->corners_m[(i + 1) % 3];
            if ((start_m[across] - line_m) * (end_m[across] - line_m) <= 0 && start_m[across] != end_m[across]) {
                const double fraction = (line_m - start_m[across]) / (end_m[across] - start_m[across]);
                crossings_m.push_back({mix(start_m[0], end_m[0], fraction), mix(start_m[1], end_m[1], fraction),
                                       mix(start_m[2], end_m[2], fraction)});
            }
        }
    }
    return crossings_m;
}

void level_normals(ChunkMesh& mesh, const Works& works) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const Double2 at_m = plan_of(moved_by(mesh.origin_m, mesh.positions[i]));
        const auto is_level = [](const Facet& facet) { return facet.role == FacetRole::level; };
        if (const Facet* on = nearest_facet(works, at_m, verge_m, is_level).facet) {
            const Course& course = works.courses[on->course];
            const Double3& from_m = course.stations[on->step].at_m;
            const Double3& to_m = course.stations[on->step + 1].at_m;
            const Double2 way = way_between(plan_of(from_m), plan_of(to_m));
            const double length_m = std::max(distance_m(from_m, to_m), 1e-9);
            const double sine = (to_m[1] - from_m[1]) / length_m;
            mesh.normals[i] = to_float3({0 - way[0] * sine, std::sqrt(1 - sine * sine), 0 - way[1] * sine});
        }
    }
}

} // namespace terrabake
