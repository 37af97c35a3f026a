#pragma once

#include "bake/inputs.hpp"
#include "heightmap/place.hpp"
#include "material/layer_maps.hpp"

namespace terrabake {

/// Adds the colour map, the painted weights and every mask to inputs that have their heights, layers and models, and
/// cuts the holes.
void read_ground_maps(const BuildSettings& settings, const TerrainPlace& place, const ImageReader& read_image,
                      Inputs& inputs);

} // namespace terrabake
