#pragma once

// How high the hills stand around each place, so that a shader can tell whether they hide a sun that moves.
//
// The map has 3 x 3 tiles, row by row, each over the whole terrain with its outer texel centres on the rim. Channel c
// of tile t holds the sine of the horizon towards the azimuth (2 t + c) times 20 degrees. So one fetch has both
// directions beside any sun.

#include "base/raster_source.hpp"
#include "heightmap/heightfield.hpp"

namespace terrabake {

constexpr const char* horizon_name = "horizon";
constexpr int horizon_tiles_a_side = 3;

/// Without texels, and within that many of them a side.
[[nodiscard]] Image8 horizon_shape(const Heightfield& terrain, int most_texels);

/// As seen from the ground, or from any liquid over it.
[[nodiscard]] Image8 bake_horizon(const HeightSource& heights, std::span<const RasterSource<float>> liquid_levels_m,
                                  const Image8& shape);

} // namespace terrabake
