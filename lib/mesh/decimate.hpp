#pragma once

#include "mesh/triangulation.hpp"
#include "terrabake/settings.hpp"

namespace terrabake {

/// Removes interior points from a mesh that is within every band, and keeps it so.
void decimate(Triangulation& mesh, const Patch& patch, Effort effort);

} // namespace terrabake
