#pragma once

#include "mesh/attributes.hpp"

#include <span>

namespace terrabake {

struct VerticalError {
    double max_m = 0;
    double max_under_mask_m = 0; ///< where the detail mask is white
    double squares_m2 = 0;       ///< over `samples`; one on a cut counts for only one of its chunks
    std::int64_t samples = 0;
    bool over_bound = false;
};

/// Holds the triangles against the file's own samples, in doubles, sharing no arithmetic with the mesher.
[[nodiscard]] VerticalError measure_vertical_error(const Heightfield& field, const ChunkGrid& grid, ChunkId id,
                                                   const Tolerance& tolerance, std::span<const Float3> positions,
                                                   std::span<const std::uint32_t> indices);

} // namespace terrabake
