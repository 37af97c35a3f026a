#pragma once

// Ground with many layers reads only the four that show most in each block of 3 x 3 cells of its weights, and only two
// of those from the side. A texel on a border keeps just the layers that all the blocks around it have, so both sides
// blend the same there. Each block has its own 4 x 4 texels, so that a GPU's filter stays within it.

#include "base/geometry.hpp"
#include "base/image.hpp"

namespace terrabake {

constexpr int set_layers = 4;
constexpr int set_side_layers = 2;
constexpr int set_cells = 3; ///< along a block

constexpr const char* set_weights_name = "splat";
constexpr const char* set_layers_name = "splat_layers";

struct LayerSets {
    /// R, G and B weigh a block's first three layers, and the fourth takes the rest. A weighs the second against the
    /// first from the side.
    Image8 weights;
    Image8 layers; ///< a texel for each block, with its four, counted from 0
};

/// Along a side of that many texels.
[[nodiscard]] inline int set_blocks(int texels) {
    return (texels - 2) / set_cells + 1;
}

/// `weights` is a whole image with a channel for each layer.
[[nodiscard]] LayerSets encode_sets(const Image8& weights);

/// The fraction of a texel's weight that is drawn as other layers, from above and from the side.
[[nodiscard]] Double2 dropped_weight(const Image8& weights, const LayerSets& sets, int x, int y);

} // namespace terrabake
