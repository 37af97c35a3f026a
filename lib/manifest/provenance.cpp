#include "manifest/provenance.hpp"

#include "formats/gis/zipped_files.hpp"
#include "formats/texture.hpp"
#include "gltf/linked_files.hpp"
#include "heightmap/maps.hpp"
#include "heightmap/metres.hpp"
#include "heightmap/terrain3d.hpp"
#include "manifest/checksums.hpp"
#include "material/layer_files.hpp"
#include "paths/path_file.hpp"
#include "scatter/places.hpp"
#include "settings/features.hpp"
#include "settings/project.hpp"

namespace terrabake {
namespace {

/// Of a glTF file and those that it names.
std::string model_checksum(const std::filesystem::path& path) {
    Hasher hasher;
    for (const std::filesystem::path& file : gltf_files(path)) {
        hasher.add(bytes_of(extension_of(file) == ".gltf" ? digest_of(bytes_of(read_text_file(file)))
                                                          : digest_of_file(file).value_or(Digest{})));
    }
    return checksum_text(hasher.digest());
}

/// Line ends and the way that an image is saved do not count.
std::string input_checksum(const BuildSettings& settings, const std::filesystem::path& file) {
    if (std::error_code absent; !std::filesystem::exists(file_on_disk(file), absent)) {
        return unknown_input;
    }
    if (std::ranges::count(model_files(settings), file) > 0) {
        return model_checksum(file);
    }
    if (std::ranges::count(place_files(settings), file) > 0) {
        return checksum_text(places_digest(read_place_file(file)));
    }
    if (std::ranges::count(files_of_paths(settings.landscape, &PathSettings::file), file) > 0) {
        return checksum_text(paths_digest(read_path_file(file)));
    }
    return file == settings.shading.hook ? checksum_text(digest_of(bytes_of(read_text_file(file))))
                                         : image_checksum(read_texture(file));
}

/// Of a colour map, splat map, weight map or mask.
std::string map_checksum(const std::filesystem::path& map, const InputChecksums& known) {
    if (!map_exists(map)) {
        return unknown_input;
    }
    if (is_gis_map(map)) {
        return checksum_text(gis_map_digest(map));
    }
    if (known.contains(map)) {
        return known.at(map);
    }
    // Of one that is as large as a huge heightmap, a build may have decoded only a part.
    bool is_whole = true;
    const TextureSource image = read_texture_part(map, [&](std::int64_t width, std::int64_t height) {
        is_whole = std::max(width, height) <= max_texture_side;
        return is_whole ? PixelBox{0, 0, static_cast<int>(width), static_cast<int>(height)} : PixelBox{0, 0, 1, 1};
    });
    return is_whole ? image_checksum(image.texels) : checksum_text(digest_of_file(map).value_or(Digest{}));
}

} // namespace

Flags recorded_settings(const BuildSettings& settings, const InputChecksums& known) {
    const auto checksum_of = [&](const std::filesystem::path& file) {
        return known.contains(file) ? known.at(file) : input_checksum(settings, file);
    };
    Flags flags = flags_affecting(Affects::output, flags_of(settings));
    flags.erase("--heightmap");
    const std::vector<std::filesystem::path> maps = maps_named_in(settings);
    // One such folder is often named many times.
    InputChecksums folders;
    flags = with_paths(flags, [&](const std::filesystem::path& path) {
        if (is_terrain3d(path)) {
            return folders.contains(path) ? folders[path] : folders[path] = checksum_text(terrain3d_digest(path));
        }
        return std::ranges::count(maps, path) > 0 ? map_checksum(path, known)
               : is_texture_set(path)             ? ""
                                                  : checksum_of(path);
    });
    for (std::size_t i = 0; i < settings.material.layers.size(); ++i) {
        if (const LayerSettings& layer = settings.material.layers[i]; is_texture_set(layer.file)) {
            // The names say what each image is for.
            std::string contents;
            for (const std::filesystem::path& file : files_of(with_files_found(layer, map_uses(settings)))) {
                const bool named = file == layer.normal_map || file == layer.roughness_map || file == layer.height_map;
                contents += named ? "" : file.stem().string() + '/' + checksum_of(file);
            }
            flags.at("--layer")[i] = checksum_text(digest_of(bytes_of(contents)));
        }
    }
    return flags;
}

std::string heights_checksum(const HeightSource& heights, const Heightfield& around) {
    Hasher hasher;
    hasher.add(bytes_of(std::array{heights.shape.columns, heights.shape.rows}));
    for_each_band(heights, [&](const Heightfield& band) { hasher.add(bytes_of(in_metres<float>(band).values)); });
    if (!heights.read({}).holes.empty()) {
        for_each_band(heights, [&](const Heightfield& band) { hasher.add(bytes_of(band.holes)); });
    }
    if (!around.floats.empty()) {
        hasher.add(bytes_of(around.floats));
    }
    return checksum_text(hasher.digest());
}

Flags recorded_overrides(const std::filesystem::path& project, const Flags& flags) {
    BuildSettings settings = read_project(project);
    const Flags own = flags_affecting(Affects::output, flags_of(settings));
    apply_flags(flags, settings);
    if (flags_affecting(Affects::output, flags_of(settings)) == own) {
        return {};
    }
    return with_paths(flags_affecting(Affects::output, flags), [&](const std::filesystem::path& file) {
        const std::string way = path_from_project(project, file);
        return file.is_absolute() && (way.starts_with("../") || std::filesystem::path(way).is_absolute())
                   ? unknown_input
                   : way;
    });
}

} // namespace terrabake
