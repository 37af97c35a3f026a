#pragma once

// Moves the points of a simpler mesh until its outline lies on the whole model's, from all directions at once.

#include "model/render.hpp"

namespace terrabake {

/// The whole model, from directions that are spread as players see it. They are not those that levels are measured in.
struct Silhouettes {
    std::vector<ModelView> views;
    std::vector<std::vector<std::uint8_t>> masks; ///< 1 where it covers a pixel
    std::vector<double> exposures;                ///< for each face, about the fraction of it that shows; never 0
};

[[nodiscard]] Silhouettes silhouettes_of(const ModelSource& model, const FaceMesh& whole);

/// The mesh's points, each moved by a few pixels at most. It takes several such steps to get there.
[[nodiscard]] std::vector<Imath::V3d> nearer_to_outline(const ModelSource& model, const FaceMesh& mesh,
                                                        const Silhouettes& whole);

} // namespace terrabake
