#pragma once

// What scattered models add to a frame.

#include "manifest/files.hpp"

namespace terrabake {

struct FrameScatter {
    BatchRules rules;
    double reach_m = 0;
    bool has_cards = true;
    ScatterCells cells{};
    std::map<std::array<int, 3>, double> fetched_bytes{}; ///< of each block, by its level, x and z
    int part = 0;
};

/// A block that is missing or damaged counts as empty, since it is for `check` to find stale.
[[nodiscard]] FrameScatter frame_scatter(const OutputFiles& files, const Manifest::Scatter& entry, int index);

[[nodiscard]] double fetched_for(const FrameScatter& scatter, const FarBatch& batch);

} // namespace terrabake
