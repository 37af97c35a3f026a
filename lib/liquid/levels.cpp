#include "liquid/levels.hpp"

#include "base/fail.hpp"
#include "base/raster_store.hpp"
#include "heightmap/metres.hpp"
#include "shaping/patches.hpp"

#include <cmath>
#include <set>

namespace terrabake {
namespace {

/// Less than the room that a bed leaves over the bound.
constexpr float freeboard_m = 1.0F / 32;

/// Calls `visit(column, row)` for the samples of a window and those around it.
void visit_around(const Heightfield& shape, const SampleWindow& window, const auto& visit) {
    const auto [columns, rows] = with_margin(window, 1, shape.columns, shape.rows);
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            visit(column, row);
        }
    }
}

struct BlockPools {
    BlockPatches patches;
    std::vector<double> banks_m; ///< the lowest ground around each, as far as it lies in the block; or infinity
};

BlockPools pools_in(const HeightSource& heights, const Windowed<Image8>& marks, const SampleWindow& block) {
    const SampleWindow wider = with_margin(block, 1, heights.shape.columns, heights.shape.rows);
    const Image8 marked = marks.read(wider);
    BlockPools pools{find_patches(window_from(marked, block)), {}};
    pools.banks_m.resize(pools.patches.count, HUGE_VAL);
    if (const auto [low, high] = range_of(marked.values); low == high) {
        return pools;
    }
    const Heightfield field = heights.read(wider);
    for (const SampleRun& run : pools.patches.runs) {
        double& bank_m = pools.banks_m[run.patch];
        visit_around(field, {run.columns, {run.row, run.row}}, [&](int column, int row) {
            bank_m = texel_of(marked, column, row)[0] == 0 ? std::min(bank_m, height_m(field, column, row)) : bank_m;
        });
    }
    return pools;
}

/// Gives each marked patch the level of the lowest ground around it.
RasterSource<float> filled_to_banks(const HeightSource& heights, const Look& look, const Windowed<Image8>& marks) {
    const std::vector<SampleWindow> blocks = blocks_of(heights.shape);
    std::vector<std::vector<double>> rim_banks_m(blocks.size());
    const JoinedPatches joined = join_patches(blocks, [&](int block) {
        BlockPools pools = pools_in(heights, marks, blocks[block]);
        rim_banks_m[block].assign(pools.banks_m.begin(), pools.banks_m.begin() + pools.patches.at_rim);
        return std::move(pools.patches);
    });
    std::vector<double> joined_banks_m(joined.count, HUGE_VAL);
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (std::size_t piece = 0; const int pool : joined.of_block[block]) {
            joined_banks_m[pool] = std::min(joined_banks_m[pool], rim_banks_m[block][piece++]);
        }
    }
    if (std::ranges::count(joined_banks_m, HUGE_VAL) > 0) {
        bad_input("--{0}-mask is white all over, so it has no bank to fill to; give --{0}-level", look.name);
    }
    const RasterSource<float> dry = uniform_source<float>(heights.shape.columns, heights.shape.rows, 1, NAN);
    RasterStore<float> store(dry.shape.width, dry.shape.height, 1);
    parallel_for(static_cast<int>(blocks.size()), [&](int block) {
        BlockPools pools = pools_in(heights, marks, blocks[block]);
        std::ranges::transform(joined.of_block[block], pools.banks_m.begin(),
                               [&](int pool) { return joined_banks_m[pool]; });
        Raster<float> levels_m = dry.read(blocks[block]);
        for (const auto& [row, columns, patch] : pools.patches.runs) {
            std::fill_n(texel_of(levels_m, columns.first, row).data(), count(columns),
                        static_cast<float>(pools.banks_m[patch]));
        }
        store.put(levels_m);
    });
    return store.source();
}

/// Of the pools whose bed lies beside ground that is as high as they are.
std::set<float> levels_at_flat_banks_m(const RasterSource<float>& levels_m, const HeightSource& heights,
                                       const Raster<std::int16_t>& beds) {
    std::set<float> found_m;
    if (range_of(beds.values)[1] <= 0) {
        return found_m;
    }
    const SampleWindow block = held_window(beds);
    const Heightfield field = heights.read(with_margin(block, 1, beds.width, beds.height));
    const Raster<float> own_m = levels_m.read(block);
    for (int row = block.rows.first; row <= block.rows.last; ++row) {
        for (int column = block.columns.first; column <= block.columns.last; ++column) {
            const float level_m = texel_of(own_m, column, row)[0];
            if (texel_of(beds, column, row)[0] > 0) {
                visit_around(field, {{column, column}, {row, row}}, [&](int x, int z) {
                    if (std::abs(height_m(field, x, z) - level_m) < 1e-3) {
                        found_m.insert(level_m);
                    }
                });
            }
        }
    }
    return found_m;
}

} // namespace

RasterSource<float> liquid_levels_m(const HeightSource& heights, const Look& look, const Windowed<Image8>& marks) {
    if (!is_asked(look)) {
        return uniform_source<float>(heights.shape.columns, heights.shape.rows, 1, NAN);
    }
    if (!look.level_m) {
        return filled_to_banks(heights, look, marks);
    }
    const auto level_m = static_cast<float>(*look.level_m);
    return marks.read ? with_values<float>(marks, [level_m](std::uint8_t mark) { return mark != 0 ? level_m : NAN; })
                      : uniform_source(heights.shape.columns, heights.shape.rows, 1, level_m);
}

void require_wet_ground(const HeightSource& heights, double lowest_m, const Look& look,
                        const RasterSource<float>& levels_m) {
    const auto is_dry = [](float level_m, double ground_m) { return !(level_m - ground_m > 1e-3); };
    if (look.mask.empty() && look.level_m && is_dry(static_cast<float>(*look.level_m), lowest_m)) {
        bad_input("--{}-level {} covers no ground, whose lowest point is at {:.6g} m; raise it", look.name,
                  *look.level_m, lowest_m);
    }
    const auto has_wet = [&](const Heightfield& band) {
        return !std::ranges::equal(levels_m.read(held_window(band)).values, in_metres<double>(band).values, is_dry);
    };
    if (!look.mask.empty() && !any_band(heights, has_wet)) {
        bad_input("--{0}-mask covers no ground below {1}; paint hollows white, or give a higher --{0}-level", look.name,
                  look.level_m ? "the level" : "its own lowest bank");
    }
}

RasterSource<float> sunk_under_flat_banks(const RasterSource<float>& levels_m, const HeightSource& heights,
                                          const Beds& beds) {
    if (!beds.read) {
        return levels_m;
    }
    std::mutex mutex;
    std::set<float> sunk_m;
    for_each_block(beds.shape, [&](const SampleWindow& block) {
        std::set<float> found_m = levels_at_flat_banks_m(levels_m, heights, beds.read(block));
        const std::scoped_lock lock(mutex);
        sunk_m.merge(found_m);
    });
    const auto sunk = [&](float level_m) {
        return !std::isnan(level_m) && sunk_m.contains(level_m) ? level_m - freeboard_m : level_m;
    };
    return sunk_m.empty() ? levels_m : in_store(with_values<float>(levels_m, sunk));
}

} // namespace terrabake
