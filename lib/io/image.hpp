#pragma once

#include "io/file.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace terrabake {

/// Rows from the top, channels interleaved: gray, gray and alpha, RGB or RGBA.
template <typename Value>
struct Raster {
    int width = 0;
    int height = 0;
    int channels = 0;
    std::vector<Value> values;
};

/// In any image or heightmap: 32769 squared.
constexpr std::int64_t max_pixels = std::int64_t{32769} * 32769;

using Image8 = Raster<std::uint8_t>;

/// 65535 is full scale whatever the file's depth, so an 8-bit value arrives multiplied by 257.
struct Image16 : Raster<std::uint16_t> {
    int source_bits = 16;
};

template <typename Value>
[[nodiscard]] std::size_t texel_count(const Raster<Value>& image) {
    return static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height);
}

template <typename Value>
[[nodiscard]] Raster<Value> make_raster(int width, int height, int channels) {
    Raster<Value> image{width, height, channels, {}};
    image.values.resize(texel_count(image) * static_cast<std::size_t>(channels));
    return image;
}

/// The stored values: gamma and colour chunks are ignored, and checksums are verified.
[[nodiscard]] Image16 read_png(const std::filesystem::path& path, int max_side);

/// A layer, splat map or mask: PNG, or whatever else stb_image decodes.
[[nodiscard]] Image16 read_texture(const std::filesystem::path& path);

[[nodiscard]] Bytes encode_png(const Image8& image);

} // namespace terrabake
