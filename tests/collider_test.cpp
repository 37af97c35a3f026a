#include "fixtures.hpp"

#include "model/collider.hpp"

namespace terrabake::tests {
namespace {

/// A model of loose triangles with these corners.
ModelSource model_around(std::vector<Float3> points) {
    ModelPart part{.positions = std::move(points)};
    for (std::uint32_t corner = 0; corner < 3 * part.positions.size(); ++corner) {
        part.indices.push_back((corner / 3 + corner % 3) % part.positions.size());
    }
    return {.levels = {{part}}, .bounds_m = bounds_of(part.positions), .width_m = 2};
}

/// Positive where the point is outside the plane of the triangle that starts at this index.
double outside_m(const Collider& collider, std::size_t first, const Float3& point) {
    const auto side = [&](std::size_t corner, int axis) {
        return 1.0 * collider.points[collider.triangles[first + corner]][axis] -
               collider.points[collider.triangles[first]][axis];
    };
    Double3 normal{};
    double height = 0;
    for (int axis = 0; axis < 3; ++axis) {
        normal[axis] =
            side(1, (axis + 1) % 3) * side(2, (axis + 2) % 3) - side(1, (axis + 2) % 3) * side(2, (axis + 1) % 3);
        height += normal[axis] * (1.0 * point[axis] - collider.points[collider.triangles[first]][axis]);
    }
    return height / distance_m(normal, {});
}

double furthest_outside_m(const Collider& collider, std::span<const Float3> points) {
    double furthest_m = -HUGE_VAL;
    for (std::size_t first = 0; first < collider.triangles.size(); first += 3) {
        for (const Float3& point : points) {
            const double own_m = outside_m(collider, first, point);
            furthest_m = own_m <= furthest_m ? furthest_m : std::isnan(own_m) ? HUGE_VAL : own_m;
        }
    }
    return furthest_m;
}

/// It must be the only one, closed, convex and anticlockwise from outside.
Collider solid_collider(const ScatterSettings& settings, const ModelSource& model) {
    const std::vector<Collider> all = colliders_of(settings, model);
    REQUIRE(all.size() == 1);
    const std::vector<std::uint32_t>& corners = all[0].triangles;
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        ++edges[{corners[i], corners[i - i % 3 + (i + 1) % 3]}];
    }
    CHECK(std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    }));
    CHECK(corners.size() == 3 * (2 * all[0].points.size() - 4));
    CHECK(furthest_outside_m(all[0], all[0].points) < 1e-3);
    return all[0];
}

std::vector<Float3> lattice_points(int columns, int rows, int layers) {
    std::vector<Float3> points;
    for (int i = 0; i < columns * rows * layers; ++i) {
        const std::array at{i % columns, i / columns % rows, i / columns / rows};
        points.push_back(to_float3({at[0] - 1.0, 1.0 * at[1], 0.5 * at[2]}));
    }
    return points;
}

} // namespace

TEST_CASE("a cylinder reaches into the ground, and a box holds the model even if that is flat") {
    const ModelSource block = model_around(lattice_points(4, 6, 3));
    const Collider cylinder = solid_collider({.collision_radius_m = 0.5}, block);
    CHECK(cylinder.shape == ColliderShape::cylinder);
    CHECK(bounds_of(cylinder.points).min == Double3{-0.5, -0.5, -0.5});
    CHECK(bounds_of(cylinder.points).max == Double3{0.5, 5, 0.5});
    const Collider box = solid_collider({.collision = ScatterCollision::box}, block);
    CHECK(box.points.size() == 8);
    CHECK(bounds_of(box.points).min == Double3{-1, 0, 0});
    CHECK(bounds_of(box.points).max == Double3{2, 5, 1});
    CHECK(bounds_of(solid_collider({.collision = ScatterCollision::box}, model_around(lattice_points(4, 6, 1))).points)
              .max[2] > 0);
}

TEST_CASE("a hull has few points and holds nearly all of a model, whatever its shape") {
    const ScatterSettings hull{.collision = ScatterCollision::hull};
    CHECK(solid_collider(hull, model_around(lattice_points(5, 5, 5))).points.size() == 8);
    for (const std::vector<Float3>& thin : {lattice_points(5, 5, 1), lattice_points(1, 5, 1)}) {
        CHECK(furthest_outside_m(solid_collider(hull, model_around(thin)), thin) < 0);
    }
    for (const std::uint32_t seed : {1, 2, 3, 4, 5}) {
        std::vector<Float3> ball;
        for (int i = 0; i < 1000; ++i) {
            const Double3 way{hashed(i, 0, seed) - 0.5, hashed(i, 1, seed) - 0.5, hashed(i, 2, seed) - 0.5};
            const double length = distance_m(way, {});
            ball.push_back(to_float3({way[0] / length, way[1] / length, way[2] / length / seed}));
        }
        const Collider around = solid_collider(hull, model_around(ball));
        CHECK(around.points.size() == most_hull_points);
        CHECK(furthest_outside_m(around, ball) < 0.1);
    }
}

TEST_CASE("a model's own collider nodes count unless the settings name another shape") {
    ModelSource model = model_around(lattice_points(3, 3, 3));
    CHECK(colliders_of({}, model).empty());
    CHECK_THROWS_WITH(
        static_cast<void>(colliders_of({.model = "hut.glb", .collision = ScatterCollision::model}, model)),
        doctest::Contains("hut.glb has no collider node"));
    model.colliders = {{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 1}}, {0, 1, 2, 3, 4, 5}, false},
                       {lattice_points(2, 2, 2), {0, 1, 2}, true}};
    const std::vector<Collider> own = colliders_of({}, model);
    REQUIRE(own.size() == 2);
    CHECK(own[0].shape == ColliderShape::mesh);
    CHECK(own[0].triangles == std::vector<std::uint32_t>{0, 1, 2, 2, 1, 3});
    CHECK(own[1].shape == ColliderShape::hull);
    CHECK(own[1].triangles.size() == 36);
    CHECK(colliders_of({.collision = ScatterCollision::none}, model).empty());
    CHECK(colliders_of({.collision = ScatterCollision::box}, model).size() == 1);
}

} // namespace terrabake::tests
