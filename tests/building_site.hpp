#pragma once

// Ground to build roads, rivers and pads on, and measures of what was built that use only the output.

#include "fixtures.hpp"

#include "manifest/manifest.hpp"
#include "sample/sample.hpp"

namespace terrabake::tests {

/// Places `right_m` to the right of the path, under half a metre apart, at its heights. None is on a bridge.
[[nodiscard]] std::vector<Double3> along_path(const Manifest::Path& path, double right_m = 0);

/// On the plan.
[[nodiscard]] double away_from_path_m(const Manifest::Path& path, Double2 at_m);

/// 240 m by 180 m, in chunks of 60 m.
struct BuildingSite : ScratchFolder {
    Heightfield field;
    BuildSettings settings;
    LandscapeSettings& landscape = settings.landscape;

    /// `height_m` is of x and z, from 0 to 100. Without it there are hills.
    explicit BuildingSite(double spacing_m = 2, const std::function<double(double, double)>& height_m = {});

    /// Builds.
    [[nodiscard]] std::vector<Manifest::Path> built() const;

    [[nodiscard]] std::vector<GroundSample> under(std::span<const Double3> places_m) const;

    /// The furthest that the ground is above or below one of the places.
    [[nodiscard]] double most_off_m(std::span<const Double3> places_m) const;

    /// Likewise, over all of a road's width.
    [[nodiscard]] double most_off_m(const Manifest::Path& road) const;

    /// As --bake heights wrote it.
    [[nodiscard]] Heightfield shaped_field() const;
};

} // namespace terrabake::tests
