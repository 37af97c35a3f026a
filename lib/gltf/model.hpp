#pragma once

// A user's model, made ready to be drawn thousands of times.

#include "base/file.hpp"
#include "base/geometry.hpp"

namespace terrabake {

constexpr int model_levels = 3;

struct ModelLevel {
    int triangles = 0;
    int draws = 0; ///< one for each material
};

struct Model {
    /// Its own materials and images, and a node `lodN` for each level, with one mesh and no transform.
    Bytes glb;
    std::array<ModelLevel, model_levels> levels{};
    Box bounds_m;
    double width_m = 0; ///< of the circle about its origin that holds its plan
    double gpu_bytes = 0;
};

/// Throws a bad-input error for one that is missing, broken or far too heavy. A `plain` one has PNG in the place of
/// WebP and requires no extension, since glTFast refuses the whole file over one that it lacks.
[[nodiscard]] Model read_model(const std::filesystem::path& path, bool plain = false);

} // namespace terrabake
