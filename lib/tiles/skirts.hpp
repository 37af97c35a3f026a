#pragma once

// Tiles of different levels have different borders on the line where they meet. A skirt is a vertical strip under a
// tile's border, deep enough to reach any of them. Its depth comes from the heights and the bounds, not from the other
// tiles' meshes, so that an edit far along the line changes nothing here.

#include "mesh/attributes.hpp"
#include "shaping/works.hpp"
#include "tiles/tree.hpp"

namespace terrabake {

struct SkirtPlan {
    double across_m = 0; ///< local
    /// Places along the side and heights, both local, below which the border of no tile beside it goes. Empty where
    /// only chunks meet, or nothing does.
    std::vector<Double2> lowest_m{};
    double shift_m = 0; ///< how far along the line half floats may move the border of such a tile
};

/// In the order of `sides_of`.
using SkirtPlans = std::array<SkirtPlan, 4>;

/// Reads the heights along the tile's sides, and up to 1/1024 of the coarsest tile on each line beyond their ends.
[[nodiscard]] SkirtPlans plan_skirts(const HeightSource& heights, std::span<const TileLevel> levels, int level,
                                     ChunkId id, const Works& works = {});

/// The skirts' vertices and triangles follow those of the ground, whose counts the mesh keeps.
void add_skirts(ChunkMesh& mesh, const SkirtPlans& plans);

} // namespace terrabake
