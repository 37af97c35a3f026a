#include "gltf/primitive.hpp"

#include "base/fail.hpp"

#include <numeric>

namespace terrabake {
namespace {

// The modes before these draw points and lines.
enum Mode { triangles = 4, strip = 5, fan = 6 };

std::size_t mode_of(const nlohmann::json& primitive) {
    return whole(primitive.value("mode", nlohmann::json(+triangles)));
}

void add_morph_targets(const Primitive& primitive, const std::string& name, const std::string& type,
                       std::vector<double>& numbers) {
    const nlohmann::json targets = primitive.json.value("targets", nlohmann::json::array());
    for (std::size_t target = 0; target < std::min(targets.size(), primitive.morph_weights.size()); ++target) {
        const double weight = primitive.morph_weights[target];
        if (weight == 0 || !targets.at(target).contains(name)) {
            continue;
        }
        const std::size_t accessor = whole(targets.at(target).at(name));
        // An accessor without data is all zeros.
        if (const nlohmann::json json = entry_at(primitive.file.accessors, accessor);
            !json.contains("bufferView") && !json.contains("sparse")) {
            continue;
        }
        const std::vector<double> steps = read_accessor(primitive.file, accessor, type);
        require_valid(steps.size() == numbers.size(), "a morph target has more or fewer vertices than its mesh");
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            numbers[i] += weight * steps[i];
        }
    }
}

} // namespace

bool has_triangles(const nlohmann::json& primitive) {
    return primitive.at("attributes").contains("POSITION") && mode_of(primitive) >= triangles;
}

std::vector<double> read_attribute(const Primitive& primitive, const std::string& name, std::size_t width) {
    const nlohmann::json& attributes = primitive.json.at("attributes");
    if (!attributes.contains(name)) {
        return {};
    }
    const std::size_t accessor = whole(attributes.at(name));
    const std::string type = fmt::format("VEC{}", width);
    std::vector<double> numbers;
    if (primitive.draco && primitive.draco->attributes.contains(accessor)) {
        require_valid(entry_at(primitive.file.accessors, accessor).at("type") == type,
                      "an accessor has the wrong type for its use");
        numbers = primitive.draco->attributes.at(accessor);
    } else {
        numbers = read_accessor(primitive.file, accessor, type);
    }
    add_morph_targets(primitive, name, type, numbers);
    for (const double number : numbers) {
        require_valid(std::abs(number) <= std::numeric_limits<float>::max(), "a position or UV is not a finite number");
    }
    return numbers;
}

std::vector<std::uint32_t> read_triangles(const Primitive& primitive, std::size_t vertices, bool mirrored) {
    std::vector<double> order(vertices);
    std::iota(order.begin(), order.end(), 0);
    if (primitive.draco) {
        order = primitive.draco->indices;
    } else if (primitive.json.contains("indices")) {
        order = read_accessor(primitive.file, whole(primitive.json.at("indices")), "SCALAR");
    }
    const auto is_vertex = [&](double index) { return index >= 0 && index < static_cast<double>(vertices); };
    require_valid(std::ranges::all_of(order, is_vertex), "an index is past the last vertex");
    const std::size_t mode = primitive.draco ? +triangles : mode_of(primitive.json);
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 0; i + 2 < order.size(); i += mode == triangles ? 3 : 1) {
        const bool turned = mirrored != (mode == strip && i % 2 == 1);
        for (const std::size_t corner : {mode == fan ? 0 : i, i + (turned ? 2 : 1), i + (turned ? 1 : 2)}) {
            indices.push_back(static_cast<std::uint32_t>(order[corner]));
        }
    }
    return indices;
}

} // namespace terrabake
