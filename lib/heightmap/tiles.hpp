#pragma once

// A heightmap in many files, named by a pattern with {x} for the column and {y} or {z} for the row.

#include "heightmap/samples.hpp"

namespace terrabake {

struct TileSet {
    int across = 0;
    std::vector<std::filesystem::path> files; ///< row by row
};

[[nodiscard]] bool is_tile_pattern(const std::filesystem::path& file);

/// The files that the pattern matches, or the one file if it is none.
/// Throws a bad-input error that names a tile which is missing or there twice.
[[nodiscard]] TileSet find_tiles(const HeightmapSettings& settings);

/// The joined samples. Throws a bad-input error that names the tiles which do not fit each other.
[[nodiscard]] Samples read_tiles(const HeightmapSettings& settings);

} // namespace terrabake
