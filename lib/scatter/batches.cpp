#include "scatter/batches.hpp"

#include "base/window.hpp"

#include <tuple>

namespace terrabake {
namespace {

struct CellId {
    int level = 0;
    int x = 0;
    int z = 0;
};

double cell_side_m(const BatchRules& rules, int level) {
    return rules.block_m / cells_a_block * (1 << level);
}

/// The cards are gathered again when the eye has moved this far.
double far_step_m(const BatchRules& rules) {
    return rules.block_m / 16;
}

void add_cell_level(ScatterCells& all, const ScatterBlocks& blocks, const BatchRules& rules) {
    const auto index = static_cast<int>(all.levels.size());
    const std::array grid{blocks_at_level(rules.block_grid[0], index), blocks_at_level(rules.block_grid[1], index)};
    ScatterCells::Level& level = all.levels.emplace_back();
    level.grid = {grid[0] * cells_a_block, grid[1] * cells_a_block};
    level.cells.resize(static_cast<std::size_t>(level.grid[0]) * level.grid[1]);
    for (auto [place, instances] : blocks) {
        if (std::min(place[0], place[1]) < 0 || place[0] >= grid[0] || place[1] >= grid[1]) {
            continue;
        }
        std::ranges::stable_sort(instances, {}, [](const Instance& one) { return std::pair(cell_of(one), -one.last); });
        for (const Instance& instance : instances) {
            const std::size_t column = place[0] * cells_a_block + instance.x / steps_a_cell;
            const std::size_t row = place[1] * cells_a_block + instance.z / steps_a_cell;
            ScatterCells::Cell& cell = level.cells[row * level.grid[0] + column];
            cell = {cell.count == 0 ? static_cast<std::uint32_t>(level.last.size()) : cell.first, cell.count + 1,
                    std::min(cell.low_m, instance.y_m), std::max(cell.high_m, instance.y_m)};
            level.last.push_back(instance.last);
            if (index == 0) {
                const Float3 at_m = to_float3(foot_of(instance, place, rules.block_m));
                all.feet.push_back({at_m[0], at_m[1], at_m[2], instance.scale});
                all.largest_scale = std::max(all.largest_scale, instance.scale);
            }
        }
    }
}

const ScatterCells::Cell& cell_with(const ScatterCells& cells, CellId id) {
    const ScatterCells::Level& level = cells.levels[id.level];
    return level.cells[static_cast<std::size_t>(id.z) * level.grid[0] + id.x];
}

/// Calls `visit` with each cell of a level that the square around the eye reaches.
void for_cells_around(const ScatterCells& cells, const BatchRules& rules, int level, const Double3& eye_m,
                      double reach_m, const auto& visit) {
    const auto span = [&](double at_m, int count) {
        const double side_m = cell_side_m(rules, level);
        return SampleSpan{static_cast<int>(std::clamp(std::floor((at_m - reach_m) / side_m), 0.0, 1.0 * count)),
                          static_cast<int>(std::clamp(std::floor((at_m + reach_m) / side_m), -1.0, count - 1.0))};
    };
    const SampleSpan columns = span(eye_m[0], cells.levels[level].grid[0]);
    for (auto [z, last] = span(eye_m[2], cells.levels[level].grid[1]); z <= last; ++z) {
        for (int x = columns.first; x <= columns.last; ++x) {
            visit(CellId{level, x, z});
        }
    }
}

void add_cards(FarBatch& batch, const ScatterCells& cells, const BatchRules& rules, const Double3& eye_m, CellId id) {
    const double side_m = cell_side_m(rules, id.level);
    const auto away_m = [&](double low_m, double high_m) {
        const Box box{{id.x * side_m, low_m, id.z * side_m}, {(id.x + 1) * side_m, high_m, (id.z + 1) * side_m}};
        return std::max(distance_to_box_m(eye_m, box) - far_step_m(rules), 0.0);
    };
    const double plan_m = away_m(eye_m[1], eye_m[1]);
    if (id.x >= cells.levels[id.level].grid[0] || id.z >= cells.levels[id.level].grid[1] ||
        plan_m >= rules.distance_m) {
        return;
    }
    if (const std::array block{id.level, id.x / cells_a_block, id.z / cells_a_block};
        batch.blocks.empty() || batch.blocks.back() != block) {
        batch.blocks.push_back(block);
    }
    if (id.level > 0 && plan_m < rules.thinning_m * (1 << id.level)) {
        for (int child = 0; child < 4; ++child) {
            add_cards(batch, cells, rules, eye_m, {id.level - 1, 2 * id.x + child % 2, 2 * id.z + child / 2});
        }
        return;
    }
    const ScatterCells::Cell& cell = cell_with(cells, id);
    const double at_m = cell.count > 0 ? away_m(cell.low_m, cell.high_m) : HUGE_VAL;
    if (!(at_m < rules.distance_m)) {
        return;
    }
    const double steps = at_m > rules.thinning_m ? steps_an_octave * std::log2(at_m / rules.thinning_m) : -1;
    const auto lasts = std::span(cells.levels[id.level].last).subspan(cell.first, cell.count);
    const auto is_drawn = [&](std::uint8_t last) { return last == never_thinned || last > steps; };
    batch.cards += static_cast<double>(std::ranges::partition_point(lasts, is_drawn) - lasts.begin());
    batch.shadow_cards += id.level == 0 && at_m < rules.shadow_m ? cell.count : 0;
}

} // namespace

ScatterCells scatter_cells(const ScatterBlocks& blocks, const BatchRules& rules) {
    ScatterCells cells;
    add_cell_level(cells, blocks, rules);
    for (int level = 1; level <= rules.far_levels; ++level) {
        add_cell_level(cells, far_blocks(blocks, level), rules);
    }
    return cells;
}

std::vector<MeshBatch> mesh_batches(const ScatterCells& cells, const BatchRules& rules, const Double3& eye_m) {
    const auto end_m = [&](const ModelLevel& level, double scale) {
        return std::min((1 + level_fade) * level.to_m * scale, rules.distance_m) + rules.step_m;
    };
    std::vector<MeshBatch> batches(rules.levels.size());
    for_cells_around(cells, rules, 0, eye_m, end_m(rules.levels.back(), cells.largest_scale), [&](CellId id) {
        const ScatterCells::Cell& cell = cell_with(cells, id);
        for (const auto& [x_m, y_m, z_m, scale] : std::span(cells.feet).subspan(cell.first, cell.count)) {
            const Double3 foot{x_m, y_m, z_m};
            const double at_m = distance_m(eye_m, foot);
            for (std::size_t index = 0; index < batches.size(); ++index) {
                const ModelLevel& level = rules.levels[index];
                if (level.to_m > level.from_m && at_m >= (1 - level_fade) * level.from_m * scale - rules.step_m &&
                    at_m < end_m(level, scale)) {
                    batches[index] = {joined(batches[index].feet_m, {foot, foot}), batches[index].instances + 1};
                }
            }
        }
    });
    return batches;
}

FarBatch far_batch(const ScatterCells& cells, const BatchRules& rules, const Double3& eye_m) {
    FarBatch batch;
    for_cells_around(cells, rules, rules.far_levels, eye_m, rules.distance_m + far_step_m(rules),
                     [&](CellId id) { add_cards(batch, cells, rules, eye_m, id); });
    return batch;
}

} // namespace terrabake
