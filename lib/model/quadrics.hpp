#pragma once

// What it costs to move a point of a model: Garland and Heckbert's quadrics, with Hoppe's terms for UVs and colours.
// A plane counts by the length of outline that it can make, not by its area, so that a thin trunk is as dear as a
// thick one. A cost is thus a length times a distance squared.

#include "model/pieces.hpp"

namespace terrabake {

/// The upper half of a symmetric 4 x 4 matrix, row by row.
using Quadric = std::array<double, 10>;

/// A UV or a channel of a colour, as a linear function of place.
struct LinearValue {
    Imath::V4d function{0};
    float low = 0; ///< it never leaves what its vertices had, so it stays within its swatch of a palette
    float high = 0;
};

/// The corners at one point that have the same material, UV and colour.
struct Wedge {
    std::array<LinearValue, std::tuple_size_v<CornerValues>> values{};
    Double2 weights{}; ///< of the UV and of the colour
};

struct MeshQuadrics {
    std::vector<Quadric> of_points;
    std::vector<Wedge> wedges;
    std::vector<int> wedge_of_corners; ///< three for each face
};

[[nodiscard]] MeshQuadrics quadrics_of(const ModelSource& model, const FaceMesh& mesh,
                                       std::span<const ModelPiece> pieces, std::span<const double> exposures);

void add_quadric(Quadric& sum, const Quadric& more);

/// Adds the cost of giving both wedges one value.
void add_disagreement(Quadric& sum, const Wedge& a, const Wedge& b);

void merge_wedge(Wedge& kept, const Wedge& other);

[[nodiscard]] CornerValues wedge_values(const Wedge& wedge, const Imath::V3d& point);

[[nodiscard]] double quadric_cost(const Quadric& quadric, const Imath::V3d& point);

[[nodiscard]] Imath::V3d cheapest_point(const Quadric& quadric);

} // namespace terrabake
