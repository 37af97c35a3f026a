#pragma once

// What a tile above the chunks does differently from a chunk.

#include "mesh/attributes.hpp"
#include "tiles/tree.hpp"

namespace terrabake {

/// All the samples that the tile's ground depends on: its own, and about a hundredth of its width more all round.
[[nodiscard]] SampleWindow far_tile_window(const Heightfield& shape, const TileLevel& level, ChunkId id);

struct FarSurface {
    Heightfield field; ///< the window that it was meshed from, which for a large tile is of a reduced map
    Surface surface;
    double error_m = 0; ///< the largest, at any of the terrain's own samples
};

/// Meshes a tile to its level's bound, with the borders that its neighbours of that level have. The memory that this
/// takes does not grow with the tile's size.
[[nodiscard]] FarSurface mesh_far_ground(const HeightSource& heights, const TileLevel& level, ChunkId id,
                                         Tolerance tolerance, Effort effort);

/// Takes the slopes over 1/128 of the tile each way, since one boulder under a vertex must not shade a triangle 100 m
/// wide.
void widen_normals(ChunkMesh& mesh, const Heightfield& field, const TileLevel& level);

} // namespace terrabake
