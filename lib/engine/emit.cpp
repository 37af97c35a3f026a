#include "engine/emit.hpp"

#include "mesh/cliffs.hpp"
#include "shader/glsl/sources.hpp"

#include <cctype>
#include <regex>

namespace terrabake {
namespace {

/// Their names in the shaders' code and their widths, in the order of `Attribute`.
constexpr std::array<std::pair<const char*, int>, 9> attribute_declarations{{{"a_position", 3},
                                                                             {"a_normal", 3},
                                                                             {"a_splat_uv", 2},
                                                                             {"a_detail_uv", 2},
                                                                             {"a_color", 4},
                                                                             {"a_root", 3},
                                                                             {"a_form", 2},
                                                                             {"a_look", 4},
                                                                             {"a_far", 4}}};

Entry staged_entry(const std::string& name, const std::set<ShaderStage>& stages) {
    return {{"NAME", name},
            {"IN_VERTEX", flag(stages.contains(ShaderStage::vertex))},
            {"IN_FRAGMENT", flag(stages.contains(ShaderStage::fragment))}};
}

/// The code that gives `result`, or nothing for no colour.
std::string in_linear_light(const std::string& colour, const char* result) {
    return colour.empty() ? "" : expand(glsl_sources::linear_glsl, {{{"COLOR", colour}, {"RESULT", result}}});
}

/// Gives each variable of the code half precision, unless it states its own.
std::string in_half_precision(const std::string& code) {
    static const std::regex declaration(R"((^|\n)( +)(float|vec[234]) )");
    return std::regex_replace(code, declaration, "$1$2mediump $3 ");
}

void add_declarations(Fields& fields, const Shader& shader, const AttributeSources& sources, bool half) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        // A wrapper needs the position even if the code does not.
        if (const bool used = shader.attributes.contains(static_cast<Attribute>(i)); used || i == 0) {
            const auto [name, width] = attribute_declarations[i];
            fields.lists["ATTRIBUTES"].push_back(
                {{"NAME", name},
                 {"TYPE", glsl_type(width)},
                 {"SOURCE", sources[i]},
                 {"USED", flag(used)},
                 {"OF_VERTEX", flag(static_cast<Attribute>(i) < Attribute::tuft_root)}});
        }
    }
    for (const auto& [name, varying] : shader.varyings) {
        fields.lists["VARYINGS"].push_back(
            {{"NAME", name},
             {"TYPE", glsl_type(varying.width)},
             {"PRECISION", varying.high_precision                                            ? "highp "
                           : half && !name.ends_with("_uv") && !name.starts_with("v_detail") ? "mediump "
                                                                                             : ""}});
    }
    for (const auto& [name, uniform] : shader.uniforms) {
        // GLSL ES links a uniform of both stages only if it has one precision.
        fields.lists["UNIFORMS"]
            .emplace_back(staged_entry(name, uniform.stages))
            .insert({{"VALUE", literals(uniform.value)}, {"PRECISION", uniform.stages.size() > 1 ? "mediump " : ""}});
    }
    for (const auto& [name, texture] : shader.samplers) {
        fields.lists["SAMPLERS"]
            .emplace_back(staged_entry(name, texture.stages))
            .insert({{"ARRAY", flag(texture.is_array)},
                     // An array has no default precision.
                     {"TYPE", texture.is_array ? "mediump sampler2DArray"
                              : half           ? "mediump sampler2D"
                                               : "sampler2D"}});
    }
}

} // namespace

void add_templates(Files& files, const std::string& folder, const Fields& fields,
                   std::initializer_list<std::pair<const char*, std::string_view>> sources) {
    for (const auto& [name, source] : sources) {
        files.push_back({folder + name, expand(source, fields)});
    }
}

Fields wrapper_fields(const Shader& shader, const AttributeSources& sources, bool tiles) {
    const bool prop = shader.geometry == Geometry::prop;
    const bool scattered = shader.geometry == Geometry::model;
    const bool blends = !shader.surface.opacity.empty();
    const bool half = shader.half_precision && shader.takes_light;
    const auto as_written = [&](const std::string& code) {
        return translated(half ? in_half_precision(code) : code,
                          {{"textureBias", "texture"}, {"textureArray", "texture"}});
    };
    Fields fields{{{"MATERIAL", shader.name},
                   {"VERTEX", shader.vertex},
                   {"FRAGMENT", as_written(shader.fragment)},
                   {"POSITION", shader.position},
                   {"HOOK", shader.hook},
                   {"LIT", flag(shader.takes_light)},
                   {"MATTE", flag(shader.is_matte)},
                   {"SUNLIT", shader.surface.sunlit},
                   {"LIQUID", flag(shader.liquid)},
                   {"COLOR", shader.surface.emission},
                   {"LINEAR", in_linear_light(shader.surface.emission, "linear_color")},
                   {"ALBEDO", shader.surface.colour},
                   {"LINEAR_ALBEDO", as_written(in_linear_light(shader.surface.colour, "linear_albedo"))},
                   {"NORMAL", shader.surface.normal},
                   {"ROUGHNESS", shader.surface.roughness},
                   {"METALLIC", shader.surface.metallic},
                   {"OCCLUSION", shader.surface.occlusion},
                   {"OPACITY", blends ? shader.surface.opacity : "1.0"},
                   {"BLENDS", flag(blends)},
                   {"TWO_SIDED", flag(shader.two_sided)},
                   {"DERIVATIVES", flag(shader.derivatives)},
                   {"PROP", flag(prop)},
                   {"SCATTERED", flag(scattered)},
                   {"WORLD_NORMAL", flag(prop || scattered)},
                   {"MOVES", flag(scattered || shader.position != "a_position")},
                   {"MORPHS", flag(tiles && is_tile_material(shader.name))},
                   {"GRASS", flag(shader.geometry == Geometry::tuft)},
                   {"PLACED", flag(shader.attributes.contains(Attribute::position))},
                   {"TURNED", flag(shader.attributes.contains(Attribute::normal))},
                   {"PAINTED", flag(shader.attributes.contains(Attribute::colour))},
                   {"ORIGIN", flag(shader.globals.contains(Global::chunk_origin))},
                   {"MODEL", flag(prop || scattered || shader.globals.contains(Global::chunk_origin))},
                   {"VIEW", flag(scattered || shader.globals.contains(Global::eye))},
                   {"CLOCK", flag(shader.globals.contains(Global::hour))}},
                  {{"ATTRIBUTES", {}}, {"VARYINGS", {}}, {"UNIFORMS", {}}, {"SAMPLERS", {}}}};
    add_declarations(fields, shader, sources, half);
    fields.texts["PLACEMENT"] = expand(glsl_sources::placement_glsl, fields);
    return fields;
}

Fields script_fields(const Manifest& manifest) {
    const Manifest::Actors actors = manifest.actors.value_or(Manifest::Actors());
    const Manifest::Material& ground = manifest.materials[0];
    return {{{"TUFT", manifest.grass ? manifest.grass->mesh : ""},
             {"PIXEL_ERROR", manifest.settings.pixel_error ? literal(*manifest.settings.pixel_error) : ""},
             {"COLLISION_DISTANCE", literal(manifest.settings.collision_distance_m.value_or(0))},
             {"PATHS", flag(!manifest.paths.empty())},
             {"SCATTER", flag(!manifest.scatter.empty())},
             {"ENGINE_LIGHT", flag(is_engine_lit(ground.lighting))},
             {"MATTE", flag(ground.lighting == Lighting::engine_diffuse)},
             {"HORIZON", flag(has_horizon(ground))},
             {"FINDS_SUN", flag(has_horizon(ground) && is_engine_lit(ground.lighting))},
             {"FOLLOWS_SUN",
              flag(ground.uniforms.contains("u_sun_color") || (has_horizon(ground) && is_engine_lit(ground.lighting)))},
             {"ACTOR_COUNT", manifest.actors ? std::to_string(actors.count) : ""},
             {"ACTOR_START", literal(actors.start_m)},
             {"ACTOR_SPAN", literal(actors.span_m)}}};
}

std::vector<int> hole_chunks(const Manifest& manifest) {
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(manifest.chunks); ++index) {
        if (manifest.chunks[index].levels.empty()) {
            indices.push_back(index);
        }
    }
    return indices;
}

bool is_tile_material(std::string_view name) {
    return name == "terrain" || name == cliff_material || name == far_material || is_road_material(name);
}

Fields with(Fields fields, const Entry& texts) {
    fields.texts.insert(texts.begin(), texts.end());
    return fields;
}

std::string translated(std::string_view code, const Entry& words) {
    std::string text;
    while (!code.empty()) {
        const auto end =
            std::ranges::find_if(code, [](unsigned char sign) { return std::isalnum(sign) == 0 && sign != '_'; });
        const std::string_view word = code.substr(0, std::max<std::size_t>(end - code.begin(), 1));
        const auto other = words.find(word);
        text += other != words.end() ? other->second : word;
        code.remove_prefix(word.size());
    }
    return text;
}

} // namespace terrabake
