#include "gltf/nodes.hpp"

#include "base/fail.hpp"

#include <Imath/ImathQuat.h>

#include <numeric>

namespace terrabake {
namespace {

/// Engines hold transforms in float32.
template <std::size_t Count>
std::array<float, Count> floats(const nlohmann::json& node, const char* key, const std::array<double, Count>& absent) {
    std::array<float, Count> values{};
    std::ranges::transform(node.value(key, absent), values.begin(), [](double value) {
        require_valid(std::abs(value) < 1e30, "a transform is huge");
        return static_cast<float>(value);
    });
    return values;
}

} // namespace

Imath::M44d transform_of(const nlohmann::json& node) {
    Imath::M44d matrix;
    if (node.contains("matrix")) {
        std::ranges::copy(floats<16>(node, "matrix", {}), matrix.getValue());
        return matrix;
    }
    const auto scale = floats<3>(node, "scale", {1, 1, 1});
    const auto turn = floats<4>(node, "rotation", {0, 0, 0, 1});
    matrix.setScale(Imath::V3d(scale[0], scale[1], scale[2]));
    matrix *= Imath::Quatd(turn[3], turn[0], turn[1], turn[2]).normalized().toMatrix44();
    std::ranges::copy(floats<3>(node, "translation", {}), matrix[3]);
    return matrix;
}

std::array<Double3, 4> axes_of(const Imath::M44d& world) {
    std::array<Double3, 4> axes{};
    for (int axis = 0; axis < 4; ++axis) {
        axes[axis] = {world[axis][0], world[axis][1], world[axis][2]};
    }
    return axes;
}

void require_moderate(const Imath::M44d& world) {
    require_valid(std::abs(world[3][0] + world[3][1] + world[3][2] + world.determinant()) < 1e30,
                  "a transform is huge");
}

std::vector<int> nodes_in(const nlohmann::json& object, const char* key) {
    std::vector<int> nodes;
    for (const nlohmann::json& node : object.value(key, nlohmann::json::array())) {
        nodes.push_back(static_cast<int>(whole(node)));
    }
    return nodes;
}

std::vector<int> roots_of(const GltfFile& file) {
    if (const nlohmann::json& json = file.json; json.contains("scenes")) {
        return nodes_in(json.at("scenes").at(whole(json.value("scene", nlohmann::json(0)))), "nodes");
    }
    std::vector<int> roots(size_of(file.nodes));
    std::iota(roots.begin(), roots.end(), 0);
    for (std::size_t node = 0; node < size_of(file.nodes); ++node) {
        for (const int child : nodes_in(entry_at(file.nodes, node), "children")) {
            std::erase(roots, child);
        }
    }
    return roots;
}

} // namespace terrabake
