#pragma once

#include "heightmap/heightfield.hpp"
#include "terrabake/settings.hpp"

namespace terrabake {

/// `settings` must have its size and height. Throws a bad-input error that names the cause.
[[nodiscard]] Heightfield read_heightmap(const HeightmapSettings& settings);

} // namespace terrabake
