#pragma once

// The part in a build of the sheets that lie on the ground: water, lava, and roads' textures.

#include "bake/bake.hpp"
#include "bake/meshing.hpp"
#include "liquid/source.hpp"

namespace terrabake {

/// One for each liquid. They refer to the plan and the sources.
[[nodiscard]] std::vector<LiquidSource> liquid_sources(const BuildPlan& plan, const Sources& sources);

/// All those of the tile that has this ground.
[[nodiscard]] std::vector<EncodedSheet> encoded_tile_sheets(const BuildPlan& plan, const Sources& sources, int level,
                                                            const FinishedMesh& ground);

[[nodiscard]] Manifest::Sheet describe_sheet(const EncodedSheet& sheet, const std::string& file);

/// Without --hlod: the sheets of those chunks of each liquid's own grid that start in the region, and the roads on its
/// chunks.
void add_plain_sheets(RegionWork& work, std::span<const FinishedMesh> finest);

/// Without --hlod: a file for each of their materials.
void write_liquid_files(Bake& bake);

} // namespace terrabake
