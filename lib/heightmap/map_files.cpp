#include "formats/gis/dataset.hpp"
#include "formats/texture.hpp"
#include "heightmap/gis_map.hpp"
#include "heightmap/sources.hpp"
#include "heightmap/terrain3d.hpp"
#include "terrabake/error.hpp"

#include <fmt/ranges.h>

namespace terrabake {
namespace fs = std::filesystem;

std::vector<fs::path> tiles_of_map(const fs::path& map) {
    return is_set(map) ? files_of_set(map, GisContent::pictures) : std::vector{map};
}

std::vector<fs::path> maps_named_in(const BuildSettings& settings) {
    std::vector maps{settings.detail_mask,         settings.holes,
                     settings.material.colour_map, settings.landscape.water.mask,
                     settings.landscape.lava.mask, settings.landscape.grass.mask};
    std::ranges::copy(settings.material.splats, std::back_inserter(maps));
    std::ranges::transform(settings.material.layers, std::back_inserter(maps), &LayerSettings::weight_map);
    std::ranges::transform(settings.landscape.scatter, std::back_inserter(maps), &ScatterSettings::mask);
    std::erase(maps, fs::path());
    return maps;
}

std::vector<fs::path> map_files(const fs::path& map) {
    if (is_terrain3d(map)) {
        return terrain3d_files(map);
    }
    // The build will say that a folder is empty, and a watch must see the first tile come.
    std::vector files = is_set(map) && !map_exists(map) ? std::vector<fs::path>() : tiles_of_map(map);
    for (std::size_t i = 0, tiles = files.size(); i < tiles; ++i) {
        const fs::path tile = files[i];
        std::ranges::copy(gis_sidecars(tile), std::back_inserter(files));
        std::ranges::copy(texture_sidecars(tile), std::back_inserter(files));
    }
    // Its date changes when a tile is added.
    if (std::error_code absent; fs::is_directory(map, absent)) {
        files.push_back(map.has_filename() ? map : map.parent_path());
    }
    return files;
}

bool map_exists(const fs::path& map) try {
    std::error_code absent;
    return fs::exists(tiles_of_map(map)[0], absent);
} catch (const Error&) {
    return false;
}

bool is_gis_map(const fs::path& map) {
    return is_set(map) || is_gis_picture(map);
}

Digest gis_map_digest(const fs::path& map) {
    const std::vector<fs::path> tiles = tiles_of_map(map);
    Hasher hasher;
    for (const fs::path& tile : tiles) {
        hasher.add(bytes_of(digest_of_file(tile).value_or(Digest{})));
        // Those of text count by what is read from them, since Git changes their line ends and QGIS adds statistics.
        for (const fs::path& beside : gis_sidecars(tile)) {
            if (const std::string kind = extension_of(beside); kind == ".hdr") {
                hasher.add(bytes_of(read_text_file(beside)));
            } else if (kind == ".msk" || kind == ".ige" || kind == ".adf") {
                hasher.add(bytes_of(digest_of_file(beside).value_or(Digest{})));
            }
        }
    }
    for (const GisFile& file : open_gis_files(tiles, GisContent::pictures)) {
        const auto [corner, across, down] = grid_of(file).cells;
        const std::array place{corner[0], corner[1], across[0], across[1], down[0], down[1]};
        const BandRoles& roles = file.roles;
        hasher.add(bytes_of(fmt::format("{:.12g} {} {} {} {} {} {} {} {};", fmt::join(place, " "), crs_terms(file.crs),
                                        file.type, file.scale, file.offset, roles.colours, roles.alpha, roles.bits,
                                        roles.no_data)));
        hasher.add(bytes_of(roles.palette));
    }
    return hasher.digest();
}

} // namespace terrabake
