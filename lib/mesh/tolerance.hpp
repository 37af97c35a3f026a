#pragma once

// Where the mesh may pass at each sample.

#include "heightmap/heightfield.hpp"
#include "mesh/paint.hpp"
#include "mesh/uv_limit.hpp"

#include <span>

namespace terrabake {

struct Works;

struct Tolerance {
    double max_error_m = 0;
    /// Flat ground is put on a multiple of this, so that it has one height in every mesh.
    double flat_step_m = 0;
    const Image8* mask = nullptr; ///< one channel, stretched over the terrain; may be null
    double mask_factor = 1;       ///< the fraction of the bound that is left where the mask is white
    double max_bleed_cells = 1;   ///< the tilt of a normal times the length of flat ground that it may be blended over
    UvLimit uv{};
    double relief_m = 0; ///< from the terrain's lowest ground to its highest
    Paints paints{};
    const Works* works = nullptr; ///< whose facets the mesh is held to; null if there are none
    double facet_slack = 1;       ///< multiplies their tolerances
};

/// World heights, in metres.
struct Band {
    double target_m = 0; ///< where a vertex on this sample belongs
    Interval allowed_m;
    double bound_m = 0; ///< what is promised here; `allowed_m` is narrower on flat ground
    bool flat = false;
};

[[nodiscard]] Tolerance make_tolerance(double max_error_m, const Image8* mask, double mask_error_m);

/// The tolerance with every bound multiplied, for a coarser level of detail. The limits on vertex colours grow by the
/// root of the factor, since a wrong colour shows from further away than a wrong height.
[[nodiscard]] Tolerance loosened(Tolerance tolerance, double factor);

/// `loosened` for a chunk under a triangle cap. Once the bound holds nothing back, the limit on UV2 gives way too.
[[nodiscard]] Tolerance slackened(const Tolerance& tolerance, double factor);

/// From 0 for black to 1 for white. The outer texel centres lie on the terrain's rim.
[[nodiscard]] double mask_at(const Heightfield& field, const Image8& mask, int column, int row);

[[nodiscard]] inline double bound_m(const Tolerance& tolerance, double mask) {
    return tolerance.max_error_m * mix(1, tolerance.mask_factor, mask);
}

[[nodiscard]] inline double bound_at(const Heightfield& field, const Tolerance& tolerance, int column, int row) {
    return bound_m(tolerance, tolerance.mask != nullptr ? mask_at(field, *tolerance.mask, column, row) : 0);
}

[[nodiscard]] inline double tightest_bound_m(const Tolerance& tolerance) {
    return std::min(bound_m(tolerance, 0), bound_m(tolerance, 1));
}

[[nodiscard]] inline Band plain_band(double height_m, double bound_m) {
    return {height_m, {height_m - bound_m, height_m + bound_m}, bound_m};
}

/// Row by row, 1 for each of these samples that has one height all around it.
[[nodiscard]] std::vector<std::uint8_t> flat_samples(const Heightfield& field, SampleSpan columns, SampleSpan rows);

/// `origins_y_m` are those of every chunk whose rounding of flat ground has to fit in the band.
[[nodiscard]] Band band_at(const Heightfield& field, const Tolerance& tolerance, int column, int row, bool flat,
                           std::span<const double> origins_y_m);

} // namespace terrabake
