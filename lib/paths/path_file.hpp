#pragma once

// The lines of roads, rivers and pads, from their tables or from the files that those name.

#include "base/digest.hpp"
#include "formats/gis/features.hpp"
#include "heightmap/place.hpp"
#include "shaping/curve.hpp"

namespace terrabake {

/// As it was read, without a terrain.
struct PathFile {
    std::vector<PathLine> lines;      ///< in the terrain's metres, each named by its place in the file
    std::vector<FeatureLayer> layers; ///< instead, those of a GIS file
};

/// Throws a bad-input error that names the file and the place in it.
[[nodiscard]] PathFile read_path_file(const std::filesystem::path& path);

/// How the file was saved does not count.
[[nodiscard]] Digest paths_digest(const PathFile& file);

/// It, and those that are a part of it.
[[nodiscard]] std::vector<std::filesystem::path> path_file_parts(const std::filesystem::path& path);

/// Those of one table, which `table` names. A GIS file's are cut off at the rim, and any other that leaves the terrain
/// gets a bad-input error, as does one with too few points.
[[nodiscard]] std::vector<PathLine> lines_on(const std::string& table, PathKind kind, const PathSettings& settings,
                                             const TerrainPlace& terrain, Double2 terrain_m,
                                             std::vector<std::string>& warnings);

} // namespace terrabake
