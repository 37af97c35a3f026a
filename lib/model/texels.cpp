#include "model/texels.hpp"

#include "model/paint.hpp"

#include <cmath>
#include <cstring>

namespace terrabake {
namespace {

struct AreaTap {
    int source;
    float weight;
};

/// For each texel of a side of `to`, those of a side of `from` that it covers.
std::vector<std::vector<AreaTap>> area_taps(int from, int to) {
    std::vector<std::vector<AreaTap>> taps(to);
    for (int target = 0; target < to; ++target) {
        // In steps of which a source texel has `to`, and a target texel `from`.
        const int start = target * from;
        for (int source = start / to; source * to < start + from; ++source) {
            const int shared = std::min((source + 1) * to, start + from) - std::max(source * to, start);
            taps[target].push_back({source, static_cast<float>(shared) / static_cast<float>(from)});
        }
    }
    return taps;
}

std::uint8_t nearest_step(float value) {
    return static_cast<std::uint8_t>((static_cast<int>(2 * std::min(value, 255.0F)) + 1) / 2);
}

/// A clear texel counts this much beside an opaque one's 255, so that it keeps its colour among its like.
constexpr float weight_of_clear = 1.0F / 64;

/// Adds to four sums for each texel: its three channels times its alpha, and that alpha.
void add_weighted_row(const std::uint8_t* row, float weight, TexelKind kind, std::span<float> sums) {
    std::array<float, 256> values{};
    for (int step = 0; step < 256; ++step) {
        values[step] = kind == TexelKind::data ? static_cast<float>(step) : linear_of_srgb(step);
    }
    for (std::size_t i = 0; i < sums.size(); i += 4) {
        const float alpha = kind == TexelKind::colour_and_cover ? static_cast<float>(row[i + 3]) : 255;
        const float share = weight * (alpha + weight_of_clear);
        sums[i] += share * values[row[i]];
        sums[i + 1] += share * values[row[i + 1]];
        sums[i + 2] += share * values[row[i + 2]];
        sums[i + 3] += share;
    }
}

} // namespace

std::uint8_t srgb_step_of(float linear) {
    constexpr int linear_steps = 1 << 16;
    static const auto table = [] {
        std::vector<std::uint8_t> steps;
        for (int step = 0; step < 255; ++step) {
            steps.resize(std::lround((linear_of_srgb(step) + linear_of_srgb(step + 1)) / 2 * linear_steps), step);
        }
        steps.resize(linear_steps + 1, 255);
        return steps;
    }();
    return table[static_cast<std::size_t>(linear > 0 ? std::min(linear, 1.0F) * linear_steps : 0)];
}

TexelRange texel_range(const Image8& image) {
    // Whole rows at a time, which a compiler does in vectors.
    const std::size_t length = 4 * static_cast<std::size_t>(image.width);
    std::vector<std::uint8_t> low(length, 255);
    std::vector<std::uint8_t> high(length, 0);
    for (int y = 0; y < image.height; ++y) {
        const std::uint8_t* row = &image.values[y * length];
        const auto least = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };
        const auto most = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };
        std::transform(low.begin(), low.end(), row, low.begin(), least);
        std::transform(high.begin(), high.end(), row, high.begin(), most);
    }
    TexelRange range;
    for (std::size_t i = 0; i < length; ++i) {
        range.low[i % 4] = std::min<int>(range.low[i % 4], low[i]);
        range.high[i % 4] = std::max<int>(range.high[i % 4], high[i]);
    }
    return range;
}

void fill_under_clear(Image8& image, int least_alpha) {
    // A distance transform in two sweeps, which carries the colour along.
    constexpr std::uint16_t far = 4 * max_texture_side - 2;
    const std::ptrdiff_t width = image.width;
    std::uint8_t* texels = image.values.data();
    std::vector<std::uint16_t> distances(texel_count(image));
    std::uint16_t* steps = distances.data();
    for (std::size_t i = 0; i < distances.size(); ++i) {
        steps[i] = texels[4 * i + 3] >= least_alpha ? 0 : far;
    }
    const auto take = [=](std::ptrdiff_t to, std::ptrdiff_t from) {
        if (steps[from] + 1 < steps[to]) {
            steps[to] = steps[from] + 1;
            std::memcpy(texels + 4 * to, texels + 4 * from, 3);
        }
    };
    for (const int way : {1, -1}) {
        std::ptrdiff_t at = way > 0 ? 0 : std::ssize(distances) - 1;
        for (int row = 0; row < image.height; ++row) {
            for (int column = 0; column < width; ++column, at += way) {
                take(at, row > 0 ? at - way * width : at);
                take(at, column > 0 ? at - way : at);
            }
        }
    }
}

void alpha_to_cover(Image8& image, double cutoff, bool nearest) {
    const std::size_t width = image.width;
    const std::size_t height = image.height;
    const auto least = static_cast<int>(std::ceil(cutoff));
    std::vector<std::uint8_t> alphas(width * height);
    std::uint8_t* texels = image.values.data();
    for (std::size_t i = 0; i < alphas.size(); ++i) {
        alphas[i] = texels[4 * i + 3];
    }
    for (std::size_t y = 0; y < height; ++y) {
        const std::uint8_t* row = &alphas[y * width];
        const std::uint8_t* above = y > 0 ? row - width : row;
        const std::uint8_t* below = y + 1 < height ? row + width : row;
        for (std::size_t x = 0; x < width; ++x) {
            const int own = row[x];
            const int left = row[x > 0 ? x - 1 : x];
            const int right = row[x + 1 < width ? x + 1 : x];
            const bool covered = own >= least;
            const int other = covered ? std::min(std::min(left, right), std::min<int>(above[x], below[x]))
                                      : std::max(std::max(left, right), std::max<int>(above[x], below[x]));
            int cover = covered ? 255 : 0;
            if (!nearest && (other >= least) != covered) {
                // The edge lies between this texel and that neighbour.
                const auto found = static_cast<int>(std::lround(255 * (0.5 + (own - cutoff) / std::abs(own - other))));
                cover = covered ? std::clamp(found, 128, 255) : std::clamp(found, 0, 127);
            }
            texels[4 * (y * width + x) + 3] = static_cast<std::uint8_t>(cover);
        }
    }
}

Image8 resized_by_area(const Image8& image, int width, int height, TexelKind kind) {
    if (width == image.width && height == image.height) {
        return image;
    }
    Image8 result = make_raster<std::uint8_t>(width, height, 4);
    const std::vector<std::vector<AreaTap>> columns = area_taps(image.width, width);
    std::vector<float> sums(4 * static_cast<std::size_t>(image.width));
    std::uint8_t* next = result.values.data();
    for (const std::vector<AreaTap>& rows : area_taps(image.height, height)) {
        std::ranges::fill(sums, 0.0F);
        for (const auto [row, weight] : rows) {
            add_weighted_row(texel_of(image, 0, row).data(), weight, kind, sums);
        }
        for (const std::vector<AreaTap>& taps : columns) {
            std::array<float, 4> sum{};
            for (const auto [column, weight] : taps) {
                for (int channel = 0; channel < 4; ++channel) {
                    sum[channel] += weight * sums[4 * column + channel];
                }
            }
            for (int channel = 0; channel < 3; ++channel) {
                const float mean = sum[channel] / sum[3];
                *next++ = kind == TexelKind::data ? nearest_step(mean) : srgb_step_of(mean);
            }
            *next++ = nearest_step(sum[3] - weight_of_clear);
        }
    }
    return result;
}

Image8 with_mirror_image(const Image8& image, int axis) {
    Image8 both = make_raster<std::uint8_t>(image.width * (2 - axis), image.height * (1 + axis), 4);
    for (int y = 0; y < both.height; ++y) {
        for (int x = 0; x < both.width; ++x) {
            std::ranges::copy(
                texel_of(image, std::min(x, 2 * image.width - 1 - x), std::min(y, 2 * image.height - 1 - y)),
                texel_of(both, x, y).begin());
        }
    }
    return both;
}

Image8 without_alpha(const Image8& image) {
    Image8 rgb = make_raster<std::uint8_t>(image.width, image.height, 3);
    for (std::size_t i = 0; 3 * i < rgb.values.size(); ++i) {
        std::memcpy(&rgb.values[3 * i], &image.values[image.channels * i], 3);
    }
    return rgb;
}

} // namespace terrabake
