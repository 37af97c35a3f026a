#pragma once

#include "bake/levels.hpp"

namespace terrabake {

/// Bakes the levels, and around them the water, the lava, the grass and the models that are asked for. Throws a
/// bad-input error at once for too much grass, and in the end for none.
void bake_landscape(Bake& bake);

} // namespace terrabake
