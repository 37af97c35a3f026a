#pragma once

// The images of a glTF file, which may have no file of their own. Each is given as RGBA with the values that it stores.
// All here throw `std::invalid_argument` with a cause that follows the image's name, as in "is truncated".

#include "base/image.hpp"

namespace terrabake {

/// A PNG, JPEG or WebP, by its first bytes.
[[nodiscard]] Image8 decode_embedded(const Bytes& bytes);

[[nodiscard]] Image8 decode_embedded_png(const Bytes& bytes);
[[nodiscard]] Image8 decode_embedded_jpeg(const Bytes& bytes);
[[nodiscard]] Image8 decode_embedded_webp(const Bytes& bytes);

/// Refuses a size that no GPU takes.
[[nodiscard]] Image8 blank_embedded(std::int64_t width, std::int64_t height);

constexpr const char* embedded_is_damaged = "is truncated or damaged; export it again";

} // namespace terrabake
