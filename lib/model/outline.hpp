#pragma once

// Moves the points of a simpler mesh until its outline lies on the whole model's, from all directions at once.

#include "model/pieces.hpp"
#include "model/render.hpp"

namespace terrabake {

/// The whole model, from directions that are spread as players see it. They are not those that levels are measured in.
struct Silhouettes {
    std::vector<ModelView> views;
    std::vector<std::vector<int>> pieces; ///< the one that each pixel shows, or -1
    std::vector<double> exposures;        ///< for each face, about the fraction of it that shows; never 0
};

[[nodiscard]] Silhouettes silhouettes_of(const ModelSource& model, const FaceMesh& whole);

/// For each point, a step of a few pixels at most. It takes several of them to get there.
[[nodiscard]] std::vector<Imath::V3d> steps_to_outline(const ModelSource& model, const FaceMesh& mesh,
                                                       std::span<const ModelPiece> pieces, const Silhouettes& whole);

} // namespace terrabake
