#pragma once

#include "heightmap/heightfield.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

struct Heightmap {
    Heightfield field;
    HeightmapInfo info;
};

/// `max_error_m` is what the height step is held against. Throws a bad-input error that names the cause.
[[nodiscard]] Heightmap load_heightmap(const HeightmapSettings& settings, double max_error_m);

[[nodiscard]] inline Heightfield read_heightmap(const HeightmapSettings& settings) {
    return load_heightmap(settings, 1e30).field;
}

/// The same without needing a size or a height, or refusing voids.
[[nodiscard]] HeightmapInfo describe_heightmap(const HeightmapSettings& settings, double max_error_m);

} // namespace terrabake
