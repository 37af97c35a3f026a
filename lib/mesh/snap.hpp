#pragma once

#include "mesh/triangulation.hpp"

namespace terrabake {

/// Moves the points that still need float32 onto half floats, where the bound allows.
void snap_to_halves(Triangulation& mesh, const Patch& patch);

} // namespace terrabake
