#pragma once

// A finished splat map has a layer's weight in each channel, and the weights of a texel add up to 255. The shader then
// needs no division. Its first row is at z = 0.

#include "heightmap/heightfield.hpp"
#include "io/image.hpp"

namespace terrabake {

/// Divides a painted map's weights by their sum; where that is zero, the first layer shows.
/// Throws a bad-input error, with `file` in it, when the map cannot hold that many layers.
[[nodiscard]] Image8 normalize_splat(const Image16& painted, int layers, const std::filesystem::path& file);

/// Moves the middle of the map to its corner, so that a repeating sampler finds it at UV zero.
[[nodiscard]] Image8 rolled_to_centre(Image8 splat);

/// The first layer is the ground; the second takes the steep slopes, the third the lowlands and the fourth the peaks.
[[nodiscard]] Image8 splat_from_terrain(const Heightfield& field, Interval heights_m, int layers);

} // namespace terrabake
