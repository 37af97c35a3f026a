#include "model/node_roles.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <set>

namespace terrabake {
namespace {

constexpr const char* name_digits = "0123456789";

bool is_ascii_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// In lower case, and without the number that an editor gives a copy.
std::string without_count(std::string name) {
    name.erase(name.find_last_not_of("0123456789._ ") + 1);
    return lower_case(std::move(name));
}

/// As Godot's importer tests a name.
bool has_hint(const std::string& name, const std::string& hint) {
    const std::string bare = without_count(name);
    return bare.ends_with("-" + hint) || bare.ends_with("_" + hint) || bare.find("$" + hint) != std::string::npos;
}

struct LevelName {
    std::optional<int> number;
    std::string stem; ///< the rest of the name, in lower case and without separators or a copy's number
};

LevelName level_name(std::string name) {
    LevelName found;
    const std::string lower = lower_case(name);
    for (std::size_t at = lower.rfind("lod"); at != std::string::npos;
         at = at > 0 ? lower.rfind("lod", at - 1) : at - 1) {
        const std::size_t first = at + (lower.find_first_of("_- ", at + 3) == at + 3 ? 4 : 3);
        const std::size_t end = std::min(lower.find_first_not_of(name_digits, first), lower.size());
        const bool starts_word = at == 0 || name[at] == 'L' || !is_ascii_letter(name[at - 1]);
        if (starts_word && end > first && end - first <= 3) {
            found.number = std::stoi(lower.substr(first, end - first));
            name.erase(at, end - at);
            break;
        }
    }
    if (const std::size_t last = name.find_last_not_of(name_digits); last != std::string::npos && name[last] == '.') {
        name.erase(last);
    }
    std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == '.' || letter == ' '; });
    found.stem = lower_case(std::move(name));
    return found;
}

/// A collider that is not drawn.
Collides collider_by_name(const std::string& name, const nlohmann::json& mesh) {
    const std::string bare = without_count(name);
    if (bare.starts_with("ucx_")) {
        return Collides::as_hulls;
    }
    if (bare.starts_with("ubx_") || bare.starts_with("usp_") || bare.starts_with("ucp_") ||
        has_hint(name, "convcolonly")) {
        return Collides::as_hull;
    }
    // These words are no engine's rule, so a mesh that was given a material is taken to be meant for the eye.
    const auto has_material = [](const nlohmann::json& primitive) { return primitive.contains("material"); };
    const bool says_so = (bare.ends_with("collider") || bare.ends_with("collision")) &&
                         std::none_of(mesh.at("primitives").begin(), mesh.at("primitives").end(), has_material);
    return says_so || has_hint(name, "colonly") ? Collides::as_mesh : Collides::no;
}

struct NamedRole {
    NodeRole role; ///< with the level's number as the artist gave it
    std::string stem;
};

/// `level` is that of the nearest of the node and its parents that has one.
NamedRole role_of_node(const GltfFile& file, const nlohmann::json& json, const PlacedNode& node,
                       std::optional<int> level) {
    const nlohmann::json mesh = entry_at(file.meshes, whole(json.at("mesh")));
    const std::string mesh_name = mesh.value("name", "");
    const std::string name = json.value("name", mesh_name);
    NodeRole role{node, true, level ? level : level_name(mesh_name).number, collider_by_name(name, mesh)};
    role.drawn = role.collides == Collides::no && !has_hint(name, "navmesh") && !has_hint(name, "occonly");
    for (const std::string& either : {name, mesh_name}) {
        if (role.drawn && role.collides == Collides::no) {
            role.collides = has_hint(either, "col")       ? Collides::as_mesh
                            : has_hint(either, "convcol") ? Collides::as_hull
                                                          : Collides::no;
        }
    }
    return {role, level_name(name).stem};
}

std::vector<NamedRole> named_roles(const GltfFile& file) {
    struct Visit {
        int index;
        Imath::M44d parent{};
        std::optional<int> level{};
        bool is_listed = false; ///< its level comes from MSFT_lod, which a name does not override
    };
    const auto simpler_than = [](const nlohmann::json& node) {
        return nodes_in(node.value("/extensions/MSFT_lod"_json_pointer, nlohmann::json::object()), "ids");
    };
    std::set<int> listed;
    for (std::size_t node = 0; node < size_of(file.nodes); ++node) {
        std::ranges::copy(simpler_than(entry_at(file.nodes, node)), std::inserter(listed, listed.end()));
    }
    std::vector<Visit> visits;
    for (const int root : roots_of(file)) {
        visits.push_back({root});
    }
    std::vector<NamedRole> roles;
    for (std::size_t i = 0; i < visits.size(); ++i) {
        // A simpler level may be listed by many nodes.
        require_valid(visits.size() <= size_of(file.nodes) + (listed.empty() ? 0 : 10'000), "its nodes form a loop");
        Visit visit = visits[i];
        const nlohmann::json node = entry_at(file.nodes, visit.index);
        const std::string name = node.value("name", "");
        if ((listed.contains(visit.index) && !visit.is_listed) || has_hint(name, "noimp") ||
            !node.value("/extensions/KHR_node_visibility/visible"_json_pointer, true)) {
            continue;
        }
        const std::vector<int> simpler = simpler_than(node);
        for (int rank = 0; rank < std::ssize(simpler); ++rank) {
            visits.push_back({simpler[rank], visit.parent, rank + 1, true});
        }
        if (!simpler.empty()) {
            visit.level = 0;
            visit.is_listed = true;
        }
        if (const std::optional<int> own = level_name(name).number; own && !visit.is_listed) {
            visit.level = own;
        }
        const Imath::M44d world = transform_of(node) * visit.parent;
        require_moderate(world);
        if (node.contains("mesh")) {
            roles.push_back(role_of_node(file, node, {visit.index, world}, visit.level));
        }
        for (const int child : nodes_in(node, "children")) {
            visits.push_back({child, world, visit.level, visit.is_listed});
        }
    }
    return roles;
}

/// Beside `Tree_LOD1`, a plain `Tree` is level 0, and a `Tree_Billboard` is a far card, which the bake makes itself.
void settle_unnumbered(std::vector<NamedRole>& roles) {
    std::set<std::string> stems;
    bool has_zero = false;
    for (const auto& [role, stem] : roles) {
        if (role.drawn && role.level) {
            stems.insert(stem);
            has_zero = has_zero || role.level == 0;
        }
    }
    for (auto& [role, stem] : roles) {
        if (role.level || !role.drawn) {
            continue;
        }
        if (!has_zero && !stem.empty() && stems.contains(stem)) {
            role.level = 0;
        }
        for (const std::string_view card : {"billboard", "impostor", "imposter", "shadow"}) {
            role.drawn =
                role.drawn && !(stem.ends_with(card) && stems.contains(stem.substr(0, stem.size() - card.size())));
        }
    }
}

} // namespace

std::vector<NodeRole> node_roles(const GltfFile& file) {
    std::vector<NamedRole> named = named_roles(file);
    settle_unnumbered(named);
    std::set<int> drawn_levels;
    std::set<int> colliding_levels;
    for (const auto& [role, stem] : named) {
        if (role.level && role.drawn) {
            drawn_levels.insert(*role.level);
        }
        if (role.level && role.collides != Collides::no) {
            colliding_levels.insert(*role.level);
        }
    }
    std::vector<NodeRole> roles;
    for (auto& [role, stem] : named) {
        // Where each level has colliders, one set is enough.
        if (role.level && role.collides != Collides::no && role.level != *colliding_levels.begin()) {
            role.collides = Collides::no;
        }
        role.level = role.level && role.drawn
                         ? std::optional<int>(std::distance(drawn_levels.begin(), drawn_levels.find(*role.level)))
                         : std::nullopt;
        if (role.drawn || role.collides != Collides::no) {
            roles.push_back(role);
        }
    }
    return roles;
}

} // namespace terrabake
