#include "heightmap/place.hpp"

#include <fmt/format.h>

namespace terrabake {

std::string extent_text(const TerrainPlace& terrain, Double2 size_m) {
    const auto [x_m, z_m] = terrain.origin_m;
    return fmt::format("x from {} to {} and z from {} to {}, in metres{}", x_m, x_m + size_m[0], z_m, z_m + size_m[1],
                       terrain.origin_m == Double2() ? " from its top left corner" : "");
}

void to_terrain_m(std::span<Double2> points, const Crs& crs, const GeoGrid& terrain, Double2 size_m) {
    // The shift between two datums goes by the terrain alone, so that no point has a say in where another lands.
    const std::array<Double2, 2> corners{
        place_of(terrain.cells, 0, 0),
        place_of(terrain.cells, static_cast<double>(terrain.columns), static_cast<double>(terrain.rows))};
    std::array corners_in_crs = corners;
    reprojection(terrain.crs, crs)(corners_in_crs);
    reprojection(crs, terrain.crs, corners_in_crs, corners)(points);
    const Double2 middle = middle_of(terrain);
    for (Double2& point : points) {
        // Longitudes may count from -180 or from 0.
        if (terrain.crs.kind == Crs::Kind::geographic) {
            point[0] = middle[0] + std::remainder(point[0] - middle[0], 360 / terrain.crs.unit);
        }
        const Double2 cells = cells_to(terrain.cells, point);
        // Millimetres hide the last bits in which maths libraries differ.
        const auto along_m = [&](int axis, std::int64_t samples) {
            return std::round(1000 * size_m[axis] * (cells[axis] - 0.5) / static_cast<double>(samples - 1)) / 1000;
        };
        point = {along_m(0, terrain.columns), along_m(1, terrain.rows)};
    }
}

} // namespace terrabake
