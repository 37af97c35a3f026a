#pragma once

// Which instances of a model are drawn from one eye, and with what. The engines' scripts do the same, as
// docs/formats.md says.

#include "model/levels.hpp"
#include "scatter/instance.hpp"

namespace terrabake {

/// A level fades in and out within this fraction of the distances that it is drawn between.
constexpr double level_fade = 0.06;

/// The distance of a model that has no end.
constexpr double endless_m = 1e6;

/// One of a model's meshes.
struct ModelLevel {
    int triangles = 0;
    int draws = 0;     ///< one for each material
    double from_m = 0; ///< at a scale of 1, like the next. They are equal if it is never drawn
    double to_m = 0;
    Likeness likeness{};
};

struct BatchRules {
    std::vector<ModelLevel> levels{};
    double distance_m = 0; ///< where all end
    double step_m = 0;     ///< that the eye may move before the meshes are gathered again
    bool mesh_shadows = true;
    double shadow_m = 0; ///< up to which cards cast shadows
    double thinning_m = 0;
    double block_m = 0;
    std::array<int, 2> block_grid{}; ///< how many have a file, along x and z
    int far_levels = 0;
};

struct ScatterCells {
    struct Cell {
        std::uint32_t first = 0; ///< in its level's lists
        std::uint32_t count = 0;
        float low_m = HUGE_VALF;
        float high_m = -HUGE_VALF;
    };
    struct Level {
        std::array<int, 2> grid{};
        std::vector<Cell> cells{};        ///< row by row
        std::vector<std::uint8_t> last{}; ///< falling within each cell
    };
    std::vector<Level> levels{};              ///< the finest first
    std::vector<std::array<float, 4>> feet{}; ///< of the finest level: x, y, z and the scale
    float largest_scale = 0;
};

struct MeshBatch {
    Box feet_m{};
    double instances = 0;
};

struct FarBatch {
    double cards = 0;
    double shadow_cards = 0;
    std::vector<std::array<int, 3>> blocks{}; ///< that were read for it: level, x and z. One may come more than once
};

/// Leaves out blocks that are not on the grid.
[[nodiscard]] ScatterCells scatter_cells(const ScatterBlocks& blocks, const BatchRules& rules);

/// One for each level.
[[nodiscard]] std::vector<MeshBatch> mesh_batches(const ScatterCells& cells, const BatchRules& rules,
                                                  const Double3& eye_m);

[[nodiscard]] FarBatch far_batch(const ScatterCells& cells, const BatchRules& rules, const Double3& eye_m);

} // namespace terrabake
