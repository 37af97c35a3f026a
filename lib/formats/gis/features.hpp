#pragma once

// The points or lines of a GIS vector file, such as GeoJSON, a GeoPackage or a shapefile.

#include "formats/gis/crs.hpp"

#include <filesystem>

namespace terrabake {

/// An outline is a line, or the outer ring of a polygon.
enum class FeatureKind { points, lines, outlines };

/// One point or one line. A feature of several gives one of these for each.
struct GisFeature {
    int number = 0; ///< in its layer, from 1
    std::vector<Double2> points;
    std::vector<std::optional<double>> numbers; ///< one for each field that was asked for; unset if it has none
};

struct FeatureLayer {
    std::string name; ///< for messages: the file's, and its own if the file has several
    Crs crs;
    std::vector<std::string> fields; ///< all that it has, as `column_name` gives them
    std::vector<GisFeature> features{};
    int others = 0; ///< of another kind, or with no geometry
};

/// By its name. This does not load GDAL, nor does the next.
[[nodiscard]] bool is_feature_file(const std::filesystem::path& path);

/// It, and those beside it that are a part of it.
[[nodiscard]] std::vector<std::filesystem::path> feature_files(const std::filesystem::path& path);

/// Each layer that has geometry. Throws a bad-input error that names the file, and the feature that is at fault.
[[nodiscard]] std::vector<FeatureLayer> read_features(const std::filesystem::path& path, FeatureKind kind,
                                                      std::span<const std::string> fields);

} // namespace terrabake
