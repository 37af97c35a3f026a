#pragma once

// The PNGs that a game downloads. They have the same pixels as `encode_png` gives, in fewer bytes.

#include "base/image.hpp"

#include <array>

namespace terrabake {

/// For a page. An RGB image of few colours, as the weights of two layers are, gets a palette.
[[nodiscard]] Bytes encode_small_png(const Image8& image);

/// For a heightmap, with 16 bits. It asks for the rows in order.
[[nodiscard]] Bytes encode_gray_png(std::array<int, 2> sides,
                                    const std::function<void(int row, std::span<std::uint16_t>)>& fill_row);

/// For a texture, which keeps its channels for the tools that read it.
[[nodiscard]] Bytes encode_texture_png(const Image8& image);

} // namespace terrabake
