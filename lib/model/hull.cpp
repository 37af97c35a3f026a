// Quickhull, which takes in the furthest point first and so can stop at any number of them. It goes by whole
// coordinates, so that the side of a face that a point is on is exact.

#include "model/hull.hpp"

#include <cassert>
#include <map>
#include <set>

namespace terrabake {
namespace {

/// Along the longest side. The product of three differences then fits in 64 bits.
constexpr double hull_steps = 1 << 19;
/// A point that is less far outside is not worth its faces.
constexpr double hull_slack_steps = hull_steps / 1000;
constexpr double least_hull_thickness = 0.01; ///< over the longest side

struct HullPoint {
    std::array<std::int64_t, 3> steps;
    Float3 at_m;
};

struct HullFace {
    std::array<int, 3> corners{};
    std::array<std::int64_t, 3> normal{}; ///< of any length
    int furthest = 0;                     ///< of all points, on its outer side
    double furthest_steps = 0;
};

double longest_side_m(std::span<const Float3> points) {
    const auto [low, high] = bounds_of(points);
    return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2], 1e-3});
}

/// In order, so that the first of several that are equally far out is a corner.
std::vector<HullPoint> in_hull_steps(std::span<const Float3> points) {
    const Double3 low = bounds_of(points).min;
    const double step_m = longest_side_m(points) / hull_steps;
    std::vector<HullPoint> all;
    for (const Float3& point : points) {
        const auto steps = [&](int axis) -> std::int64_t { return std::llround((point[axis] - low[axis]) / step_m); };
        all.push_back({{steps(0), steps(1), steps(2)}, point});
    }
    std::ranges::stable_sort(all, {}, &HullPoint::steps);
    const auto is_same = [](const HullPoint& a, const HullPoint& b) { return a.steps == b.steps; };
    all.erase(std::unique(all.begin(), all.end(), is_same), all.end());
    return all;
}

std::array<std::int64_t, 3> hull_normal(const HullPoint& a, const HullPoint& b, const HullPoint& c) {
    const auto across = [&](int u, int v) {
        return (b.steps[u] - a.steps[u]) * (c.steps[v] - a.steps[v]) -
               (b.steps[v] - a.steps[v]) * (c.steps[u] - a.steps[u]);
    };
    return {across(1, 2), across(2, 0), across(0, 1)};
}

double length_in_steps(const std::array<std::int64_t, 3>& vector) {
    return distance_m(moved_by({}, vector), {});
}

/// Positive outside, times the length of the face's normal.
std::int64_t height_over(std::span<const HullPoint> points, const HullFace& face, int point) {
    const auto& [x, y, z] = points[point].steps;
    const auto& corner = points[face.corners[0]].steps;
    return face.normal[0] * (x - corner[0]) + face.normal[1] * (y - corner[1]) + face.normal[2] * (z - corner[2]);
}

int point_with_most(std::span<const HullPoint> points, const auto& measure) {
    int best = 0;
    auto most = measure(0);
    for (int point = 1; point < std::ssize(points); ++point) {
        if (const auto own = measure(point); own > most) {
            best = point;
            most = own;
        }
    }
    return best;
}

HullFace hull_face(std::span<const HullPoint> points, int a, int b, int c) {
    HullFace face{{a, b, c}, hull_normal(points[a], points[b], points[c])};
    face.furthest = point_with_most(points, [&](int point) { return height_over(points, face, point); });
    face.furthest_steps =
        static_cast<double>(height_over(points, face, face.furthest)) / std::max(length_in_steps(face.normal), 1.0);
    return face;
}

/// Both sides of a large triangle.
std::vector<HullFace> first_hull_faces(std::span<const HullPoint> points) {
    const int b = point_with_most(points, [&](int point) {
        return distance_m(moved_by({}, points[point].steps), moved_by({}, points[0].steps));
    });
    const int c = point_with_most(
        points, [&](int point) { return length_in_steps(hull_normal(points[0], points[b], points[point])); });
    return {hull_face(points, 0, b, c), hull_face(points, 0, c, b)};
}

/// Replaces the faces that see the point with a cone from their rim.
void add_to_hull(std::span<const HullPoint> points, std::vector<HullFace>& faces, int point) {
    const auto sees = [&](const HullFace& face) { return height_over(points, face, point) > 0; };
    std::set<std::pair<int, int>> edges;
    for (const HullFace& face : faces) {
        for (int corner = 0; corner < 3 && sees(face); ++corner) {
            edges.emplace(face.corners[corner], face.corners[(corner + 1) % 3]);
        }
    }
    std::erase_if(faces, sees);
    for (const auto& [from, to] : edges) {
        if (!edges.contains({to, from})) {
            faces.push_back(hull_face(points, from, to, point));
        }
    }
}

/// Each point as the corners of a small cube.
std::vector<Float3> thickened(std::span<const Float3> points) {
    const double half_m = longest_side_m(points) * least_hull_thickness / 2;
    std::vector<Float3> corners;
    for (const Float3& point : points) {
        for (unsigned corner = 0; corner < 8; ++corner) {
            const auto step_m = [&](unsigned axis) { return (corner >> axis & 1U) != 0 ? half_m : -half_m; };
            corners.push_back(to_float3(moved_by({step_m(0), step_m(1), step_m(2)}, point)));
        }
    }
    return corners;
}

} // namespace

CollisionMesh convex_hull(std::span<const Float3> points, int most_points) {
    assert(!points.empty() && most_points >= 4);
    std::vector<HullPoint> all = in_hull_steps(points);
    std::vector<HullFace> faces = first_hull_faces(all);
    if (std::max(faces[0].furthest_steps, faces[1].furthest_steps) <= hull_slack_steps) {
        all = in_hull_steps(thickened(points));
        faces = first_hull_faces(all);
    }
    // A closed mesh of n points has 2n - 4 faces.
    while (std::ssize(faces) < 2 * most_points - 4) {
        const HullFace& face = *std::ranges::max_element(faces, {}, &HullFace::furthest_steps);
        if (face.furthest_steps <= hull_slack_steps) {
            break;
        }
        add_to_hull(all, faces, face.furthest);
    }
    CollisionMesh hull{.convex = true};
    std::map<int, std::uint32_t> indices;
    for (const HullFace& face : faces) {
        for (const int corner : face.corners) {
            const auto [index, is_new] = indices.emplace(corner, static_cast<std::uint32_t>(indices.size()));
            if (is_new) {
                hull.positions.push_back(all[corner].at_m);
            }
            hull.indices.push_back(index->second);
        }
    }
    return hull;
}

} // namespace terrabake
