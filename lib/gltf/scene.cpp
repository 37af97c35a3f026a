#include "gltf/scene.hpp"

#include "base/fail.hpp"
#include "gltf/skin.hpp"
#include "gltf/tile_file.hpp"

namespace terrabake {
namespace {

// A small file can ask for more copies than memory holds.
constexpr std::size_t most_instances = 100'000;
constexpr std::size_t most_instanced_triangles = 20'000'000;
struct TooManyInstances : std::exception {};

struct Reader {
    const GltfFile& file;
    Shading shading;
    Skirts skirts;
    FirstUvSet first_uv_set{};
    std::map<std::size_t, std::vector<Imath::M44d>> joints{}; ///< by skin
    std::map<std::size_t, std::vector<Lookup>> lookups{};     ///< by material, so that each image is opened once
    std::size_t instances = 0;                                ///< so far
    std::size_t instanced_corners = 0;
    std::size_t parts_taken = 0;
};

template <std::size_t Width>
std::vector<std::array<float, Width>> read_vectors(const Primitive& primitive, const std::string& name) {
    const std::vector<double> numbers = read_attribute(primitive, name, Width);
    std::vector<std::array<float, Width>> vectors(numbers.size() / Width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        // Adding zero turns -0 into 0, so that equal places have equal bits.
        vectors[i / Width][i % Width] = static_cast<float>(numbers[i]) + 0.0F;
    }
    return vectors;
}

Lookup lookup_of(const GltfFile& file, const nlohmann::json& info) {
    const nlohmann::json transform =
        info.value("/extensions/KHR_texture_transform"_json_pointer, nlohmann::json::object());
    const nlohmann::json& texture = file.json.at("textures").at(whole(info.at("index")));
    Lookup lookup{static_cast<int>(whole(transform.value("texCoord", info.value("texCoord", nlohmann::json(0))))),
                  texture.contains("source") ? image_size(file, whole(texture.at("source"))) : std::nullopt,
                  transform.value("scale", Double2{1, 1}), transform.value("offset", Double2{})};
    // A turned texture takes its error from both axes.
    if (const double angle = transform.value("rotation", 0.0); angle != 0) {
        lookup.scale.fill(std::max(std::abs(lookup.scale[0]), std::abs(lookup.scale[1])) *
                          (std::abs(std::cos(angle)) + std::abs(std::sin(angle))));
    }
    return lookup;
}

const std::vector<Lookup>& lookups_of(Reader& reader, std::size_t index) {
    const auto [entry, is_new] = reader.lookups.try_emplace(index);
    const nlohmann::json& material = reader.file.json.at("materials").at(index);
    for (const char* slot : {"/pbrMetallicRoughness/baseColorTexture", "/pbrMetallicRoughness/metallicRoughnessTexture",
                             "/normalTexture", "/occlusionTexture", "/emissiveTexture"}) {
        if (const nlohmann::json::json_pointer path(slot); is_new && material.contains(path)) {
            entry->second.push_back(lookup_of(reader.file, material.at(path)));
        }
    }
    return entry->second;
}

/// By their being vertical, since a tool may have changed their order.
void drop_skirts(Part& part) {
    std::vector<std::uint32_t> ground;
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const auto corners = std::span(part.indices).subspan(i, 3);
        const auto same = [&](int axis) {
            return std::ranges::all_of(corners, [&](std::uint32_t corner) {
                return part.positions[corner][axis] == part.positions[corners[0]][axis];
            });
        };
        if (!same(0) && !same(2)) {
            ground.insert(ground.end(), corners.begin(), corners.end());
        }
    }
    part.indices = std::move(ground);
    const std::size_t used = part.indices.empty() ? 0 : std::ranges::max(part.indices) + std::size_t{1};
    const auto cut = [&](auto&... streams) { (streams.resize(std::min(streams.size(), used)), ...); };
    cut(part.positions, part.uvs[0], part.uvs[1], part.normals, part.colours);
}

void read_shading(const Primitive& primitive, Part& part) {
    part.normals = read_vectors<3>(primitive, "NORMAL");
    const nlohmann::json colours = primitive.json.at("attributes").value("COLOR_0", nlohmann::json());
    if (!colours.is_null() && entry_at(primitive.file.accessors, whole(colours)).at("type") == "VEC3") {
        for (const auto& [red, green, blue] : read_vectors<3>(primitive, "COLOR_0")) {
            part.colours.push_back({red, green, blue, 1});
        }
    } else {
        part.colours = read_vectors<4>(primitive, "COLOR_0");
    }
    for (const std::size_t count : {part.normals.size(), part.colours.size()}) {
        require_valid(count == 0 || count == part.positions.size(),
                      "a mesh has more or fewer normals or colours than positions");
    }
}

void read_vertices(const Reader& reader, const Primitive& primitive, Part& part) {
    part.positions = read_vectors<3>(primitive, "POSITION");
    const std::size_t first_set = part.material && reader.first_uv_set ? reader.first_uv_set(*part.material) : 0;
    for (std::size_t set = 0; set < 2; ++set) {
        part.uvs[set] = read_vectors<2>(primitive, fmt::format("TEXCOORD_{}", first_set + set));
        require_valid(part.uvs[set].empty() || part.uvs[set].size() == part.positions.size(),
                      "a mesh has more or fewer UVs than positions");
    }
    if (reader.shading == Shading::read) {
        read_shading(primitive, part);
    }
}

const std::vector<Imath::M44d>& joints_of(Reader& reader, std::size_t skin) {
    if (!reader.joints.contains(skin)) {
        reader.joints[skin] = joint_transforms(reader.file, skin);
    }
    return reader.joints.at(skin);
}

void add_parts(Reader& reader, int index, const nlohmann::json& node, const Imath::M44d& world,
               std::vector<Part>& parts) {
    const nlohmann::json mesh = entry_at(reader.file.meshes, whole(node.at("mesh")));
    const std::string name = printable_name(node.value("name", mesh.value("name", "")));
    const auto weights = node.value("weights", mesh.value("weights", std::vector<double>()));
    for (const nlohmann::json& json : mesh.at("primitives")) {
        if (!has_triangles(json)) {
            continue;
        }
        Part part{name.empty() ? fmt::format("node {}", index) : name, index, axes_of(world)};
        if (json.contains("material")) {
            part.material = whole(json.at("material"));
            part.lookups = lookups_of(reader, *part.material);
        }
        const Primitive primitive{reader.file, json, weights};
        read_vertices(reader, primitive, part);
        bool mirrored = world.determinant() < 0;
        if (node.contains("skin") && json.at("attributes").contains("JOINTS_0")) {
            const std::vector<Imath::M44d>& joints = joints_of(reader, whole(node.at("skin")));
            pose(part, primitive, joints);
            part.axes = axes_of({});
            mirrored = joints.front().determinant() < 0;
        }
        part.indices = read_triangles(primitive, part.positions.size(), mirrored);
        if (reader.skirts == Skirts::drop && node.contains("/extras/ground_triangles"_json_pointer)) {
            drop_skirts(part);
        }
        if (!part.indices.empty()) {
            part.draw = reader.parts_taken + parts.size();
            parts.push_back(std::move(part));
        }
    }
}

/// The transforms of EXT_mesh_gpu_instancing, each in the form of a node.
std::vector<nlohmann::json> instances_of(const GltfFile& file, const nlohmann::json& attributes) {
    std::vector<nlohmann::json> instances;
    for (const auto& [attribute, key, width] : {std::tuple{"TRANSLATION", "translation", std::size_t{3}},
                                                {"ROTATION", "rotation", 4},
                                                {"SCALE", "scale", 3}}) {
        if (!attributes.contains(attribute)) {
            continue;
        }
        const std::vector<double> numbers =
            read_accessor(file, whole(attributes.at(attribute)), fmt::format("VEC{}", width));
        if (numbers.size() / width > most_instances) {
            throw TooManyInstances();
        }
        require_valid(instances.empty() || instances.size() == numbers.size() / width,
                      "the attributes of its instances differ in count");
        instances.resize(numbers.size() / width);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            instances[i / width][key].push_back(numbers[i]);
        }
    }
    return instances;
}

/// Each instance is a chunk of its own, as it was before a tool found that the meshes were alike.
void add_node(Reader& reader, int index, const nlohmann::json& node, const Imath::M44d& world,
              std::vector<Part>& parts) {
    const std::vector<nlohmann::json> instances =
        instances_of(reader.file, node.value("/extensions/EXT_mesh_gpu_instancing/attributes"_json_pointer,
                                             nlohmann::json::object()));
    if (instances.empty()) {
        add_parts(reader, index, node, world, parts);
    }
    const std::size_t first_of_all = parts.size();
    for (std::size_t i = 0; i < instances.size(); ++i) {
        const Imath::M44d placed = transform_of(instances[i]) * world;
        require_moderate(placed);
        const std::size_t first = parts.size();
        add_parts(reader, index, node, placed, parts);
        for (Part& part : std::span(parts).subspan(first)) {
            part.draw -= first - first_of_all;
            part.chunk += fmt::format(" instance {}", i);
            part.node = static_cast<int>(size_of(reader.file.nodes) + reader.instances);
            reader.instanced_corners += std::max(part.indices.size(), part.positions.size());
        }
        if (++reader.instances > most_instances || reader.instanced_corners > 3 * most_instanced_triangles) {
            throw TooManyInstances();
        }
    }
}

/// Returns how many there were.
std::size_t read_parts(Reader reader, const PartTaker& take) {
    constexpr std::size_t batch = 256;
    const PackedList& nodes = reader.file.nodes;
    std::vector<Part> parts;
    std::vector<Imath::M44d> parents(1);
    std::vector<std::pair<int, std::size_t>> open; // a node, and its parent among those
    for (const int root : roots_of(reader.file)) {
        open.emplace_back(root, 0);
    }
    for (std::size_t i = 0; i < open.size(); ++i) {
        const nlohmann::json node = entry_at(nodes, open[i].first);
        const Imath::M44d world = transform_of(node) * parents[open[i].second];
        require_valid(i < size_of(nodes), "its nodes form a loop");
        require_moderate(world);
        if (node.contains("mesh")) {
            add_node(reader, open[i].first, node, world, parts);
        }
        parents.insert(parents.end(), node.contains("children") ? 1 : 0, world);
        for (const int child : nodes_in(node, "children")) {
            open.emplace_back(child, parents.size() - 1);
        }
        if (parts.size() >= batch || i + 1 == open.size()) {
            reader.parts_taken += parts.size();
            take(std::exchange(parts, {}));
        }
    }
    return reader.parts_taken;
}

/// In a handler, like `rethrow_for_file`.
[[noreturn]] void rethrow_for_scene(const std::filesystem::path& path) try { throw; } catch (const TooManyInstances&) {
    bad_input(
        "{}: it has over {} instances, or {} triangles in them; export the ground without what is scattered on it",
        path.string(), most_instances, most_instanced_triangles);
} catch (...) {
    rethrow_for_file(path);
}

void read_opened(const std::filesystem::path& path, const std::function<GltfFile()>& open, const PartTaker& take,
                 Shading shading, Skirts skirts) try {
    const GltfFile file = open();
    if (read_parts({file, shading, skirts}, take) == 0) {
        bad_input("{}: its scene has no triangles; export its meshes", path.string());
    }
} catch (...) {
    rethrow_for_scene(path);
}

} // namespace

std::vector<Double3> to_world_m(const Part& part, std::span<const Float3> positions) {
    std::vector<Double3> world_m(positions.size());
    std::ranges::transform(positions, world_m.begin(), [&](const Float3& local) { return to_world_m(part, local); });
    return world_m;
}

Float3 to_world_normal(const Part& part, const Float3& local) {
    const auto axis = [&](int i) { return Imath::V3d(part.axes[i % 3][0], part.axes[i % 3][1], part.axes[i % 3][2]); };
    Imath::V3d sum(0);
    for (int i = 0; i < 3; ++i) {
        sum += axis(i + 1).cross(axis(i + 2)) * local[i];
    }
    const Imath::V3d unit = sum.normalized() * (axis(0).dot(axis(1).cross(axis(2))) < 0 ? -1 : 1);
    return to_float3({unit.x, unit.y, unit.z});
}

std::vector<Part> read_scene(const std::filesystem::path& path, Shading shading, Skirts skirts) {
    std::vector<Part> all;
    read_scene_in_batches(
        path, [&](std::vector<Part> parts) { std::ranges::move(parts, std::back_inserter(all)); }, shading, skirts);
    return all;
}

std::vector<Part> read_tile_scene(const std::filesystem::path& path, ByteView file, Shading shading, Skirts skirts) {
    const auto open = [&] {
        const std::optional<Bytes> unpacked = unpacked_tile_file(file);
        return open_gltf(path.parent_path(), unpacked ? bytes_of(*unpacked) : file);
    };
    std::vector<Part> all;
    read_opened(
        path, open, [&](std::vector<Part> parts) { std::ranges::move(parts, std::back_inserter(all)); }, shading,
        skirts);
    return all;
}

void read_scene_in_batches(const std::filesystem::path& path, const PartTaker& take, Shading shading, Skirts skirts) {
    read_opened(
        path, [&] { return open_gltf(path); }, take, shading, skirts);
}

void read_nodes(const std::filesystem::path& path, const GltfFile& file, std::span<const PlacedNode> nodes,
                const FirstUvSet& first_uv_set, const std::function<void(std::size_t, std::vector<Part>)>& take) try {
    Reader reader{file, Shading::read, Skirts::keep, first_uv_set};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        std::vector<Part> parts;
        add_node(reader, nodes[i].index, entry_at(file.nodes, nodes[i].index), nodes[i].world, parts);
        take(i, std::move(parts));
    }
} catch (...) {
    rethrow_for_scene(path);
}

} // namespace terrabake
