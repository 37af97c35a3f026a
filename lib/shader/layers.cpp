#include "shader/surfaces.hpp"

#include "shader/lighting.hpp"

#include <fmt/ranges.h>

#include <functional>

namespace terrabake {
namespace {

constexpr std::size_t layers_a_group = 4;

std::string luma_code(const std::string& texel) {
    return fmt::format("dot({}.rgb, vec3(0.2126, 0.7152, 0.0722))", texel);
}

/// What the shader has worked out of the layers so far.
struct Mixture {
    const Material& material;
    std::span<const Layer> layers;
    Tiling tiling;
    std::vector<std::string> texels{}; ///< the variable that holds each layer's own
    std::vector<std::string> groups{}; ///< those that hold the weights
    std::string total{};               ///< of the weights; empty where that is 1
    bool has_far = false;              ///< there are `distant` and `farness`
};

std::string texel_of_map(Shader& shader, Mixture& mixture, const Layer& layer, MapPlace map) {
    return add_texel(shader, mixture.tiling, mixture.material.textures[map.texture], layer.tile_size_m);
}

std::string value_of_map(Shader& shader, Mixture& mixture, const Layer& layer, MapPlace map) {
    return texel_of_map(shader, mixture, layer, map) + '.' + channels_of(map);
}

/// Whether a colour layer's height is its luma, and its texel's alpha is free to hold that.
bool has_luma_in_alpha(const Mixture& mixture, const Layer& layer) {
    return !layer.channel && !layer.height && mixture.material.textures[layer.texture].image.channels == 3;
}

void add_texels(Shader& shader, Mixture& mixture, Blend blend) {
    std::set<std::string> with_luma;
    for (const Layer& layer : mixture.layers) {
        const std::string& texel = mixture.texels.emplace_back(texel_of_map(shader, mixture, layer, {layer.texture}));
        if (blend == Blend::height && has_luma_in_alpha(mixture, layer) && with_luma.insert(texel).second) {
            shader.fragment += fmt::format("    {}.a = {};\n", texel, luma_code(texel));
        }
    }
}

/// Before its tint.
std::string colour_of(const Mixture& mixture, std::size_t index) {
    const Layer& layer = mixture.layers[index];
    const std::string near = mixture.texels[index] + '.' + channels_of(layer);
    const std::string mean = layer.channel ? literal(layer.mean[0]) : fmt::format("vec3({})", literals(layer.mean));
    return mixture.has_far
               ? fmt::format("mix({}, {} * distant.{}, farness)", near, mean, "rgba"[index % layers_a_group])
               : near;
}

/// Each layer's term times its weight. An empty term is left out.
std::string weighted_sum(const Mixture& mixture, const std::function<std::string(std::size_t layer)>& term_of) {
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < mixture.layers.size(); ++i) {
        if (const std::string term = term_of(i); !term.empty()) {
            terms.push_back(
                fmt::format("{}.{} * {}", mixture.groups[i / layers_a_group], "rgba"[i % layers_a_group], term));
        }
    }
    return fmt::format("{}", fmt::join(terms, "\n               + "));
}

/// Gives the variable the layers' terms, blended. They may fetch what they need.
void add_blend(Shader& shader, const Mixture& mixture, int width, const std::string& name,
               const std::function<std::string(std::size_t layer)>& term_of) {
    const std::string sum = weighted_sum(mixture, term_of);
    shader.fragment += fmt::format("    {} {} = {};\n", glsl_type(width), name, sum);
    shader.fragment += mixture.total.empty() ? "" : fmt::format("    {} /= {};\n", name, mixture.total);
}

std::string add_vertex_weights(Shader& shader, std::size_t layers) {
    use(shader, {Attribute::colour});
    if (shader.geometry == Geometry::chunk) {
        return add_varying(shader, "v_color", {4}, "a_color");
    }
    shader.vertex +=
        ground_part("painted_weights", {{"CHANNELS", literals(std::array{1, layers > 1 ? 1 : 0, layers > 2 ? 1 : 0})}});
    return add_varying(shader, "v_color", {4},
                       layers == 4 ? "vec4(painted, 1.0)" : "vec4(1.0 - painted.g - painted.b, painted.gb, 1.0)");
}

/// Of the four layers from `first` on. Where there is no layer, the weight must be zero.
std::string weights_of(Shader& shader, std::size_t first, std::size_t layers, bool in_vertices,
                       const Mixture& mixture) {
    if (layers == 5 && first > 0) {
        return "vec4(max(1.0 - dot(weights, vec4(1.0, 1.0, 1.0, 1.0)), 0.0), 0.0, 0.0, 0.0)";
    }
    if (in_vertices) {
        return vertex_weights_code(shader, layers);
    }
    const std::string uv = splat_uv_code(shader, mixture.tiling.layout);
    const std::string stored = add_fetch(shader, *find_texture(mixture.material, first > 0 ? "splat2" : "splat"),
                                         add_varying(shader, "v_splat_uv", {2}, uv), UvPath{});
    return layers - first >= layers_a_group ? stored : fmt::format("vec4({}.rgb, 0.0)", stored);
}

/// From 0 to 1.
std::string height_of(Shader& shader, Mixture& mixture, std::size_t index) {
    const Layer& layer = mixture.layers[index];
    if (layer.height) {
        return value_of_map(shader, mixture, layer, *layer.height);
    }
    return layer.channel || has_luma_in_alpha(mixture, layer)
               ? fmt::format("{}.{}", mixture.texels[index], "rgba"[layer.channel.value_or(3)])
               : luma_code(mixture.texels[index]);
}

void add_height_blend(Shader& shader, Mixture& mixture, double sharpness) {
    const std::span layers = mixture.layers;
    const std::vector<std::string>& groups = mixture.groups;
    std::vector<std::string> pairs;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        std::array<std::string, layers_a_group> heights{"0.0", "0.0", "0.0", "0.0"};
        std::array<double, layers_a_group> gains{};
        std::array<double, layers_a_group> biases{};
        for (std::size_t slot = 0, i = group * layers_a_group; slot < layers_a_group && i < layers.size();
             ++slot, ++i) {
            heights[slot] = height_of(shader, mixture, i);
            gains[slot] = layers[i].gain;
            biases[slot] = layers[i].bias;
        }
        const std::string levelled =
            fmt::format("vec4({}) * vec4({}) - vec4({})", fmt::join(heights, ", "), literals(gains), literals(biases));
        shader.fragment +=
            ground_part("weigh_by_height",
                        {{"WEIGHTS", groups[group]},
                         {"HEIGHTS", mixture.has_far ? fmt::format("mix({}, distant, farness)", levelled) : levelled},
                         {"LEAST", literal(least_layer_height)}});
        pairs.push_back(fmt::format("max({0}.rg, {0}.ba)", groups[group]));
    }
    shader.fragment += ground_part(
        "height_cut", {{"MOST", pairs.size() > 1 ? fmt::format("max({})", fmt::join(pairs, ", ")) : pairs[0]},
                       {"SHARPNESS", literal(sharpness)}});
    for (const std::string& group : groups) {
        shader.fragment += fmt::format("    {0} = max({0} - cut, 0.0);\n", group);
    }
    mixture.total = fmt::format("dot({}, vec4(1.0, 1.0, 1.0, 1.0))", fmt::join(groups, " + "));
}

bool any_has(const Mixture& mixture, std::optional<MapPlace> Layer::*map) {
    return std::ranges::any_of(mixture.layers, [&](const Layer& layer) { return (layer.*map).has_value(); });
}

/// Each projection has its own ways along u and v, so the layers are blended for each.
void add_tilt(Shader& shader, Mixture& mixture) {
    const bool sides = mixture.tiling.sides;
    for (const char* projection : sides ? std::vector{"_top", "_axis", "_diagonal"} : std::vector{""}) {
        add_blend(shader, mixture, 2, fmt::format("bump{}", projection), [&](std::size_t i) {
            const Layer& layer = mixture.layers[i];
            return !layer.normal ? ""
                                 : fmt::format("({}{}.{} - 0.5)", texel_of_map(shader, mixture, layer, *layer.normal),
                                               projection, channels_of(*layer.normal, 2));
        });
    }
    shader.fragment += ground_part("tilt", {{"SIDES", flag(sides)}, {"FAR", flag(mixture.has_far)}});
}

} // namespace

std::string vertex_weights_code(Shader& shader, std::size_t layers) {
    const std::string stored = add_vertex_weights(shader, layers);
    return layers == 4  ? fmt::format("vec4({0}.rgb, max(1.0 - {0}.r - {0}.g - {0}.b, 0.0))", stored)
           : layers > 4 ? stored
                        : fmt::format("vec4({}.rgb, 0.0)", stored);
}

void add_far_scale(Shader& shader, Tiling& tiling, const MaterialSettings& settings, const Material& material) {
    const double tile_size_m = settings.far_tile_size_m.value();
    const std::string texel = add_texel(shader, tiling, *find_texture(material, "far"), tile_size_m);
    add_view(shader);
    const double distance = settings.far_distance_m.value_or(2 * tile_size_m) / view_unit_m;
    shader.fragment += ground_part("far_scale", {{"TEXEL", texel}, {"DISTANCE", literal(distance)}});
}

LayerValues add_layers(Shader& shader, const MaterialSettings& settings, const ShadingSettings& shading,
                       const Material& material, const UvLayout& layout, GroundRange range) {
    const bool is_prop = shader.geometry == Geometry::prop;
    const std::span layers =
        std::span(material.layers)
            .first(std::min<std::size_t>(material.layers.size(), is_prop ? layers_a_group : max_layers));
    Mixture mixture{material, layers, start_tiling(shader, layers, settings, layout, range)};
    add_texels(shader, mixture, settings.blend);
    if (settings.far_tile_size_m && !is_prop) {
        add_far_scale(shader, mixture.tiling, settings, material);
        mixture.has_far = true;
    }
    for (std::size_t first = 0; first < layers.size(); first += layers_a_group) {
        const std::string weights =
            weights_of(shader, first, layers.size(), is_prop || settings.vertex_weights, mixture);
        shader.fragment += fmt::format("    vec4 {} = {};\n",
                                       mixture.groups.emplace_back(first == 0 ? "weights" : "weights2"), weights);
    }
    if (settings.blend == Blend::height && layers.size() > 1) {
        add_height_blend(shader, mixture, *settings.blend_sharpness);
    }
    add_blend(shader, mixture, 3, "color", [&](std::size_t i) {
        const Layer& layer = layers[i];
        return fmt::format("{} * {}", colour_of(mixture, i),
                           settings.palettes.empty() ? fmt::format("vec3({})", literals(layer.tint))
                                                     : add_uniform(shader, tint_uniform(i), layer.tint));
    });
    LayerValues values;
    if (settings.colour_map_mode == ColourMapMode::replace && !is_prop) {
        // With the layers' own tints, so that a palette still changes the result.
        add_blend(shader, mixture, 3, values.mean_colour = "mean_color",
                  [&](std::size_t i) { return fmt::format("vec3({})", literals(tinted_mean(layers[i]))); });
    }
    if (any_has(mixture, &Layer::roughness) ||
        (has_highlights(shading) && std::ranges::any_of(settings.layers, [](const LayerSettings& layer) {
             return layer.roughness.has_value();
         }))) {
        add_blend(shader, mixture, 1, values.roughness = "layer_roughness", [&](std::size_t i) {
            const Layer& layer = layers[i];
            return layer.roughness ? value_of_map(shader, mixture, layer, *layer.roughness)
                                   : literal(settings.layers[i].roughness.value_or(plain_roughness(shading)));
        });
    }
    // A prop has no tangents, so which way its UVs run is not known.
    values.tilts = any_has(mixture, &Layer::normal) && !is_prop && range != GroundRange::far;
    if (values.tilts) {
        add_tilt(shader, mixture);
    }
    return values;
}

} // namespace terrabake
