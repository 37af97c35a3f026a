#pragma once

// Heights along one course.

#include "base/raster_source.hpp"
#include "heightmap/area.hpp"

namespace terrabake {

/// Reads the ground and the water over it along a line, a window at a time.
struct GroundProbe {
    const HeightSource& heights;
    const RasterSource<float>& levels_m; ///< of the water; it may be no source
    Area held{{HUGE_VAL, -HUGE_VAL}, {}};
    Heightfield field{};
    Raster<float> held_levels_m{};
};

struct Sounding {
    double ground_m = 0;
    double level_m = NAN; ///< up to which water would flood the place, if it may go there
};

[[nodiscard]] Sounding sound(GroundProbe& probe, Double2 at_m);

/// A height that one station would like, and what each metre above and below it costs.
struct Wish {
    double height_m = 0;
    std::int64_t fill_cost = 1;
    std::int64_t cut_cost = 1;
};

/// Far more than the ground of any stretch of road costs.
constexpr std::int64_t insistent_cost = 100'000;

/// Of the ground under a step of that length.
[[nodiscard]] inline std::int64_t step_cost(double step_m) {
    return 1 + static_cast<std::int64_t>(4 * step_m);
}

/// The heights of the least cost, where each differs from the one before by no more than its interval of `rises_m`.
[[nodiscard]] std::vector<double> cheapest_profile_m(std::span<const Wish> wishes, std::span<const Interval> rises_m);

/// Each height becomes the mean over that far each way. The ends stay, and no slope gets steeper than the steepest.
void smooth_profile(std::span<double> heights_m, std::span<const double> steps_m, double reach_m);

} // namespace terrabake
