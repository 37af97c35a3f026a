#include "material/pack.hpp"

#include <stb_image_resize.h>

#include <algorithm>

namespace terrabake {

Image8 to_gray(const Image16& image) {
    Image8 gray = make_raster<std::uint8_t>(image.width, image.height, 1);
    for (std::size_t i = 0; i < gray.values.size(); ++i) {
        const std::uint16_t* texel = &image.values[i * image.channels];
        // The weights add up to exactly 10000, so gray saved as RGB comes through unchanged.
        const int luma = image.channels >= 3 ? 2126 * texel[0] + 7152 * texel[1] + 722 * texel[2] : 10000 * texel[0];
        gray.values[i] = static_cast<std::uint8_t>((luma + 257 * 5000) / (257 * 10000));
    }
    return gray;
}

Image8 enlarge_tiling(const Image8& gray, int width, int height) {
    if (gray.width == width && gray.height == height) {
        return gray;
    }
    Image8 large = make_raster<std::uint8_t>(width, height, 1);
    if (stbir_resize_uint8_generic(gray.values.data(), gray.width, gray.height, 0, large.values.data(), width, height,
                                   0, 1, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_WRAP, STBIR_FILTER_CATMULLROM,
                                   STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
        throw std::bad_alloc();
    }
    return large;
}

Image8 pack_channels(std::span<const Image8> grays) {
    const int width = std::ranges::max_element(grays, {}, &Image8::width)->width;
    const int height = std::ranges::max_element(grays, {}, &Image8::height)->height;
    Image8 packed = make_raster<std::uint8_t>(width, height, std::max(3, static_cast<int>(grays.size())));
    for (std::size_t channel = 0; channel < grays.size(); ++channel) {
        const Image8 layer = enlarge_tiling(grays[channel], width, height);
        for (std::size_t i = 0; i < layer.values.size(); ++i) {
            packed.values[i * packed.channels + channel] = layer.values[i];
        }
    }
    return packed;
}

} // namespace terrabake
