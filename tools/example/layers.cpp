#include "layers.hpp"

#include "base/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terrabake::example {
namespace {

constexpr int texture_side = 256;

/// Fractal noise with this many features across one repeat.
double tiling(double u, double v, int features, std::uint32_t seed, int octaves, double gain) {
    return fractal(u * features, v * features, seed, octaves, gain, features);
}

Image8 paint(double (*gray_at)(double u, double v)) {
    Image8 image{texture_side, texture_side, 1, {}};
    for (int row = 0; row < texture_side; ++row) {
        for (int column = 0; column < texture_side; ++column) {
            const double gray = std::clamp(gray_at(1.0 * column / texture_side, 1.0 * row / texture_side), 0.0, 1.0);
            image.values.push_back(static_cast<std::uint8_t>(std::lround(255 * gray)));
        }
    }
    return image;
}

} // namespace

Image8 make_grass() {
    return paint([](double u, double v) {
        return 0.68 + 0.16 * tiling(u, v, 7, 1, 3, 0.6) + 0.5 * tiling(u, v, 40, 2, 3, 0.7);
    });
}

Image8 make_rock() {
    return paint([](double u, double v) {
        const double cracks = std::min(1.0, 14 * std::abs(tiling(u, v, 4, 3, 4, 0.45)));
        return (0.76 + 0.55 * tiling(u, v, 6, 4, 6, 0.72)) * (0.7 + 0.3 * cracks);
    });
}

Image8 make_sand() {
    return paint([](double u, double v) {
        const double ripples = std::sin(2 * std::numbers::pi * (11 * u + 4 * v + 1.6 * tiling(u, v, 4, 5, 2, 0.4)));
        return 0.9 + 0.035 * ripples + 0.1 * tiling(u, v, 60, 6, 2, 0.6);
    });
}

Image8 make_road() {
    return paint([](double u, double v) {
        const double aside = std::abs(u + 0.5 / texture_side - 0.5);
        const bool is_line = (aside < 0.012 && v < 0.5) || std::abs(aside - 0.44) < 0.012;
        return (is_line ? 0.82 : 0.33) + 0.05 * tiling(u, v, 5, 7, 2, 0.6) + 0.12 * tiling(u, v, 64, 8, 2, 0.8);
    });
}

} // namespace terrabake::example
