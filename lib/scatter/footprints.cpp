#include "scatter/footprints.hpp"

#include <numeric>

namespace terrabake {
namespace {

/// So much of a model's height touches the ground, which is seldom level.
constexpr double sole_fraction = 0.05;

/// Positive if the point is on the inner side of an outline's edge from `a` to `b`.
double inward_area(Double2 a, Double2 b, Double2 point) {
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
}

/// Andrew's monotone chain.
std::vector<Double2> convex_outline(std::vector<Double2> points) {
    std::ranges::sort(points);
    std::vector<Double2> outline;
    for (int half = 0; half < 2 && !points.empty(); ++half) {
        const std::size_t start = outline.size();
        for (const Double2& point : points) {
            while (outline.size() >= start + 2 &&
                   inward_area(outline[outline.size() - 2], outline.back(), point) <= 0) {
                outline.pop_back();
            }
            outline.push_back(point);
        }
        outline.pop_back();
        std::ranges::reverse(points);
    }
    return outline;
}

/// Around all of the mesh that is no higher than `top_m`.
std::vector<Double2> outline_under(const ModelMesh& mesh, double top_m) {
    std::vector<Double2> points;
    for (const ModelPart& part : mesh) {
        for (std::size_t corner = 0; corner < part.indices.size(); ++corner) {
            const Float3& a = part.positions[part.indices[corner]];
            const Float3& b = part.positions[part.indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
            if (a[1] <= top_m) {
                points.push_back({a[0], a[2]});
            }
            if ((a[1] <= top_m) != (b[1] <= top_m)) {
                const double fraction = (top_m - a[1]) / (1.0 * b[1] - a[1]);
                points.push_back({mix(a[0], b[0], fraction), mix(a[2], b[2], fraction)});
            }
        }
    }
    return convex_outline(std::move(points));
}

bool is_near_outline(std::span<const Double2> outline, Double2 point, double radius) {
    bool is_inside = outline.size() > 2;
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        const Double2& a = outline[corner];
        const Double2& b = outline[(corner + 1) % outline.size()];
        const Double2 edge{b[0] - a[0], b[1] - a[1]};
        const double along = std::clamp(((point[0] - a[0]) * edge[0] + (point[1] - a[1]) * edge[1]) /
                                            std::max(edge[0] * edge[0] + edge[1] * edge[1], 1e-30),
                                        0.0, 1.0);
        if (distance_m({a[0] + along * edge[0], a[1] + along * edge[1], 0}, {point[0], point[1], 0}) <= radius) {
            return true;
        }
        is_inside = is_inside && inward_area(a, b, point) >= 0;
    }
    return is_inside;
}

PlacedModel footprint_of(int model, const ModelOutlines& outlines, const Place& place) {
    const double cosine = std::cos(place.turn_degrees / degrees_per_radian);
    const double sine = std::sin(place.turn_degrees / degrees_per_radian);
    PlacedModel footprint{model, place, {cosine, -sine}, point_at(place.at_m)};
    for (const auto& [x_m, z_m] : outlines.plan_m) {
        footprint.area = joined(footprint.area, point_at({place.at_m[0] + place.scale * (cosine * x_m + sine * z_m),
                                                          place.at_m[1] + place.scale * (cosine * z_m - sine * x_m)}));
    }
    return footprint;
}

/// Orders the span from `first` up to `end`, by halves along its longer side.
void plant_footprint_tree(Footprints& footprints, int first, int end) {
    if (first == end) {
        return;
    }
    const auto order = footprints.order.begin();
    const int root = std::midpoint(first, end - 1);
    Area& area = footprints.branch_areas[root] = footprints.all[order[first]].area;
    std::for_each(order + first, order + end, [&](int index) { area = joined(area, footprints.all[index].area); });
    const int axis = area.x_m.high - area.x_m.low > area.z_m.high - area.z_m.low ? 0 : 1;
    std::ranges::nth_element(order + first, order + root, order + end, {},
                             [&](int index) { return footprints.all[index].place.at_m[axis]; });
    plant_footprint_tree(footprints, first, root);
    plant_footprint_tree(footprints, root + 1, end);
}

/// Calls `visit` with each of that span that touches the area, until it returns true.
bool any_footprint(const Footprints& footprints, int first, int end, const Area& area,
                   const std::function<bool(const PlacedModel&)>& visit) {
    const int root = std::midpoint(first, end - 1);
    if (first == end || !touch(footprints.branch_areas[root], area)) {
        return false;
    }
    const PlacedModel& own = footprints.all[footprints.order[root]];
    return (touch(own.area, area) && visit(own)) || any_footprint(footprints, first, root, area, visit) ||
           any_footprint(footprints, root + 1, end, area, visit);
}

} // namespace

ModelOutlines outlines_of(const ModelSource& model) {
    const Interval heights_m{model.bounds_m.min[1], model.bounds_m.max[1]};
    return {outline_under(model.levels[0], HUGE_VAL),
            outline_under(model.levels[0], mix(std::max(heights_m.low, 0.0), heights_m.high, sole_fraction)),
            heights_m};
}

Footprints make_footprints(std::vector<ModelOutlines> models, std::span<const std::vector<Place>> places) {
    Footprints footprints{std::move(models)};
    for (int model = 0; model < std::ssize(places); ++model) {
        for (const Place& place : places[model]) {
            footprints.order.push_back(static_cast<int>(footprints.all.size()));
            footprints.all.push_back(footprint_of(model, footprints.models[model], place));
        }
    }
    footprints.branch_areas.resize(footprints.all.size());
    plant_footprint_tree(footprints, 0, static_cast<int>(footprints.all.size()));
    return footprints;
}

std::vector<const PlacedModel*> footprints_in(const Footprints& footprints, const Area& area) {
    std::vector<const PlacedModel*> found;
    any_footprint(footprints, 0, static_cast<int>(footprints.all.size()), area, [&](const PlacedModel& footprint) {
        found.push_back(&footprint);
        return false;
    });
    std::ranges::sort(found);
    return found;
}

bool is_taken(const Footprints& footprints, const Double3& at_m, const Clearance& clearance) {
    const auto is_in_way = [&](const PlacedModel& footprint) {
        const Place& place = footprint.place;
        const ModelOutlines& model = footprints.models[footprint.model];
        if (place.y_m && (*place.y_m + place.scale * model.heights_m.low > at_m[1] + clearance.height_m ||
                          *place.y_m + place.scale * model.heights_m.high < at_m[1])) {
            return false;
        }
        const double x = (at_m[0] - place.at_m[0]) / place.scale;
        const double z = (at_m[2] - place.at_m[1]) / place.scale;
        const Double2& axis = footprint.x_axis;
        return is_near_outline(clearance.grows_under ? model.sole_m : model.plan_m,
                               {x * axis[0] + z * axis[1], z * axis[0] - x * axis[1]},
                               clearance.radius_m / place.scale);
    };
    return !footprints.all.empty() &&
           any_footprint(footprints, 0, static_cast<int>(footprints.all.size()),
                         with_margin(point_at({at_m[0], at_m[2]}), clearance.radius_m), std::cref(is_in_way));
}

} // namespace terrabake
