#pragma once

#include "material/splat.hpp"

namespace terrabake {

/// One for each layer. Where the user gave none, the second layer takes the steep slopes, the third the lowlands and
/// the fourth the peaks.
[[nodiscard]] std::vector<std::optional<Rule>> rules_of(const MaterialSettings& settings, Interval heights_m);

[[nodiscard]] Weights weights_by_rule(const Heightfield& field, std::span<const std::optional<Rule>> rules, double x_m,
                                      double z_m);

} // namespace terrabake
