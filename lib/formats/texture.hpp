#pragma once

#include "base/image.hpp"

namespace terrabake {

/// A layer, splat map or mask, in any format that is read. Floats run from 0 to 1. Throws a bad-input error.
[[nodiscard]] Image16 read_texture(const std::filesystem::path& path);

/// The files beside it that `read_texture` also reads.
[[nodiscard]] std::vector<std::filesystem::path> texture_sidecars(const std::filesystem::path& path);

} // namespace terrabake
