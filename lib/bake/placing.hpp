#pragma once

// The part in a build of models that have `places`.

#include "bake/plan.hpp"
#include "bake/record.hpp"

namespace terrabake {

/// With the turns and scales that the species' ranges add to those of the files.
[[nodiscard]] Footprints plan_footprints(const BuildPlan& plan);

/// Gives a species that has places their least and most scale, and their density where they stand thickest.
void fit_to_places(Species& species, int model, const Footprints& footprints);

/// Adds those whose foot is on the chunk to each model's instances. `ground` is null for a chunk that is all hole.
void place_on_chunk(const BuildPlan& plan, ChunkId id, const Heightfield& field, const Ground* ground,
                    std::vector<std::vector<BlockInstance>>& instances);

/// All the placed models that can matter to what stands or grows in the area.
[[nodiscard]] std::vector<const PlacedModel*> placed_around(const BuildPlan& plan, const Area& area);

} // namespace terrabake
