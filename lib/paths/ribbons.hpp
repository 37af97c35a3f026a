#pragma once

// The meshes that run along a course: a road's texture, and a river's water. Each chunk or tile has its own part.

#include "liquid/source.hpp"
#include "shaping/works.hpp"

namespace terrabake {

/// A chunk or a tile.
struct RibbonPlace {
    Area area;
    Double3 origin_m{};
    double bound_m = 0; ///< of its ground
    bool is_far = false;
};

/// All the works that the ribbons of an area depend on lie in this.
[[nodiscard]] Area ribbon_reach(const Area& area);

/// The textured roads of one table, cut along the triangles of `ground` so that they lie on just that mesh. It has no
/// triangles if there are none, and no name.
[[nodiscard]] ChunkMesh road_decal(const Works& works, int table, const RibbonPlace& place, const ChunkMesh& ground);

/// Adds the rivers to the sheets of the water: to that of its level, so that they take no draw call, or else as one of
/// that name. A normal leans the way that the water flows. A far tile gives its `ground`, which they then stay above.
void add_river_water(std::vector<ChunkMesh>& sheets, const std::string& name, const Works& works,
                     const LiquidSource& water, const RibbonPlace& place, const ChunkMesh* ground);

} // namespace terrabake
