#pragma once

#include "check/survey.hpp"

namespace terrabake {

/// Holds a survey against the budgets in `settings`, whose target must be set, and against the manifest if there is
/// one.
[[nodiscard]] CheckReport judge(const Survey& survey, const CheckSettings& settings, const Manifest* manifest);

/// Adds a failure if flags over the project gave the finest mesh a looser bound than its own, which it then misses.
void hold_to_project(const Survey& survey, const BuildSettings& project, const Manifest& manifest, CheckReport& report);

} // namespace terrabake
