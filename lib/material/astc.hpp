#pragma once

// Textures for --compress-textures: ASTC in blocks of 4 x 4, at one byte a texel. Larger blocks would smear the
// channels of packed layers and weights into each other.

#include "base/image.hpp"
#include "terrabake/report.hpp"

namespace terrabake {

struct AstcTexture {
    Bytes ktx2;               ///< with every mipmap
    CompressionReport report; ///< without its file
};

/// `slices` are those of a texture array, one under the other, or 0.
[[nodiscard]] AstcTexture compress_texture(const Image8& image, int slices = 0);

} // namespace terrabake
