#pragma once

// What the setting for a heightmap or a map may name: a file, a folder of georeferenced tiles, or a pattern.

#include "formats/gis/files.hpp"

#include <optional>

namespace terrabake {

/// A folder or a pattern.
[[nodiscard]] bool is_set(const std::filesystem::path& path);

/// In the order of their names, and without their sidecars. Throws a bad-input error if there are none.
[[nodiscard]] std::vector<std::filesystem::path> files_of_set(const std::filesystem::path& set, GisContent content);

/// A warning, if it is a folder with more tiles in folders within it. Those may as well be other maps of the same land.
[[nodiscard]] std::optional<std::string> tiles_left_out(const std::filesystem::path& set, GisContent content);

} // namespace terrabake
