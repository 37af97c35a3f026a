#pragma once

// A forest of any size takes a bounded number of cards. From some distance on, each doubling of it leaves one instance
// in four, and that one widens into a row that stands for those that have gone.

#include "scatter/batches.hpp"

namespace terrabake {

/// Further than any camera.
constexpr double no_thinning_m = 1e7;

/// The most cards that are drawn from anywhere in the forest.
[[nodiscard]] double most_cards(const ScatterCells& cells, const BatchRules& rules);

/// Gives each instance its `last`, its `widens_from` and its slope. `square_m` is the room that one has where they
/// stand thickest. Those that stand alone stay longest, and stay single.
void rank_for_thinning(ScatterBlocks& blocks, double block_m, double square_m);

/// With the furthest `thinning_m`, from `least_m` up, at which no more than `cards` are drawn, and its `far_levels`.
[[nodiscard]] BatchRules thinned_to(const ScatterBlocks& ranked, BatchRules rules, double least_m, double cards);

} // namespace terrabake
