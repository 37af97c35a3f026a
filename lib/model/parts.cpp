#include "model/parts.hpp"

#include <Imath/ImathVec.h>
#include <meshoptimizer.h>

#include <map>
#include <numeric>

namespace terrabake {
namespace {

/// Calls `use` with each stream of the first part, and the same of the others.
void for_each_part_stream(const auto& use, auto&... parts) {
    use(parts.positions...);
    use(parts.normals...);
    use(parts.uvs...);
    use(parts.colours...);
}

/// Those vertices in that order, and no triangles.
ModelPart chosen_vertices(const ModelPart& part, std::span<const std::uint32_t> vertices) {
    ModelPart chosen{part.material};
    const auto copy = [&](const auto& from, auto& to) {
        for (std::size_t i = 0; i < vertices.size() && !from.empty(); ++i) {
            to.push_back(from[vertices[i]]);
        }
    };
    for_each_part_stream(copy, part, chosen);
    return chosen;
}

Float3 flat_normal(std::span<const Float3> corners) {
    const auto corner = [&](int i) { return Imath::V3d(corners[i][0], corners[i][1], corners[i][2]); };
    const Imath::V3d unit = (corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized();
    // Adding 0 takes the sign off a zero, which would keep two vertices from being welded.
    return unit.length2() > 0 ? to_float3({unit.x + 0.0, unit.y + 0.0, unit.z + 0.0}) : Float3{0, 1, 0};
}

} // namespace

ModelPart placed_part(const Part& part, int material) {
    ModelPart placed{material, part.positions, part.normals, part.uvs[0], part.colours, part.indices};
    for (Float3& position : placed.positions) {
        position = to_float3(to_world_m(part, position));
    }
    for (Float3& normal : placed.normals) {
        normal = to_world_normal(part, normal);
    }
    placed = unwelded(placed);
    placed.normals.resize(placed.positions.size());
    for (std::size_t corner = 0; corner < placed.normals.size(); ++corner) {
        if (const auto [x, y, z] = placed.normals[corner]; !(x * x + y * y + z * z > 0.5)) {
            placed.normals[corner] = flat_normal(std::span(placed.positions).subspan(corner / 3 * 3, 3));
        }
    }
    return welded(placed);
}

void add_to_mesh(ModelMesh& mesh, const ModelPart& part) {
    auto whole = std::ranges::find(mesh, part.material, &ModelPart::material);
    if (whole == mesh.end()) {
        whole = mesh.insert(whole, {part.material});
    }
    const std::size_t before = whole->positions.size();
    // A stream that only some of them have is filled up for the others.
    const auto join = [&](auto& to, const auto& from, const auto& absent) {
        if (!to.empty() || !from.empty()) {
            to.resize(before, absent);
            to.insert(to.end(), from.begin(), from.end());
            to.resize(before + part.positions.size(), absent);
        }
    };
    join(whole->positions, part.positions, Float3{});
    join(whole->normals, part.normals, Float3{});
    join(whole->uvs, part.uvs, Float2{});
    join(whole->colours, part.colours, std::array{1.0F, 1.0F, 1.0F, 1.0F});
    for (const std::uint32_t index : part.indices) {
        whole->indices.push_back(static_cast<std::uint32_t>(before + index));
    }
}

ModelPart unwelded(const ModelPart& part) {
    ModelPart loose = chosen_vertices(part, part.indices);
    loose.indices.resize(part.indices.size());
    std::iota(loose.indices.begin(), loose.indices.end(), 0);
    return loose;
}

ModelPart welded(const ModelPart& part) {
    std::vector<meshopt_Stream> streams;
    const auto describe = [&](const auto& values) {
        if (!values.empty()) {
            streams.push_back({values.data(), sizeof values[0], sizeof values[0]});
        }
    };
    for_each_part_stream(describe, part);
    std::vector<std::uint32_t> places(part.positions.size());
    std::vector<std::uint32_t> kept(meshopt_generateVertexRemapMulti(
        places.data(), part.indices.data(), part.indices.size(), places.size(), streams.data(), streams.size()));
    std::vector<std::uint32_t> indices;
    for (const std::uint32_t vertex : part.indices) {
        kept[indices.emplace_back(places[vertex])] = vertex;
    }
    ModelPart joined = chosen_vertices(part, kept);
    joined.indices = std::move(indices);
    return joined;
}

std::vector<CollisionMesh> collision_meshes(const ModelPart& part, bool convex, bool by_piece) {
    const ModelPart bare = welded({.positions = part.positions, .indices = part.indices});
    // A union-find: each vertex leads, by way of others, to the one that stands for its piece.
    std::vector<std::uint32_t> leaders(bare.positions.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto piece_of = [&](std::uint32_t vertex) {
        while (leaders[vertex] != vertex) {
            vertex = leaders[vertex] = leaders[leaders[vertex]];
        }
        return vertex;
    };
    for (std::size_t corner = 0; corner < bare.indices.size(); ++corner) {
        const std::uint32_t piece = piece_of(bare.indices[by_piece ? corner / 3 * 3 : 0]);
        leaders[piece_of(bare.indices[corner])] = piece;
    }
    std::map<std::uint32_t, CollisionMesh> pieces;
    std::vector<std::uint32_t> places;
    for (std::uint32_t vertex = 0; vertex < bare.positions.size(); ++vertex) {
        std::vector<Float3>& positions = pieces[piece_of(vertex)].positions;
        places.push_back(static_cast<std::uint32_t>(positions.size()));
        positions.push_back(bare.positions[vertex]);
    }
    for (const std::uint32_t vertex : bare.indices) {
        pieces[piece_of(vertex)].indices.push_back(places[vertex]);
    }
    std::vector<CollisionMesh> meshes;
    for (auto& [leader, piece] : pieces) {
        meshes.emplace_back(std::move(piece)).convex = convex;
    }
    return meshes;
}

Box bounds_of_mesh(const ModelMesh& mesh) {
    Box box;
    for (const ModelPart& part : mesh) {
        box = joined(box, bounds_of(part.positions));
    }
    return box;
}

} // namespace terrabake
