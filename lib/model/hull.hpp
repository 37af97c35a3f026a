#pragma once

#include "model/source.hpp"

namespace terrabake {

/// A closed convex mesh of at most `most_points` of the points, which leaves out as little as it can of the rest. Flat
/// or straight ones are given a little thickness. There must be at least one.
[[nodiscard]] CollisionMesh convex_hull(std::span<const Float3> points, int most_points);

} // namespace terrabake
