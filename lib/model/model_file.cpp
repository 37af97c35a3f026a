#include "model/model_file.hpp"

#include "gltf/glb.hpp"

#include <nlohmann/json.hpp>

#include <cassert>
#include <set>

namespace terrabake {
namespace {

struct ModelDocument { // NOLINT(bugprone-exception-escape): inside nlohmann::json's noexcept constructor
    nlohmann::json json;
    Bytes binary{};
    std::set<std::string> extensions{};
};

/// One of type SCALAR is a list of indices.
std::size_t add_values(ModelDocument& document, const auto& values, Component component, std::string_view type) {
    const ByteView bytes = bytes_of(values);
    // glTF's numbers, which are OpenGL's.
    const int target = type == "SCALAR" ? 34963 : 34962;
    document.json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", document.binary.size()}, {"byteLength", bytes.size()}, {"target", target}});
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    document.binary.insert(document.binary.end(), first, first + bytes.size());
    document.binary.resize((document.binary.size() + 3) / 4 * 4);
    const std::size_t index = document.json["accessors"].size();
    document.json["accessors"].push_back({{"bufferView", index},
                                          {"componentType", component_types.at(static_cast<std::size_t>(component))},
                                          {"count", values.size()},
                                          {"type", type}});
    return index;
}

nlohmann::json add_part(ModelDocument& document, const ModelPart& part, Float2 range_m) {
    const std::size_t vertices = part.positions.size();
    nlohmann::json primitive{{"material", part.material}};
    primitive["indices"] =
        vertices < UINT16_MAX
            ? add_values(document, std::vector<std::uint16_t>(part.indices.begin(), part.indices.end()), Component::u16,
                         "SCALAR")
            : add_values(document, part.indices, Component::u32, "SCALAR");
    const auto add = [&](const char* name, const auto& values, const char* type) {
        if (!values.empty()) {
            primitive["attributes"][name] = add_values(document, values, Component::f32, type);
        }
    };
    add("POSITION", part.positions, "VEC3");
    const Box box = bounds_of(part.positions);
    document.json["accessors"].back().update({{"min", box.min}, {"max", box.max}});
    add("NORMAL", part.normals, "VEC3");
    // glTF has no second set without a first.
    add("TEXCOORD_0", part.uvs.empty() ? std::vector<Float2>(vertices) : part.uvs, "VEC2");
    add("TEXCOORD_1", std::vector(vertices, range_m), "VEC2");
    add("COLOR_0", part.colours, "VEC4");
    return primitive;
}

nlohmann::json& used_extension(ModelDocument& document, nlohmann::json& object, const char* name) {
    document.extensions.insert(name);
    return object["extensions"][name] = nlohmann::json::object();
}

nlohmann::json map_json(ModelDocument& document, const ModelMap& map) {
    nlohmann::json info{{"index", map.texture}};
    if (const std::array<double, 6>& by = map.transform; by != ModelMap().transform) {
        const double scale_u = std::sqrt(by[0] * by[0] + by[3] * by[3]);
        const double scale_v = scale_u > 0 ? (by[0] * by[4] - by[1] * by[3]) / scale_u : by[4];
        // As a float, the angle is the same with any system's library.
        used_extension(document, info,
                       "KHR_texture_transform") = {{"offset", {by[2], by[5]}},
                                                   {"rotation", static_cast<float>(std::atan2(0 - by[3], by[0]))},
                                                   {"scale", {scale_u, scale_v}}};
    }
    return info;
}

nlohmann::json material_json(ModelDocument& document, const ModelMaterial& material) {
    constexpr std::array modes{"OPAQUE", "MASK", "BLEND"};
    nlohmann::json json{{"name", material.name},
                        {"alphaMode", modes.at(static_cast<std::size_t>(material.opacity))},
                        {"doubleSided", material.two_sided}};
    nlohmann::json& surface = json["pbrMetallicRoughness"];
    surface = {{"baseColorFactor", material.colour},
               {"metallicFactor", material.metallic},
               {"roughnessFactor", material.roughness}};
    const auto add = [&](nlohmann::json& object, const char* key, const std::optional<ModelMap>& map) {
        if (map) {
            object[key] = map_json(document, *map);
        }
    };
    add(surface, "baseColorTexture", material.colour_map);
    add(surface, "metallicRoughnessTexture", material.surface_map);
    add(json, "normalTexture", material.normal_map);
    add(json, "occlusionTexture", material.occlusion_map);
    add(json, "emissiveTexture", material.emission_map);
    if (material.normal_map) {
        json["normalTexture"]["scale"] = material.normal_scale;
    }
    const auto [red, green, blue] = material.emission;
    const float strength = std::max({red, green, blue, 1.0F});
    if (material.emission != Float3{}) {
        json["emissiveFactor"] = {red / strength, green / strength, blue / strength};
    }
    if (strength > 1) {
        used_extension(document, json, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
    }
    if (material.unlit) {
        used_extension(document, json, "KHR_materials_unlit");
    }
    return json;
}

void add_linked_texture(nlohmann::json& json, const ModelTexture& texture, const std::string& uri) {
    const std::size_t index = json["textures"].size();
    // glTF's numbers, which are OpenGL's.
    const int wrap = texture.repeats ? 10497 : 33071;
    json["samplers"].push_back(
        {{"magFilter", texture.nearest ? 9728 : 9729}, {"minFilter", 9987}, {"wrapS", wrap}, {"wrapT", wrap}});
    json["images"].push_back({{"uri", uri}});
    json["textures"].push_back({{"sampler", index}, {"source", index}});
}

} // namespace

Bytes write_model_file(std::span<const ModelNode> nodes, std::span<const ModelMaterial> materials,
                       std::span<const ModelTexture> textures, std::span<const std::string> uris,
                       const std::string& copyright) {
    assert(!nodes.empty() && uris.size() == textures.size());
    ModelDocument document{{{"asset", {{"generator", "terrabake"}, {"version", "2.0"}}}, {"scene", 0}}};
    nlohmann::json& json = document.json;
    if (!copyright.empty()) {
        json["asset"]["copyright"] = copyright;
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        assert(!nodes[index].mesh.empty());
        nlohmann::json mesh{{"name", nodes[index].name}};
        for (const ModelPart& part : nodes[index].mesh) {
            mesh["primitives"].push_back(add_part(document, part, nodes[index].range_m));
        }
        json["meshes"].push_back(std::move(mesh));
        json["nodes"].push_back({{"name", nodes[index].name}, {"mesh", index}});
        json["scenes"][0]["nodes"].push_back(index);
    }
    for (const ModelMaterial& material : materials) {
        json["materials"].push_back(material_json(document, material));
    }
    for (std::size_t index = 0; index < textures.size(); ++index) {
        add_linked_texture(json, textures[index], uris[index]);
    }
    if (!document.extensions.empty()) {
        json["extensionsUsed"] = document.extensions;
    }
    json["buffers"].push_back({{"byteLength", document.binary.size()}});
    return glb_of(json.dump(), bytes_of(document.binary));
}

} // namespace terrabake
