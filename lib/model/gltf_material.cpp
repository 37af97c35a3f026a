#include "model/gltf_material.hpp"

#include "base/fail.hpp"

namespace terrabake {
namespace {

nlohmann::json extension_in(const nlohmann::json& object, const char* name) {
    return object.value("extensions", nlohmann::json::object()).value(name, nlohmann::json::object());
}

double fraction_at(const nlohmann::json& object, const char* key, double absent) {
    return std::clamp(object.value(key, absent), 0.0, 1.0);
}

template <std::size_t Count>
std::array<float, Count> fractions_at(const nlohmann::json& object, const char* key, float absent) {
    std::array<float, Count> fractions{};
    for (std::size_t i = 0; i < Count; ++i) {
        fractions[i] = object.contains(key)
                           ? static_cast<float>(std::clamp(object.at(key).at(i).get<double>(), 0.0, 1.0))
                           : absent;
    }
    return fractions;
}

std::array<double, 6> uv_transform_of(const nlohmann::json& transform) {
    const Double2 scale = transform.value("scale", Double2{1, 1});
    const Double2 offset = transform.value("offset", Double2{});
    const double angle = transform.value("rotation", 0.0);
    // As floats, they are the same with any system's library.
    const double cosine = static_cast<float>(std::cos(angle));
    const double sine = static_cast<float>(std::sin(angle));
    const std::array matrix{cosine * scale[0], sine * scale[1],   offset[0],
                            -sine * scale[0],  cosine * scale[1], offset[1]};
    require_valid(std::ranges::all_of(matrix, [](double number) { return std::abs(number) < 1e9; }),
                  "a texture's transform is huge");
    return matrix;
}

std::optional<GltfMap> gltf_map_at(const GltfFile& file, const nlohmann::json& object, const char* key) {
    if (!object.contains(key)) {
        return std::nullopt;
    }
    const nlohmann::json& info = object.at(key);
    const nlohmann::json& texture = file.json.at("textures").at(whole(info.at("index")));
    nlohmann::json source =
        extension_in(texture, "EXT_texture_webp").value("source", texture.value("source", nlohmann::json()));
    // The image of any other extension is refused by its name when it is opened.
    for (const nlohmann::json& extension : texture.value("extensions", nlohmann::json::object())) {
        source = source.is_null() ? extension.value("source", source) : source;
    }
    require_valid(!source.is_null(), "a texture has no image");
    const nlohmann::json sampler = texture.contains("sampler")
                                       ? file.json.at("samplers").at(whole(texture.at("sampler")))
                                       : nlohmann::json::object();
    // glTF's numbers, which are OpenGL's.
    const auto has = [&](const char* name, int number) { return sampler.value(name, nlohmann::json()) == number; };
    const auto wrap = [&](const char* name) {
        return has(name, 33071) ? Wrap::clamp : has(name, 33648) ? Wrap::mirror : Wrap::repeat;
    };
    const nlohmann::json transform = extension_in(info, "KHR_texture_transform");
    return GltfMap{whole(source),
                   whole(transform.value("texCoord", info.value("texCoord", nlohmann::json(0)))),
                   {wrap("wrapS"), wrap("wrapT")},
                   has("magFilter", 9728),
                   uv_transform_of(transform)};
}

void read_surface(const GltfFile& file, const nlohmann::json& json, GltfMaterial& material) {
    ModelMaterial& factors = material.factors;
    if (const nlohmann::json::json_pointer path("/extensions/KHR_materials_pbrSpecularGlossiness");
        json.contains(path)) {
        const nlohmann::json& glossy = json.at(path);
        factors.colour = fractions_at<4>(glossy, "diffuseFactor", 1);
        factors.roughness = 1 - fraction_at(glossy, "glossinessFactor", 1);
        material.specular = fractions_at<3>(glossy, "specularFactor", 1);
        material.maps[colour_slot] = gltf_map_at(file, glossy, "diffuseTexture");
        material.maps[surface_slot] = gltf_map_at(file, glossy, "specularGlossinessTexture");
        return;
    }
    const nlohmann::json rough = json.value("pbrMetallicRoughness", nlohmann::json::object());
    factors.colour = fractions_at<4>(rough, "baseColorFactor", 1);
    factors.roughness = fraction_at(rough, "roughnessFactor", 1);
    factors.metallic = fraction_at(rough, "metallicFactor", 1);
    material.maps[colour_slot] = gltf_map_at(file, rough, "baseColorTexture");
    material.maps[surface_slot] = gltf_map_at(file, rough, "metallicRoughnessTexture");
}

} // namespace

GltfMaterial read_gltf_material(const GltfFile& file, std::size_t index) {
    const nlohmann::json& json = file.json.at("materials").at(index);
    GltfMaterial material;
    ModelMaterial& factors = material.factors;
    read_surface(file, json, material);
    const std::string mode = json.value("alphaMode", "OPAQUE");
    factors.opacity = mode == "MASK" ? Opacity::cut_out : mode == "BLEND" ? Opacity::blend : Opacity::opaque;
    material.cutoff = mode == "MASK" ? json.value("alphaCutoff", 0.5) : 0.5;
    factors.two_sided = json.value("doubleSided", false);
    factors.unlit = json.contains("/extensions/KHR_materials_unlit"_json_pointer);
    if (factors.unlit) {
        factors.roughness = 1;
        factors.metallic = 0;
        material.specular.reset();
        material.maps[surface_slot].reset();
        return material;
    }
    if (const nlohmann::json glass = extension_in(json, "KHR_materials_transmission");
        !glass.contains("transmissionTexture")) {
        material.transmission = fraction_at(glass, "transmissionFactor", 0);
    }
    const double strength = extension_in(json, "KHR_materials_emissive_strength").value("emissiveStrength", 1.0);
    factors.emission = fractions_at<3>(json, "emissiveFactor", 0);
    for (float& channel : factors.emission) {
        channel *= static_cast<float>(std::clamp(strength, 0.0, 1e4));
    }
    if (factors.emission != Float3{}) {
        material.maps[emission_slot] = gltf_map_at(file, json, "emissiveTexture");
    }
    material.maps[normal_slot] = gltf_map_at(file, json, "normalTexture");
    factors.normal_scale = std::clamp(json.value("/normalTexture/scale"_json_pointer, 1.0), -100.0, 100.0);
    material.maps[occlusion_slot] = gltf_map_at(file, json, "occlusionTexture");
    material.occlusion_strength = fraction_at(json.value("occlusionTexture", nlohmann::json::object()), "strength", 1);
    return material;
}

std::size_t uv_set_of(const GltfMaterial& material) {
    const auto first = std::ranges::find_if(material.maps, &std::optional<GltfMap>::has_value);
    return first != material.maps.end() ? (*first)->uv_set : 0;
}

} // namespace terrabake
