#pragma once

// Where a liquid lies, and how it is coloured there.

#include "material/material.hpp"
#include "settings/looks.hpp"
#include "shaping/bed.hpp"

namespace terrabake {

/// For each sample, the height of the sheet over it, or not a number. Neighbours never have different heights.
using Flood = Raster<float>;

/// For each sample, the level up to which it would be flooded, or not a number outside the mask. `mask` may be null.
[[nodiscard]] Raster<float> liquid_levels_m(const Heightfield& field, const Look& look, const Image8* mask);

/// The sheet runs on under the shore: to where the ground is `margin_m` above it, and one sample more. `mask` may be
/// null. Throws a bad-input error if no sample is under the liquid.
[[nodiscard]] Flood make_flood(const Heightfield& field, const Look& look, const Image8* mask, double margin_m);

/// Where a mask ends on the flat ground that was given a bed, the sheet's rim would lie in that ground and flicker.
/// Such a pool sinks by a few centimetres.
void sink_under_flat_banks(Flood& flood, const Heightfield& field, const Beds& beds);

/// At the nearest sample.
[[nodiscard]] float level_at(const Heightfield& field, const Flood& flood, double x_m, double z_m);

/// Foam, surface and bed at a sample, from 0 to 1.
[[nodiscard]] Double3 liquid_weights(const Heightfield& field, const Flood& flood, const Look& look, int column,
                                     int row);

} // namespace terrabake
