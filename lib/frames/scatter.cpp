#include "frames/scatter.hpp"

#include "manifest/layout.hpp"

#include <set>

namespace terrabake {

FrameScatter frame_scatter(const OutputFiles& files, const Manifest::Scatter& entry, int index) {
    const ScatterBlocks blocks = read_scatter_blocks(files, entry);
    FrameScatter scatter{entry.rules, entry.reach_m, entry.impostor.has_value(), scatter_cells(blocks, entry.rules)};
    for (int level = 0; level <= entry.rules.far_levels; ++level) {
        for (int z = 0; z < blocks_at_level(entry.rules.block_grid[1], level); ++z) {
            for (int x = 0; x < blocks_at_level(entry.rules.block_grid[0], level); ++x) {
                scatter.fetched_bytes[{level, x, z}] = stored_bytes(files, scatter_block_file(index, level, {x, z}));
            }
        }
    }
    return scatter;
}

double fetched_for(const FrameScatter& scatter, const FarBatch& batch) {
    double bytes = 0;
    for (const std::array<int, 3>& block : std::set(batch.blocks.begin(), batch.blocks.end())) {
        bytes += scatter.fetched_bytes.at(block);
    }
    return bytes;
}

} // namespace terrabake
