#pragma once

// The scattered models' part in a build.

#include "bake/bake.hpp"

namespace terrabake {

/// Gives the plan its species and its footprints.
/// Throws a bad-input error if its instances would be too many.
void plan_species(BuildPlan& plan);

/// For each model, the instances that stand on a chunk's finest mesh.
[[nodiscard]] std::vector<std::vector<BlockInstance>>
scatter_on_chunk(const BuildPlan& plan, ChunkId id, const ScatterGround& scatter, const Ground& ground);

/// Writes the models, lists their blocks, and thins the instances that are far off.
void finish_scattering(Bake& bake);

} // namespace terrabake
