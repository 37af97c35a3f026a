#pragma once

#include "mesh/attributes.hpp"

namespace terrabake {

/// The furthest that the written vertex colours are from a texel of the weights, and of the shade; 1 is the whole
/// range.
[[nodiscard]] std::array<double, 2> paint_errors(const Heightfield& field, const Paints& paints, const ChunkMesh& mesh);

} // namespace terrabake
