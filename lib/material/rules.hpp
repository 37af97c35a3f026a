#pragma once

#include "material/splat.hpp"

namespace terrabake {

[[nodiscard]] Rule with_fades(Rule rule, Interval heights_m);

/// The distance from water beyond which it makes no difference to the rule; 0 if it does not go by the shore.
[[nodiscard]] double shore_reach_m(const Rule& rule);

/// From 0 to 1. The rule must have its fades. `shore_m` is needed only if it goes by that, here and below.
[[nodiscard]] double rule_presence(const Heightfield& field, const Rule& rule, double x_m, double z_m,
                                   const Raster<float>& shore_m = {});

/// One for each layer. Where the user gave none and nothing is `painted`, the second layer takes the steep slopes, the
/// third the lowlands and the fourth the peaks.
[[nodiscard]] std::vector<std::optional<Rule>> rules_of(const MaterialSettings& settings, Interval heights_m,
                                                        bool painted);

[[nodiscard]] Weights weights_by_rule(const Heightfield& field, std::span<const std::optional<Rule>> rules, double x_m,
                                      double z_m, const Raster<float>& shore_m = {});

/// Where its rule holds, a layer takes the weights of those before it. So what is painted of a later one stays on top.
[[nodiscard]] Weights with_rules(Weights painted, const Heightfield& field, std::span<const std::optional<Rule>> rules,
                                 double x_m, double z_m, const Raster<float>& shore_m = {});

} // namespace terrabake
