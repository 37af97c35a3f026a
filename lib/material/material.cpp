#include "material/material.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace terrabake {
namespace {

// Grass, rock, sand and snow, for layers that average a little over mid-gray.
constexpr std::array<Tint, 4> ground_tints{{{0.52F, 0.72F, 0.3F}, {0.76F, 0.72F, 0.68F}, {1, 0.9F, 0.66F}, {1, 1, 1}}};

std::uint64_t channel_sum(const auto& image, int channel) {
    std::uint64_t sum = 0;
    for (std::size_t i = channel; i < image.values.size(); i += image.channels) {
        sum += image.values[i];
    }
    return sum;
}

bool has_colour(const Image16& image) {
    // JPEG and some editors leave the channels of a gray image a few steps apart.
    constexpr int noise = 4 * 257;
    for (std::size_t i = 0; image.channels >= 3 && i < image.values.size(); i += image.channels) {
        const auto [low, high] = std::minmax({image.values[i], image.values[i + 1], image.values[i + 2]});
        if (high - low > noise) {
            return true;
        }
    }
    return false;
}

} // namespace

Tint default_tint(const Image16& image, const Image8& gray, int slot) {
    const double brightness = 257.0 * static_cast<double>(channel_sum(gray, 0));
    if (brightness == 0 || !has_colour(image)) {
        return ground_tints[slot];
    }
    // With this tint the layer has the average colour of its source.
    Tint tint{};
    for (int channel = 0; channel < 3; ++channel) {
        const double factor = static_cast<double>(channel_sum(image, channel)) / brightness;
        tint[channel] = static_cast<float>(std::round(1000 * factor) / 1000);
    }
    return tint;
}

std::vector<std::string> material_warnings(const Material& material) {
    std::vector<std::string> warnings;
    for (int i = 0; i < static_cast<int>(material.layers.size()); ++i) {
        if (channel_sum(material.splat, i) == 0) {
            warnings.push_back(
                fmt::format("layer {} ({}) has no weight anywhere; paint it in channel {} of a --splat map", i + 1,
                            material.layers[i].name, "RGBA"[i]));
        }
    }
    const auto warn_unless_repeatable = [&](const Image8& image, const char* subject, const char* advice) {
        if (!material.layers.empty() && !std::has_single_bit(texel_count(image))) {
            warnings.push_back(fmt::format("{} {} x {}, and OpenGL ES 2 and WebGL 1 repeat only powers of two; {}",
                                           subject, image.width, image.height, advice));
        }
    };
    warn_unless_repeatable(material.packed, "the layers are", "resize them for those devices");
    if (material.splat_uv == SplatUv::centred) {
        warn_unless_repeatable(material.splat, "the centred splat map is",
                               "resize it for those devices, or give --splat-uv unit");
    }
    return warnings;
}

} // namespace terrabake
