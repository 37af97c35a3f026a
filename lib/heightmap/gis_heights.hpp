#pragma once

// Georeferenced files, one or many, as the samples of one grid whose columns run east and whose rows run south.

#include "formats/gis/dataset.hpp"
#include "heightmap/samples.hpp"

namespace terrabake {

/// Of the crop, if there is one. The files' own samples are kept wherever they can be.
[[nodiscard]] Samples read_gis_heights(std::vector<GisFile> files, const HeightmapSettings& settings);

} // namespace terrabake
