#pragma once

#include "shaping/curve.hpp"
#include "shaping/profile.hpp"
#include "shaping/works.hpp"

namespace terrabake {

/// Gives roads and pads their heights, all together: each keeps its slope with little cut and fill, and those that
/// overlap are level there, at one height. A road leaves a gap over a river. Throws a bad-input error if the heights
/// that are given cannot be joined.
[[nodiscard]] std::vector<Course> settle_roads(std::vector<Alignment> alignments, const Works& rivers,
                                               GroundProbe& probe);

} // namespace terrabake
