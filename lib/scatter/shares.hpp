#pragma once

// Where grass and models may stand.

#include "liquid/flood.hpp"

namespace terrabake {

/// From 0 to 1, of a map whose outer texel centres lie on the terrain's rim.
[[nodiscard]] inline double map_at(const Heightfield& field, const Image8& map, int channel, double x_m, double z_m) {
    return texel_over(field, map, channel, x_m, z_m) / 255;
}

/// Blending by height shows a layer only where it outweighs the others, and so does what stands on it. It counts
/// from 1.
[[nodiscard]] inline double layer_share(const Heightfield& field, const Material& material, int layer, double x_m,
                                        double z_m) {
    return material.layers.empty() ? 1 : smooth_ramp(map_at(field, material.weights, layer - 1, x_m, z_m), 0.3, 0.9);
}

[[nodiscard]] inline bool is_flooded(const Heightfield& field, std::span<const Flood> floods, const Double3& at_m) {
    constexpr double dry_above_m = 0.05;
    return std::ranges::any_of(
        floods, [&](const Flood& flood) { return at_m[1] < level_at(field, flood, at_m[0], at_m[2]) + dry_above_m; });
}

} // namespace terrabake
