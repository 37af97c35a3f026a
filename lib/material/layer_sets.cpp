#include "material/layer_sets.hpp"

#include "material/splat.hpp"

#include <numeric>
#include <utility>

namespace terrabake {
namespace {

constexpr int set_texels = set_cells + 1;

/// A bit for each layer.
using LayerMask = std::uint32_t;

struct LayerShare {
    std::uint8_t layer = 0;
    std::uint8_t weight = 0;
};

/// A texel's heaviest layers, the heaviest first.
using LayerRanking = std::array<LayerShare, set_layers + 1>;

struct BlockSet {
    std::array<std::uint8_t, set_layers> layers{}; ///< those for the side first; the first fills any that are free
    std::array<LayerMask, 2> masks{};              ///< from above, and from the side
};

constexpr std::array<int, 2> layers_by_view{set_layers, set_side_layers};

LayerRanking ranking_of(std::span<const std::uint8_t> texel) {
    LayerRanking ranking{};
    for (std::size_t layer = 0; layer < texel.size(); ++layer) {
        LayerShare share{static_cast<std::uint8_t>(layer), texel[layer]};
        for (std::size_t rank = 0; rank < ranking.size() && share.weight > 0; ++rank) {
            share = share.weight > ranking[rank].weight ? std::exchange(ranking[rank], share) : share;
        }
    }
    return ranking;
}

/// A layer fades out as the first that is not `kept` catches up with it, so that no step shows where they change
/// places.
int kept_weight(const LayerRanking& ranking, int rank, int kept) {
    const int weight = ranking[rank].weight;
    return std::max(std::min(weight, 3 * (weight - ranking[kept].weight)), rank == 0 ? 1 : 0);
}

/// For each layer, its most weight in the block and then the sum. So a thin line of paint is not lost to a wide, faint
/// wash.
std::array<std::pair<int, int>, max_layers> claims_of(std::span<const LayerRanking> rankings, int kept) {
    std::array<std::pair<int, int>, max_layers> claims{};
    for (const LayerRanking& ranking : rankings) {
        for (int rank = 0; rank < kept; ++rank) {
            auto& [most, sum] = claims[ranking[rank].layer];
            const int weight = kept_weight(ranking, rank, kept);
            most = std::max(most, weight);
            sum += weight;
        }
    }
    return claims;
}

/// Adds the layers with the best claims, until the mask has that many or none is left.
LayerMask filled_to(LayerMask mask, int layers, std::array<std::pair<int, int>, max_layers> claims) {
    while (std::popcount(mask) < layers) {
        auto* const best = std::ranges::max_element(claims);
        if (std::exchange(*best, {}).first == 0) {
            break;
        }
        mask |= 1U << (best - claims.begin());
    }
    return mask;
}

BlockSet choose_set(std::span<const LayerRanking> rankings) {
    // With the heaviest layer of each corner, the blocks around any texel have one in common.
    LayerMask corners = 0;
    for (const int texel : {0, set_cells, set_cells * set_texels, set_texels * set_texels - 1}) {
        corners |= 1U << rankings[texel][0].layer;
    }
    const LayerMask above = filled_to(corners, set_layers, claims_of(rankings, set_layers));
    std::array side_claims = claims_of(rankings, set_side_layers);
    for (int layer = 0; layer < max_layers; ++layer) {
        side_claims[layer].first *= static_cast<int>(above >> layer & 1U);
    }
    BlockSet set{.masks = {above, filled_to(0, set_side_layers, side_claims)}};
    auto* slot = set.layers.begin();
    for (LayerMask left : {set.masks[1], above & ~set.masks[1]}) {
        for (; left != 0; left &= left - 1) {
            *slot++ = static_cast<std::uint8_t>(std::countr_zero(left));
        }
    }
    std::fill(slot, set.layers.end(), set.layers[0]);
    return set;
}

/// By the block's slots, adding up to 255. `shared` has the layers of all the blocks that hold this texel.
std::array<std::uint8_t, set_layers> slot_weights(const LayerRanking& ranking, const BlockSet& set, int view,
                                                  LayerMask shared) {
    // From the side, the blocks may have no layer in common. Each must then do as well as it can alone.
    const LayerMask allowed = shared != 0 ? shared : set.masks[view];
    const auto slot_of = [&](int layer) { return std::ranges::find(set.layers, layer) - set.layers.begin(); };
    std::array<int, set_layers> by_rank{};
    for (int rank = 0; rank < layers_by_view[view]; ++rank) {
        by_rank[rank] =
            (allowed >> ranking[rank].layer & 1U) != 0 ? kept_weight(ranking, rank, layers_by_view[view]) : 0;
    }
    const int sum = std::accumulate(by_rank.begin(), by_rank.end(), 0);
    std::array<std::uint8_t, set_layers> slots{};
    if (sum == 0) {
        slots[slot_of(std::countr_zero(allowed))] = 255;
    }
    // In the order of their ranks, so that every block rounds them alike.
    for (int rank = 0, running = 0, given = 0; rank < set_layers; ++rank) {
        if (by_rank[rank] > 0) {
            running += by_rank[rank];
            const int total = (255 * running + sum / 2) / sum;
            slots[slot_of(ranking[rank].layer)] = static_cast<std::uint8_t>(total - std::exchange(given, total));
        }
    }
    return slots;
}

/// Row by row. A block on the far rim repeats the last texels.
std::array<LayerRanking, std::size_t{set_texels} * set_texels> rankings_in(const Image8& weights, int column, int row) {
    std::array<LayerRanking, std::size_t{set_texels} * set_texels> rankings;
    for (int i = 0; i < std::ssize(rankings); ++i) {
        rankings[i] = ranking_of(texel_of(weights, std::min(column * set_cells + i % set_texels, weights.width - 1),
                                          std::min(row * set_cells + i / set_texels, weights.height - 1)));
    }
    return rankings;
}

void encode_block(const Image8& weights, const Raster<BlockSet>& blocks, int column, int row, Image8& encoded) {
    const BlockSet& set = texel_of(blocks, column, row)[0];
    for (int i = 0; const LayerRanking& ranking : rankings_in(weights, column, row)) {
        const auto [y, x] = std::div(i++, set_texels);
        const auto beside = [](int block, int texel, int count) {
            return std::clamp(block + (texel == 0 ? -1 : texel / set_cells), 0, count - 1);
        };
        std::array shared = set.masks;
        for (const int other_row : {row, beside(row, y, blocks.height)}) {
            for (const int other_column : {column, beside(column, x, blocks.width)}) {
                const auto [above, side] = texel_of(blocks, other_column, other_row)[0].masks;
                shared = {shared[0] & above, shared[1] & side};
            }
        }
        std::array stored = slot_weights(ranking, set, 0, shared[0]);
        stored[3] = slot_weights(ranking, set, 1, shared[1])[1];
        std::ranges::copy(stored, texel_of(encoded, column * set_texels + x, row * set_texels + y).begin());
    }
}

} // namespace

LayerSets encode_sets(const Image8& weights) {
    const int columns = set_blocks(weights.width);
    const int rows = set_blocks(weights.height);
    Raster<BlockSet> blocks = make_raster<BlockSet>(columns, rows, 1);
    LayerSets sets{make_raster<std::uint8_t>(columns * set_texels, rows * set_texels, 4),
                   make_raster<std::uint8_t>(columns, rows, set_layers)};
    for (int block = 0; block < columns * rows; ++block) {
        blocks.values[block] = choose_set(rankings_in(weights, block % columns, block / columns));
        std::ranges::copy(blocks.values[block].layers, texel_of(sets.layers, block % columns, block / columns).begin());
    }
    for (int block = 0; block < columns * rows; ++block) {
        encode_block(weights, blocks, block % columns, block / columns, sets.weights);
    }
    return sets;
}

Double2 dropped_weight(const Image8& weights, const LayerSets& sets, int x, int y) {
    const int column = std::min(x / set_cells, sets.layers.width - 1);
    const int row = std::min(y / set_cells, sets.layers.height - 1);
    const auto layers = texel_of(sets.layers, column, row);
    const auto stored = texel_of(sets.weights, x + column, y + row);
    const auto dropped_under = [&](const std::array<int, set_layers>& drawn) {
        int added = 0;
        for (int slot = 0; slot < set_layers; ++slot) {
            added += std::max(drawn[slot] - texel_of(weights, x, y)[layers[slot]], 0);
        }
        return added / 255.0;
    };
    return {dropped_under({stored[0], stored[1], stored[2], 255 - stored[0] - stored[1] - stored[2]}),
            dropped_under({255 - stored[3], stored[3], 0, 0})};
}

} // namespace terrabake
