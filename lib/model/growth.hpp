#pragma once

// Gives a simpler mesh back the cover that it has lost. Leaves grow, and all else swells.

#include "model/pieces.hpp"

namespace terrabake {

/// For each point, the step that gives its piece the area and the place that it stands for.
[[nodiscard]] std::vector<Imath::V3d> steps_to_full_growth(const ModelSource& model, const FaceMesh& mesh,
                                                           std::span<const ModelPiece> pieces);

/// For each point, the step that gives its piece a fifth more area where it is. Among foliage, wood stays as it is.
[[nodiscard]] std::vector<Imath::V3d> steps_to_slight_growth(const ModelSource& model, const FaceMesh& mesh,
                                                             std::span<const ModelPiece> pieces);

/// For each point, the step that makes its leaf a fifth taller and a little narrower, so that it covers more from the
/// side and less from above.
[[nodiscard]] std::vector<Imath::V3d> steps_to_steeper_leaves(const FaceMesh& mesh, std::span<const ModelPiece> pieces);

} // namespace terrabake
