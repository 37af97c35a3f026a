#pragma once

// The tile tree's part in a build.

#include "bake/levels.hpp"

namespace terrabake {

/// By level, and then row by row. A tile without a file has no name.
using TileEntries = std::vector<std::vector<Manifest::Tile>>;

[[nodiscard]] TileEntries no_tile_entries(const BuildPlan& plan);

/// With all but its children and its bytes, and with only its own bounds.
[[nodiscard]] Manifest::Tile describe_tile(const BuildPlan& plan, int level, ChunkId id, const KeptChunk& kept);

/// Joins the tiles into the manifest's tree, adds them to the report, and writes the tileset.
void finish_tiles(Bake& bake, TileEntries entries);

} // namespace terrabake
