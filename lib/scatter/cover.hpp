#pragma once

// Where grass grows, for a game to place the tufts itself. docs/formats.md describes the map.

#include "scatter/cells.hpp"
#include "scatter/scatter.hpp"

namespace terrabake {

struct ChunkCover {
    Image8 map; ///< a square of the cover, and with `with_light` one of the light under it
    std::vector<GrassCell> cells;
};

[[nodiscard]] ChunkCover cover_of(const GrassField& grass_field, const GrassChunk& chunk, int cells_a_side,
                                  bool with_light);

} // namespace terrabake
