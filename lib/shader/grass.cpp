#include "shader/surfaces.hpp"

#include "shader/glsl/sources.hpp"
#include "shader/motion.hpp"

namespace terrabake {
namespace {

/// How far a gale pushes a blade's tip aside, over its height.
constexpr double gale_bend = 1.2;

/// The mean colour of the layer that the grass grows on.
Rgb ground_colour(const Material& material, std::size_t index) {
    if (material.layers.empty()) {
        return {0.27F, 0.43F, 0.18F};
    }
    const Layer& layer = material.layers[index];
    const Image8& image = layer_textures(material)[layer.texture].image;
    Rgb colour{};
    for (int channel = 0; channel < 3; ++channel) {
        double sum = 0;
        for (std::size_t i = layer.channel.value_or(channel % image.channels); i < image.values.size();
             i += image.channels) {
            sum += image.values[i];
        }
        colour[channel] = layer.tint[channel] * static_cast<float>(sum / 255 / static_cast<double>(texel_count(image)));
    }
    return colour;
}

/// A texture or the ground's colour multiplies them, and then they only shade a blade from its foot up.
std::array<Rgb, 2> foot_and_tip(const GrassSettings& grass, const Material& material) {
    const auto times = [](const Rgb& colour, const Rgb& factors) {
        return Rgb{factors[0] * colour[0], factors[1] * colour[1], factors[2] * colour[2]};
    };
    const bool is_textured = !grass.texture.empty();
    if (takes_ground_colour(grass)) {
        // A texture is then taken to be mid-gray on average.
        const Rgb gain = is_textured ? Rgb{2, 2, 2} : Rgb{1, 1, 1};
        return {times(gain, {0.8F, 0.8F, 0.8F}), times(gain, {1.2F, 1.3F, 1.1F})};
    }
    const Rgb base = is_textured ? Rgb{1, 1, 1} : ground_colour(material, grass.layers.front() - 1);
    const Rgb foot = grass.colour.value_or(times(base, {0.75F, 0.75F, 0.75F}));
    return {foot, grass.tip_colour.value_or(times(foot, is_textured ? Rgb{1.4F, 1.4F, 1.4F} : Rgb{2.25F, 2.05F, 2}))};
}

} // namespace

Shader grass_surface(const GrassSettings& grass, const Double3& box_m, const Surroundings& around) {
    Shader shader{.name = "grass",
                  .geometry = Geometry::tuft,
                  .two_sided = true,
                  .position = "moved",
                  .surface = {.colour = "color", .sheen = "sheen"}};
    use(shader,
        {Attribute::position, Attribute::splat_uv, Attribute::tuft_root, Attribute::tuft_form, Attribute::tuft_look},
        {Global::chunk_origin, Global::eye, Global::hour});
    const Texture* blades = find_texture(around.material, grass_texture_name);
    const auto [foot, tip] = foot_and_tip(grass, around.material);
    add_uniform(shader, "u_color", foot, ShaderStage::vertex);
    add_uniform(shader, "u_tip_color", tip, ShaderStage::vertex);
    add_varying(shader, "v_color", {4});
    add_varying(shader, "v_height", {1});

    Entry texts = gust_texts(around.wind, gale_bend);
    texts.insert({{"BOX", literals(box_m)},
                  {"TALLEST", literal(tallest_m(grass))},
                  {"NEAR", literal(near_m(grass))},
                  {"FAR", literal(*grass.distance_m)},
                  {"THINNING", literal(thinning_m(grass))},
                  {"FADING", literal(fading_m(grass))}});
    shader.vertex += expand_part(glsl_sources::grass_glsl, "stand", texts);
    if (around.actors != nullptr) {
        shader.vertex += actor_part(around, "root_cell") + for_each_actor(shader, around, "bend", ShaderStage::vertex);
    }
    shader.vertex += expand_part(glsl_sources::grass_glsl, "bend",
                                 {{"GLEAM", literal(0.35 * (wind_strength(around.wind) * gale_bend))},
                                  {"MILD", flag(blades != nullptr || takes_ground_colour(grass))}});
    shader.fragment += expand_part(glsl_sources::grass_glsl, "surface");
    if (blades != nullptr) {
        const std::string fetch = add_fetch(shader, *blades, add_varying(shader, "v_blade_uv", {2}, "a_splat_uv"));
        shader.fragment += expand_part(glsl_sources::grass_glsl, "cut_out", {{"FETCH", fetch}});
    }
    add_palette_shift(shader, around);
    if (tufts_hold_slope(around.shading)) {
        // Blades are lit as the ground under them is, so that a meadow has the shape of its hill.
        shader.vertex += expand_part(glsl_sources::grass_glsl, "slope");
        shader.surface.normal = add_varying(shader, "v_slope", {3}, "slope");
        return shader;
    }
    // The bake has put each tuft's light into it.
    if (is_baked(around.shading.lighting)) {
        shader.surface.shade = "v_color.a";
        shader.surface.normal = "vec3(0.0, 1.0, 0.0)";
    } else if (around.shading.lighting == Lighting::lambert) {
        shader.surface.sun = add_varying(shader, "v_sun", {1}, "a_look.w");
    }
    return shader;
}

} // namespace terrabake
