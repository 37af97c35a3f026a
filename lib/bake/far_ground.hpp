#pragma once

// From one level of the tree up, tiles read a baked colour and normal in the place of the layers.

#include "bake/plan.hpp"

namespace terrabake {

/// Settles that level, its distance and the recipe of its colour, if the bake has far ground.
void plan_far_ground(BuildPlan& plan);

[[nodiscard]] std::vector<TerrainTexture> far_ground_maps(const BuildPlan& plan, const MapInputs& inputs,
                                                          const MapSource& weights);

/// That of the tiles of a level, but for their cliffs.
[[nodiscard]] const Shader& ground_shader_at(const BuildPlan& plan, int level);

} // namespace terrabake
