#include "material/layers.hpp"

#include "material/pack.hpp"

#include <fmt/format.h>

#include <cmath>

namespace terrabake {
namespace {

// Grass, rock, sand, snow, earth, moss, gravel and clay, for layers that average a little over mid-gray.
constexpr std::array<Rgb, 8> ground_tints{{{0.52F, 0.72F, 0.3F},
                                           {0.76F, 0.72F, 0.68F},
                                           {1, 0.9F, 0.66F},
                                           {1, 1, 1},
                                           {0.66F, 0.5F, 0.34F},
                                           {0.34F, 0.52F, 0.28F},
                                           {0.62F, 0.64F, 0.66F},
                                           {0.9F, 0.56F, 0.38F}}};

// More would not show from where the far scale does.
constexpr int max_far_side = 512;

std::uint64_t channel_sum(const auto& image, int channel) {
    std::uint64_t sum = 0;
    for (std::size_t i = channel; i < image.values.size(); i += image.channels) {
        sum += image.values[i];
    }
    return sum;
}

double to_thousandths(double value) {
    return std::round(1000 * value) / 1000;
}

Rgb default_tint(const Image16& image, const Image8& gray, LayerMode mode, int slot) {
    const double brightness = 257.0 * static_cast<double>(channel_sum(gray, 0));
    if (brightness == 0 || !has_colour(image)) {
        return ground_tints[slot % ground_tints.size()];
    }
    // With this tint the layer has the average colour of its source.
    Rgb tint{1, 1, 1};
    for (int channel = 0; mode == LayerMode::packed && channel < 3; ++channel) {
        tint[channel] =
            static_cast<float>(to_thousandths(static_cast<double>(channel_sum(image, channel)) / brightness));
    }
    return tint;
}

/// Spreads the layer's heights by about a third either side of 1, whatever its contrast.
void level_heights(const Image8& gray, Layer& layer) {
    double squares = 0;
    for (const std::uint8_t value : gray.values) {
        squares += value * value;
    }
    const auto texels = static_cast<double>(gray.values.size());
    const double mean = static_cast<double>(channel_sum(gray, 0)) / texels / 255;
    const double deviation = std::sqrt(std::max(squares / texels / (255 * 255) - mean * mean, 0.0));
    // The floor keeps the eight-bit steps of an almost even layer from being taken for relief.
    layer.gain = to_thousandths(0.35 / std::max(deviation, 0.05));
    layer.bias = to_thousandths(mean * layer.gain - 1);
}

} // namespace

LayerSource read_layer(const BuildSettings& settings, int slot, const ImageReader& read_image) {
    const MapUses uses = map_uses(settings);
    const LayerSettings asked = with_files_found(settings.material.layers[slot], uses);
    const LayerMode mode = settings.material.layer_mode;
    const Image16 image = read_image(asked.file);
    LayerSource source{to_gray(image), {}, read_maps(asked, image, uses, read_image)};
    if (settings.material.layers[slot].roughness_map.empty()) {
        dull_wet_look(source.maps, asked.roughness_map);
    }
    source.layer.name = asked.file.stem().string();
    source.layer.tint = asked.tint ? *asked.tint : default_tint(image, source.image, mode, slot);
    source.layer.tile_size_m = asked.tile_size_m.value_or(settings.detail_size_m);
    level_heights(source.maps.height.values.empty() ? source.image : source.maps.height, source.layer);
    if (mode == LayerMode::colour) {
        source.image = to_rgb(image);
    }
    for (int channel = 0; channel < 3; ++channel) {
        const auto sum = static_cast<double>(channel_sum(source.image, channel % source.image.channels));
        source.layer.mean[channel] =
            static_cast<float>(to_thousandths(sum / 255 / static_cast<double>(texel_count(image))));
    }
    return source;
}

void place_layers(std::vector<LayerSource> sources, Material& material) {
    const std::size_t each = !sources.empty() && sources.front().image.channels == 1 ? max_packed_layers : 1;
    std::vector<Image8> images;
    std::vector<LayerMaps> maps;
    for (LayerSource& source : sources) {
        const std::size_t place = std::ranges::find(images, source.image) - images.begin();
        if (place == images.size()) {
            images.push_back(std::move(source.image));
        }
        source.layer.texture = static_cast<int>(material.textures.size() + place / each);
        source.layer.channel = each > 1 ? std::optional(static_cast<int>(place % each)) : std::nullopt;
        material.layers.push_back(source.layer);
        maps.push_back(std::move(source.maps));
    }
    for (std::size_t first = 0; first < images.size(); first += each) {
        if (each == 1) {
            material.textures.push_back({fmt::format("layer{}", first + 1), std::move(images[first]), true});
        } else {
            material.textures.push_back(
                {first == 0 ? "layers" : fmt::format("layers{}", first / each + 1),
                 pack_channels(std::span(images).subspan(first, std::min(each, images.size() - first))), true});
        }
    }
    place_maps(maps, material);
}

Texture far_texture(const Material& material) {
    std::vector<Image8> grays;
    for (const Layer& layer : std::span(material.layers).first(std::min(material.layers.size(), max_packed_layers))) {
        const Image8& image = layer_textures(material)[layer.texture].image;
        const auto side = [](int texels) {
            return static_cast<int>(std::bit_floor<unsigned>(std::min(texels, max_far_side)));
        };
        const Image8 small = resize_tiling(image, side(image.width), side(image.height));
        const double mean = std::max(luma(layer.mean), 1.0 / 255);
        Image8& gray = grays.emplace_back(make_raster<std::uint8_t>(small.width, small.height, 1));
        for (std::size_t i = 0; i < gray.values.size(); ++i) {
            const std::span texel = std::span(small.values).subspan(i * small.channels);
            const double value = layer.channel ? texel[*layer.channel] : luma(texel);
            gray.values[i] = static_cast<std::uint8_t>(std::lround(std::min(value / mean / 2, 255.0)));
        }
    }
    return {"far", pack_channels(grays), true};
}

} // namespace terrabake
