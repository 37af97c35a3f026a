#include "material/layer_arrays.hpp"

#include "base/parallel.hpp"
#include "material/layer_sets.hpp"
#include "material/pack.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace terrabake {
namespace {

bool has_surface_maps(const Material& material) {
    return std::ranges::any_of(material.layers, [](const Layer& layer) { return layer.normal || layer.roughness; });
}

/// The slices lie one under the other in an image, which no engine imports beyond a texture's longest side.
int slice_side(const BuildSettings& settings, Material& material) {
    int longest = 4;
    for (const Texture& texture : material.set_sources) {
        longest = std::max({longest, texture.image.width, texture.image.height});
    }
    // One that is just over a power of two is not worth four times the memory.
    const auto wanted = static_cast<int>(
        std::bit_floor<unsigned>(std::min(longest + longest / 2, settings.textures.max_side.value_or(INT_MAX))));
    const auto most = static_cast<int>(std::bit_floor(max_texture_side / material.layers.size()));
    if (wanted > most) {
        material.warnings.push_back(
            fmt::format("{0} layers share one texture, so each is scaled down to {1} pixels; give fewer, or "
                        "--max-texture-size {1} to say that this is meant",
                        material.layers.size(), most));
    }
    return std::min(wanted, most);
}

std::uint8_t slice_byte(double steps) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(steps, 0.0, 255.0)));
}

/// `maps` may be empty. `roughness` is for a layer that has no map of it.
void fill_slices(const Material& material, int slice, double roughness, Image8& colours, Image8& maps) {
    const Layer& layer = material.layers[slice];
    const int side = colours.width;
    std::map<int, Image8> images;
    for (const std::optional<MapPlace>& place :
         {std::optional(MapPlace{layer.texture}), layer.height, layer.roughness, layer.normal}) {
        if (place && !images.contains(place->texture)) {
            images[place->texture] = resize_tiling(material.set_sources[place->texture].image, side, side);
        }
    }
    const Image8& own = images.at(layer.texture);
    for (int i = 0; i < side * side; ++i) {
        const auto [y, x] = std::div(i, side);
        const auto mapped = [&, x = x, y = y](const std::optional<MapPlace>& place, int channel, double otherwise) {
            return place ? texel_of(images.at(place->texture), x, y)[place->channel + channel] : otherwise;
        };
        const auto colour = texel_of(colours, x, slice * side + y);
        Double3 untinted{};
        for (int channel = 0; channel < 3; ++channel) {
            untinted[channel] = texel_of(own, x, y)[layer.channel.value_or(channel)];
            colour[channel] = slice_byte(untinted[channel] * std::max(layer.tint[channel], least_baked_tint));
        }
        if (colours.channels == 4) {
            const double height = mapped(layer.height, 0, luma(untinted)) / 255 * layer.gain - layer.bias;
            colour[3] = slice_byte(255 * std::max(height, least_layer_height) / 2);
        }
        if (!maps.values.empty()) {
            std::ranges::copy(std::array{slice_byte(mapped(layer.normal, 0, 128)),
                                         slice_byte(mapped(layer.normal, 1, 128)),
                                         slice_byte(mapped(layer.roughness, 0, 255 * roughness))},
                              texel_of(maps, x, slice * side + y).begin());
        }
    }
}

} // namespace

bool needs_layer_sets(const BuildSettings& settings, const Material& material) {
    if (material.layers.size() > max_plain_layers) {
        return true;
    }
    std::set<std::pair<int, double>> fetches;
    for (const Layer& layer : material.layers) {
        for (const std::optional<MapPlace>& place :
             {std::optional(MapPlace{layer.texture}), layer.height, layer.roughness, layer.normal}) {
            fetches.emplace(place ? place->texture : layer.texture, layer.tile_size_m);
        }
    }
    // A palette costs more with sets than it does without.
    return material.layers.size() > set_layers &&
           fetches.size() > set_layers + (has_surface_maps(material) ? 1U : 0U) && !settings.material.vertex_weights &&
           settings.material.palettes.empty() && !any_engine(settings.engines, &EngineTraits::runs_on_es2);
}

void make_layer_arrays(const BuildSettings& settings, Material& material) {
    material.set_sources = std::exchange(material.textures, {});
    const std::vector<LayerSettings>& asked = settings.material.layers;
    const auto count = static_cast<int>(material.layers.size());
    const int side = slice_side(settings, material);
    const bool has_maps = has_surface_maps(material) ||
                          (has_highlights(settings.shading) && std::ranges::any_of(asked, [](const LayerSettings& one) {
                               return one.roughness.has_value();
                           }));
    Image8 colours = make_raster<std::uint8_t>(side, count * side, settings.material.blend == Blend::height ? 4 : 3);
    Image8 maps = has_maps ? make_raster<std::uint8_t>(side, count * side, 3) : Image8();
    parallel_for(count, [&](int slice) {
        fill_slices(material, slice, asked[slice].roughness.value_or(plain_roughness(settings.shading)), colours, maps);
    });
    material.textures.push_back(
        {.name = layer_array_name, .image = std::move(colours), .repeats = true, .slices = count});
    if (has_maps) {
        material.textures.push_back(
            {.name = map_array_name, .image = std::move(maps), .repeats = true, .slices = count});
    }
}

} // namespace terrabake
