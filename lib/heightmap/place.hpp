#pragma once

#include "formats/gis/grid.hpp"
#include "formats/stored.hpp"

namespace terrabake {

/// Where a terrain's samples lie in the world and in their heightmap, which is what a map is laid over them by.
struct TerrainPlace {
    std::optional<GeoGrid> grid;            ///< a cell for each sample, if the heightmap states its place
    std::array<std::int64_t, 2> own_size{}; ///< the columns and rows of the whole heightmap
    PixelBox part;                          ///< the samples among those
    std::optional<GeoGrid> own_grid;        ///< instead of that, the heightmap's cells if the samples are others
};

/// Changes points of a system into x and z on a terrain of that grid and size. One that cannot be mapped is no number.
void to_terrain_m(std::span<Double2> points, const Crs& crs, const GeoGrid& terrain, Double2 size_m);

} // namespace terrabake
