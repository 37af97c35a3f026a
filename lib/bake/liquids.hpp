#pragma once

#include "bake/levels.hpp"
#include "liquid/flood.hpp"

namespace terrabake {

/// For the seas and lakes that the heightmap holds as flat ground. The settings are resolved.
[[nodiscard]] Beds beds_for(const BuildSettings& settings, const Inputs& inputs);

/// Writes the sheets of water or lava, and meshes only those that the earlier output lacks.
void bake_liquid(Bake& bake, const Look& look, const Flood& flood);

} // namespace terrabake
