#pragma once

#include "preview/page.hpp"

namespace terrabake {

/// The parts of a scattered model's file, as page/scatter.js draws them.
[[nodiscard]] Json add_model(Assets& assets, const std::filesystem::path& path);

} // namespace terrabake
