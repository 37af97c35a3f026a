#pragma once

// Work on the images of a model. All of them are RGBA.

#include "base/image.hpp"

namespace terrabake {

/// The nearest of its 256, by a table.
[[nodiscard]] std::uint8_t srgb_step_of(float linear);

/// The least and the greatest value of each channel.
struct TexelRange {
    std::array<int, 4> low{255, 255, 255, 255};
    std::array<int, 4> high{};
};

[[nodiscard]] TexelRange texel_range(const Image8& image);

/// Each texel with less alpha than that takes the colour of the nearest that has enough, so that no filter mixes in
/// what the artist never saw.
void fill_under_clear(Image8& image, int least_alpha);

/// Alpha becomes the fraction of each texel in which a lookup finds `cutoff` or more, so that the cutoff lies at a
/// half. The cutoff is in the image's steps.
void alpha_to_cover(Image8& image, double cutoff, bool nearest);

enum class TexelKind {
    data,
    colour,
    colour_and_cover, ///< alpha is how much each texel counts
};

/// Each texel is the mean of the area that it covers, and colours are mixed in linear light.
[[nodiscard]] Image8 resized_by_area(const Image8& image, int width, int height, TexelKind kind);

/// Twice as long on that axis, with its mirror image beside it.
[[nodiscard]] Image8 with_mirror_image(const Image8& image, int axis);

/// This one also takes RGB.
[[nodiscard]] Image8 without_alpha(const Image8& image);

} // namespace terrabake
