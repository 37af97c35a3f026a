#pragma once

// Just where an artist has put the copies of a model, from a CSV, a GIS file of points or a Terrain3D folder.

#include "base/digest.hpp"
#include "formats/gis/features.hpp"
#include "formats/terrain3d/regions.hpp"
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

/// Those of one mesh, as near as one scale and an up above the horizon allow. Any that is off the terrain is left out
/// with a warning.
[[nodiscard]] std::vector<Place> places_of_instances(std::span<const Terrain3dInstance> instances, int mesh,
                                                     const TerrainPlace& terrain, Double2 terrain_m,
                                                     std::vector<std::string>& warnings);

} // namespace terrabake
