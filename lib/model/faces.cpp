#include "model/faces.hpp"

#include <map>
#include <numeric>

namespace terrabake {
namespace {

struct SortedSide {
    int low = 0; ///< of its two points
    int high = 0;
    int side = 0;

    auto operator<=>(const SortedSide&) const = default;
};

/// Calls `visit` with the sides that lie along each edge.
void for_each_shared_edge(const FaceMesh& mesh, const auto& visit) {
    std::vector<SortedSide> sides;
    for (const ModelFace& face : mesh.faces) {
        for (int k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(face.points[k], face.points[(k + 1) % 3]);
            sides.push_back({low, high, static_cast<int>(sides.size())});
        }
    }
    std::ranges::sort(sides);
    for (auto first = sides.begin(); first != sides.end();) {
        const auto last = std::find_if(first, sides.end(), [&](const SortedSide& side) {
            return side.low != first->low || side.high != first->high;
        });
        visit(std::span(first, last));
        first = last;
    }
}

void split_into_pieces(FaceMesh& mesh) {
    std::vector<int> parents(mesh.faces.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](int face) {
        while (parents[face] != face) {
            face = parents[face] = parents[parents[face]];
        }
        return face;
    };
    for_each_shared_edge(mesh, [&](std::span<const SortedSide> sides) {
        for (const SortedSide& side : sides) {
            const int a = root(side.side / 3);
            const int b = root(sides[0].side / 3);
            parents[std::max(a, b)] = std::min(a, b);
        }
    });
    std::map<std::pair<int, int>, int> numbers;
    std::vector<Imath::V3d> points;
    for (int index = 0; ModelFace & face : mesh.faces) {
        const int first = root(index);
        face.piece = first == index++ ? mesh.pieces++ : mesh.faces[first].piece;
        for (int& point : face.points) {
            const auto [number, is_new] = numbers.try_emplace({point, face.piece}, points.size());
            if (is_new) {
                points.push_back(mesh.points[point]);
            }
            point = number->second;
        }
    }
    mesh.points = std::move(points);
}

CornerValues values_of_vertex(const ModelPart& part, std::uint32_t vertex) {
    CornerValues values{0, 0, 1, 1, 1, 1};
    if (!part.uvs.empty()) {
        std::ranges::copy(part.uvs[vertex], values.begin());
    }
    if (!part.colours.empty()) {
        std::ranges::copy(part.colours[vertex], values.begin() + 2);
    }
    return values;
}

} // namespace

FaceMesh faces_of(const ModelMesh& mesh) {
    Box box;
    for (const ModelPart& part : mesh) {
        box = joined(box, bounds_of(part.positions));
    }
    // The two sides of a seam often differ in their last bits.
    const double step_m = std::max(distance_m(box.min, box.max), 1e-9) / (1 << 18);
    FaceMesh result;
    std::map<Double3, int> numbers;
    for (const ModelPart& part : mesh) {
        std::vector<int> points;
        for (const auto& [x, y, z] : part.positions) {
            const Double3 key{std::round(x / step_m), std::round(y / step_m), std::round(z / step_m)};
            const auto [number, is_new] = numbers.try_emplace(key, result.points.size());
            if (is_new) {
                result.points.emplace_back(x, y, z);
            }
            points.push_back(number->second);
        }
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            ModelFace face{.material = part.material};
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t vertex = part.indices[first + k];
                face.points[k] = points[vertex];
                face.normals[k] = {part.normals[vertex][0], part.normals[vertex][1], part.normals[vertex][2]};
                face.values[k] = values_of_vertex(part, vertex);
            }
            const Imath::V3f plane(area_vector(result.points, face).normalized());
            face.is_flat = std::ranges::all_of(face.normals, [&](const Imath::V3f& normal) {
                return normal.dot(plane) > 0.99F && normal.dot(face.normals[0]) > 0.99999F;
            });
            if (const auto [a, b, c] = face.points; a != b && b != c && c != a) {
                result.faces.push_back(face);
            }
        }
    }
    split_into_pieces(result);
    return result;
}

ModelMesh parts_of(const FaceMesh& mesh, const ModelMesh& like) {
    ModelMesh parts;
    for (const ModelPart& whole : like) {
        ModelPart part{.material = whole.material};
        std::map<std::tuple<int, Float3, CornerValues>, std::uint32_t> numbers;
        for (const ModelFace& face : mesh.faces) {
            for (int k = 0; k < 3 && face.material == part.material; ++k) {
                const Float3 normal{face.normals[k].x, face.normals[k].y, face.normals[k].z};
                const CornerValues& values = face.values[k];
                const auto [number, is_new] = numbers.try_emplace({face.points[k], normal, values}, numbers.size());
                part.indices.push_back(number->second);
                if (!is_new) {
                    continue;
                }
                const Imath::V3d& point = mesh.points[face.points[k]];
                part.positions.push_back(to_float3({point.x, point.y, point.z}));
                part.normals.push_back(normal);
                if (!whole.uvs.empty()) {
                    part.uvs.push_back({values[0], values[1]});
                }
                if (!whole.colours.empty()) {
                    part.colours.push_back({values[2], values[3], values[4], values[5]});
                }
            }
        }
        if (!part.indices.empty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

std::vector<int> opposite_sides(const FaceMesh& mesh) {
    std::vector<int> opposites(3 * mesh.faces.size(), -1);
    const auto start = [&](int side) { return mesh.faces[side / 3].points[side % 3]; };
    const auto plane = [&](int side) { return area_vector(mesh.points, mesh.faces[side / 3]).normalized(); };
    for_each_shared_edge(mesh, [&](std::span<const SortedSide> sides) {
        for (const SortedSide& side : sides) {
            double best = -2;
            for (const SortedSide& other : sides.first(std::min<std::size_t>(sides.size(), 8))) {
                if (start(other.side) != start(side.side) && plane(other.side).dot(plane(side.side)) > best) {
                    best = plane(other.side).dot(plane(side.side));
                    opposites[side.side] = other.side;
                }
            }
        }
    });
    return opposites;
}

} // namespace terrabake
