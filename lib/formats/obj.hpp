#pragma once

#include "base/geometry.hpp"

#include <filesystem>

namespace terrabake {

/// The two ends of one straight piece of a line.
using Segment = std::array<Double3, 2>;

/// The pieces of all its `l` lines. Throws a bad-input error that names the file and the line.
[[nodiscard]] std::vector<Segment> read_obj_segments(const std::filesystem::path& path);

} // namespace terrabake
