#pragma once

#include "heightmap/heightfield.hpp"
#include "io/image.hpp"

namespace terrabake::example {

/// 600 m a side and 100 m from black to white, with its shore at 8 m.
[[nodiscard]] Heightfield make_island();

/// Grass, rock and sand in red, green and blue.
[[nodiscard]] Image8 paint_splat(const Heightfield& island);

} // namespace terrabake::example
