#include "shader/body.hpp"

#include "material/relief.hpp"
#include "shader/blend.hpp"
#include "shader/features.hpp"
#include "shader/sources.hpp"

namespace terrabake {
namespace {

void add_gradient(Fields& fields, const std::vector<GradientStep>& gradient) {
    fields.texts["GRADIENT"] = flag(!gradient.empty());
    if (gradient.empty()) {
        return;
    }
    const double lowest_m = gradient.front().heights_m.low;
    const double relief_m = gradient.back().heights_m.high - lowest_m;
    fields.texts.insert({{"LOWEST", literal(lowest_m)},
                         {"RELIEF", literal(relief_m)},
                         {"FIRST_COLOR", literals(gradient.front().colour)}});
    for (const GradientStep& step : std::span(gradient).subspan(1)) {
        // Two ends that are one half float would divide by zero.
        const double from = (step.heights_m.low - lowest_m) / relief_m;
        const double to = std::max((step.heights_m.high - lowest_m) / relief_m, from + 1e-3);
        fields.lists["STEPS"].push_back(
            {{"COLOR", literals(step.colour)}, {"FROM", literal(from)}, {"TO", literal(to)}});
    }
}

void add_light(Fields& fields, const ShadingSettings& shading) {
    const bool lambert = shading.lighting == Lighting::lambert;
    const bool normal_map = needs_normal(shading) && !shading.flat && shading.maps.contains(BakedMap::normals);
    const bool vertex_normal = (shading.specular || shading.rim) && !shading.flat && !normal_map;
    fields.texts.insert({{"LAMBERT", flag(lambert)},
                         {"BAKED", flag(is_baked(shading.lighting))},
                         {"LIT", flag(shading.lighting != Lighting::unlit)},
                         {"SHADE_MAP", flag(shading.lighting == Lighting::baked_map)},
                         {"RIDGES", flag(shading.maps.contains(BakedMap::ridges))},
                         {"FLAT", flag(shading.flat)},
                         {"NORMAL_MAP", flag(normal_map)},
                         {"VERTEX_NORMAL", flag(vertex_normal)},
                         {"VERTEX_SUN", flag(lambert && !shading.flat && !normal_map && !vertex_normal)},
                         {"VIEW", flag(shading.specular || shading.rim || shading.fog_m)},
                         {"SPECULAR", shading.specular ? literal(2 * *shading.specular) : ""},
                         {"RIM", shading.rim ? literal(*shading.rim) : ""},
                         {"FOG", shading.fog_m ? literal(*shading.fog_m / -16) : ""}});
}

/// From the splat UV to that of a map with a texel for each sample.
void add_map_uv(Fields& fields, const Heightfield& field, const UvMapping& mapping) {
    const std::array samples{field.columns, field.rows};
    const Double2 spacing_m{spacing_x_m(field), spacing_z_m(field)};
    Double2 scale{};
    Double2 offset{};
    for (int axis = 0; axis < 2; ++axis) {
        scale[axis] = 1 / (mapping.splat_per_m[axis] * spacing_m[axis] * samples[axis]);
        offset[axis] = 0.5 / samples[axis] - mapping.splat_offset[axis] * scale[axis];
    }
    fields.texts.insert({{"MAP_SCALE", literals(scale)}, {"MAP_OFFSET", literals(offset)}});
}

std::vector<Uniform> uniforms_of(const BuildSettings& settings, const Material& material) {
    const ShadingSettings& shading = settings.shading;
    std::vector<Uniform> uniforms;
    if (shading.lighting == Lighting::lambert || shading.specular) {
        const auto [x, y, z] = sun_direction(shading.sun_degrees);
        uniforms.push_back({"u_sun_direction", {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}});
    }
    if (shading.fog_m || shading.rim) {
        uniforms.push_back({"u_sky_color", shading.sky_colour.value_or(Rgb{0.74F, 0.84F, 0.92F})});
    }
    for (std::size_t i = 0; !settings.material.palettes.empty() && i < material.layers.size(); ++i) {
        uniforms.push_back({tint_uniform(i), material.layers[i].tint});
    }
    return uniforms;
}

/// A wrapper declares only what the stages name.
void add_declarations(ShaderBody& body, const Material& material) {
    const std::string& vertex = body.fields.texts.at("VERTEX");
    const std::string& fragment = body.fields.texts.at("FRAGMENT");
    const auto names = [](const std::string& stage, const std::string& name) {
        return stage.find(name) != std::string::npos;
    };
    auto& lists = body.fields.lists;
    constexpr std::array<std::array<const char*, 5>, 5> attributes{
        {{"a_position", "vec3", "VERTEX", "position", "POSITION"},
         {"a_normal", "vec3", "NORMAL", "normal", "NORMAL"},
         {"a_splat_uv", "vec2", "UV", "uv", "TEXCOORD0"},
         {"a_detail_uv", "vec2", "UV2", "uv1", "TEXCOORD1"},
         {"a_color", "vec4", "COLOR", "color", "COLOR"}}};
    for (const auto& [name, type, godot, three, semantic] : attributes) {
        if (lists["ATTRIBUTES"].empty() || names(vertex, name)) {
            lists["ATTRIBUTES"].push_back({{"NAME", name},
                                           {"TYPE", type},
                                           {"GODOT", godot},
                                           {"THREE", three},
                                           {"SEMANTIC", semantic},
                                           {"USED", flag(names(vertex, name))}});
        }
    }
    std::vector<std::pair<std::string, std::string>> varyings{
        {"v_sun", "float"},  {"v_height", "float"}, {"v_normal", "vec3"},   {"v_place", "vec3"}, {"v_view", "vec3"},
        {"v_color", "vec4"}, {"v_waves", "vec4"},   {"v_splat_uv", "vec2"}, {"v_map_uv", "vec2"}};
    for (const Entry& tiling : lists.at("TILINGS")) {
        varyings.emplace_back(tiling.at("UV"), "vec2");
    }
    for (const auto& [name, type] : varyings) {
        if (names(vertex, name)) {
            // The difference between two pixels' places is lost in a half float.
            lists["VARYINGS"].push_back({{"NAME", name},
                                         {"TYPE", type},
                                         {"INDEX", std::to_string(lists["VARYINGS"].size())},
                                         {"PRECISION", name == "v_place" ? "highp " : ""}});
        }
    }
    for (const Texture& texture : material.textures) {
        if (texture.sampled) {
            lists["SAMPLERS"].push_back({{"NAME", "u_" + texture.name},
                                         {"FILE", file_of(texture)},
                                         {"ID", std::to_string(lists["SAMPLERS"].size() + 1)},
                                         {"REPEAT_HINT", texture.repeats ? "repeat_enable" : "repeat_disable"}});
        }
    }
    for (const Uniform& uniform : body.uniforms) {
        lists["UNIFORMS"].push_back({{"NAME", uniform.name},
                                     {"VALUE", literals(uniform.value)},
                                     {"IN_FRAGMENT", flag(names(fragment, uniform.name))}});
    }
    body.fields.texts["ORIGIN"] = flag(names(vertex, "u_chunk_origin"));
}

} // namespace

ShaderBody make_body(const BuildSettings& settings, const Heightfield& field, const Material& material,
                     const UvMapping& mapping) {
    ShaderBody body{{{}, {{"VARYINGS", {}}, {"SAMPLERS", {}}, {"UNIFORMS", {}}}}, uniforms_of(settings, material)};
    Entry& texts = body.fields.texts;
    add_blend(body.fields, settings, material, mapping);
    add_gradient(body.fields, material.gradient);
    add_light(body.fields, settings.shading);
    add_map_uv(body.fields, field, mapping);
    const std::string fragment = texts["FRAGMENT"] = expand(sources::fragment_glsl, body.fields);
    for (const auto& [name, varying] :
         {std::pair{"SPLAT", "v_splat_uv"}, {"MAPS", "v_map_uv"}, {"VERTEX_COLOR", "v_color"}}) {
        texts[name] = flag(fragment.find(varying) != std::string::npos);
    }
    texts["VERTEX"] = expand(sources::vertex_glsl, body.fields);
    add_declarations(body, material);
    texts["LINEAR"] = expand(sources::linear_glsl, body.fields);
    texts["PLACEMENT"] = expand(sources::placement_glsl, body.fields);
    for (std::size_t at = fragment.find("texture("); at != std::string::npos; at = fragment.find("texture(", at + 1)) {
        ++body.texture_fetches;
    }
    return body;
}

} // namespace terrabake
