#include "base/geometry.hpp"

#include <algorithm>

namespace terrabake {

Box bounds_of(std::span<const Float3> positions, const Double3& origin_m) {
    Box box;
    for (const Float3& position : positions) {
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], origin_m[axis] + position[axis]);
            box.max[axis] = std::max(box.max[axis], origin_m[axis] + position[axis]);
        }
    }
    return box;
}

Box joined(const Box& a, const Box& b) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::min(a.min[axis], b.min[axis]);
        box.max[axis] = std::max(a.max[axis], b.max[axis]);
    }
    return box;
}

Double3 sun_direction(Double2 azimuth_and_elevation_degrees) {
    const double azimuth = azimuth_and_elevation_degrees[0] / degrees_per_radian;
    const double elevation = azimuth_and_elevation_degrees[1] / degrees_per_radian;
    // Rounded, so that the last bit of a sine cannot reach the output.
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4 + 0.0; };
    return {rounded(std::sin(azimuth) * std::cos(elevation)), rounded(std::sin(elevation)),
            rounded(-std::cos(azimuth) * std::cos(elevation))};
}

} // namespace terrabake
