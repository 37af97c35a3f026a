#pragma once

// The pages' part in a build.

#include "bake/plan.hpp"
#include "manifest/archive.hpp"
#include "manifest/manifest.hpp"

namespace terrabake {

/// The files of one page, under the names that they have in the output. There are none if no tile reads it.
[[nodiscard]] ArchiveFiles page_files(const BuildPlan& plan, const std::string& map, PageId page, const Image8& image);

/// Adds a region's pages of one map: its own to `own_files`, and the rest to `files`. Returns the region's part of what
/// the levels above are made from. That is of the map itself if it stays whole, or if its pages start above the
/// regions, and otherwise of the regions' mip level.
[[nodiscard]] Image8 bake_region_map(const BuildPlan& plan, const TerrainTexture& map, ChunkId region,
                                     ArchiveFiles& files, ArchiveFiles& own_files);

/// Names the tile's pages in its entry.
void describe_pages(const BuildPlan& plan, Manifest::Tile& tile);

/// From the tile's own folder, the image that a glTF viewer draws it with.
[[nodiscard]] std::string viewer_page_uri(const BuildPlan& plan, int level, ChunkId id);

} // namespace terrabake
