#pragma once

// Models of the kinds that artists make, built in memory, and a measure of them that shares no code with the bake.

#include "model/source.hpp"

namespace terrabake::tests {

enum class Leaves {
    cut_out,      ///< square cards with a disc in their texture
    back_to_back, ///< the same, each as two cards of one side
    triangles,    ///< one opaque triangle each
};

/// 8 m tall: a round crown of green leaves, on a thin brown trunk with branches. The first part is the wood.
[[nodiscard]] ModelSource leafy_tree(int leaves, Leaves kind = Leaves::cut_out);

/// The wood alone, with twigs on its branches.
[[nodiscard]] ModelSource bare_tree();

/// A ball of 1 m radius with hard edges, each face gray or green from a palette that has magenta between those.
[[nodiscard]] ModelSource palette_rock(int rings, float centre_y_m = 1);

/// Sets its bounds and its width.
void measure_extent(ModelSource& model);

constexpr int view_pixels = 128;

/// The linear colour of each pixel that the mesh covers, seen from +x, +y or +z. The picture is a square about the
/// centre of the model's bounds, 1.1 times its size, with rows from the bottom.
using ModelView = std::vector<std::optional<Double3>>;
[[nodiscard]] ModelView view_along(int axis, const ModelSource& model, const ModelMesh& mesh);

} // namespace terrabake::tests
