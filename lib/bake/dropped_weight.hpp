#pragma once

#include "bake/plan.hpp"

namespace terrabake {

/// The most that layer sets draw as other layers, of the weight of one place.
struct DroppedWeight {
    double fraction = 0;
    Double2 at_m{};
};

/// Over these texels of the weights. On a cliff, it goes by what is drawn from the side.
[[nodiscard]] DroppedWeight most_dropped_weight(const BuildPlan& plan, const HeightSource& heights,
                                                const MapSource& weights, const SampleWindow& texels);

} // namespace terrabake
