#pragma once

// The part in a build of roads, rivers and pads.

#include "bake/bake.hpp"
#include "heightmap/place.hpp"

namespace terrabake {

/// Reads their lines, and finds their heights on the ground as it is without them. `levels_m` are the water's, or no
/// source. The roads' textures must be among the inputs already.
[[nodiscard]] Works plan_works(const BuildSettings& settings, const TerrainPlace& terrain, const HeightSource& ground,
                               const RasterSource<float>& levels_m, Inputs& inputs);

/// What the shaped heightmap loses in its 16 bits, which the mesh leaves room for. 0 if it is not asked for.
[[nodiscard]] double heights_rounding_m(const BuildPlan& plan);

/// The paths for a game, and the shaped heightmap if it is asked for.
void write_works(Bake& bake);

} // namespace terrabake
