#pragma once

// What the stage's terrain should look like unlit, worked out from its inputs as docs/materials.md describes it.

#include "stage.hpp"

namespace terrabake::tests {

struct Recipe {
    std::vector<int> images; ///< of each layer
    std::vector<double> tile_sizes_m;
    SplatMode splat_mode = SplatMode::sum;
    bool colour = false;
    bool linear = false;
    std::string palette{}; ///< if set, the picture is as `Shot` blends it
};

/// The flags that ask for it.
[[nodiscard]] std::string flags_of(const Recipe& recipe);

[[nodiscard]] Image8 reference_picture(const Stage& stage, const Recipe& recipe);

} // namespace terrabake::tests
