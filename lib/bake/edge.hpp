#pragma once

// The part in a build of what lies beyond the rim.

#include "bake/bake.hpp"

namespace terrabake {

/// Adds the textures of the surrounding land, if there is any.
void plan_surround(BuildPlan& plan);

/// Writes the strips of land and sea, and lists them in the manifest.
void write_edge(Bake& bake);

} // namespace terrabake
