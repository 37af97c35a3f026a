#pragma once

#include "terrabake/api.hpp"
#include "terrabake/settings.hpp"

#include <cstdint>
#include <string>

namespace terrabake {

/// How a heightmap is read. What the file and the settings together do not say is unset.
struct HeightmapInfo {
    std::string format;     ///< such as png, raw, tiff or hgt
    std::string type;       ///< of a sample in the file, such as u16, f32 or terrarium
    std::string byte_order; ///< little or big; empty unless the file is RAW with more than a byte a sample
    int tiles = 1;
    int columns = 0;
    int rows = 0;
    std::optional<std::array<double, 2>> size_m;    ///< along X and Z
    std::array<double, 2> values{};                 ///< the lowest and the highest as the file has them, without voids
    std::optional<std::array<double, 2>> heights_m; ///< the same as heights
    std::optional<int> bits_used;                   ///< of a file of whole numbers
    std::optional<double> step_m;                   ///< between the levels that the heights lie on
    std::int64_t voids = 0;
    std::int64_t hole_samples = 0;
    std::optional<double> smoothed_by_m; ///< the furthest that smoothing moved a sample
    std::vector<std::string> warnings;
    std::optional<std::string> crs{}; ///< the coordinate system, such as EPSG:32632, or else as WKT
    std::optional<std::string> crs_name{};
    std::optional<std::array<double, 2>> origin{};     ///< of the sample at x = z = 0 in that system: east, then north
    std::optional<std::array<int, 2>> whole_samples{}; ///< columns and rows of the map that a crop is taken from
    std::optional<std::array<double, 2>> world_origin_m{}; ///< x and z of the first sample in a game's world, unless 0
};

/// Needs no size or height, and counts voids where a build would refuse them. `max_error_m` is what the height step is
/// held against. Throws `Error`.
TERRABAKE_API HeightmapInfo info(const HeightmapSettings& settings, std::optional<double> max_error_m = {});

} // namespace terrabake
