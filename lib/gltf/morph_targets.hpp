#pragma once

// A tile appears in the shape of its parent, and then moves to its own. Its morph targets are the parent's surface
// under each of its vertices. They depend on the vertex's place alone, so siblings agree on their border.

#include "mesh/attributes.hpp"

namespace terrabake {

struct MorphTargets {
    std::vector<float> rises_m; ///< how much higher the parent is; 0 for the foot of a skirt, which keeps seams closed
    std::vector<Float3> normals;
    std::vector<Rgba8> colours; ///< empty if the tile has none
};

/// A vertex over a hole of the parent is its own target.
[[nodiscard]] MorphTargets morph_targets(const ChunkMesh& tile, const ChunkMesh& parent);

/// Those by which a road's texture stays on a tile that has these.
[[nodiscard]] MorphTargets decal_morph_targets(const ChunkMesh& decal, const ChunkMesh& tile,
                                               const MorphTargets& targets);

} // namespace terrabake
