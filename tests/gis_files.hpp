#pragma once

// Georeferenced files as GDAL writes them.

#include "fixtures.hpp"

namespace terrabake::tests {

struct GisMap {
    int columns = 23;
    int rows = 17;
    Shape value = [](int x, int z) { return std::round(100 + 300 * hills(3 * x, 3 * z)); };
    std::string type = "Float32"; ///< as GDAL names it
    std::array<double, 6> transform{500000, 10, 0, 5000000, 0, -10};
    std::string crs = "EPSG:32632"; ///< may be empty, like the next
    std::string unit{};
    double scale = 1;
    double offset = 0;
    std::optional<double> no_data{};
    std::function<bool(int column, int row)> masked{}; ///< for a mask beside the values
    std::vector<const char*> options{};
    std::vector<Shape> more_bands{};
    std::vector<std::string> roles{}; ///< of the first bands, as GDAL names them
    std::vector<Rgba8> palette{};
};

/// From one coordinate system to another, east first.
using Projection = std::function<Double2(Double2)>;
[[nodiscard]] Projection projection(const std::string& from, const std::string& to);

/// The centre of a cell.
[[nodiscard]] inline Double2 centre_of(const GisMap& map, double column, double row) {
    const std::array<double, 6>& t = map.transform;
    return {t[0] + (column + 0.5) * t[1] + (row + 0.5) * t[2], t[3] + (column + 0.5) * t[4] + (row + 0.5) * t[5]};
}

void write_gis(const fs::path& path, const std::string& driver, const GisMap& map);

/// Saves a file of points again, in another format and coordinate system.
void convert_features(const fs::path& from, const fs::path& to, const char* driver, const char* crs);

/// Moves every file of the folder into the archive.
void zip_folder(const fs::path& folder, const fs::path& archive);

} // namespace terrabake::tests
