#pragma once

// At what size on screen a model changes to a simpler level. A thick forest must change sooner than a few houses.

#include "scatter/batches.hpp"

namespace terrabake {

/// On a screen of 720 rows with a vertical field of 60 degrees, a metre is this many pixels a metre away.
constexpr double model_focal_px = 360 * std::numbers::sqrt3;

/// What decides the cost of a model's meshes.
struct MeshDemand {
    std::vector<ModelLevel> levels{}; ///< without their ranges
    bool has_own_levels = false;
    bool mesh_shadows = true;
    double size_m = 0;  ///< at a scale of 1
    double scale = 1;   ///< the mean
    double density = 0; ///< where they stand thickest
    double detail = 1;  ///< the user's factor for all distances
};

/// Of the triangles that models may take on a small terrain, the fraction that they get on one of this size. Each
/// doubling adds a ring of tiles to a frame.
[[nodiscard]] double model_allowance(Double2 terrain_m);

/// The levels of each model, with ranges at which all meshes around one eye take a bounded number of triangles. The
/// impostor starts where the last one ends.
[[nodiscard]] std::vector<std::vector<ModelLevel>> with_ranges(std::span<const MeshDemand> models,
                                                               double allowance = 1);

/// The most that any one may take, so that those who need less have all that they need, and the sum is `total`.
[[nodiscard]] double fair_limit(std::vector<double> needs, double total);

} // namespace terrabake
