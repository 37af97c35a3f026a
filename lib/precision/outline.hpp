#pragma once

#include "gltf/scene.hpp"
#include "precision/device.hpp"

namespace terrabake {

[[nodiscard]] inline Double2 on_plan(const Double3& from, const Double3& to) {
    return {to[0] - from[0], to[2] - from[2]};
}

/// The edges of a part that have a triangle on one side only.
struct Outline {
    struct Vertex {
        Double3 at_m;                                  ///< world
        std::array<Float3, position_storages> moves_m; ///< under each way to store positions
    };
    std::vector<Vertex> vertices;
    std::vector<std::array<std::uint32_t, 2>> edges; ///< all with their triangle on the same hand, on the plan
    double width_m = 0;                              ///< of the part
};

/// `worlds_m` has the part's vertices under each way to store them.
[[nodiscard]] Outline outline_of(const Part& part, const std::array<std::vector<Double3>, position_storages>& worlds_m);

} // namespace terrabake
