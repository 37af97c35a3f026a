#include "shader/lighting.hpp"

#include "material/horizon.hpp"
#include "shader/glsl/sources.hpp"
#include "shader/hook.hpp"
#include "shader/motion.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

void add_lighting_part(Shader& shader, std::string_view name, Entry texts = {}) {
    const MaterialSurface& surface = shader.surface;
    const bool follows = shader.uniforms.contains("u_sun_color");
    texts.insert({{"COLOR", surface.colour.empty() ? surface.emission : surface.colour},
                  {"NORMAL", surface.normal},
                  {"SUNLIT", surface.sunlit},
                  {"BY_HILLS", surface.sunlit.empty() ? "" : " * " + surface.sunlit},
                  {"SKY", follows ? "u_sky_color * daylight * daylight" : "u_sky_color"},
                  {"BY_DAY", follows ? " * daylight" : ""},
                  {"BY_SUN", follows ? " * sunlight" : ""}});
    shader.fragment += expand_part(glsl_sources::lighting_glsl, name, texts);
}

/// Gives a surface the normal of its mesh and a plain roughness, where it has none of its own.
void complete_surface(Shader& shader, const ShadingSettings& shading) {
    MaterialSurface& surface = shader.surface;
    if (surface.normal.empty()) {
        surface.normal = fmt::format("normalize({})", add_mesh_normal(shader));
    }
    if (surface.roughness.empty()) {
        surface.roughness = literal(plain_roughness(shading));
    }
    surface.sun.clear();
}

void add_hook(Shader& shader, const ShadingSettings& shading, const std::string& text) {
    shader.hook = hook_code(shading.hook, text);
    complete_surface(shader, shading);
    use(shader, {Attribute::position}, {Global::chunk_origin});
    add_varying(shader, "v_position", {.width = 3, .high_precision = true}, "u_chunk_origin + " + shader.position);
    MaterialSurface& surface = shader.surface;
    add_lighting_part(shader, "hook", {{"ROUGHNESS", surface.roughness}});
    surface.normal = "hooked_normal";
    surface.roughness = "hooked_roughness";
    surface.emission = "hooked_emission";
}

/// Gives the surface its `sunlit`. A tuft or a model takes that of its foot.
void add_horizon(Shader& shader, const ShadingSettings& shading, const Texture& map, const Material& material) {
    const bool is_model = shader.geometry == Geometry::model;
    add_sun_direction(shader, shading, ShaderStage::vertex);
    if (is_model) {
        add_uniform(shader, "u_terrain_east", {1, 0, 0}, ShaderStage::vertex);
        shader.vertex += expand_part(glsl_sources::lighting_glsl, "model_place");
    } else {
        use(shader, {Attribute::position}, {Global::chunk_origin});
    }
    const Double2 texel{1.0 / map.image.width, 1.0 / map.image.height};
    const double tile = 1.0 / horizon_tiles_a_side;
    shader.vertex +=
        expand_part(glsl_sources::lighting_glsl, "horizon_place",
                    {{"PLACE", is_model                            ? "planted"
                               : shader.geometry == Geometry::tuft ? "root.xz"
                                                                   : "(u_chunk_origin.xz + a_position.xz)"},
                     {"SIZE", literals(material.size_m)},
                     {"BEYOND", flag(material.goes_beyond_rim && shader.geometry == Geometry::chunk)},
                     {"SPAN", literals(Double2{tile - texel[0], tile - texel[1]})},
                     {"HALF_TEXEL", literals(Double2{texel[0] / 2, texel[1] / 2})}});
    const auto sunlit_code = [](const std::string& fetch, const std::string& gauge) {
        return fmt::format("clamp(dot(vec4({}.rgb, 1.0), {}), 0.0, 1.0)", fetch, gauge);
    };
    if (shader.geometry != Geometry::chunk) {
        shader.surface.sunlit =
            add_varying(shader, "v_sunlit", {1},
                        sunlit_code(add_fetch(shader, map, "horizon_uv", {}, ShaderStage::vertex), "horizon_gauge"));
        return;
    }
    // The bias keeps it from the mipmaps, in which the tiles run together.
    const std::string fetch = fmt::format("textureBias({}, {}, -12.0)", add_sampler(shader, map),
                                          add_varying(shader, "v_horizon_at", {2, true}, "horizon_uv"));
    shader.surface.sunlit = "sunlit";
    shader.fragment += fmt::format("    float sunlit = {};\n",
                                   sunlit_code(fetch, add_varying(shader, "v_horizon_gauge", {4}, "horizon_gauge")));
}

/// Without the engine's reflections, water takes the sky into its own colour, which dims with the light.
void add_matte_sky(Shader& shader, const ShadingSettings& shading) {
    const MaterialSurface& surface = shader.surface;
    if (shader.liquid && (!surface.mirror.empty() || !surface.sheen.empty())) {
        add_view(shader);
        add_uniform(shader, "u_sky_color", shading.sky_colour.value());
        add_lighting_part(shader, surface.mirror.empty() ? "sheen" : "mirror",
                          {{"MIRROR", surface.mirror}, {"SHEEN", surface.sheen}});
    }
}

/// Gives `cloud`, two noises that drift with the wind.
void add_clouds(Shader& shader, const WeatherSettings& weather, const Texture& noise) {
    const double size_m = *weather.cloud_size_m;
    const Wind wind = wind_of(weather);
    const double speed = wind.speed_m_s / size_m;
    use(shader, {Attribute::position}, {Global::chunk_origin, Global::hour});
    const std::string uv = add_varying(
        shader, "v_cloud_uv", {2},
        fmt::format("{0}.xz / {1} + fract(u_chunk_origin.xz / {1} - hour * vec2({2}) + 0.5) - 0.5", shader.position,
                    literal(size_m), literals(turns_an_hour({wind.towards[0] * speed, wind.towards[1] * speed}))));
    shader.fragment +=
        fmt::format("    vec2 cloud = {}.br;\n", add_fetch(shader, noise, uv, scrolling_path(size_m, 0)));
}

void add_cloud_shadows(Shader& shader, const WeatherSettings& weather) {
    add_lighting_part(shader, "cloud_shadows", {{"DARKNESS", literal(*weather.cloud_shadows)}});
}

/// No engine lets a material dim its sun alone, so clouds darken the colour.
Shader for_engine_light(Shader shader, const ShadingSettings& shading, const WeatherSettings& weather,
                        const Material& material) {
    shader.takes_light = true;
    if (!shader.surface.colour.empty()) {
        complete_surface(shader, shading);
    }
    if (shading.lighting == Lighting::engine_diffuse) {
        shader.is_matte = true;
        shader.half_precision = shader.geometry != Geometry::model;
        // Metal is black but for its reflections.
        shader.surface.metallic.clear();
        add_matte_sky(shader, shading);
    }
    if (weather.cloud_shadows) {
        add_clouds(shader, weather, *find_texture(material, "noise"));
        add_cloud_shadows(shader, weather);
    }
    return shader;
}

void add_daylight(Shader& shader, const ShadingSettings& shading) {
    add_sun_direction(shader, shading, ShaderStage::fragment);
    add_uniform(shader, "u_sun_color", {1, 1, 1});
    add_uniform(shader, "u_night_color", {0.34F, 0.38F, 0.48F});
    add_lighting_part(shader, "daylight");
}

/// Returns whether it lit the surface.
bool add_sunlight(Shader& shader, const ShadingSettings& shading) {
    const MaterialSurface& surface = shader.surface;
    const std::string by_occlusion = surface.occlusion.empty() ? "" : fmt::format(" * ({})", surface.occlusion);
    if (surface.colour.empty() || shading.lighting == Lighting::unlit) {
        shader.fragment += by_occlusion.empty() ? "" : fmt::format("    {0} = {0}{1};\n", surface.colour, by_occlusion);
        return false;
    }
    if (!surface.shade.empty()) {
        // Baked light has the occlusion in it.
        add_lighting_part(shader, "baked", {{"SHADE", surface.shade}});
        return true;
    }
    const std::string sun =
        !surface.sun.empty()
            ? surface.sun
            : fmt::format("dot({}, {})", surface.normal, add_sun_direction(shader, shading, ShaderStage::fragment));
    add_lighting_part(shader, "lambert", {{"SUN", sun}, {"BY_OCCLUSION", by_occlusion}});
    return true;
}

/// Ground of the plain roughness has the strength asked for, and smoother ground up to twice that.
void add_specular(Shader& shader, const ShadingSettings& shading, bool lit) {
    const double steepness = 8;
    const double strength = 2 * *shading.specular;
    const std::string& roughness = shader.surface.roughness;
    add_view(shader);
    add_sun_direction(shader, shading, ShaderStage::fragment);
    add_lighting_part(
        shader, "specular",
        {{"STEEPNESS", literal(steepness)},
         {"START", literal(steepness - 1)},
         {"LIGHT", lit ? "light * " : ""},
         {"STRENGTH", roughness.empty() ? literal(strength)
                                        : fmt::format("min((1.0 - ({})) * {}, {})", roughness,
                                                      literal(2 / plain_roughness(shading)), literal(2 * strength))}});
}

void add_reflections(Shader& shader, const ShadingSettings& shading, bool lit) {
    const MaterialSurface& surface = shader.surface;
    if (!surface.sheen.empty()) {
        add_lighting_part(shader, "sheen", {{"SHEEN", surface.sheen}});
    }
    if (!surface.mirror.empty()) {
        add_lighting_part(shader, "mirror", {{"MIRROR", surface.mirror}});
    }
    if (!surface.glint.empty() && lit) {
        add_sun_direction(shader, shading, ShaderStage::fragment);
        add_lighting_part(shader, "glint", {{"GLINT", surface.glint}, {"SHADED", flag(!surface.shade.empty())}});
    }
}

void add_own_light(Shader& shader, const ShadingSettings& shading, const WeatherSettings& weather,
                   const Material& material) {
    const MaterialSurface surface = shader.surface;
    if (shading.rim || shading.fog_m || !surface.sheen.empty() || !surface.mirror.empty()) {
        add_view(shader);
        add_uniform(shader, "u_sky_color", *shading.sky_colour);
    }
    if (shading.follow_sun) {
        add_daylight(shader, shading);
    }
    const bool lit = add_sunlight(shader, shading);
    if (has_weather(weather)) {
        add_clouds(shader, weather, *find_texture(material, "noise"));
    }
    if (weather.cloud_shadows) {
        add_cloud_shadows(shader, weather);
    }
    if (shading.specular) {
        add_specular(shader, shading, lit);
    }
    if (shading.rim) {
        add_lighting_part(shader, "rim", {{"STRENGTH", literal(*shading.rim)}});
    }
    if (!surface.colour.empty() && !surface.emission.empty()) {
        shader.fragment += fmt::format("    {} += {};\n", surface.colour, surface.emission);
    }
    add_reflections(shader, shading, lit);
    if (weather.fog_noise) {
        add_lighting_part(shader, "fog_noise", {{"STRENGTH", literal(3 * *weather.fog_noise)}});
    }
    if (shading.fog_m) {
        add_lighting_part(shader, "fog", {{"HALVING", literal(*shading.fog_m / -view_unit_m)}});
    }
    shader.surface = {.emission = surface.colour.empty() ? surface.emission : surface.colour,
                      .opacity = surface.opacity};
}

} // namespace

std::string add_view(Shader& shader) {
    if (!shader.varyings.contains("v_view")) {
        use(shader, {Attribute::position}, {Global::chunk_origin, Global::eye});
        add_varying(shader, "v_view", {3},
                    fmt::format("(u_eye - u_chunk_origin - {}) / {}", shader.position, literal(view_unit_m)));
        add_lighting_part(shader, "view");
    }
    return "view";
}

std::string add_sun_direction(Shader& shader, const ShadingSettings& shading, ShaderStage stage) {
    return add_uniform(shader, "u_sun_direction", to_float3(sun_direction(shading.sun_degrees)), stage);
}

Shader with_lighting(Shader shader, const ShadingSettings& shading, const WeatherSettings& weather,
                     const Material& material) {
    if (!shading.hook.empty() && !shader.liquid) {
        add_hook(shader, shading, material.hook);
    }
    if (const Texture* horizon = find_texture(material, horizon_name);
        horizon != nullptr && shader.geometry != Geometry::prop && !shader.surface.colour.empty()) {
        add_horizon(shader, shading, *horizon, material);
    }
    if (is_engine_lit(shading.lighting)) {
        shader.for_engine = std::make_shared<const Shader>(for_engine_light(shader, shading, weather, material));
    }
    add_own_light(shader, shading, weather, material);
    return shader;
}

} // namespace terrabake
