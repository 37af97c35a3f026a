#pragma once

// One copy of a scattered model, and the files that hold them. docs/formats.md describes those; a change needs a
// new version.

#include "base/file.hpp"
#include "base/geometry.hpp"

#include <map>

namespace terrabake {

/// A file holds one block, which is a square of cells. A game chooses what to draw by cells.
constexpr int cells_a_block = 8;
constexpr int steps_a_block = 65536;
constexpr int steps_a_cell = steps_a_block / cells_a_block;

/// `last` and `widens_from` count this many steps for each doubling of the distance at which thinning starts.
constexpr int steps_an_octave = 16;
constexpr std::uint8_t never_thinned = 255;

/// For one model. It bounds the files, and the memory that their cells take.
constexpr double most_scatter_blocks = 50e3;

struct Instance {
    std::uint16_t x = 0; ///< in steps from the block's corner
    std::uint16_t z = 0;
    float y_m = 0;
    float scale = 1;
    std::uint16_t turn = 0; ///< in 65536ths, anticlockwise from above
    std::int8_t up_x = 0;   ///< of its up, in 127ths
    std::int8_t up_z = 0;
    std::uint8_t last = never_thinned;        ///< where it has gone, and a neighbour stands for it
    std::uint8_t widens_from = never_thinned; ///< where it starts to stand for its own neighbours
    std::uint8_t slope_x = 128;               ///< of the ground under those, along its own x, in 64ths from 128
    std::uint8_t slope_z = 128;
};
static_assert(sizeof(Instance) == 20);

/// By x and z, in blocks. None is empty.
using ScatterBlocks = std::map<std::array<int, 2>, std::vector<Instance>>;

/// Row by row.
[[nodiscard]] inline int cell_of(const Instance& instance) {
    return instance.z / steps_a_cell * cells_a_block + instance.x / steps_a_cell;
}

[[nodiscard]] inline Double3 foot_of(const Instance& instance, std::array<int, 2> block, double block_m) {
    return {(block[0] + 1.0 * instance.x / steps_a_block) * block_m, instance.y_m,
            (block[1] + 1.0 * instance.z / steps_a_block) * block_m};
}

/// An instance may stand on the far rim.
[[nodiscard]] inline std::array<int, 2> block_grid_over(const Double2& size_m, double block_m) {
    const auto along = [&](int axis) {
        const double blocks = size_m[axis] / block_m;
        return blocks >= 0 && blocks < 1e9 ? static_cast<int>(blocks) + 1 : 0;
    };
    return {along(0), along(1)};
}

/// Along one axis, at a level whose blocks are each as wide as 2 to the `level` of the finest.
[[nodiscard]] inline int blocks_at_level(int finest_blocks, int level) {
    return ((finest_blocks - 1) >> level) + 1;
}

/// The blocks of that level, with only the instances that are still drawn where it is.
[[nodiscard]] ScatterBlocks far_blocks(const ScatterBlocks& finest, int level);

/// The same bytes whatever their order.
[[nodiscard]] Bytes block_file(std::vector<Instance> instances);

/// Of either version. `scale` is the model's least and most, between which version 1 counted. Throws
/// `std::invalid_argument` for a file that is damaged.
[[nodiscard]] std::vector<Instance> read_block(const Bytes& file, Double2 scale);

} // namespace terrabake
