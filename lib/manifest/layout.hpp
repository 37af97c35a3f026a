#pragma once

// The names in an output folder, relative to it and with forward slashes.

#include "mesh/grid.hpp"

#include <fmt/format.h>

namespace terrabake {

constexpr const char* manifest_file = "manifest.json";
constexpr const char* cache_file = ".terrabake-cache";      ///< engines pass over a name with a leading dot
constexpr const char* cache_folder = ".terrabake-cache.d/"; ///< the rest of the cache, for a large terrain
constexpr const char* report_file = "report.json";
/// With --split. Otherwise each level's file holds it.
constexpr const char* viewer_file = "textures/viewer.jpg";

constexpr const char* tileset_file = "tileset.json";
constexpr const char* tile_folder = "tiles/";

constexpr const char* beds_file = "beds.bytes";

constexpr const char* paths_file = "paths.json";
constexpr const char* edge_file = "edge.glb";
constexpr const char* heights_file = "heights.png";
constexpr const char* tuft_file = "tuft.glb";
constexpr const char* instanced_grass_file = "grass.glb";

[[nodiscard]] inline bool is_cache_file(std::string_view name) {
    return name == cache_file || name.starts_with(cache_folder);
}

[[nodiscard]] inline std::string level_file(int level, const std::string& stem = "terrain") {
    return level == 0 ? stem + ".glb" : fmt::format("{}_lod{}.glb", stem, level);
}

/// The chunk's own with --split, and otherwise its level's.
[[nodiscard]] inline std::string mesh_file(bool split, ChunkId id, int level) {
    return split ? level_file(level, "chunks/" + chunk_name(id)) : level_file(level);
}

[[nodiscard]] inline std::string tile_file(const std::string& name) {
    return tile_folder + name + ".glb";
}

[[nodiscard]] inline std::string subtree_file(const std::string& tile_name) {
    return tile_folder + tile_name + ".json";
}

[[nodiscard]] inline std::string layer_block_file(std::array<int, 2> block) {
    return fmt::format("layers/layers_{}_{}.bytes", block[0], block[1]);
}

/// What a model's files, materials and textures are named after. They count from 1, since a model's own name may not
/// suit a URL.
[[nodiscard]] inline std::string scatter_stem(int index) {
    return fmt::format("model{}", index + 1);
}

[[nodiscard]] inline std::string scatter_model_file(int index) {
    return fmt::format("scatter/{}.glb", scatter_stem(index));
}

[[nodiscard]] inline std::string scatter_block_file(int index, int level, std::array<int, 2> block) {
    return fmt::format("scatter/{}{}_{}_{}.bytes", scatter_stem(index), level > 0 ? fmt::format("_far{}", level) : "",
                       block[0], block[1]);
}

[[nodiscard]] inline std::string grass_name(ChunkId id) {
    return fmt::format("grass_{}_{}", id.x, id.z);
}

[[nodiscard]] inline std::string cover_file(ChunkId id) {
    return fmt::format("grass/cover_{}_{}.bytes", id.x, id.z);
}

/// The chunk's own with --split. Unity loads no other ending as bytes.
[[nodiscard]] inline std::string grass_file(bool split, ChunkId id) {
    return split ? "chunks/" + grass_name(id) + ".bytes" : "grass.bytes";
}

// With --archive. docs/formats.md says what each holds.

constexpr const char* archive_folder = "archives/";
constexpr const char* lists_folder = "manifest/";
/// Godot exports a file as it is only if one of its importers claims the ending, and no other tool acts on this one.
constexpr const char* archive_ending = ".escn";

/// Of a name in the manifest's `files`, where an engine's import settings may lie beside it.
[[nodiscard]] inline bool is_game_archive(const std::string& name) {
    return name.starts_with(archive_folder) && name.ends_with(archive_ending);
}

/// The root tile's file.
[[nodiscard]] inline std::string root_archive() {
    return fmt::format("{}root{}", archive_folder, archive_ending);
}

/// For a region, all that lies under that tile. For a tile above the regions, its children's files and pages.
[[nodiscard]] inline std::string tile_archive(int level, ChunkId id) {
    return fmt::format("{}tiles_{}_{}_{}{}", archive_folder, level, id.x, id.z, archive_ending);
}

/// The one that holds the tileset's subtree from that tile down, with those of 4 by 4 tiles.
[[nodiscard]] inline std::string subtree_archive(int level, ChunkId id) {
    return fmt::format("{}tileset_{}_{}_{}{}", archive_folder, level, id.x / 4, id.z / 4, archive_ending);
}

/// The one that holds a block of a model that has `archive_blocks` of the finest along an archive's side.
[[nodiscard]] inline std::string scatter_archive(int level, std::array<int, 2> block, int archive_blocks) {
    return fmt::format("{}scatter_{}_{}{}", archive_folder, (block[0] << level) / archive_blocks,
                       (block[1] << level) / archive_blocks, archive_ending);
}

/// An archive with a part of the manifest's long lists. No game reads it, and no engine exports that ending.
[[nodiscard]] inline std::string list_file(int part) {
    return fmt::format("{}lists_{}.bin", lists_folder, part);
}

} // namespace terrabake
