#pragma once

// The meshes beyond the rim: for the land and for the sea, a strip along each side. They are in no tile.

#include "liquid/source.hpp"

namespace terrabake {

/// `land` is from `surrounding_land`. Each strip starts on the rim, with a skirt that hides where the two differ.
[[nodiscard]] std::vector<ChunkMesh> land_strips(const HeightSource& heights, const Heightfield& land,
                                                 double surround_m);

/// Out to the horizon, and over any land's low ground. `land` has no samples if there is none.
[[nodiscard]] std::vector<ChunkMesh> sea_strips(const LiquidSource& water, const Heightfield& land, double surround_m);

} // namespace terrabake
