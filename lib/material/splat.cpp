#include "material/splat.hpp"

#include "io/fail.hpp"

#include <cmath>
#include <numeric>

namespace terrabake {
namespace {

// Weights from height and slope are smooth, and a phone is short of texture memory.
constexpr int max_generated_side = 1024;

using Weights = std::array<double, 4>;

Image8 blank_splat(int width, int height, int layers) {
    return make_raster<std::uint8_t>(width, height, std::max(3, layers));
}

void set_texel(Image8& splat, std::size_t texel, Weights weights, int layers) {
    double sum = std::accumulate(weights.begin(), weights.begin() + layers, 0.0);
    if (sum == 0) {
        weights[0] = sum = 1;
    }
    // Rounding the running total, not each weight, keeps the sum at 255.
    double running = 0;
    int given = 0;
    for (int layer = 0; layer < layers; ++layer) {
        running += weights[layer];
        const int total = static_cast<int>(std::lround(255 * running / sum));
        splat.values[texel * splat.channels + layer] = static_cast<std::uint8_t>(total - given);
        given = total;
    }
}

/// Editors give any image an opaque alpha, which is no weight unless the map has nothing else.
bool alpha_is_weight(const Image16& painted) {
    if (painted.channels != 4) {
        return false;
    }
    bool has_colour = false;
    for (std::size_t i = 0; i < painted.values.size(); i += 4) {
        if (painted.values[i + 3] != 65535) {
            return true;
        }
        has_colour = has_colour || (painted.values[i] | painted.values[i + 1] | painted.values[i + 2]) != 0;
    }
    return !has_colour;
}

double ramp(double value, double from, double to) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

} // namespace

Image8 normalize_splat(const Image16& painted, int layers, const std::filesystem::path& file) {
    const bool gray = painted.channels < 3;
    if (gray && layers > 2) {
        bad_input("{}: a grayscale splat map can blend two layers, not {}; save the weights in R, G, B and A",
                  file.string(), layers);
    }
    const bool use_alpha = alpha_is_weight(painted);
    Image8 splat = blank_splat(painted.width, painted.height, layers);
    for (std::size_t i = 0; i < texel_count(splat); ++i) {
        const auto at = [&](int channel) -> double { return painted.values[i * painted.channels + channel]; };
        set_texel(splat, i, gray ? Weights{65535 - at(0), at(0)} : Weights{at(0), at(1), at(2), use_alpha ? at(3) : 0},
                  layers);
    }
    return splat;
}

Image8 rolled_to_centre(Image8 splat) {
    const std::ptrdiff_t stride = std::ptrdiff_t{splat.width} * splat.channels;
    for (auto row = splat.values.begin(); row != splat.values.end(); row += stride) {
        std::rotate(row, row + splat.width / 2 * splat.channels, row + stride);
    }
    std::rotate(splat.values.begin(), splat.values.begin() + splat.height / 2 * stride, splat.values.end());
    return splat;
}

Image8 splat_from_terrain(const Heightfield& field, Interval heights_m, int layers) {
    Image8 splat =
        blank_splat(std::min(field.columns, max_generated_side), std::min(field.rows, max_generated_side), layers);
    const double relief_m = heights_m.high - heights_m.low;
    for (int row = 0; row < splat.height; ++row) {
        for (int column = 0; column < splat.width; ++column) {
            const double x_m = field.size_x_m * column / (splat.width - 1);
            const double z_m = field.size_z_m * row / (splat.height - 1);
            const auto [along_x, along_z] = gradient(field, x_m, z_m);
            const double level = relief_m > 0 ? (surface_m(field, x_m, z_m) - heights_m.low) / relief_m : 0.5;
            // Slopes of 0.58 and 0.84 are 30 and 40 degrees.
            const double steep = layers > 1 ? ramp(std::sqrt(along_x * along_x + along_z * along_z), 0.58, 0.84) : 0;
            const double low = layers > 2 ? ramp(level, 0.12, 0.06) : 0;
            const double high = layers > 3 ? ramp(level, 0.7, 0.8) : 0;
            const double gentle = 1 - steep;
            set_texel(splat, static_cast<std::size_t>(row) * splat.width + column,
                      {gentle * (1 - low - high), steep, gentle * low, gentle * high}, layers);
        }
    }
    return splat;
}

} // namespace terrabake
