#pragma once

#include "terrabake/check.hpp"
#include "terrabake/error.hpp"
#include "terrabake/info.hpp"
#include "terrabake/report.hpp"
#include "terrabake/settings.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace terrabake {

/// Called as chunks finish, from any thread but one call at a time.
using Progress = std::function<void(int done, int total)>;

/// Bakes a terrain into `settings.output_dir`. Throws `Error`, and then leaves the previous output as it was.
TERRABAKE_API Report build(const BuildSettings& settings, const Progress& progress = {});

/// Packs one to three images into an RGB PNG, or four into RGBA, as gray values. Throws `Error`.
TERRABAKE_API void pack(const std::vector<std::filesystem::path>& images, const std::filesystem::path& output_png);

} // namespace terrabake
