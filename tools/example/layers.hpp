#pragma once

// Gray ground textures that tile.

#include "base/image.hpp"

namespace terrabake::example {

[[nodiscard]] Image8 make_grass();
[[nodiscard]] Image8 make_rock();
[[nodiscard]] Image8 make_sand();

/// Asphalt with a line along each edge and a broken one in the middle, running upwards.
[[nodiscard]] Image8 make_road();

} // namespace terrabake::example
