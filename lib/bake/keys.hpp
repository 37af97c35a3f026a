#pragma once

// Digests of all that a result depends on. Inputs count as they were decoded, so no file can change unseen between
// being hashed and being read. Settings count as their provenance has them.

#include "bake/plan.hpp"
#include "bake/record.hpp"

namespace terrabake {

/// Of all the inputs and settings.
[[nodiscard]] Digest build_key(const Inputs& inputs);

/// Of the settings that are declared to affect chunks.
[[nodiscard]] Digest chunk_settings_key(const Provenance& provenance, bool float_colours);

/// For `BuildPlan::key`.
[[nodiscard]] Digest plan_key(const BuildPlan& plan);

/// Of all that a region goes by, but for what it reads of the sources. `habitat` is its record's.
[[nodiscard]] Digest region_key(const BuildPlan& plan, ChunkId region, const Area& habitat);

/// Of a chunk's mesh and figures at one level of detail.
[[nodiscard]] Digest chunk_key(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline);

/// Of the ground of a tile above the chunks, given the digest of the heights in its window.
[[nodiscard]] Digest far_ground_key(const Meshing& meshing, const FarReference& reference, const TileLevel& level,
                                    ChunkId id, const Digest& heights);

[[nodiscard]] Digest with_skirts(const Digest& ground_key, const SkirtPlans& skirts);

/// Row by row.
[[nodiscard]] std::vector<ChunkDigests> chunk_digests(const Sources& sources, const ChunkGrid& grid,
                                                      const SampleWindow& ids);

} // namespace terrabake
