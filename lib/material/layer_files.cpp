#include "material/layer_files.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "formats/gis/zipped_files.hpp"
#include "material/map_names.hpp"
#include "settings/features.hpp"

#include <algorithm>
#include <map>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

constexpr const char* in_alpha = "alpha";
constexpr const char* no_map = "none";

/// The best first, where a set has one image in several.
constexpr std::array image_extensions{".png", ".tga",  ".tif",  ".tiff", ".bmp", ".psd",
                                      ".jpg", ".jpeg", ".webp", ".exr",  ".dds"};

std::size_t rank_of_format(const fs::path& file) {
    return std::ranges::find(image_extensions, extension_of(file)) - image_extensions.begin();
}

/// Poly Haven keeps them in a folder of their own.
std::vector<fs::path> files_in_folder(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
    if (error) {
        bad_input("cannot read {}: {}", folder.string(), error.message());
    }
    files.insert(files.end(), fs::directory_iterator(folder / "textures", error), {});
    return files;
}

std::vector<fs::path> images_in(const fs::path& set) {
    std::vector<fs::path> images = is_archive(set) ? files_in_archive(set) : files_in_folder(set);
    std::erase_if(images, [](const fs::path& file) {
        return rank_of_format(file) == image_extensions.size() || file.filename().string().starts_with('.');
    });
    std::ranges::sort(images, {}, [](const fs::path& file) { return std::pair(rank_of_format(file), file); });
    return images;
}

/// The lowest is taken. Thumbnails lie deeper in an archive than the images themselves.
using Standing = std::tuple<std::ptrdiff_t, int, int>;

std::optional<Standing> standing_of(const fs::path& file, SetImage kind, NormalConvention wanted) {
    const std::optional<int> rank = rank_by_name(file, kind);
    if (!rank) {
        return std::nullopt;
    }
    const NormalConvention own = convention_by_name(file);
    const std::array order =
        wanted == NormalConvention::directx
            ? std::array{wanted, NormalConvention::automatic, NormalConvention::opengl}
            : std::array{NormalConvention::opengl, NormalConvention::directx, NormalConvention::automatic};
    return Standing{file_on_disk(file) != file ? std::distance(file.begin(), file.end()) : 0,
                    static_cast<int>(std::ranges::find(order, own) - order.begin()), *rank};
}

/// Empty if there is none.
fs::path best_of(std::span<const fs::path> images, SetImage kind, const char* flag,
                 NormalConvention wanted = NormalConvention::automatic) {
    std::multimap<Standing, fs::path> fitting;
    for (const fs::path& file : images) {
        if (const std::optional<Standing> standing = standing_of(file, kind, wanted)) {
            fitting.emplace(*standing, file);
        }
    }
    for (const auto& [standing, file] : fitting) {
        if (const auto& [lowest, best] = *fitting.begin(); standing == lowest && file.stem() != best.stem()) {
            bad_input("{} and {} are two images of one kind; keep one in the set, or name it with {}", best.string(),
                      file.filename().string(), flag);
        }
    }
    return fitting.empty() ? fs::path() : fitting.begin()->second;
}

void take_from_set(LayerSettings& layer, MapUses uses) {
    const std::vector images = images_in(layer.file);
    const fs::path set = std::exchange(layer.file, best_of(images, SetImage::colour, "--layer"));
    if (layer.file.empty()) {
        bad_input(
            "--layer {} has no colour image, with a name like Rock023_Color.jpg or rock_diff_2k.png; name the file",
            set.string());
    }
    if (uses.normal && layer.normal_map.empty()) {
        layer.normal_map = best_of(images, SetImage::normal, "--normal-map", layer.normal_convention);
        // The set may have only the other one.
        if (convention_by_name(layer.normal_map) != NormalConvention::automatic) {
            layer.normal_convention = NormalConvention::automatic;
        }
    }
    if (uses.roughness && layer.roughness_map.empty() && !layer.roughness) {
        layer.roughness_map = best_of(images, SetImage::roughness, "--roughness-map");
    }
    if (uses.height && layer.height_map.empty()) {
        layer.height_map = best_of(images, SetImage::height, "--height-map");
    }
}

std::string set_text(const LayerSettings& layer, std::size_t slot, MapUses uses) {
    const LayerSettings found = with_files_found(layer, uses);
    std::string text = fmt::format("layer {}, from {}\n", slot + 1, layer.file.string());
    const auto add = [&](const char* use, const std::string& names) {
        text += names.empty() ? "" : fmt::format("  {:<10} {}\n", use, names);
    };
    add("colour", found.file.filename().string());
    add("normal", found.normal_map.filename().string());
    add("roughness", found.roughness ? fmt::to_string(*found.roughness) : found.roughness_map.filename().string());
    add("height", found.height_map.filename().string());
    const std::vector taken = files_of(found);
    std::set<std::string> left;
    for (const fs::path& image : images_in(layer.file)) {
        const auto is_it = [&](const fs::path& file) {
            return fs::absolute(file).lexically_normal() == fs::absolute(image).lexically_normal();
        };
        if (std::ranges::none_of(taken, is_it)) {
            left.insert(image.lexically_relative(layer.file).generic_string());
        }
    }
    add("not taken", fmt::format("{}", fmt::join(left, ", ")));
    return text;
}

} // namespace

MapUses map_uses(const BuildSettings& settings) {
    const ShadingSettings& shading = settings.shading;
    return {needs_normal(shading), has_highlights(shading),
            settings.material.blend == Blend::height && settings.material.layers.size() > 1};
}

bool is_texture_set(const fs::path& path) {
    std::error_code absent;
    return fs::is_directory(path, absent) || is_archive(path);
}

LayerSettings with_files_found(LayerSettings layer, MapUses uses) {
    if (is_texture_set(layer.file)) {
        take_from_set(layer, uses);
    }
    if (layer.normal_convention != NormalConvention::automatic && layer.normal_map.empty() && uses.normal) {
        bad_input("--normal-convention is given for {}, which has no normal map; add --normal-map",
                  layer.file.string());
    }
    for (fs::path* map : {&layer.normal_map, &layer.roughness_map, &layer.height_map}) {
        if (*map == no_map) {
            map->clear();
        }
    }
    if (layer.roughness && !layer.roughness_map.empty()) {
        bad_input("--roughness and --roughness-map are both given for {}; keep one", layer.file.string());
    }
    if (layer.height_map == in_alpha) {
        layer.height_map = layer.file;
    }
    if (layer.roughness_map == in_alpha) {
        if (layer.normal_map.empty() && uses.roughness) {
            bad_input("--roughness-map alpha is that of the normal map, and {} has none; add --normal-map",
                      layer.file.string());
        }
        layer.roughness_map = layer.normal_map;
    }
    if (layer.normal_convention == NormalConvention::automatic) {
        layer.normal_convention = convention_by_name(layer.normal_map);
    }
    return layer;
}

std::vector<fs::path> files_of(const LayerSettings& found) {
    std::vector files{found.file};
    for (const fs::path& map : {found.normal_map, found.roughness_map, found.height_map}) {
        if (!map.empty() && std::ranges::count(files, map) == 0) {
            files.push_back(map);
        }
    }
    return files;
}

std::string texture_sets_text(const BuildSettings& settings) {
    std::string text;
    for (std::size_t slot = 0; slot < settings.material.layers.size(); ++slot) {
        if (const LayerSettings& layer = settings.material.layers[slot]; is_texture_set(layer.file)) {
            text += set_text(layer, slot, map_uses(settings)) + '\n';
        }
    }
    return text;
}

} // namespace terrabake
