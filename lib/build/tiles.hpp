#pragma once

// The part of the tile tree and its pages in a build.

#include "build/levels.hpp"

namespace terrabake {

/// Writes every page but the root's, which are the material's own textures.
void put_pages(Bake& bake);

/// From the tile's own folder, the image that a glTF viewer draws it with. Empty if there is none.
[[nodiscard]] std::string viewer_page_uri(const BuildPlan& plan, int level, ChunkId id);

/// By level, and then row by row. A tile without a file has no name.
using TileEntries = std::vector<std::vector<Manifest::Tile>>;

[[nodiscard]] TileEntries no_tile_entries(const BuildPlan& plan);

/// With all but its children and its bytes, and with only its own bounds.
[[nodiscard]] Manifest::Tile describe_tile(const BuildPlan& plan, int level, ChunkId id, const KeptChunk& kept);

/// Joins the tiles into the manifest's tree, adds them to the report, and writes the tileset.
void finish_tiles(Bake& bake, TileEntries entries);

} // namespace terrabake
