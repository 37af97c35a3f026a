#pragma once

// The meshes that a model is drawn with as it gets smaller on screen.

#include "model/source.hpp"

namespace terrabake {

/// How a level compares with the whole model, when both are drawn.
struct Likeness {
    double side_cover = 1;   ///< its area over the whole model's, from all round
    double top_cover = 1;    ///< the same from above
    double colour_error = 0; ///< the largest difference of a channel of their mean sRGB colours, from 0 to 1
};

struct MeshLevel {
    ModelMesh mesh;
    Likeness likeness{};
};

/// The whole model first. The artist's own levels are kept as they are. Else there are up to two more, which aim for a
/// quarter and a sixteenth of the triangles and keep its cover and its colours.
[[nodiscard]] std::vector<MeshLevel> make_levels(const ModelSource& model);

} // namespace terrabake
