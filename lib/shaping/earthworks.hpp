#pragma once

// The ground on and beside the works. On a facet it has the facet's height. Beside one it is left as it is, unless it
// is further above or below than a bank could reach.

#include "shaping/bed.hpp"
#include "shaping/works.hpp"

namespace terrabake {

/// A road or a pad is level this far beyond its edge, so that a vertex on half floats can lie just outside it.
constexpr double verge_m = 0.1;

/// A bank that has not met the ground steepens, so as to meet it within this.
constexpr double longest_bank_m = 64;

/// Of a place whose ground is at `ground_m`, by the facets within `reach_m`.
[[nodiscard]] double shaped_height_m(const Works& works, Double2 at_m, double ground_m, double reach_m);

/// Lets the mesh off each facet on which something else has the say, such as a river's side under a pad.
void release_overruled_facets(Works& works);

/// `beds` and the works' cut and fill together. `ground` has those beds carved already.
[[nodiscard]] Beds with_earthworks(const Beds& beds, const HeightSource& ground, const Works& works);

/// The levels of the water, with a river's where that is higher. It refers to the works.
[[nodiscard]] RasterSource<float> with_river_levels(const RasterSource<float>& levels_m, const Heightfield& shape,
                                                    const Works& works);

} // namespace terrabake
