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
    Double2 origin_m{};                     ///< of the first sample in a game's world, in which the user gives places
};

[[nodiscard]] inline Double2 from_world_m(const TerrainPlace& terrain, Double2 at_m) {
    return {at_m[0] - terrain.origin_m[0], at_m[1] - terrain.origin_m[1]};
}

/// The x and z that lie on it, for a message.
[[nodiscard]] std::string extent_text(const TerrainPlace& terrain, Double2 size_m);

/// Changes points of a system into x and z on a terrain of that grid and size. One that cannot be mapped is no number.
void to_terrain_m(std::span<Double2> points, const Crs& crs, const GeoGrid& terrain, Double2 size_m);

} // namespace terrabake
