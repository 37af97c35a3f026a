#include "model/impostor.hpp"

#include <numeric>

namespace terrabake {
namespace {

/// Of one step of an 8-bit alpha, which a bilinear lookup falls between.
constexpr int cutoff_substeps = 4;

Image8 alpha_channel(const Image8& image) {
    Image8 alpha = make_raster<std::uint8_t>(image.width, image.height, 1);
    for (std::size_t texel = 0; texel < alpha.values.size(); ++texel) {
        alpha.values[texel] = image.channels == 4 ? image.values[4 * texel + 3] : 255;
    }
    return alpha;
}

Image8 next_alpha_mip(const Image8& alpha) {
    Image8 half = make_raster<std::uint8_t>(std::max(alpha.width / 2, 1), std::max(alpha.height / 2, 1), 1);
    const int right = alpha.width > 1 ? 1 : 0;
    const int below = alpha.height > 1 ? alpha.width : 0;
    for (int y = 0; y < half.height; ++y) {
        for (int x = 0; x < half.width; ++x) {
            const std::uint8_t* first = &alpha.values[2 * (static_cast<std::size_t>(y) * alpha.width + x)];
            half.values[static_cast<std::size_t>(y) * half.width + x] =
                static_cast<std::uint8_t>((first[0] + first[right] + first[below] + first[below + right] + 2) / 4);
        }
    }
    return half;
}

/// How many of some lookups that are spread evenly over the image give each alpha.
std::vector<int> count_lookups(const Image8& alpha) {
    std::vector<int> counts(255 * cutoff_substeps + 1);
    const std::uint32_t lookups = std::clamp<std::size_t>(16 * alpha.values.size(), 1 << 10, 1 << 17);
    for (std::uint32_t lookup = 0; lookup < lookups; ++lookup) {
        const double x = static_cast<double>(lookup * 2654435769U) / 4294967296.0 * alpha.width;
        const double y = (lookup + 0.5) / lookups * alpha.height;
        ++counts[static_cast<int>(texel_between(alpha, x - 0.5, y - 0.5, 0) * cutoff_substeps)];
    }
    return counts;
}

/// The highest that draws at least that fraction, so that a mipmap of one value is drawn and does not vanish.
double cutoff_that_covers(const Image8& alpha, double cover) {
    const std::vector<int> counts = count_lookups(alpha);
    const double wanted = cover * std::reduce(counts.begin(), counts.end());
    int step = static_cast<int>(counts.size()) - 1;
    for (int drawn = counts[step]; step > 1 && drawn < wanted;) {
        drawn += counts[--step];
    }
    // The middle of a run of cutoffs that all draw the same is the safest from an error of compression.
    int lowest = step;
    while (lowest > 1 && counts[lowest - 1] == 0) {
        --lowest;
    }
    return (step + lowest - 1) / 2.0 / (255 * cutoff_substeps);
}

std::vector<double> cutoffs_that_cover(Image8 alpha, double cover) {
    std::vector<double> cutoffs{cutoff_that_covers(alpha, cover)};
    while (alpha.values.size() > 1) {
        alpha = next_alpha_mip(alpha);
        cutoffs.push_back(cutoff_that_covers(alpha, cover));
    }
    return cutoffs;
}

} // namespace

std::vector<double> mip_cutoffs(const Image8& image) {
    Image8 alpha = alpha_channel(image);
    const double sum = std::accumulate(alpha.values.begin(), alpha.values.end(), 0.0);
    const double cover = sum / 255 / static_cast<double>(alpha.values.size());
    return cutoffs_that_cover(std::move(alpha), cover);
}

std::vector<double> cut_out_cutoffs(const Image8& image) {
    Image8 alpha = alpha_channel(image);
    const std::vector<int> counts = count_lookups(alpha);
    const double drawn = std::reduce(counts.begin() + 255 * cutoff_substeps / 2, counts.end());
    std::vector<double> cutoffs =
        cutoffs_that_cover(std::move(alpha), drawn / std::reduce(counts.begin(), counts.end()));
    cutoffs[0] = 0.5;
    return cutoffs;
}

} // namespace terrabake
