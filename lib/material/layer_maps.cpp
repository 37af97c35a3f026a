#include "material/layer_maps.hpp"

#include "base/fail.hpp"
#include "material/map_names.hpp"
#include "material/normal_map.hpp"
#include "material/pack.hpp"

#include <numeric>

namespace terrabake {
namespace {

constexpr int channels_a_texture = 4;

Image8 channels_from(const Image16& image, int first, int count) {
    Image8 result = make_raster<std::uint8_t>(image.width, image.height, count);
    for (std::size_t i = 0; i < result.values.size(); ++i) {
        result.values[i] = (image.values[i / count * image.channels + first + i % count] + 128) / 257;
    }
    return result;
}

Image8 alpha_of(const Image16& image, const char* flag, const std::filesystem::path& file) {
    Image8 alpha = channels_from(image, image.channels - 1, 1);
    if (image.channels % 2 != 0 || std::ranges::min(alpha.values) == 255) {
        bad_input("{}: {} has nothing in its alpha; give the map's own file", flag, file.string());
    }
    return alpha;
}

Image8 gray_of(const Image16& image, const char* flag, const std::filesystem::path& file) {
    if (has_colour(image)) {
        bad_input("{} {} is in colour; give a gray image, none, or alpha for the {}", flag, file.string(),
                  std::string_view(flag) == "--height-map" ? "layer's own" : "normal map's");
    }
    return to_gray(image);
}

Image8 roughness_of(const Image16& map, const std::filesystem::path& file, bool is_in_alpha) {
    const char* flag = "--roughness-map";
    Image8 roughness = is_in_alpha                                        ? alpha_of(map, flag, file)
                       : has_roughness_in_green(file) && map.channels > 2 ? channels_from(map, 1, 1)
                                                                          : gray_of(map, flag, file);
    if (is_gloss_map(file)) {
        std::ranges::transform(roughness.values, roughness.values.begin(), [](int gloss) { return 255 - gloss; });
    }
    return roughness;
}

/// One of the material's textures while it is being filled.
struct Host {
    int taken = 0;
    std::set<double> tile_sizes_m{}; ///< at which it is fetched anyway
};

void write_channels(Image8& image, int first, const Image8& map) {
    const Image8 fitted = resize_tiling(map, image.width, image.height);
    Image8 wider = make_raster<std::uint8_t>(image.width, image.height, std::max(image.channels, first + map.channels));
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        std::copy_n(&image.values[i * image.channels], image.channels, &wider.values[i * wider.channels]);
        std::copy_n(&fitted.values[i * map.channels], map.channels, &wider.values[i * wider.channels + first]);
    }
    image = std::move(wider);
}

/// In the layer's own texture if it can, and never where that would cost a fetch or shrink the map.
MapPlace place_map(const Image8& map, const Layer& layer, std::vector<Host>& hosts, std::vector<Texture>& textures) {
    const auto fits = [&](int index) {
        const Image8& image = textures[index].image;
        return hosts[index].taken + map.channels <= channels_a_texture &&
               hosts[index].tile_sizes_m.contains(layer.tile_size_m) && image.width >= map.width &&
               image.height >= map.height;
    };
    int index = fits(layer.texture) ? layer.texture : 0;
    while (index < std::ssize(hosts) && !fits(index)) {
        ++index;
    }
    if (index == std::ssize(hosts)) {
        const auto before =
            std::ranges::count_if(textures, [](const Texture& one) { return one.name.starts_with("maps"); });
        textures.push_back(
            {fmt::format("maps{}", before + 1), make_raster<std::uint8_t>(map.width, map.height, 3), true});
        hosts.push_back({0, {layer.tile_size_m}});
    }
    const MapPlace place{index, std::exchange(hosts[index].taken, hosts[index].taken + map.channels)};
    write_channels(textures[index].image, place.channel, map);
    return place;
}

} // namespace

LayerMaps read_maps(const LayerSettings& found, const Image16& image, MapUses uses, const ImageReader& read_image) {
    LayerMaps maps;
    const auto is_also = [](const std::filesystem::path& file, const std::filesystem::path& other) {
        std::error_code absent;
        return file == other || std::filesystem::equivalent(file, other, absent);
    };
    const auto fitted = [&](const Image8& map) { return resize_tiling(map, image.width, image.height); };
    const Image16 normals = found.normal_map.empty() ? Image16() : read_image(found.normal_map);
    if (!found.normal_map.empty()) {
        maps.normal = fitted(normals_of(normals, found, maps.warnings));
    }
    if (const std::filesystem::path& file = found.roughness_map; !file.empty()) {
        maps.roughness = fitted(
            roughness_of(file == found.normal_map ? normals : read_image(file), file, is_also(file, found.normal_map)));
    }
    if (const std::filesystem::path& file = found.height_map; !file.empty()) {
        const char* flag = "--height-map";
        const Image16 map = file == found.file ? image : read_image(file);
        maps.height = fitted(is_also(file, found.file) ? alpha_of(map, flag, file) : gray_of(map, flag, file));
    }
    if (found.roughness && !uses.roughness) {
        maps.warnings.push_back(fmt::format("the --roughness of {} shows only with --lighting engine or --specular",
                                            found.file.filename().string()));
    }
    const auto keep_if = [&](bool used, Image8& map, const char* kind, const char* need) {
        if (!used && !std::exchange(map, {}).values.empty()) {
            maps.warnings.push_back(fmt::format("the {} map of {} is left out, since it shows only with {}", kind,
                                                found.file.filename().string(), need));
        }
    };
    keep_if(uses.normal, maps.normal, "normal", "--lighting lambert or engine, --specular or --rim");
    keep_if(uses.roughness, maps.roughness, "roughness", "--lighting engine or --specular");
    keep_if(uses.height, maps.height, "height", "--blend height and a second layer");
    return maps;
}

void dull_wet_look(LayerMaps& maps, const std::filesystem::path& file) {
    // Photographed ground has 0.6 to 0.9.
    constexpr double wet_below = 0.45;
    constexpr double dry = 0.85;
    std::vector<std::uint8_t>& values = maps.roughness.values;
    const double mean = values.empty()
                            ? 1
                            : static_cast<double>(std::accumulate(values.begin(), values.end(), std::uint64_t{0})) /
                                  255 / static_cast<double>(values.size());
    if (mean >= wet_below) {
        return;
    }
    for (std::uint8_t& value : values) {
        value = 255 - std::lround((255 - value) * (1 - dry) / (1 - mean));
    }
    maps.warnings.push_back(fmt::format(
        "{} has a roughness of {:.2f}, at which ground shines like ice, so it was raised to {}; give the layer a "
        "--roughness of your choice, or name that file as its --roughness-map to keep the shine",
        file.filename().string(), mean, dry));
}

void place_maps(std::span<const LayerMaps> maps, Material& material) {
    std::vector<Layer>& layers = material.layers;
    std::vector<Host> hosts(material.textures.size());
    for (const Layer& layer : layers) {
        Host& host = hosts[layer.texture];
        host.taken = std::max(host.taken, layer.channel.value_or(2) + 1);
        host.tile_sizes_m.insert(layer.tile_size_m);
    }
    // Single channels go first, since they fit the gaps.
    for (const auto& [map, place] : {std::pair{&LayerMaps::height, &Layer::height},
                                     {&LayerMaps::roughness, &Layer::roughness},
                                     {&LayerMaps::normal, &Layer::normal}}) {
        for (std::size_t i = 0; i < layers.size(); ++i) {
            if (const Image8& image = maps[i].*map; !image.values.empty()) {
                const std::size_t first = std::ranges::find(maps, image, map) - maps.begin();
                layers[i].*place =
                    first < i ? layers[first].*place : place_map(image, layers[i], hosts, material.textures);
            }
        }
    }
    for (const LayerMaps& each : maps) {
        material.warnings.insert(material.warnings.end(), each.warnings.begin(), each.warnings.end());
    }
}

} // namespace terrabake
