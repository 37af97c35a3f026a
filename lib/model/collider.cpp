#include "model/collider.hpp"

#include "base/fail.hpp"
#include "model/hull.hpp"

#include <map>

namespace terrabake {
namespace {

/// Those of a mesh collider are in the manifest, and an engine tests a body against them at each step.
constexpr std::size_t most_collider_triangles = 10'000;

/// Upright, over an outline of x and z that is convex and runs anticlockwise from above.
Collider prism_collider(ColliderShape shape, std::span<const Double2> outline_m, Interval heights_m) {
    Collider prism{shape};
    const auto corners = static_cast<std::uint32_t>(outline_m.size());
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
        const auto [x_m, z_m] = outline_m[corner];
        prism.points.push_back(to_float3({x_m, heights_m.low, z_m}));
        prism.points.push_back(to_float3({x_m, heights_m.high, z_m}));
        const std::uint32_t own = 2 * corner;
        const std::uint32_t next = 2 * ((corner + 1) % corners);
        prism.triangles.insert(prism.triangles.end(), {own, next, next + 1, own, next + 1, own + 1});
        if (own > 0 && next > 0) {
            prism.triangles.insert(prism.triangles.end(), {0, next, own, 1, own + 1, next + 1});
        }
    }
    return prism;
}

/// It reaches into the ground, so that a slope leaves no gap under it.
Collider cylinder_collider(double radius_m, const Box& bounds_m) {
    constexpr double far = std::numbers::sqrt3 / 2;
    constexpr std::array<double, 12> sines{0, 0.5, far, 1, far, 0.5, 0, -0.5, -far, -1, -far, -0.5};
    std::vector<Double2> outline_m(sines.size());
    for (std::size_t corner = 0; corner < sines.size(); ++corner) {
        outline_m[corner] = {radius_m * sines[corner], radius_m * sines[(corner + 3) % sines.size()]};
    }
    return prism_collider(ColliderShape::cylinder, outline_m, {-radius_m, std::max(bounds_m.max[1], 0.0)});
}

Collider box_collider(const ModelSource& model) {
    auto [low, high] = model.bounds_m;
    // A card has no depth, and a shape must have some.
    for (int axis = 0; axis < 3; ++axis) {
        const double lack_m = std::max(model_size_m(model) / 100 - (high[axis] - low[axis]), 0.0);
        low[axis] -= lack_m / 2;
        high[axis] += lack_m / 2;
    }
    const std::array<Double2, 4> outline_m{
        {{low[0], low[2]}, {low[0], high[2]}, {high[0], high[2]}, {high[0], low[2]}}};
    return prism_collider(ColliderShape::box, outline_m, {low[1], high[1]});
}

Collider hull_collider(std::span<const Float3> points) {
    CollisionMesh hull = convex_hull(points, most_hull_points);
    return {ColliderShape::hull, std::move(hull.positions), std::move(hull.indices)};
}

/// With each point once, which glTF has again for every normal and UV.
Collider mesh_collider(const CollisionMesh& node) {
    Collider mesh{ColliderShape::mesh};
    std::map<Float3, std::uint32_t> indices;
    for (const std::uint32_t corner : node.indices) {
        const auto [index, is_new] =
            indices.emplace(node.positions[corner], static_cast<std::uint32_t>(indices.size()));
        if (is_new) {
            mesh.points.push_back(node.positions[corner]);
        }
        mesh.triangles.push_back(index->second);
    }
    return mesh;
}

std::vector<Collider> own_colliders(const ScatterSettings& settings, const ModelSource& model) {
    if (settings.collision && model.colliders.empty()) {
        bad_input("{} has no collider node for --scatter-collision model; add a mesh whose name ends in -colonly or "
                  "-convcolonly, or give box or hull",
                  settings.model.string());
    }
    std::vector<Collider> colliders;
    std::size_t triangles = 0;
    for (const CollisionMesh& node : model.colliders) {
        colliders.push_back(node.convex ? hull_collider(node.positions) : mesh_collider(node));
        triangles += colliders.back().triangles.size() / 3;
    }
    if (triangles > most_collider_triangles) {
        bad_input("{}: its colliders have {} triangles, and the limit is {}; simplify them, or give "
                  "--scatter-collision box, hull or none",
                  settings.model.string(), triangles, most_collider_triangles);
    }
    return colliders;
}

} // namespace

std::vector<Collider> colliders_of(const ScatterSettings& settings, const ModelSource& model) {
    if (settings.collision_radius_m) {
        return {cylinder_collider(*settings.collision_radius_m, model.bounds_m)};
    }
    if (settings.collision == ScatterCollision::box) {
        return {box_collider(model)};
    }
    if (settings.collision == ScatterCollision::hull) {
        std::vector<Float3> points;
        for (const ModelPart& part : model.levels[0]) {
            std::ranges::transform(part.indices, std::back_inserter(points),
                                   [&](std::uint32_t index) { return part.positions[index]; });
        }
        return {hull_collider(points)};
    }
    return settings.collision == ScatterCollision::none ? std::vector<Collider>() : own_colliders(settings, model);
}

} // namespace terrabake
