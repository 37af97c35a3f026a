#pragma once

// The maps that a sheet takes its vertex colours from. They have a texel for each sample of the sheet's grid.

#include "liquid/cells.hpp"
#include "liquid/source.hpp"

namespace terrabake {

struct SheetColours {
    Image8 weights; ///< of the foam, the surface and the bed
    Image8 alpha;   ///< the shade, or the soft edge; empty if there is neither
    Image8 seen;    ///< black where the sheet lies under the ground
};

/// Of a vertex of water that is in no sheet of a level. `foam` is the fraction that is added to the shore's.
[[nodiscard]] Rgba8 liquid_colour(const LiquidSource& liquid, double depth_m, double foam = 0);

/// Whether a sheet's alpha holds baked shade, which depends on the heights towards the sun.
[[nodiscard]] bool takes_shade(const LiquidSource& liquid);

/// The terrain's samples that may cast shade on these.
[[nodiscard]] SampleWindow shading_window(const LiquidSource& liquid, const SampleWindow& samples);

/// Colours a window of `shape`, whose cells are given. Where a cell holds many of the terrain's samples, the colour is
/// that of their mean depth.
[[nodiscard]] SheetColours colour_sheets(const LiquidSource& liquid, const Heightfield& shape,
                                         const SampleWindow& window, const FloodCells& cells, FloodReach reach);

} // namespace terrabake
