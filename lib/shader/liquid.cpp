#include "shader/surfaces.hpp"

#include "shader/glsl/sources.hpp"
#include "shader/lighting.hpp"
#include "shader/motion.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

/// A UV that moves with time.
struct Scroll {
    const char* varying;
    double scale = 1;  ///< repeats in a tile
    double along = 0;  ///< the fraction of the speed with the surface
    double across = 0; ///< and across it
};

struct LiquidShader {
    Shader shader;
    const Look& look;
    const Surroundings& around;
    double cycles = 0; ///< of a flow, in an hour
    double reach = 0;  ///< how far it drifts in one, in repeats
};

void add_liquid_part(LiquidShader& liquid, std::string_view name, const Entry& texts = {}) {
    liquid.shader.fragment += expand_part(glsl_sources::liquid_glsl, name, texts);
}

/// Whole repeats are taken off the UV, so that it does not grow with time. Out to the horizon, it outgrows half floats.
/// `shift` is the code that is added to it.
std::string scrolling_fetch(LiquidShader& liquid, const std::string& texture, const Scroll& scroll,
                            const char* shift = " + bend") {
    const Look& look = liquid.look;
    const auto [x, z] = is_liquid(look) ? liquid.around.wind.towards : Double2{0, -1};
    const double speed = *look.speed_m_s / *look.tile_size_m * scroll.scale;
    const Double2 turns =
        turns_an_hour({(x * scroll.along - z * scroll.across) * speed, (z * scroll.along + x * scroll.across) * speed});
    const std::string uv = add_varying(liquid.shader, scroll.varying, {2, look.horizon},
                                       fmt::format("place * {0} + fract(start * {0} - hour * vec2({1}) + 0.5) - 0.5",
                                                   literal(scroll.scale), literals(turns)));
    const double largest_shift = *look.distortion + (look.flow ? 0.5 + std::abs(liquid.reach) / 4 : 0);
    return add_fetch(liquid.shader, *find_texture(liquid.around.material, texture), uv + shift,
                     is_liquid(look) ? std::optional(scrolling_path(*look.tile_size_m / scroll.scale, largest_shift))
                                     : std::nullopt);
}

/// Gives `bend` and `moving`.
void add_patterns(LiquidShader& liquid) {
    Shader& shader = liquid.shader;
    const Look& look = liquid.look;
    const bool flame = look.kind == LookKind::flame;
    if (flame) {
        add_liquid_part(liquid, "flame_bend",
                        {{"FETCH", scrolling_fetch(liquid, look.name, {"v_bend_uv"}, "")},
                         {"DISTORTION", literal(*look.distortion)}});
    } else {
        // It is stretched over many tiles, so it needs twice as much to bend them.
        add_liquid_part(liquid, "noise_bend",
                        {{"FETCH", scrolling_fetch(liquid, "noise", {.varying = "v_bend_uv", .scale = 0.137}, "")},
                         {"DISTORTION", literal(2 * *look.distortion)}});
    }
    const std::string pattern = is_natural(look) ? "noise" : look.name;
    if (!look.flow && is_natural(look)) {
        const std::string swell =
            scrolling_fetch(liquid, pattern, {.varying = "v_first_uv", .scale = 0.77, .along = 1, .across = 0.3});
        const std::string ripples =
            scrolling_fetch(liquid, pattern, {.varying = "v_second_uv", .scale = 2.9, .along = 0.2, .across = -0.5});
        shader.fragment += fmt::format("    vec2 moving = ({}.rg + {}.gr) * 0.5;\n", swell, ripples);
        return;
    }
    if (!look.flow) {
        const std::string first =
            scrolling_fetch(liquid, look.name,
                            flame ? Scroll{.varying = "v_first_uv", .along = 1}
                                  : Scroll{.varying = "v_first_uv", .along = 0.5, .across = -0.4});
        const std::string second = scrolling_fetch(liquid, look.name,
                                                   flame ? Scroll{.varying = "v_second_uv", .along = 0.6}
                                                         : Scroll{.varying = "v_second_uv", .scale = 0.77, .along = 1});
        shader.fragment += fmt::format("    vec2 moving = vec2({}.r, {}.g);\n", first, second);
        return;
    }
    add_varying(shader, "v_phases", {3});
    shader.vertex += expand_part(glsl_sources::liquid_glsl, "flow_phases", {{"CYCLES", literal(liquid.cycles)}});
    const std::string uv = add_varying(shader, "v_flow_uv", {2},
                                       is_liquid(look) ? fmt::format("(u_chunk_origin.xz + a_position.xz) / vec2({})",
                                                                     literals(liquid.around.terrain_size_m))
                                                       : "a_splat_uv");
    add_liquid_part(
        liquid, "flow",
        {{"MAP", add_fetch(shader, *find_texture(liquid.around.material, look.name + "_flow"), uv)},
         {"REACH", literal(liquid.reach)},
         {"FIRST", scrolling_fetch(liquid, pattern, {"v_still_uv"}, " + (bend - flow * v_phases.x)")},
         {"SECOND", scrolling_fetch(liquid, pattern, {"v_still_uv"}, " + (bend - flow * v_phases.y + 0.5)")}});
}

/// Lets a river's current take the place of `moving`. The normal of a sheet that stands still is upright.
void add_current(LiquidShader& liquid) {
    constexpr double fastest_m_s = 3;
    constexpr double cycle_s = 2;
    Shader& shader = liquid.shader;
    const Look& look = liquid.look;
    const Scroll still{.varying = "v_current_uv", .scale = is_natural(look) ? 2.9 : 1.3};
    const std::string pattern = is_natural(look) ? "noise" : look.name;
    use(shader, {Attribute::normal});
    add_varying(shader, "v_current", {4});
    shader.vertex += expand_part(glsl_sources::liquid_glsl, "current_phases", {{"CYCLES", literal(hour_s / cycle_s)}});
    add_liquid_part(liquid, "current",
                    {{"REACH", literal(fastest_m_s * cycle_s * still.scale / *look.tile_size_m)},
                     {"FIRST", scrolling_fetch(liquid, pattern, still, " + (bend - current * v_current.z)")},
                     {"SECOND", scrolling_fetch(liquid, pattern, still, " + (bend - current * v_current.w + 0.5)")}});
}

void add_ripples(Shader& shader, const Surroundings& around) {
    add_varying(shader, "v_cells", {4});
    add_varying(shader, "v_ripple", {1});
    shader.vertex += actor_part(around, "vertex_cell");
    shader.fragment +=
        actor_part(around, "stir", {{"RIPPLES", for_each_actor(shader, around, "ripple", ShaderStage::fragment)}});
}

void add_natural_water(LiquidShader& liquid) {
    Shader& shader = liquid.shader;
    const Look& look = liquid.look;
    add_liquid_part(liquid, "waves", {{"VIEW", add_view(shader)}});
    add_liquid_part(liquid, "natural",
                    {{"PATTERN", scrolling_fetch(liquid, look.name, {"v_still_uv"}, " + (bend + tilt * 0.08)")}});
    shader.surface = {.normal = "normal",
                      .roughness = "rough",
                      .mirror = fmt::format("((1.0 - froth) * {})", literal(*look.rim)),
                      .glint = look.highlights > 0 ? fmt::format("(1.0 - froth) * {}", literal(*look.highlights)) : ""};
    if (look.soft_edge) {
        add_liquid_part(liquid, "clear_shallows");
        shader.surface.opacity = "opacity";
    }
}

void add_stylised_liquid(LiquidShader& liquid) {
    Shader& shader = liquid.shader;
    const Look& look = liquid.look;
    shader.fragment += fmt::format("    float bed = {}.b;\n", scrolling_fetch(liquid, look.name, {"v_still_uv"}));
    shader.fragment += look.kind == LookKind::lava ? expand_part(glsl_sources::liquid_glsl, "crust")
                                                   : "    float cover = v_color.g;\n";
    add_liquid_part(liquid, "liquid");
    if (look.highlights > 0) {
        add_liquid_part(
            liquid, "highlights",
            {{"FIRST",
              scrolling_fetch(liquid, "noise", {.varying = "v_glint_uv", .scale = 2.9, .along = 0.6, .across = 0.5})},
             {"SECOND", scrolling_fetch(liquid, "noise",
                                        {.varying = "v_sparkle_uv", .scale = 3.7, .along = -0.5, .across = 0.3})},
             {"STRENGTH", literal(*look.highlights)}});
    }
    if (look.rim > 0) {
        add_liquid_part(liquid, "sheen", {{"STRENGTH", literal(*look.rim)}});
        shader.surface.sheen = "sheen";
    }
    if (look.soft_edge) {
        add_liquid_part(liquid, "soft_edge");
        shader.surface.opacity = "opacity";
    }
    if (look.kind == LookKind::water && is_engine_lit(liquid.around.shading.lighting)) {
        add_liquid_part(liquid, "swell");
        shader.surface.normal = "normal";
        shader.surface.roughness = "rough";
    }
}

/// Its vertex colours are the fractions of foam, surface and bed, and its shade or its opacity.
void add_water_or_lava(LiquidShader& liquid) {
    add_uniform(liquid.shader, "u_bed_color", *liquid.look.bed_colour);
    liquid.shader.fragment += "    float foam = v_color.r;\n";
    if (liquid.around.actors != nullptr) {
        add_ripples(liquid.shader, liquid.around);
    }
    if (is_natural(liquid.look)) {
        add_natural_water(liquid);
    } else {
        add_stylised_liquid(liquid);
    }
}

} // namespace

Shader liquid_surface(const Look& look, const Surroundings& around) {
    // A copy drifts about a quarter of a repeat before it jumps back.
    const double cycles =
        std::clamp(std::round(4 * hour_s * std::abs(*look.speed_m_s) / *look.tile_size_m), 1.0, 7200.0);
    LiquidShader liquid{{.name = look.name,
                         .geometry = is_liquid(look) ? Geometry::chunk : Geometry::prop,
                         .two_sided = true,
                         .liquid = true},
                        look,
                        around,
                        cycles,
                        2 * *look.speed_m_s / *look.tile_size_m * hour_s / cycles};
    Shader& shader = liquid.shader;
    const std::string tile = literal(*look.tile_size_m);
    if (is_liquid(look)) {
        use(shader, {Attribute::position, Attribute::colour}, {Global::chunk_origin, Global::hour});
        shader.vertex +=
            fmt::format("    vec2 place = a_position.xz / {0};\n    vec2 start = u_chunk_origin.xz / {0};\n", tile);
    } else {
        use(shader, {Attribute::splat_uv, Attribute::colour}, {Global::hour});
        shader.vertex += fmt::format("    vec2 place = a_splat_uv / {};\n    vec2 start = vec2(0.0, 0.0);\n", tile);
        add_varying(shader, "v_splat_uv", {2}, "a_splat_uv");
    }
    add_varying(shader, "v_color", {4}, "a_color");
    add_uniform(shader, "u_color", *look.colour);
    add_uniform(shader, "u_crest_color", *look.crest_colour);
    if (look.kind != LookKind::clouds) {
        add_uniform(shader, "u_foam_color", *look.foam_colour);
    }
    add_patterns(liquid);
    if (around.has_rivers) {
        add_current(liquid);
    }
    if (is_liquid(look)) {
        add_water_or_lava(liquid);
    } else {
        add_liquid_part(liquid, look.name);
        shader.surface.opacity = "opacity";
    }
    if (look.kind == LookKind::clouds && takes_game_light(around.shading)) {
        // They would otherwise glow at night.
        shader.surface.colour = "color";
        shader.surface.normal = "vec3(0.0, 1.0, 0.0)";
        return shader;
    }
    if (look.kind != LookKind::water) {
        shader.surface.emission = "color";
        return shader;
    }
    add_palette_shift(shader, around);
    shader.surface.colour = "color";
    // A soft edge takes the alpha that would hold the shade.
    if (is_baked(around.shading.lighting) && !look.soft_edge) {
        shader.surface.shade = "v_color.a";
    } else if (around.shading.lighting != Lighting::unlit && shader.surface.normal.empty()) {
        shader.surface.sun =
            add_varying(shader, "v_sun", {1}, add_sun_direction(shader, around.shading, ShaderStage::vertex) + ".y");
    }
    return shader;
}

} // namespace terrabake
