#pragma once

#include "terrabake/report.hpp"
#include "terrabake/settings.hpp"

namespace terrabake {

/// Throws an over-budget error if chunks miss a bound that they may not miss.
void enforce_bound(const BuildSettings& settings, const LevelReport& measured, int level);

/// What the user should know about the meshes, in the order of the levels.
[[nodiscard]] std::vector<std::string> mesh_warnings(const BuildSettings& settings, const Report& report);

} // namespace terrabake
