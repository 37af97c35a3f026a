#pragma once

// Gives a bed to a sea or a lake that the heightmap holds as flat ground at the liquid's level, where it would be all
// foam, and flicker against the ground.

#include "base/raster_source.hpp"
#include "heightmap/heightfield.hpp"

namespace terrabake {

constexpr double bed_step_m = 1.0 / 128;

/// How far each sample is lowered, in those steps; less than 0 where it is filled, or smoothing is taken back. No
/// source if none moves.
using Beds = RasterSource<std::int16_t>;

struct Liquid {
    RasterSource<float> levels_m; ///< over each sample, or not a number where it may not go
    double foam_depth_m = 0;
    double depth_m = 0; ///< that hides the bed
};

/// Each bed is more than `max_error_m` under its liquid, so that no mesh within that bound comes up through it.
[[nodiscard]] Beds plan_beds(const HeightSource& heights, std::span<const Liquid> liquids, double max_error_m);

/// For `smoothed`, so that the liquids cover what they would of `unsmoothed`. Smoothing slopes a flat sea, which then
/// cannot be told from a beach, and moves ground through the level.
[[nodiscard]] Beds plan_smoothed_beds(const HeightSource& unsmoothed, const HeightSource& smoothed,
                                      std::span<const Liquid> liquids, double max_error_m);

/// The beds must have the heights' columns and rows, or be no source.
[[nodiscard]] HeightSource carved(const HeightSource& heights, const Beds& beds);

/// The beds are written with the terrain, so that `check` shapes the heightmap as the build did without the masks.
[[nodiscard]] Bytes encode_beds(const Beds& beds);

/// Throws a bad-input error if the file is damaged, or is for a field of another size.
[[nodiscard]] Beds read_beds(const std::filesystem::path& path, const Heightfield& shape);

} // namespace terrabake
