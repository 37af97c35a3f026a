#pragma once

// Fitting chunks under a triangle cap by loosening their bound.

#include "mesh/simplify.hpp"

namespace terrabake {

/// The fewest triangles that a chunk with these borders can have.
[[nodiscard]] int outline_triangles(const ChunkOutline& outline);

/// The finest border, at `slack` or looser, that leaves any chunk beside it able to meet the cap.
[[nodiscard]] Border simplify_capped_border(const Heightfield& field, const ChunkGrid& grid, CutLine line,
                                            const Tolerance& tolerance, Effort effort, double slack, int max_triangles);

/// The mesh at the tightest bound, from the tolerance up, that fits. The coarsest, if none does.
[[nodiscard]] Surface simplify_capped_chunk(const Heightfield& field, const ChunkGrid& grid,
                                            const ChunkOutline& outline, const Tolerance& tolerance, Effort effort,
                                            int max_triangles);

} // namespace terrabake
