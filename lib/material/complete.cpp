#include "material/complete.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "material/base_colour.hpp"
#include "material/layers.hpp"
#include "material/relief.hpp"
#include "material/rules.hpp"
#include "settings/features.hpp"

namespace terrabake {
namespace {

// Weights from rules are smooth, and a phone is short of texture memory.
constexpr int max_generated_side = 1024;

/// Of weights from rules. Where they can be cut into pages, a larger terrain gets no less detail.
int generated_side(int samples, bool may_page) {
    const int for_pages = may_page ? static_cast<int>(std::bit_ceil<unsigned>((samples - 1) / 2)) : 0;
    return std::min(samples, std::max(max_generated_side, for_pages));
}

using TexelView = std::span<std::uint8_t>;

Image8 painted(int width, int height, int channels, const std::function<void(int x, int y, TexelView)>& paint) {
    Image8 image = make_raster<std::uint8_t>(width, height, channels);
    parallel_for(height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            paint(x, y, texel_of(image, x, y));
        }
    });
    return image;
}

/// `shares_at(x, y)` gives an array with a value from 0 to 1 for each channel.
Image8 image_of_shares(int width, int height, const auto& shares_at) {
    constexpr int channels = std::tuple_size_v<decltype(shares_at(0, 0))>;
    return painted(width, height, channels, [&](int x, int y, TexelView texel) {
        std::ranges::transform(shares_at(x, y), texel.begin(), [](double share) {
            return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
        });
    });
}

Image8 weights_from_rules(const MaterialSettings& settings, const Heightfield& field, Interval heights_m,
                          bool may_page) {
    const std::vector<std::optional<Rule>> rules = rules_of(settings, heights_m, false);
    const int width = generated_side(field.columns, may_page);
    const int height = generated_side(field.rows, may_page);
    return painted(width, height, static_cast<int>(rules.size()), [&](int x, int y, TexelView texel) {
        set_weights(texel,
                    weights_by_rule(field, rules, field.size_x_m * x / (width - 1), field.size_z_m * y / (height - 1)));
    });
}

Image8 paint_with_rules(const Image8& paint, const MaterialSettings& settings, const Heightfield& field,
                        Interval heights_m, bool may_page) {
    const std::vector<std::optional<Rule>> rules = rules_of(settings, heights_m, true);
    // Enlarging blurs the paint, which is not worth it for a few more texels.
    const auto side = [&](int texels, int samples) {
        const int for_rules = generated_side(samples, may_page);
        return 4 * texels >= 3 * for_rules ? texels : for_rules;
    };
    const int width = side(paint.width, field.columns);
    const int height = side(paint.height, field.rows);
    return painted(width, height, paint.channels, [&](int x, int y, TexelView texel) {
        const Double2 share{x / (width - 1.0), y / (height - 1.0)};
        Weights weights{};
        for (int layer = 0; layer < paint.channels; ++layer) {
            weights[layer] = texel_between(paint, share[0] * (paint.width - 1), share[1] * (paint.height - 1), layer);
        }
        set_weights(texel, with_rules(weights, field, rules, share[0] * field.size_x_m, share[1] * field.size_z_m));
    });
}

/// Each has a texel for every sample.
void add_maps(const MaterialSettings& settings, const ShadingSettings& shading, const Heightfield& field,
              double anchor_m, Material& material) {
    if ((!shading.maps.empty() || shading.lighting == Lighting::baked_map) &&
        std::max(field.columns, field.rows) > max_texture_side) {
        bad_input("{}: a map of {} x {} samples is over the limit of {} a side for a texture; bake it in parts",
                  shading.maps.empty() ? "--lighting baked-map" : "--bake", field.columns, field.rows,
                  max_texture_side);
    }
    const auto map = [&](const auto& shares_at) { return image_of_shares(field.columns, field.rows, shares_at); };
    const double across_m = spacing_x_m(field);
    const double down_m = spacing_z_m(field);
    if (is_baked(shading.lighting)) {
        const Double3 sun = sun_direction(shading.sun_degrees);
        Image8 shade =
            map([&](int x, int y) { return std::array{shade_at(field, sun, material.heights_m.high, x, y)}; });
        if (shading.lighting == Lighting::baked_map) {
            material.textures.push_back({"shade", std::move(shade)});
        } else {
            material.shade = std::move(shade);
        }
    }
    if (shading.maps.contains(BakedMap::normals)) {
        Image8 normals = map([&](int x, int y) {
            const Float3 normal = normal_at(field, x * across_m, y * down_m);
            return Double3{0.5 + normal[0] / 2.0, 0.5 + normal[1] / 2.0, 0.5 + normal[2] / 2.0};
        });
        material.textures.push_back({"normals", std::move(normals)});
    }
    if (shading.maps.contains(BakedMap::ridges)) {
        // Gentle and rugged ground both show, since the curve only nears black and white.
        Image8 ridges = map([&](int x, int y) {
            const double degrees = curvature_degrees(field, x * across_m, y * down_m);
            return std::array{0.5 + degrees / (std::abs(degrees) + 4) / 2};
        });
        material.textures.push_back({"ridges", std::move(ridges)});
    }
    if (shading.maps.contains(BakedMap::occlusion)) {
        material.textures.push_back(
            {"occlusion", map([&](int x, int y) { return std::array{open_sky(field, x, y)}; })});
    }
    if (shading.maps.contains(BakedMap::colour)) {
        const ColourRecipe recipe = make_recipe(field, material, settings, anchor_m, std::max(across_m, down_m));
        Image8 colour = map([&](int x, int y) { return base_colour_at(recipe, x * across_m, y * down_m); });
        material.textures.push_back({"colour", std::move(colour)});
    }
}

} // namespace

bool is_coloured(const Material& material) {
    return !material.layers.empty() || find_texture(material, colour_map_name) != nullptr;
}

void complete_weights(const MaterialSettings& settings, const Heightfield& field, bool may_page, Material& material) {
    material.heights_m = height_range_m(field, {0, field.columns - 1}, {0, field.rows - 1});
    if (!material.layers.empty() && material.weights.values.empty()) {
        material.weights = weights_from_rules(settings, field, material.heights_m, may_page);
    } else if (std::ranges::any_of(settings.layers,
                                   [](const LayerSettings& layer) { return layer.rule.has_value(); })) {
        material.weights = paint_with_rules(material.weights, settings, field, material.heights_m, may_page);
    }
}

void complete_textures(const MaterialSettings& settings, const ShadingSettings& shading, const Heightfield& field,
                       double anchor_m, Material& material) {
    material.gradient = make_gradient(shading.gradient, is_coloured(material), material.heights_m);
    if (!material.layers.empty() && !settings.vertex_weights) {
        std::ranges::move(splat_textures(material.weights, material.splat_uv), std::back_inserter(material.textures));
    }
    if (settings.far_tile_size_m) {
        material.textures.push_back(far_texture(material));
    }
    add_maps(settings, shading, field, anchor_m, material);
}

Texture grass_ground_texture(const MaterialSettings& settings, const Heightfield& field, const Material& material) {
    const auto side = [](int samples) {
        return static_cast<int>(std::bit_floor<unsigned>(std::clamp(samples, 64, 1024)));
    };
    const int width = side(field.columns);
    const int height = side(field.rows);
    // With texels as wide as the terrain, each layer has its mean colour. A tuft should not take that of one pebble.
    const ColourRecipe recipe = make_recipe(field, material, settings, 0, HUGE_VAL);
    const auto colour_at = [&](int x, int y) {
        return base_colour_at(recipe, field.size_x_m * x / (width - 1), field.size_z_m * y / (height - 1));
    };
    return {grass_ground_name, image_of_shares(width, height, colour_at)};
}

Bytes viewer_colour(const MaterialSettings& settings, const Heightfield& field, const Material& material,
                    const UvMapping& mapping, int most_side) {
    if (!is_coloured(material)) {
        return {};
    }
    const auto side = [&](int samples, int weights) {
        return std::min(static_cast<int>(std::bit_ceil<unsigned>(std::clamp(2 * std::max(samples, weights), 16, 1024))),
                        most_side);
    };
    const Texture* colour_map = find_texture(material, colour_map_name);
    const Image8& finest = colour_map != nullptr && colour_map->image.width > material.weights.width ? colour_map->image
                                                                                                     : material.weights;
    const std::array texels{side(field.columns, finest.width), side(field.rows, finest.height)};
    const Double2 size_m{field.size_x_m, field.size_z_m};
    const auto world_m = [&](int axis, int texel) {
        // A centred UV reaches the far half of the texture from below zero.
        const double middle = mapping.splat_offset[axis] + mapping.splat_per_m[axis] * size_m[axis] / 2;
        const double uv = middle + std::remainder((texel + 0.5) / texels[axis] - middle, 1);
        return std::clamp((uv - mapping.splat_offset[axis]) / mapping.splat_per_m[axis], 0.0, size_m[axis]);
    };
    const ColourRecipe recipe =
        make_recipe(field, material, settings, mapping.detail_anchor_m,
                    1 / std::min(texels[0] * mapping.splat_per_m[0], texels[1] * mapping.splat_per_m[1]));
    const auto colour_at = [&](int x, int y) { return base_colour_at(recipe, world_m(0, x), world_m(1, y)); };
    return encode_jpeg(image_of_shares(texels[0], texels[1], colour_at));
}

Bytes viewer_page(const ColourRecipe& recipe, const UvMapping& mapping, int pixels) {
    const Double2 size_m{recipe.field.size_x_m, recipe.field.size_z_m};
    const auto world_m = [&](int axis, int texel) {
        return std::clamp(((texel + 0.5) / pixels - mapping.splat_offset[axis]) / mapping.splat_per_m[axis], 0.0,
                          size_m[axis]);
    };
    const auto colour_at = [&](int x, int y) { return base_colour_at(recipe, world_m(0, x), world_m(1, y)); };
    return encode_jpeg(image_of_shares(pixels, pixels, colour_at));
}

} // namespace terrabake
