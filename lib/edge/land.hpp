#pragma once

// The coarse land beyond the rim, as a map of the terrain and all that surrounds it.

#include "heightmap/read.hpp"
#include "material/shrink.hpp"

namespace terrabake {

/// The map's first sample is `surround` metres before the terrain's, on both axes. Where the heightmap was cropped, it
/// has the real land, as far as that goes. Beyond, the land is mirrored and bent. It sinks to `sea_m` at its far edge.
[[nodiscard]] Heightfield surrounding_land(const HeightmapSettings& settings, const Heightmap& heightmap,
                                           std::optional<double> sea_m, std::vector<std::string>& warnings);

/// The samples that this takes from beyond a crop. It is empty without a crop or a surround.
[[nodiscard]] Heightfield land_around_crop(const HeightmapSettings& settings, const Heightmap& heightmap);

struct LandMaps {
    Image8 colour;
    Image8 normals;
};

/// The land takes the colours that the terrain has at like heights and slopes, and near the rim those of the rim.
/// `colours` spans the terrain, and only some of its texels are read.
[[nodiscard]] LandMaps paint_land(const Heightfield& land, double surround_m, const MapSource& colours);

} // namespace terrabake
