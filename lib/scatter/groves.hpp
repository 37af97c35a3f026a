#pragma once

// Groves and the clearings between them, as a pattern over the whole plan.

#include "base/geometry.hpp"

namespace terrabake {

/// The mean of `grove_presence`, by which the density within groves is raised.
constexpr double mean_grove_presence = 0.358;

/// 1 deep in a grove, which is about `width_m` across, and down to 0 in a clearing.
[[nodiscard]] double grove_presence(Double2 at_m, double width_m, std::uint32_t seed);

} // namespace terrabake
