#pragma once

#include "check/request.hpp"

#include <filesystem>
#include <vector>

namespace terrabake {

/// Writes preview.html and the PNG maps into the request's output folder, and returns their paths.
std::vector<std::filesystem::path> preview(CheckRequest request);

} // namespace terrabake
