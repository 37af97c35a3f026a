#pragma once

#include "frames/views.hpp"

namespace terrabake {

struct FrameLimit {
    std::int64_t FrameCost::*figure = nullptr;
    double most = 0; ///< memory in megabytes
};

/// In the limit's unit.
[[nodiscard]] double value_in(const FrameCost& cost, const FrameLimit& limit);

/// With its unit, and rounded up.
[[nodiscard]] std::string cost_text(double value, const FrameLimit& limit);

/// The least change of each setting with which every camera keeps the limit in every scene, found by trying them.
[[nodiscard]] std::string frame_advice(std::span<const FrameScene> scenes, const FrameReport& frames,
                                       const FrameSettings& settings, const FrameLimit& limit);

} // namespace terrabake
