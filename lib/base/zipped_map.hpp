#pragma once

// A gray image that a game's script can read without the GPU. docs/formats.md describes the file; a change needs a new
// version.

#include "base/image.hpp"

#include <array>

namespace terrabake {

[[nodiscard]] Bytes zip_map(const Image8& map);

/// Throws a bad-input error if the file is missing or damaged, as one wider or higher than `largest` is.
[[nodiscard]] Image8 read_zipped_map(const std::filesystem::path& path, std::array<int, 2> largest = {4096, 4096});

/// The same for the bytes of the file that `path` names.
[[nodiscard]] Image8 unzip_map(const std::filesystem::path& path, ByteView file,
                               std::array<int, 2> largest = {4096, 4096});

} // namespace terrabake
