#pragma once

// Just where an artist has put the copies of a model, from a CSV or a GIS file of points.

#include "base/digest.hpp"
#include "formats/gis/features.hpp"
#include "heightmap/place.hpp"
#include "scatter/footprints.hpp"

namespace terrabake {

/// As it was read, without a terrain. A CSV is one layer, whose features are numbered by their lines.
struct PlaceFile {
    std::filesystem::path path;
    std::vector<FeatureLayer> layers;
};

/// Throws a bad-input error that names the file and the row, as does the last.
[[nodiscard]] PlaceFile read_place_file(const std::filesystem::path& path);

/// How the file was saved does not count, nor do its other columns.
[[nodiscard]] Digest places_digest(const PlaceFile& file);

/// `heights` has the holes cut. The points of a GIS file that are not on the ground are left out with a warning.
[[nodiscard]] std::vector<Place> places_on(const PlaceFile& file, const TerrainPlace& terrain,
                                           const HeightSource& heights, std::vector<std::string>& warnings);

} // namespace terrabake
