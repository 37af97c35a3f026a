#pragma once

// A model's triangles as one list, in which those that meet share their points, whatever their materials and UVs.

#include "model/source.hpp"

#include <Imath/ImathVec.h>

namespace terrabake {

/// A UV, and then a linear colour with its alpha.
using CornerValues = std::array<float, 6>;

struct ModelFace {
    std::array<int, 3> points{};
    std::array<Imath::V3f, 3> normals{};
    std::array<CornerValues, 3> values{};
    int material = 0;
    int piece = 0;        ///< faces that are joined by their edges are one piece, and share no point with another
    bool is_flat = false; ///< its normals are those of its plane, and turn with it
};

struct FaceMesh {
    std::vector<Imath::V3d> points{};
    std::vector<ModelFace> faces{};
    int pieces = 0;
};

/// Without the triangles that have two corners in one place.
[[nodiscard]] FaceMesh faces_of(const ModelMesh& mesh);

/// Each part has the streams that its material has in `like`.
[[nodiscard]] ModelMesh parts_of(const FaceMesh& mesh, const ModelMesh& like);

/// Out of its front, and as long as its area.
[[nodiscard]] inline Imath::V3d area_vector(const std::vector<Imath::V3d>& points, const ModelFace& face) {
    const Imath::V3d& first = points[face.points[0]];
    return (points[face.points[1]] - first).cross(points[face.points[2]] - first) / 2.0;
}

/// For side k of face f, from corner k to the next, at 3 f + k: the side that runs back along it, or -1. Where several
/// do, it is that of the face which turns least.
[[nodiscard]] std::vector<int> opposite_sides(const FaceMesh& mesh);

} // namespace terrabake
