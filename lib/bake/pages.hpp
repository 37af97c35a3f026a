#pragma once

// The pages' part in a build.

#include "bake/levels.hpp"

namespace terrabake {

/// Writes every page but the root's, which are the material's own textures.
void put_pages(Bake& bake);

/// Names the tile's pages in its entry.
void describe_pages(const BuildPlan& plan, Manifest::Tile& tile);

/// From the tile's own folder, the image that a glTF viewer draws it with. Empty if there is none.
[[nodiscard]] std::string viewer_page_uri(const BuildPlan& plan, int level, ChunkId id);

} // namespace terrabake
