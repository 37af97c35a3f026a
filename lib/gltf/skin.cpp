#include "gltf/skin.hpp"

#include "base/fail.hpp"

namespace terrabake {
namespace {

std::map<int, int> parents_of_nodes(const GltfFile& file) {
    std::map<int, int> parents;
    for (std::size_t node = 0; node < size_of(file.nodes); ++node) {
        for (const int child : nodes_in(entry_at(file.nodes, node), "children")) {
            parents[child] = static_cast<int>(node);
        }
    }
    return parents;
}

/// `known` has those that were found before.
Imath::M44d world_of_node(const GltfFile& file, const std::map<int, int>& parents, int node,
                          std::map<int, Imath::M44d>& known) {
    std::vector line{node};
    while (!known.contains(line.back()) && parents.contains(line.back())) {
        line.push_back(parents.at(line.back()));
        require_valid(line.size() <= size_of(file.nodes), "its nodes form a loop");
    }
    Imath::M44d world;
    std::ranges::reverse(line);
    for (const auto at : line) {
        world = known.try_emplace(at, transform_of(entry_at(file.nodes, at)) * world).first->second;
    }
    return world;
}

} // namespace

std::vector<Imath::M44d> joint_transforms(const GltfFile& file, std::size_t skin) {
    const nlohmann::json& json = file.json.at("skins").at(skin);
    const std::vector<int> nodes = nodes_in(json, "joints");
    require_valid(!nodes.empty(), "a skin has no joints");
    std::vector<Imath::M44d> joints(nodes.size());
    if (json.contains("inverseBindMatrices")) {
        const std::vector<double> numbers = read_accessor(file, whole(json.at("inverseBindMatrices")), "MAT4");
        require_valid(numbers.size() >= 16 * joints.size(), "a skin has fewer matrices than joints");
        for (std::size_t i = 0; i < joints.size(); ++i) {
            std::copy_n(&numbers[16 * i], 16, joints[i].getValue());
        }
    }
    const std::map<int, int> parents = parents_of_nodes(file);
    std::map<int, Imath::M44d> known;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i] *= world_of_node(file, parents, nodes[i], known);
        require_moderate(joints[i]);
    }
    return joints;
}

void pose(Part& part, const Primitive& primitive, std::span<const Imath::M44d> joints) {
    const std::size_t vertices = part.positions.size();
    std::vector blends(vertices, Imath::M44d(0.0));
    std::vector<double> totals(vertices);
    for (int set = 0; primitive.json.at("attributes").contains(fmt::format("JOINTS_{}", set)); ++set) {
        const std::vector<double> which = read_attribute(primitive, fmt::format("JOINTS_{}", set), 4);
        const std::vector<double> weights = read_attribute(primitive, fmt::format("WEIGHTS_{}", set), 4);
        require_valid(which.size() == 4 * vertices && weights.size() == which.size(),
                      "a mesh has more or fewer joints or weights than positions");
        for (std::size_t i = 0; i < which.size(); ++i) {
            if (weights[i] > 0) {
                require_valid(which[i] >= 0 && which[i] < static_cast<double>(joints.size()),
                              "a vertex follows a joint that its skin lacks");
                blends[i / 4] += joints[static_cast<std::size_t>(which[i])] * weights[i];
                totals[i / 4] += weights[i];
            }
        }
    }
    for (std::size_t i = 0; i < vertices; ++i) {
        // Weights that were rounded do not add up to 1, and a vertex that was never painted has none.
        const Imath::M44d blend = totals[i] > 0 ? blends[i] / totals[i] : joints.front();
        const Part placed{.axes = axes_of(blend)};
        const Double3 world_m = to_world_m(placed, part.positions[i]);
        require_valid(distance_m(world_m, {}) < 1e30, "a transform is huge");
        part.positions[i] = to_float3(world_m);
        if (!part.normals.empty()) {
            part.normals[i] = to_world_normal(placed, part.normals[i]);
        }
    }
}

} // namespace terrabake
