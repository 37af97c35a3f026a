#include "material/base_colour.hpp"

#include "material/pack.hpp"
#include "material/splat.hpp"

#include <cmath>
#include <numeric>

namespace terrabake {
namespace {

/// From 0 to 1.
double tile_at(const ColourRecipe& recipe, const Layer& layer, MapPlace map, double x_m, double z_m) {
    const Image8& tile = recipe.tiles.at({map.texture, layer.tile_size_m});
    if (tile.width == 1 && tile.height == 1) {
        return tile.values[map.channel] / 255.0;
    }
    const auto place = [&](double world_m, int texels) {
        const double repeats = (world_m - recipe.anchor_m) / layer.tile_size_m;
        const double position = (repeats - std::floor(repeats) + 1) * texels - 0.5;
        return Between{static_cast<int>(position), position - std::floor(position)};
    };
    return bilinear(place(x_m, tile.width), place(z_m, tile.height),
                    [&](int c, int r) { return texel_of(tile, c % tile.width, r % tile.height)[map.channel]; }) /
           255;
}

Double3 layer_at(const ColourRecipe& recipe, const Layer& layer, double x_m, double z_m) {
    const auto read = [&](int channel) { return tile_at(recipe, layer, {layer.texture, channel}, x_m, z_m); };
    if (layer.channel) {
        const double gray = read(*layer.channel);
        return {gray, gray, gray};
    }
    return {read(0), read(1), read(2)};
}

struct Blended {
    Double3 colour{};
    Double3 mean{}; ///< if each layer were even
};

Blended blended_layers(const ColourRecipe& recipe, const ColourSources& sources, double x_m, double z_m) {
    const Material& material = sources.material;
    Weights weights{};
    std::array<Double3, max_layers> colours{};
    for (std::size_t i = 0; i < material.layers.size(); ++i) {
        weights[i] = texel_over(sources.field, sources.weights, static_cast<int>(i), x_m, z_m);
        if (weights[i] > 0) {
            const Layer& layer = material.layers[i];
            colours[i] = layer_at(recipe, layer, x_m, z_m);
            const double height = layer.height ? tile_at(recipe, layer, *layer.height, x_m, z_m) : luma(colours[i]);
            weights[i] *= recipe.sharpness ? std::max(height * layer.gain - layer.bias, least_layer_height) : 1;
        }
    }
    const double cut = std::ranges::max(weights) * recipe.sharpness.value_or(0);
    std::ranges::transform(weights, weights.begin(), [&](double weight) { return std::max(weight - cut, 0.0); });
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    Blended blended;
    for (std::size_t i = 0; i < material.layers.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            blended.colour[channel] += weights[i] / sum * colours[i][channel] * material.layers[i].tint[channel];
            blended.mean[channel] += weights[i] / sum * tinted_mean(material.layers[i])[channel];
        }
    }
    return blended;
}

} // namespace

ColourRecipe make_recipe(const Material& material, const MaterialSettings& settings, double anchor_m, double texel_m) {
    ColourRecipe recipe{settings.blend == Blend::height ? settings.blend_sharpness : std::nullopt,
                        settings.colour_map_mode == ColourMapMode::replace, anchor_m};
    for (const Layer& layer : material.layers) {
        // A repeat of only a few texels would show as a grid, so it is left at its mean.
        const double texels = layer.tile_size_m < 8 * texel_m ? 1 : layer.tile_size_m / texel_m;
        const auto side = [&](int most) { return static_cast<int>(std::min<double>(texels, most)); };
        for (const int texture : {layer.texture, layer.height ? layer.height->texture : layer.texture}) {
            const Image8& image = layer_textures(material)[texture].image;
            if (Image8& tile = recipe.tiles[{texture, layer.tile_size_m}]; tile.values.empty()) {
                tile = resize_tiling(image, side(image.width), side(image.height));
            }
        }
    }
    return recipe;
}

Double3 base_colour_at(const ColourRecipe& recipe, const ColourSources& sources, double x_m, double z_m) {
    const Material& material = sources.material;
    const Blended layers =
        material.layers.empty() ? Blended{{1, 1, 1}, {1, 1, 1}} : blended_layers(recipe, sources, x_m, z_m);
    Double3 colour = layers.colour;
    if (recipe.is_of_layers_alone) {
        return colour;
    }
    for (int channel = 0; !sources.colour_map.values.empty() && channel < 3; ++channel) {
        const Image8& map = sources.colour_map;
        const auto read = [&](int which) { return texel_over(sources.field, map, which, x_m, z_m) / 255; };
        colour[channel] *= read(channel) / (recipe.replaces ? std::max(layers.mean[channel], least_mean_colour) : 1) +
                           (map.channels == 4 ? 1 - read(3) : 0);
    }
    const double height = material.gradient.empty() ? 0 : surface_m(sources.field, x_m, z_m);
    for (int channel = 0; !material.gradient.empty() && channel < 3; ++channel) {
        double factor = material.gradient.front().colour[channel];
        for (const GradientStep& step : material.gradient) {
            factor = mix(factor, step.colour[channel], smooth_ramp(height, step.heights_m.low, step.heights_m.high));
        }
        colour[channel] *= factor;
    }
    return colour;
}

} // namespace terrabake
