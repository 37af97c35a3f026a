#pragma once

#include "check/survey.hpp"

namespace terrabake {

/// Holds a survey against the budgets in `settings`, whose target must be set, and against the manifest if there is
/// one.
[[nodiscard]] CheckReport judge(const Survey& survey, const CheckSettings& settings, const Manifest* manifest);

} // namespace terrabake
