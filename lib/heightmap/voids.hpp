#pragma once

#include "heightmap/samples.hpp"

namespace terrabake {

/// The lowest and highest of the floats that are plainly no voids.
[[nodiscard]] std::array<float, 2> ground_range(std::span<const float> values);

/// Makes every void not a number, and counts them. Beyond those that the reader marked, they are infinities, huge
/// values, and a usual marker such as -9999 where it lies far below all the ground.
std::int64_t mark_voids(std::span<float> values);

/// Gives each void a height that runs on smoothly from the ground around it. Some sample must be no void.
void fill_voids(Samples& samples);

} // namespace terrabake
