#include "material/layer_maps.hpp"

#include "base/fail.hpp"
#include "material/pack.hpp"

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
        bad_input("{} {} is in colour; give a gray image, or alpha for the {}", flag, file.string(),
                  std::string_view(flag) == "--height-map" ? "layer's own" : "normal map's");
    }
    return to_gray(image);
}

/// Most of its texels must be about a unit long, and point out of the surface.
bool holds_normals(const Image16& image) {
    std::size_t sound = 0;
    for (std::size_t i = 0; image.channels >= 3 && i < image.values.size(); i += image.channels) {
        const auto part = [&](int axis) { return image.values[i + axis] / 32767.5 - 1; };
        const double square = part(0) * part(0) + part(1) * part(1) + part(2) * part(2);
        sound += part(2) > 0.3 && square > 0.4 && square < 1.7 ? 1 : 0;
    }
    return 10 * sound > 7 * texel_count(image) && has_colour(image);
}

/// On any relief, the slope along x changes down the image as the slope down the image changes along x. Which way
/// green counts then decides whether red and green agree in that or oppose each other.
bool green_points_down(const Image8& normals) {
    std::int64_t agreement = 0;
    std::int64_t most = 0;
    for (int y = 1; y + 1 < normals.height; ++y) {
        for (int x = 1; x + 1 < normals.width; ++x) {
            const std::int64_t red = texel_of(normals, x, y + 1)[0] - texel_of(normals, x, y - 1)[0];
            const std::int64_t green = texel_of(normals, x + 1, y)[1] - texel_of(normals, x - 1, y)[1];
            agreement += 2 * red * green;
            most += red * red + green * green;
        }
    }
    return 4 * agreement > most;
}

Image8 normals_of(const Image16& image, const LayerSettings& found, std::vector<std::string>& warnings) {
    if (!holds_normals(image)) {
        bad_input("--normal-map {} is no normal map, which is mostly light blue; give one in tangent space",
                  found.normal_map.string());
    }
    Image8 normals = channels_from(image, 0, 2);
    const bool seems_directx = found.normal_convention == NormalConvention::automatic && green_points_down(normals);
    if (seems_directx) {
        warnings.push_back(
            fmt::format("{} has the slopes of a DirectX normal map, and is read as one; settle that with "
                        "--normal-convention",
                        found.normal_map.filename().string()));
    }
    const bool flip = seems_directx || found.normal_convention == NormalConvention::directx;
    for (std::size_t i = 1; flip && i < normals.values.size(); i += 2) {
        normals.values[i] = 255 - normals.values[i];
    }
    return normals;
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
    const auto read = [&](const char* flag, const std::filesystem::path& file) {
        Image16 map = read_image(file);
        if (map.width != image.width || map.height != image.height) {
            bad_input("{} {} is {} x {}, and its layer {} is {} x {}; give maps of the layer's size", flag,
                      file.string(), map.width, map.height, found.file.filename().string(), image.width, image.height);
        }
        return map;
    };
    const auto is_also = [](const std::filesystem::path& file, const std::filesystem::path& other) {
        std::error_code absent;
        return std::filesystem::equivalent(file, other, absent);
    };
    const Image16 normals = found.normal_map.empty() ? Image16() : read("--normal-map", found.normal_map);
    if (!found.normal_map.empty()) {
        maps.normal = normals_of(normals, found, maps.warnings);
    }
    if (const std::filesystem::path& file = found.roughness_map; !file.empty()) {
        const char* flag = "--roughness-map";
        const Image16 map = file == found.normal_map ? normals : read(flag, file);
        maps.roughness = is_also(file, found.normal_map)                    ? alpha_of(map, flag, file)
                         : has_roughness_in_green(file) && map.channels > 2 ? channels_from(map, 1, 1)
                                                                            : gray_of(map, flag, file);
    }
    if (const std::filesystem::path& file = found.height_map; !file.empty()) {
        const char* flag = "--height-map";
        const Image16 map = file == found.file ? image : read(flag, file);
        maps.height = is_also(file, found.file) ? alpha_of(map, flag, file) : gray_of(map, flag, file);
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
