#pragma once

#include "heightmap/heightfield.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

/// Checks a folder that has just been written from `field`, against the budgets that its manifest records.
[[nodiscard]] CheckReport check_draft(const std::filesystem::path& folder, const Heightfield& field);

} // namespace terrabake
