#include "shader/model.hpp"

#include "scatter/batches.hpp"
#include "shader/glsl/sources.hpp"
#include "shader/motion.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

std::string model_part(std::string_view name, const Entry& texts = {}) {
    return expand_part(glsl_sources::model_glsl, name, texts);
}

/// Up to where the vertex stage shapes the mesh or the card. `range` is the code for the distances that it is drawn
/// between.
Shader standing_shader(const std::string& name, const std::string& range) {
    Shader shader{.name = name,
                  .geometry = Geometry::model,
                  .derivatives = true,
                  .position = "moved",
                  .surface = {.colour = "color", .normal = "model_normal"}};
    use(shader, {Attribute::position, Attribute::detail_uv});
    add_uniform(shader, "u_viewer", {}, ShaderStage::vertex);
    add_uniform(shader, "u_detail", {1, 1e7F, 1e7F}, ShaderStage::vertex);
    add_varying(shader, "v_fade", {2});
    shader.vertex = model_part(
        "stand", {{"RANGE", range}, {"FADE_START", literal(1 - level_fade)}, {"FADE_SPAN", literal(2 * level_fade)}});
    shader.fragment = model_part("fade");
    return shader;
}

/// `twigs` is 1 where the parts of a crown may move apart, and 0 on a card.
void finish_vertex(Shader& shader, const ModelLook& look, double twigs) {
    if (look.sway > 0) {
        // In the default wind, a tree's top then moves by a few hundredths of its height.
        const double height_m = std::max(look.source.bounds_m.max[1], 0.01 * model_size_m(look.source));
        Entry texts = gust_texts(look.wind, 0.15 * look.sway * height_m);
        texts.insert({{"TALL", literal(height_m)}, {"TWIGS", literal(twigs)}});
        use(shader, {}, {Global::hour});
        shader.vertex += model_part("sway", texts);
    }
    shader.vertex += model_part("hide");
}

/// `texels` is the code for a place in the image, in its texels.
void add_cutoff(Shader& shader, const std::vector<double>& cutoffs, const std::string& texels, int last_mip) {
    std::array<double, 8> steps{};
    for (std::size_t mip = 0; mip < steps.size() && mip + 1 < cutoffs.size(); ++mip) {
        steps[mip] = cutoffs[mip + 1] - cutoffs[mip];
    }
    shader.fragment += model_part("mip", {{"TEXELS", texels},
                                          {"LAST_MIP", literal(last_mip)},
                                          {"FIRST", literal(cutoffs.front())},
                                          {"NEAR_STEPS", literals(std::span(steps).first(4))},
                                          {"FAR_STEPS", literals(std::span(steps).last(4))}});
}

std::string uv_of(Shader& shader, const ModelMap& map) {
    use(shader, {Attribute::splat_uv});
    std::string uv = add_varying(shader, "v_uv", {2, true}, "a_splat_uv");
    if (map.transform == ModelMap().transform) {
        return uv;
    }
    return fmt::format("vec2(dot(vec3({0}, 1.0), vec3({1})), dot(vec3({0}, 1.0), vec3({2})))", uv,
                       literals(std::span(map.transform).first(3)), literals(std::span(map.transform).last(3)));
}

std::string map_fetch(Shader& shader, const ModelLook& look, const ModelMap& map) {
    return add_fetch(shader, look.textures[map.texture], uv_of(shader, map));
}

void add_other_maps(Shader& shader, const ModelMaterial& material, const ModelLook& look) {
    MaterialSurface& surface = shader.surface;
    if (material.normal_map) {
        add_varying(shader, "v_offset", {3, true}, "axis_x * moved.x + axis_y * moved.y + axis_z * moved.z");
        shader.fragment += model_part("bumps", {{"FETCH", map_fetch(shader, look, *material.normal_map)},
                                                {"UV", uv_of(shader, *material.normal_map)},
                                                {"STRENGTH", literal(material.normal_scale)}});
    }
    surface.roughness = literal(material.roughness);
    surface.metallic = material.metallic > 0 ? literal(material.metallic) : "";
    if (material.surface_map) {
        shader.fragment += fmt::format("    vec4 finish = {};\n", map_fetch(shader, look, *material.surface_map));
        surface.roughness = fmt::format("(finish.g * {})", surface.roughness);
        surface.metallic = material.metallic > 0 ? fmt::format("(finish.b * {})", surface.metallic) : "";
    }
    if (material.occlusion_map) {
        shader.fragment +=
            fmt::format("    float openness = {}.r;\n", map_fetch(shader, look, *material.occlusion_map));
        surface.occlusion = "openness";
    }
    if (material.emission != Float3{}) {
        shader.fragment += fmt::format(
            "    vec3 glow = max(({} + 0.055) * pow(vec3({}) + 0.00001, vec3(0.416667, 0.416667, 0.416667)) - 0.055, "
            "0.0);\n",
            material.emission_map ? map_fetch(shader, look, *material.emission_map) + ".rgb" : "1.0",
            literals(material.emission));
        surface.emission = "glow";
    }
}

} // namespace

Shader model_surface(const std::string& name, const ModelMaterial& material, bool has_colours, const ModelLook& look) {
    Shader shader = standing_shader(name, "a_detail_uv");
    shader.two_sided = material.two_sided;
    use(shader, {Attribute::normal});
    if (has_colours) {
        use(shader, {Attribute::colour});
    }
    add_varying(shader, "v_normal", {3});
    add_varying(shader, "v_tint", {4});
    shader.vertex +=
        model_part("mesh", {{"COLOUR", literals(material.colour)}, {"BY_VERTEX", has_colours ? " * a_color" : ""}});
    finish_vertex(shader, look, 1);

    const std::optional<ModelMap>& paint = material.colour_map;
    const bool cuts_out = paint && material.opacity == Opacity::cut_out;
    shader.fragment +=
        model_part("paint", {{"PAINT", paint ? map_fetch(shader, look, *paint) : "vec4(1.0, 1.0, 1.0, 1.0)"},
                             {"BY_SIDE", material.two_sided ? " * facing_sign" : ""}});
    if (cuts_out) {
        const Image8& image = look.textures[paint->texture].image;
        add_cutoff(shader, cut_out_cutoffs(image),
                   fmt::format("{} * vec2({})", uv_of(shader, *paint), literals(std::array{image.width, image.height})),
                   8);
    }
    if (material.unlit) {
        shader.surface = {.emission = "color"};
    } else {
        add_other_maps(shader, material, look);
    }
    shader.surface.opacity = material.opacity == Opacity::blend ? "(paint.a * v_tint.a)" : "";
    shader.fragment += model_part("cut", {{"OR_CLEAR", cuts_out ? " || paint.a < cutoff" : ""}});
    return shader;
}

Shader impostor_surface(const std::string& name, const Impostor& impostor, const ModelLook& look) {
    // A card has no end but the model's own.
    Shader shader = standing_shader(name, "vec2(a_detail_uv.x, 1000000000.0)");
    shader.two_sided = true;
    use(shader, {Attribute::instance_far});
    for (const auto& [varying, width] :
         {std::pair{"v_frame", 2}, {"v_card", 2}, {"v_right", 2}, {"v_axis_x", 3}, {"v_axis_y", 3}}) {
        add_varying(shader, varying, {width, width == 2});
    }
    const auto [half_width_m, half_height_m] = impostor.half_size_m;
    // A row may be half as wide again as the square that it stands for, so that the rows close up.
    const double row_in_square = std::max(0.75 * look.square_m / half_width_m, 1.0);
    shader.vertex += model_part("card", {{"MIDDLE", literal(impostor.middle_y_m)},
                                         {"FAR_OFF", literal(1000 * model_size_m(look.source))},
                                         {"TURNS", literal(impostor_turns)},
                                         {"TURNS_A_RADIAN", literal(impostor_turns / (2 * std::numbers::pi))},
                                         {"ROWS_A_RADIAN", literal(degrees_per_radian / impostor_row_degrees)},
                                         {"ROW_IN_SQUARE", literal(row_in_square)},
                                         {"SQUARE", literal(look.square_m)},
                                         {"WIDTH", literal(2 * half_width_m)},
                                         {"HEIGHT", literal(2 * half_height_m)},
                                         {"FORWARD", literal(0.5 * half_width_m)}});
    finish_vertex(shader, look, 0);

    const auto atlases = look.textures.last(2);
    const int frame_pixels = atlases[0].image.width / impostor_frames_a_side;
    // Under four texels a frame, a mipmap has lost the model's shape.
    const int last_mip = std::max(std::countr_zero(static_cast<unsigned>(frame_pixels)) - 2, 0);
    add_cutoff(shader, mip_cutoffs(atlases[0].image), "v_card * " + literal(frame_pixels), last_mip);
    for (const Texture& atlas : atlases) {
        add_sampler(shader, atlas);
    }
    shader.fragment += model_part("frame", {{"TURNS", literal(impostor_turns)},
                                            {"LAST_ROW", literal(impostor_rows - 1)},
                                            {"SIDE", literal(impostor_frames_a_side)},
                                            {"HALF_TEXEL", literal(0.5 / frame_pixels)},
                                            {"COLOURS", sampler_of(atlases[0])},
                                            {"NORMALS", sampler_of(atlases[1])}});
    if (atlases[1].image.channels == 4) {
        // The roots share it out as linear light.
        shader.fragment += "    vec3 glow = color * sqrt(form.a);\n    color *= sqrt(1.0 - form.a);\n";
        shader.surface.emission = "glow";
    }
    shader.surface.roughness = literal(impostor.roughness);
    shader.surface.metallic = impostor.metallic > 0 ? literal(impostor.metallic) : "";
    shader.fragment += model_part("cut", {{"OR_CLEAR", " || paint.a < cutoff"}});
    return shader;
}

} // namespace terrabake
