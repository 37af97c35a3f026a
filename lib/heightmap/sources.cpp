#include "heightmap/sources.hpp"

#include "base/fail.hpp"
#include "formats/raw_layout.hpp"
#include "heightmap/crop.hpp"
#include "heightmap/formats.hpp"
#include "heightmap/gis_heights.hpp"
#include "heightmap/read.hpp"
#include "heightmap/terrain3d.hpp"
#include "heightmap/tiles.hpp"

namespace terrabake {
namespace fs = std::filesystem;
namespace {

HeightmapSettings for_file(HeightmapSettings settings, const fs::path& file) {
    settings.file = file;
    return settings;
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// In the order of their names.
std::vector<fs::path> entries_of(const fs::path& folder) {
    std::error_code unreadable;
    std::vector<fs::path> entries(fs::directory_iterator(folder, unreadable), {});
    std::ranges::sort(entries);
    return entries;
}

std::string start_of(const fs::path& file) {
    return first_bytes(file, 16);
}

/// The first in the folders within that one, down to so many levels; or empty.
fs::path tile_under(const fs::path& folder, GisContent content, int levels) {
    for (const fs::path& inner : entries_of(folder)) {
        if (!is_folder(inner) || inner.filename().string().starts_with('.')) {
            continue;
        }
        std::vector<fs::path> files = entries_of(inner);
        // Tables and notes are seldom tiles, and nothing is opened for a warning.
        std::erase_if(files, [](const fs::path& file) {
            return is_folder(file) || extension_of(file) == ".csv" || extension_of(file) == ".txt";
        });
        if (const std::vector grids = grids_among(files, content, start_of); !grids.empty()) {
            return grids[0];
        }
        if (fs::path deeper = levels > 1 ? tile_under(inner, content, levels - 1) : ""; !deeper.empty()) {
            return deeper;
        }
    }
    return {};
}

/// Whether each states a place, and not all the same one.
bool are_placed_apart(const std::vector<GisFile>& files) {
    return std::ranges::all_of(files, &GisFile::has_place) && std::ranges::any_of(files, [&](const GisFile& file) {
               return file.grid->corner != files.front().grid->corner;
           });
}

/// Tiles go by their coordinates, and only without those by the numbers in their names.
Samples read_set(const HeightmapSettings& settings) {
    const std::vector<fs::path> paths = files_of_set(settings.file, GisContent::heights);
    const bool numbered = has_tile_numbers(settings.file) && !is_folder(settings.file);
    const auto plain =
        std::ranges::find_if(paths, [&](const fs::path& path) { return !is_georeferenced(for_file(settings, path)); });
    if (plain == paths.end()) {
        std::vector<GisFile> files = open_gis_files(paths, GisContent::heights);
        if (!numbered || files.size() == 1 || are_placed_apart(files)) {
            return read_gis_heights(std::move(files), settings);
        }
    } else if (paths.size() == 1) {
        return read_file_samples(for_file(settings, paths[0]));
    } else if (!numbered) {
        bad_input("{}: it is not georeferenced, so it has no place among the other tiles; move it away, or name the "
                  "tiles by a pattern with {{x}} and {{y}} for their numbers",
                  plain->string());
    }
    HeightmapSettings whole = settings;
    whole.crop_m.reset();
    Samples samples = read_tiles(whole);
    apply_crop(samples, settings);
    return samples;
}

} // namespace

bool is_set(const fs::path& path) {
    return is_folder(path) || is_tile_pattern(path);
}

std::vector<fs::path> files_of_set(const fs::path& set, GisContent content) {
    const bool folder = is_folder(set);
    std::vector<fs::path> files = folder ? entries_of(set) : matching_files(set);
    // Where the name is left open, so is the kind of file.
    if (folder || set.string().ends_with('*')) {
        std::erase_if(files, is_folder);
        const std::vector grids = grids_among(files, content, start_of);
        std::erase_if(files, [&](const fs::path& file) {
            const bool mapped_png = extension_of(file) == ".png" && !gis_sidecars(file).empty() && is_gis_file(file);
            return file.filename().string().starts_with('.') ||
                   !(std::ranges::binary_search(grids, file) || mapped_png);
        });
    }
    if (files.empty() && folder) {
        bad_input("{}: the folder holds no georeferenced tiles and no regions of Terrain3D; name a file{}",
                  set.string(), content == GisContent::heights ? ", or a pattern such as 'map_x{x}_y{y}.png'" : "");
    }
    if (files.empty() || std::ssize(files) > max_tiles) {
        bad_input("{}: {} files match this pattern, and a set has 1 to {}; write {}", set.string(), files.size(),
                  max_tiles,
                  content == GisContent::heights ? "{x} and {y} in the places of a tile's numbers"
                                                 : "* where the tiles' names differ");
    }
    return files;
}

std::optional<std::string> tiles_left_out(const fs::path& set, GisContent content) {
    const fs::path tile = is_folder(set) ? tile_under(set, content, 4) : "";
    if (tile.empty()) {
        return std::nullopt;
    }
    return fmt::format(
        "tiles in subfolders, such as {}, are left out; if they belong to it, move them up beside the others",
        tile.lexically_relative(set).generic_string());
}

Samples read_samples(const HeightmapSettings& settings) {
    if (is_terrain3d(settings.file)) {
        return read_terrain3d_samples(settings);
    }
    if (std::ranges::count(std::array{".res", ".tres", ".tscn"}, extension_of(settings.file)) > 0) {
        bad_input("{}: it is one of Godot's files; for a Terrain3D terrain, give the folder that is its Data Directory",
                  settings.file.string());
    }
    Samples samples = is_set(settings.file) ? read_set(settings) : read_file_samples(settings);
    if (samples.info.format == "raw" && samples.info.type == "u16" && !settings.raw_type) {
        settle_sign(samples);
    }
    if (const std::optional<std::string> left_out = tiles_left_out(settings.file, GisContent::heights)) {
        samples.info.warnings.push_back("the heightmap's " + *left_out);
    }
    return samples;
}

std::vector<fs::path> heightmap_files(const HeightmapSettings& settings) {
    if (is_terrain3d(settings.file)) {
        return terrain3d_files(settings.file);
    }
    std::vector files =
        is_set(settings.file) ? files_of_set(settings.file, GisContent::heights) : std::vector{settings.file};
    for (std::size_t i = 0, maps = files.size(); i < maps; ++i) {
        const fs::path map = files[i];
        if (!is_raw(for_file(settings, map))) {
            std::ranges::copy(gis_sidecars(map), std::back_inserter(files));
        } else if (std::error_code ignored; !settings.raw_size && fs::is_regular_file(sidecar_of(map), ignored)) {
            files.push_back(sidecar_of(map));
        }
    }
    // Its date changes when a tile is added.
    if (is_folder(settings.file)) {
        files.push_back(settings.file.has_filename() ? settings.file : settings.file.parent_path());
    }
    return files;
}

} // namespace terrabake
