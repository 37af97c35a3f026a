#include "scatter/groves.hpp"

#include "base/noise.hpp"
#include "material/material.hpp"

namespace terrabake {

double grove_presence(Double2 at_m, double width_m, std::uint32_t seed) {
    // Turned, so that no row of the noise runs along the terrain's sides.
    const double u = (0.8 * at_m[0] + 0.6 * at_m[1]) / (1.3 * width_m);
    const double v = (0.8 * at_m[1] - 0.6 * at_m[0]) / (1.3 * width_m);
    const double lie = noise(u + 0.3, v + 0.6, 2 * seed) + 0.35 * noise(2.7 * v, 2.7 * u, 2 * seed + 1);
    return smooth_ramp(lie, -0.12, 0.4);
}

} // namespace terrabake
