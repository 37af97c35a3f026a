#pragma once

#include "mesh/attributes.hpp"
#include "precision/storage.hpp"

namespace terrabake {

/// The local positions on each side of a chunk, in order along it: at low z, high z, low x and high x.
struct Rim {
    Double3 origin_m{};
    std::array<std::vector<Float3>, 4> sides;
    bool has_holes = false; ///< so that a vertex may rightly have no partner
};

/// Found from the written positions, not taken from the borders that the mesher meant.
[[nodiscard]] Rim rim_of(const ChunkMesh& mesh, bool has_holes);

/// The furthest that a vertex of one chunk is from the edge of the other. `after` is the next along +X, or
/// one of the three that it touches in the next row.
[[nodiscard]] double seam_gap_m(const Rim& before, const Rim& after, Storage storage);

} // namespace terrabake
