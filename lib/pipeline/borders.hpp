#pragma once

#include "mesh/simplify.hpp"

namespace terrabake {

/// One for each cut line. Every level of detail uses these, which is why any two levels meet without a crack.
[[nodiscard]] std::vector<Border> plan_borders(const Heightfield& field, const ChunkGrid& grid,
                                               const Tolerance& tolerance, const BuildSettings& settings);

[[nodiscard]] ChunkOutline outline_of(const ChunkGrid& grid, const std::vector<Border>& borders, ChunkId id);

} // namespace terrabake
