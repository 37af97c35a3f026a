#pragma once

// What the setting for a heightmap or a map may name: a file, a folder of georeferenced tiles, or a pattern.

#include "formats/gis/files.hpp"

namespace terrabake {

/// A folder or a pattern.
[[nodiscard]] bool is_set(const std::filesystem::path& path);

/// In the order of their names, and without their sidecars. Throws a bad-input error if there are none.
[[nodiscard]] std::vector<std::filesystem::path> files_of_set(const std::filesystem::path& set, GisContent content);

} // namespace terrabake
