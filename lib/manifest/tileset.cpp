#include "manifest/tileset.hpp"

#include "manifest/json_text.hpp"
#include "manifest/keys.hpp"
#include "manifest/layout.hpp"

namespace terrabake {
namespace {

constexpr int tileset_version = 2;

/// A tile, with the archives that hold what belongs to it.
struct TreePlace {
    const Manifest::Tile* tile = nullptr;
    std::string archive;       ///< of its file
    std::string maps_archive;  ///< of its pages, which may be an ancestor's
    std::string below_archive; ///< of its children, or of a chunk's grass
};

struct TilesetFile {
    const Manifest& manifest;
    const Manifest::Tile& root;
    std::vector<TreePlace>& subtrees; ///< those that it leaves to other files
    bool is_top = false;
};

TreePlace place_under(const Manifest& manifest, const TreePlace& parent, const Manifest::Tile& tile) {
    const bool shares_pages = parent.tile != nullptr && parent.tile->maps == tile.maps;
    return {&tile, parent.below_archive, shares_pages ? parent.maps_archive : parent.below_archive,
            tile.level >= manifest.settings.region_level.value_or(0) ? tile_archive(tile.level, tile.id)
                                                                     : parent.below_archive};
}

/// The lowest four levels share a file, and above them each two, so that the first file is small whatever the
/// terrain's size. A root with only one level over such a cut keeps what is under it.
bool starts_subtree(int level, int root_level) {
    return level >= 3 && level % 2 == 1 && root_level > level + 1;
}

/// 3D Tiles have z up, where glTF's (x, y, z) is (x, -z, y).
std::array<double, 12> volume_of(const Box& box) {
    const Double3 centre = centre_m(box);
    const auto half = [&](int axis) { return (box.max[axis] - box.min[axis]) / 2; };
    return {centre[0], -centre[2], centre[1], half(0), 0, 0, 0, half(2), 0, 0, 0, half(1)};
}

void write_extras(JsonText& io, const Manifest& manifest, const TreePlace& place) {
    const Manifest::Tile& tile = *place.tile;
    const auto name_archive = [&](const char* key, const std::string& archive) {
        manifest.settings.archive ? io(key, archive) : void();
    };
    io("level", tile.level);
    io("x", tile.id.x);
    io("z", tile.id.z);
    io("triangles", tile.triangles);
    io("vertices", tile.vertices);
    io("bytes", tile.bytes);
    name_archive("archive", place.archive);
    io.maybe("material", tile.material);
    if (tile.map_pixels) {
        io("maps", tile.maps);
        io("map_pixels", tile.map_pixels);
        name_archive("maps_archive", place.maps_archive);
    }
    io.maybe("sheets", tile.sheets);
    if (tile.level == 0) {
        const Manifest::Chunk& chunk = manifest.chunks.at(tile.id.z * manifest.grid[0] + tile.id.x);
        io("origin_m", chunk.origin_m);
        if (chunk.grass) {
            io("grass", chunk.grass);
            name_archive("grass_archive", place.below_archive);
        }
    }
}

void write_tile(JsonText& io, const TilesetFile& file, const TreePlace& place) {
    const Manifest::Tile& tile = *place.tile;
    const auto write_content = [&](const std::string& other) {
        // Every file but the top one is in the tiles' own folder.
        const std::string uri = file.is_top ? other : other.substr(std::string_view(tile_folder).size());
        io.object("content", [&](JsonText& content) { content("uri", uri); });
    };
    io.object("boundingVolume", [&](JsonText& volume) { volume.derived("box", volume_of(tile.bounds_m)); });
    io("geometricError", tile.geometric_error_m);
    if (starts_subtree(tile.level, file.root.level)) {
        file.subtrees.push_back(place);
        write_content(subtree_file(tile.name));
        if (file.manifest.settings.archive) {
            io.object("extras",
                      [&](JsonText& extras) { extras.derived("archive", subtree_archive(tile.level, tile.id)); });
        }
        return;
    }
    write_content(tile.file);
    io.object("extras", [&](JsonText& extras) { write_extras(extras, file.manifest, place); });
    if (!tile.children.empty()) {
        io.text += R"(,"children":[)";
        for (const int child : tile.children) {
            io.separate();
            io.text += '{';
            write_tile(io, file, place_under(file.manifest, place, file.manifest.tiles[child]));
            io.text += '}';
        }
        io.text += ']';
    }
}

/// The part of the manifest that a game needs, none of which grows with the terrain.
void write_terrain_extras(JsonText& io, const Manifest& manifest) {
    io("settings", manifest.settings);
    io("heightmap", manifest.heightmap);
    io.object("grid", [&](JsonText& grid) {
        grid("chunks_x", manifest.grid[0]);
        grid("chunks_z", manifest.grid[1]);
    });
    io("bounds_m", manifest.quadtree.at(0).bounds_m);
    io("materials", manifest.materials);
    io.maybe("scenery", manifest.scenery);
    io.maybe("grass", manifest.grass);
    io.maybe("actors", manifest.actors);
    io.maybe("layer_map", manifest.layer_map);
    io.maybe("scatter", manifest.scatter);
}

std::string tileset_text(const TilesetFile& file, const TreePlace& root) {
    std::string text = fmt::format(
        R"({{"asset":{{"version":"1.1","extras":{{"format":"terrabake-tileset","version":{}}}}})", tileset_version);
    JsonText io{text, false};
    // The error of drawing nothing.
    io.derived("geometricError",
               file.is_top ? distance_m(file.root.bounds_m.min, file.root.bounds_m.max) : file.root.geometric_error_m);
    if (file.is_top) {
        io.object("extras", [&](JsonText& extras) { write_terrain_extras(extras, file.manifest); });
    }
    io.object("root", [&](JsonText& tile) {
        tile.derived("refine", std::string("REPLACE"));
        write_tile(tile, file, root);
    });
    return text + "}\n";
}

/// Writes subtrees of one level, and returns those that they leave to further files.
std::vector<TreePlace> write_subtrees(const Manifest& manifest, std::span<const TreePlace> roots,
                                      const FileSink& sink) {
    std::map<std::string, std::vector<const TreePlace*>> by_archive;
    for (const TreePlace& root : roots) {
        by_archive[subtree_archive(root.tile->level, root.tile->id)].push_back(&root);
    }
    std::vector<TreePlace> below;
    for (const auto& [archive, places] : by_archive) {
        ArchiveFiles files;
        for (const TreePlace* root : places) {
            const std::string text = tileset_text({manifest, *root->tile, below}, *root);
            files[subtree_file(root->tile->name)].assign(text.begin(), text.end());
        }
        write_files(files, manifest.settings.archive ? archive : "", sink);
    }
    return below;
}

} // namespace

void write_tileset(const Manifest& manifest, const FileSink& sink) {
    const Manifest::Tile& root = manifest.tiles.front();
    std::vector<TreePlace> subtrees;
    sink(tileset_file, bytes_of(tileset_text({manifest, root, subtrees, true},
                                             place_under(manifest, {nullptr, {}, {}, root_archive()}, root))));
    while (!subtrees.empty()) {
        subtrees = write_subtrees(manifest, subtrees, sink);
    }
}

} // namespace terrabake
