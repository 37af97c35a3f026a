#pragma once

// The layers as slices of texture arrays, for ground that is drawn with layer sets.

#include "material/material.hpp"

namespace terrabake {

/// RGB with each layer's tint and, for blending by height, half its levelled height in A.
constexpr const char* layer_array_name = "layer_array";
/// A normal's x and y, and the roughness. There is none unless some layer has a map of either, or a roughness.
constexpr const char* map_array_name = "map_array";

/// A tint is baked as no less, so that a palette can still raise it.
constexpr float least_baked_tint = 0.02F;

/// Whether the ground is to be drawn with layer sets: where it must be, or where they save fetches in every engine.
/// The material has only its layers' textures.
[[nodiscard]] bool needs_layer_sets(const BuildSettings& settings, const Material& material);

/// Moves the material's textures to its `set_sources`, and gives it the arrays instead.
void make_layer_arrays(const BuildSettings& settings, Material& material);

} // namespace terrabake
