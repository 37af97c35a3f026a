#pragma once

#include "base/raster_source.hpp"
#include "heightmap/heightfield.hpp"

namespace terrabake {

/// For each sample, how far it is on the plan from the nearest that lies under the liquid, up to `reach_m`.
[[nodiscard]] RasterSource<float> shore_distances_m(const HeightSource& heights, const RasterSource<float>& levels_m,
                                                    double reach_m);

} // namespace terrabake
