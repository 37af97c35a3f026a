#pragma once

// What stops a build, and what it warns of.

#include "bake/plan.hpp"
#include "manifest/manifest.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

/// Throws an over-budget error if chunks miss a bound that they may not miss.
void enforce_bound(const BuildSettings& settings, const LevelReport& measured, int level);

/// What the user should know about the meshes, in the order of the levels.
[[nodiscard]] std::vector<std::string> mesh_warnings(const BuildSettings& settings, const Report& report);

/// About settings that make the meshes far heavier than the ground asks for.
[[nodiscard]] std::vector<std::string> cost_warnings(const BuildPlan& plan, const Manifest& manifest);

/// A flag is easily taken for saved. `earlier` are those that the previous build had over its project.
[[nodiscard]] std::vector<std::string> dropped_flag_warnings(const Flags& earlier, const Provenance& now);

} // namespace terrabake
