#include "model/read.hpp"

#include "base/fail.hpp"
#include "model/footing.hpp"
#include "model/materials.hpp"
#include "model/node_roles.hpp"
#include "model/parts.hpp"

#include <map>

namespace terrabake {
namespace {

constexpr std::size_t most_source_triangles = 50'000;
constexpr std::size_t most_source_materials = 256;

/// The materials that are drawn, with one for all that the file states alike.
struct MaterialTable {
    std::vector<NamedMaterial> stated;
    std::map<std::optional<std::size_t>, int> places; ///< by the file's number; none stands for the default material
};

int place_of_material(MaterialTable& table, const GltfFile& file, std::optional<std::size_t> index) {
    if (!table.places.contains(index)) {
        // Not glTF's white metal, which is black where there is nothing to reflect.
        NamedMaterial material{"default", {}};
        if (index) {
            material = {printable_name(file.json.at("materials").at(*index).value("name", std::to_string(*index + 1))),
                        read_gltf_material(file, *index)};
        }
        const auto same = std::ranges::find(table.stated, material.stated, &NamedMaterial::stated);
        table.places[index] = static_cast<int>(same - table.stated.begin());
        if (same == table.stated.end()) {
            table.stated.push_back(std::move(material));
        }
    }
    return table.places.at(index);
}

/// The triangles of the nodes that one level has for itself, or that all share.
struct NodeGroup {
    ModelMesh mesh{};
    std::size_t triangles = 0;         ///< also those that are over the limit, and so not in the mesh
    std::optional<Double3> origin_m{}; ///< of its first node
};

struct SortedNodes {
    std::map<int, NodeGroup> levels;
    NodeGroup shared;
    std::vector<CollisionMesh> colliders;
    std::size_t collider_triangles = 0;
    MaterialTable materials;
};

[[noreturn]] void refuse_triangles(const std::filesystem::path& path, const std::string& count) {
    bad_input(
        "{}: it has {} triangles, and the limit for a scattered model is {}; simplify it, best to a thousand or so",
        path.string(), count, most_source_triangles);
}

void add_collider(SortedNodes& sorted, Collides collides, std::span<const Part> parts,
                  const std::filesystem::path& path) {
    ModelMesh whole;
    for (const Part& part : parts) {
        sorted.collider_triangles += part.indices.size() / 3;
        if (sorted.collider_triangles > most_source_triangles) {
            bad_input("{}: its collider nodes have over {} triangles; simplify them, best to a hundred or so",
                      path.string(), most_source_triangles);
        }
        add_to_mesh(whole, placed_part(part, 0));
    }
    for (const ModelPart& part : whole) {
        std::ranges::move(collision_meshes(part, collides != Collides::as_mesh, collides == Collides::as_hulls),
                          std::back_inserter(sorted.colliders));
    }
}

SortedNodes sort_nodes(const GltfFile& file, const std::filesystem::path& path) {
    const std::vector<NodeRole> roles = node_roles(file);
    std::vector<PlacedNode> nodes;
    std::ranges::transform(roles, std::back_inserter(nodes), &NodeRole::node);
    SortedNodes sorted;
    std::size_t triangles = 0;
    const auto uv_set = [&](std::size_t material) { return uv_set_of(read_gltf_material(file, material)); };
    read_nodes(path, file, nodes, uv_set, [&](std::size_t node, const std::vector<Part>& parts) {
        const NodeRole& role = roles[node];
        for (const Part& part : role.drawn ? std::span(parts) : std::span<const Part>()) {
            NodeGroup& group = role.level ? sorted.levels[*role.level] : sorted.shared;
            group.origin_m = group.origin_m.value_or(axes_of(role.node.world)[3]);
            group.triangles += part.indices.size() / 3;
            triangles += part.indices.size() / 3;
            if (group.triangles <= most_source_triangles) {
                add_to_mesh(group.mesh, placed_part(part, place_of_material(sorted.materials, file, part.material)));
            }
            if (constexpr std::size_t most = 40 * most_source_triangles; triangles > most) {
                refuse_triangles(path, fmt::format("over {}", most));
            }
            if (sorted.materials.stated.size() > most_source_materials) {
                bad_input("{}: it has over {} materials, and each is a draw call; bake them into one", path.string(),
                          most_source_materials);
            }
        }
        if (role.collides != Collides::no) {
            add_collider(sorted, role.collides, parts, path);
        }
    });
    return sorted;
}

/// Artists lay levels side by side to compare them. One that is so is moved onto the first.
void align_level(NodeGroup& level, const NodeGroup& first) {
    const Box whole = bounds_of_mesh(first.mesh);
    const Double3 middle_m = centre_m(bounds_of_mesh(level.mesh));
    const double near_m = distance_m(whole.min, whole.max) / 20;
    if (distance_to_box_m(middle_m, whole) <= near_m) {
        return;
    }
    const auto step = [](const Double3& from, const Double3& to) {
        return Double3{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    };
    Double3 step_m = step(*level.origin_m, *first.origin_m);
    if (distance_to_box_m(moved_by(middle_m, step_m), whole) > near_m) {
        step_m = step(middle_m, centre_m(whole));
    }
    for (ModelPart& part : level.mesh) {
        for (Float3& position : part.positions) {
            position = to_float3(moved_by(step_m, position));
        }
    }
}

std::vector<ModelMesh> whole_levels(SortedNodes& sorted, const std::filesystem::path& path) {
    if (sorted.levels.empty()) {
        sorted.levels[0] = std::exchange(sorted.shared, {});
    }
    std::vector<ModelMesh> levels;
    for (auto& [number, level] : sorted.levels) {
        if (const std::size_t triangles = level.triangles + sorted.shared.triangles;
            triangles > most_source_triangles) {
            refuse_triangles(path, std::to_string(triangles));
        }
        if (!levels.empty()) {
            align_level(level, sorted.levels.begin()->second);
        }
        ModelMesh& mesh = levels.emplace_back(level.mesh);
        for (const ModelPart& part : sorted.shared.mesh) {
            add_to_mesh(mesh, part);
        }
    }
    return levels;
}

/// So that nothing after this meets a number that a float or a shader cannot hold.
void keep_numbers_moderate(ModelSource& model) {
    const auto require_all = [](const auto& vectors, const char* otherwise) {
        for (const auto& vector : vectors) {
            require_valid(std::ranges::all_of(vector, [](float number) { return std::abs(number) < 1e9F; }), otherwise);
        }
    };
    for (ModelMesh& level : model.levels) {
        for (ModelPart& part : level) {
            require_all(part.positions, "a position is huge");
            require_all(part.uvs, "a UV is huge");
            for (std::array<float, 4>& colour : part.colours) {
                std::ranges::transform(colour, colour.begin(),
                                       [](float value) { return std::clamp(value, 0.0F, 1.0F); });
            }
        }
    }
    for (const CollisionMesh& collider : model.colliders) {
        require_all(collider.positions, "a position is huge");
    }
}

} // namespace

ModelSource read_model_source(const std::filesystem::path& path, int longest_side) try {
    const GltfFile file = open_gltf(path);
    SortedNodes sorted = sort_nodes(file, path);
    ModelSource model{.levels = whole_levels(sorted, path),
                      .colliders = std::move(sorted.colliders),
                      .copyright = file.json.at("asset").value("copyright", "")};
    if (model.levels.front().empty()) {
        bad_input("{}: {}", path.string(),
                  model.colliders.empty()
                      ? "its scene has no triangles; export its meshes"
                      : "by their names, all of its meshes are colliders; export what is drawn too");
    }
    keep_numbers_moderate(model);
    add_materials(model, sorted.materials.stated, file, path, longest_side);
    std::erase_if(model.levels, [](const ModelMesh& level) { return level.empty(); });
    if (model.levels.empty()) {
        bad_input("{}: all of it is transparent; check the alpha of its materials", path.string());
    }
    model.bounds_m = bounds_of_mesh(model.levels.front());
    for (const ModelPart& part : model.levels.front()) {
        for (const auto& [x, y, z] : part.positions) {
            model.width_m = std::max(model.width_m, 2 * distance_m({x, 0, z}, {}));
        }
    }
    if (const double size_m = distance_m(model.bounds_m.min, model.bounds_m.max); size_m < 1e-4) {
        bad_input("{}: it is {:.3g} m across; export it in metres", path.string(), size_m);
    }
    if (const std::optional<std::string> warning = origin_warning(model, path)) {
        model.warnings.push_back(*warning);
    }
    return model;
} catch (...) {
    rethrow_for_file(path);
}

} // namespace terrabake
