#include "heightmap/terraces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace terrabake {
namespace {

constexpr float far = 1e9F;

/// For each sample, how far it is over its own terrace to a step up (`sign` 1) or down (-1). Cliffs are not steps.
std::vector<float> distances_to_step(const Samples& samples, double step, int sign) {
    std::vector<float> distances(sample_count(samples), far);
    const auto look = [&](int column, int row, int right, int down) {
        if (column + right < 0 || column + right >= samples.columns || row + down < 0 || row + down >= samples.rows) {
            return;
        }
        const std::size_t here = static_cast<std::size_t>(row) * samples.columns + column;
        const std::size_t there = static_cast<std::size_t>(row + down) * samples.columns + column + right;
        const double rise = sign * (double{value_of(samples, there)} - value_of(samples, here)) / step;
        const float length = right != 0 && down != 0 ? 1.4142F : 1;
        distances[here] = std::min(distances[here], rise == 0                ? distances[there] + length
                                                    : rise > 0 && rise < 1.5 ? length - 0.5F
                                                                             : far);
    };
    // A chamfer transform: down the map and back up, twice, since a terrace may wind.
    for (const int way : {1, -1, 1, -1}) {
        for (int r = 0; r < samples.rows; ++r) {
            for (int c = 0; c < samples.columns; ++c) {
                for (const auto& [right, down] : {std::pair{-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
                    look(way > 0 ? c : samples.columns - 1 - c, way > 0 ? r : samples.rows - 1 - r, way * right,
                         way * down);
                }
            }
        }
    }
    return distances;
}

/// A tread becomes a ramp from the step below to the step above. A wide one, like a lake bed, is level in its middle.
std::vector<float> ramped(const Samples& samples, double step) {
    constexpr double longest_ramp = 64;
    const std::vector<float> up = distances_to_step(samples, step, 1);
    std::vector<float> values = distances_to_step(samples, step, -1);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double down = values[i];
        // A top or a bottom has one kind of step only, and stays level from a few samples in.
        const double reach = std::max<double>(up[i], down) >= far ? 4 : std::min((up[i] + down) / 2, longest_ramp);
        const double lift = std::max(0.0, 1 - up[i] / reach) - std::max(0.0, 1 - down / reach);
        values[i] = static_cast<float>(value_of(samples, i) + lift * step / 2);
    }
    return values;
}

} // namespace

double level_step(const Samples& samples) {
    constexpr std::size_t fewest_levels = 8;
    constexpr double finest = 256;
    const std::int64_t least = samples.floats.empty() ? 256 : 1;
    std::vector<std::int64_t> levels;
    std::int64_t step = 0;
    float previous = NAN;
    for (std::size_t i = 0; i < sample_count(samples) && (step != least || levels.size() < fewest_levels); ++i) {
        const float value = value_of(samples, i);
        if (std::isnan(value) || value == std::exchange(previous, value)) {
            continue;
        }
        if (std::abs(value) > 1e9F || std::floor(value * finest) != value * finest) {
            return 0;
        }
        const auto level = static_cast<std::int64_t>(value * finest);
        if (levels.size() < fewest_levels && std::ranges::count(levels, level) == 0) {
            levels.push_back(level);
        }
        step = step != 0 && (level - levels.front()) % step == 0 ? step : std::gcd(step, level - levels.front());
    }
    return levels.size() < fewest_levels ? 0 : static_cast<double>(step) / finest;
}

double smooth_terraces(Samples& samples, double step) {
    std::vector<float> values = ramped(samples, step);
    std::vector<float> before;
    // Evens out the corners of the contours and the rounding on steep slopes. A sharper bend is real.
    for (int pass = 0; pass < 16; ++pass) {
        before = values;
        const bool along_rows = pass % 2 == 0;
        const std::size_t stride = along_rows ? 1 : samples.columns;
        for (int row = along_rows ? 0 : 1; row < samples.rows - (along_rows ? 0 : 1); ++row) {
            for (int column = along_rows ? 1 : 0; column < samples.columns - (along_rows ? 1 : 0); ++column) {
                const std::size_t i = static_cast<std::size_t>(row) * samples.columns + column;
                const double bend = double{before[i - stride]} + before[i + stride] - 2.0 * before[i];
                const double own = value_of(samples, i);
                values[i] = static_cast<float>(std::clamp(before[i] + (std::abs(bend) < 2.5 * step ? bend / 4 : 0),
                                                          own - step / 2, own + step / 2));
            }
        }
    }
    double furthest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        furthest = std::max(furthest, std::abs(double{values[i]} - value_of(samples, i)));
    }
    samples.floats = std::move(values);
    samples.integers = std::vector<std::uint16_t>();
    return furthest;
}

} // namespace terrabake
