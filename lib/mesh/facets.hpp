#pragma once

// The mesher's part in roads, rivers and pads. Beside its samples, a triangle is held to every facet that it overlaps.
// Both are flat, so the corners of their overlap show the most that they differ.

#include "mesh/attributes.hpp"
#include "mesh/patch.hpp"
#include "shaping/earthworks.hpp"

namespace terrabake {

/// How far from a place the works can have a say in its height that the samples around it do not show.
[[nodiscard]] double works_reach_m(const Heightfield& field);

/// `works`, if they have such a say in the area, and else null. They may be null.
[[nodiscard]] const Works* works_near(const Works* works, const Heightfield& field, const Area& area);

/// Where the works put a place that lies between the samples.
struct HeldHeight {
    double height_m = 0;
    double tolerance_m = 0;
};

/// Unset where the blend of the samples serves as well, within `bound_m`. `works` may be null.
[[nodiscard]] std::optional<HeldHeight> held_height(const Works* works, const Heightfield& field, Double2 at_m,
                                                    double bound_m);

/// The place at which a triangle is furthest beyond a facet's tolerance, if any, with the facet's height. It is local.
[[nodiscard]] std::optional<Double3> worst_stray_m(const Patch& patch, const Point& a, const Point& b, const Point& c);

/// Where a line along x or z crosses the sides of the facets that the mesh is held to. All is in the world.
[[nodiscard]] std::vector<Double3> facet_crossings_m(const Works& works, Double2 from_m, Double2 to_m);

/// Gives the vertices on a road or a pad its normal, which would else be half its bank's.
void level_normals(ChunkMesh& mesh, const Works& works);

} // namespace terrabake
