#pragma once

// Finds where elevation data holds the surface of a sea or a lake in the place of its bed.
//
// Such a surface is a spike among the heights near the liquid's level: many samples agree to within their noise, and
// few lie just below them. A beach has as many just below, and a quantised slope has its next terrace there.

#include "heightmap/heightfield.hpp"

namespace terrabake {

enum class Wetness : std::uint8_t {
    dry,
    wet,   ///< a real bed
    flat,  ///< a stored surface
    ledge, ///< in the liquid's plane, but too small to be a surface, or one terrace of a slope
};

/// The heightmap's step, up to the whole metres of satellite data. Taller terraces are the terrain's design.
[[nodiscard]] inline double quantum_m(const Heightfield& field) {
    return std::min(field.source_step_m, 1.0);
}

/// `levels_m` has the liquid's level over each sample, or not a number where it may not go. A surface counts down to
/// `shallow_m` or one step under that level.
[[nodiscard]] Raster<Wetness> find_flats(const Heightfield& field, const Raster<float>& levels_m, double shallow_m);

} // namespace terrabake
