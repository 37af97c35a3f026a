#pragma once

#include "shaping/curve.hpp"
#include "shaping/profile.hpp"

namespace terrabake {

/// Puts a river's points in the order in which it flows: by the heights that are given, or else by the ground.
void turn_downstream(PathLine& river, GroundProbe& probe);

/// Gives each a surface that only descends, lies in the ground as far as it can, and has the level of any lake, sea or
/// river that it meets. Throws a bad-input error if its given heights rise.
[[nodiscard]] std::vector<Course> settle_rivers(std::vector<Alignment> rivers, GroundProbe& probe);

} // namespace terrabake
