#pragma once

// Takes triangles from a model, the cheapest first, by collapsing edges and by leaving out whole pieces. Corners with
// different UVs or colours never become one, and no tube is flattened.

#include "model/pieces.hpp"

namespace terrabake {

struct SimplerMesh {
    FaceMesh mesh;
    std::vector<ModelPiece> pieces;
};

/// One mesh for each of the falling `face_counts`. It has more faces than that only if no more can go. `exposures`
/// has, for each face, the fraction of it that shows from outside.
[[nodiscard]] std::vector<SimplerMesh> simplify_faces(const ModelSource& model, const FaceMesh& whole,
                                                      std::span<const double> exposures,
                                                      std::span<const int> face_counts);

} // namespace terrabake
