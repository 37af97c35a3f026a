#pragma once

#include "mesh/attributes.hpp"
#include "mesh/uv_limit.hpp"

namespace terrabake {

/// Cuts UV2 into as few islands as keep it within reach, each shifted by whole repeats. Vertices on a cut are copied,
/// and nothing else changes. A triangle too large for any island is left centred on zero.
void split_islands(ChunkMesh& mesh, const UvMapping& mapping, const UvReach& reach);

} // namespace terrabake
