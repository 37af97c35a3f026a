#pragma once

// Loops over every pixel of a picture.

#include "base/image.hpp"

namespace terrabake::tests {

/// In eight-bit steps, over every channel of every pixel.
struct Difference {
    double mean = 0;
    int most = 0; ///< of all but the worst thousandth, where a pixel's centre may fall on an edge
};

[[nodiscard]] Difference difference(const Image8& a, const Image8& b);

[[nodiscard]] bool same_texel(const Image8& a, const Image8& b, int x, int y);

[[nodiscard]] int brightest(const Image8& picture, int channel);

[[nodiscard]] Image8 upside_down(Image8 picture);

} // namespace terrabake::tests
