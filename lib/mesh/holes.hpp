#pragma once

// A hole takes every cell that has a hole sample for a corner. The samples around it get fixed vertices, and the cell
// sides between those are never flipped, so each triangle is wholly in the hole or wholly out.

#include "mesh/triangulation.hpp"

namespace terrabake {

/// The spans may reach beyond the field.
[[nodiscard]] bool any_hole(const Heightfield& field, SampleSpan columns, SampleSpan rows);

/// Whether a hole takes any cell under the square around a place on the terrain.
[[nodiscard]] bool is_near_hole(const Heightfield& field, Double2 at_m, double radius_m);

/// Whether the sample is ground, with a hole among its eight neighbours.
[[nodiscard]] bool borders_hole(const Heightfield& field, int column, int row);

/// Whether no ground at all is left in the chunk.
[[nodiscard]] bool is_all_hole(const Heightfield& field, const ChunkGrid& grid, ChunkId id);

/// Adds the vertices around the holes to a mesh that has only its border.
void outline_holes(Triangulation& mesh, const Patch& patch);

[[nodiscard]] bool in_hole(const Patch& patch, const Point& a, const Point& b, const Point& c);

} // namespace terrabake
