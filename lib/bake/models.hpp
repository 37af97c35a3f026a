#pragma once

// The scattered models themselves: their levels, impostors, textures, shaders and files.

#include "manifest/manifest.hpp"

namespace terrabake {

struct BuildPlan;

struct PlannedModel {
    Bytes file;
    Manifest::Scatter entry; ///< without all that depends on its instances
    double square_m = 0;     ///< the room that one has where they stand thickest
};

/// Also adds their textures and their shaders, after all others. It needs the species.
void plan_models(BuildPlan& plan);

} // namespace terrabake
