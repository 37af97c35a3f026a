#pragma once

// What decides where grass and models may stand, over one area of the terrain.

#include "heightmap/area.hpp"
#include "liquid/flood.hpp"
#include "scatter/footprints.hpp"
#include "shaping/works.hpp"

namespace terrabake {

struct Habitat {
    Heightfield field; ///< with the margin that a rule's curvature reads
    Image8 weights;    ///< empty without layers
    std::vector<Flood> floods;
    const Footprints& footprints; ///< of the whole terrain, like the next
    const Works& works;
    Raster<float> shore_m{}; ///< empty unless a rule asks, like the next unless it is given
    Image8 grass_mask{};
};

using HabitatReader = std::function<Habitat(const Area&)>;

/// From 0 to 1, of a map whose outer texel centres lie on the terrain's rim.
[[nodiscard]] inline double map_at(const Heightfield& field, const Image8& map, int channel, double x_m, double z_m) {
    return texel_over(field, map, channel, x_m, z_m) / 255;
}

/// From 0 to 1. Blending by height shows a layer only where it outweighs the others, and so does what stands on it.
[[nodiscard]] inline double weight_presence(double weight) {
    return smooth_ramp(weight, 0.3, 0.9);
}

/// Layers count from 1, and as one, so that no gap opens where two of them meet. An empty list means any.
[[nodiscard]] inline double layers_presence(const Habitat& habitat, std::span<const int> layers, Double2 at_m) {
    if (layers.empty() || habitat.weights.values.empty()) {
        return 1;
    }
    double weight = 0;
    for (int layer = 1; layer <= habitat.weights.channels; ++layer) {
        weight += std::ranges::count(layers, layer) > 0
                      ? map_at(habitat.field, habitat.weights, layer - 1, at_m[0], at_m[1])
                      : 0;
    }
    return weight_presence(weight);
}

/// By a placed model, a road, a river or a pad.
[[nodiscard]] inline bool is_taken(const Habitat& habitat, const Double3& at_m, const Clearance& clearance) {
    return is_taken(habitat.footprints, at_m, clearance) ||
           is_on_works(habitat.works, plan_of(at_m), clearance.radius_m);
}

[[nodiscard]] inline bool is_flooded(const Habitat& habitat, const Double3& at_m) {
    constexpr double dry_above_m = 0.05;
    return std::ranges::any_of(habitat.floods, [&](const Flood& flood) {
        return at_m[1] < level_at(habitat.field, flood, at_m[0], at_m[2]) + dry_above_m;
    });
}

} // namespace terrabake
