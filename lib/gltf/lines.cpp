#include "gltf/lines.hpp"

#include "base/fail.hpp"
#include "formats/table.hpp"
#include "gltf/nodes.hpp"
#include "gltf/primitive.hpp"

#include <numeric>

namespace terrabake {
namespace {

enum LineMode : std::uint8_t { separate_lines = 1, line_loop = 2, line_strip = 3 };

void add_segments(const GltfFile& file, const nlohmann::json& json, const Imath::M44d& world,
                  std::vector<Segment>& segments) {
    const std::size_t mode = whole(json.value("mode", nlohmann::json(0)));
    if (mode < separate_lines || mode > line_strip) {
        return;
    }
    const std::vector<double> numbers = read_attribute({file, json, {}}, "POSITION", 3);
    std::vector<double> order(numbers.size() / 3);
    std::iota(order.begin(), order.end(), 0);
    if (json.contains("indices")) {
        order = read_accessor(file, whole(json.at("indices")), "SCALAR");
    }
    const auto vertex = [&](std::size_t place) {
        const double index = order[place % order.size()];
        require_valid(index >= 0 && 3 * index < static_cast<double>(numbers.size()),
                      "an index is past the last vertex");
        const double* own = &numbers[3 * static_cast<std::size_t>(index)];
        const Imath::V3d placed = Imath::V3d(own[0], own[1], own[2]) * world;
        return Double3{placed.x, placed.y, placed.z};
    };
    for (std::size_t i = 0; i + (mode == line_loop ? 0 : 1) < order.size(); i += mode == separate_lines ? 2 : 1) {
        segments.push_back({vertex(i), vertex(i + 1)});
    }
    require_valid(segments.size() <= most_table_rows, "its lines have too many points");
}

} // namespace

std::vector<Segment> read_gltf_segments(const std::filesystem::path& path) try {
    const GltfFile file = open_gltf(path);
    std::vector<PlacedNode> open;
    for (const int root : roots_of(file)) {
        open.push_back({root});
    }
    std::vector<Segment> segments;
    for (std::size_t i = 0; i < open.size(); ++i) {
        require_valid(i < size_of(file.nodes), "its nodes form a loop");
        const nlohmann::json node = entry_at(file.nodes, open[i].index);
        const Imath::M44d world = transform_of(node) * open[i].world;
        require_moderate(world);
        if (node.contains("mesh")) {
            const nlohmann::json mesh = entry_at(file.meshes, whole(node.at("mesh")));
            for (const nlohmann::json& primitive : mesh.at("primitives")) {
                add_segments(file, primitive, world, segments);
            }
        }
        for (const int child : nodes_in(node, "children")) {
            open.push_back({child, world});
        }
    }
    return segments;
} catch (...) {
    rethrow_for_file(path);
}

} // namespace terrabake
