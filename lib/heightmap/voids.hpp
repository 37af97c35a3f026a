#pragma once

#include "heightmap/samples.hpp"

namespace terrabake {

/// Makes every void not a number, and counts them. Beyond those that the reader marked, they are infinities, huge
/// values, and a usual marker such as -9999 where it lies far below all the ground.
std::int64_t mark_voids(Samples& samples);

/// Gives each void a height that runs on smoothly from the ground around it. Some sample must be no void.
void fill_voids(Samples& samples);

} // namespace terrabake
