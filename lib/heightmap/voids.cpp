#include "heightmap/voids.hpp"

#include <algorithm>
#include <cmath>

namespace terrabake {
namespace {

/// Whether files often mark their voids by it without saying so.
bool is_usual_marker(float value) {
    constexpr std::array markers{-999999.0F, -99999.0F, -32768.0F, -32767.0F, -9999.0F};
    return value <= markers.back() && std::ranges::count(markers, value) > 0;
}

bool is_huge(float value) {
    return !(std::abs(value) < 1e20F);
}

/// Fills a copy of half the size first, starts each void from that, and then lets it settle among its neighbours.
void fill(std::vector<float>& values, int columns, int rows) { // NOLINT(misc-no-recursion): once for each halving
    const auto index = [&](int column, int row) {
        return static_cast<std::size_t>(std::clamp(row, 0, rows - 1)) * columns + std::clamp(column, 0, columns - 1);
    };
    std::vector<std::array<int, 2>> voids;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (std::isnan(values[index(column, row)])) {
                voids.push_back({column, row});
            }
        }
    }
    if (voids.empty()) {
        return;
    }
    const int half_columns = (columns + 1) / 2;
    std::vector<float> coarse;
    for (int row = 0; row < rows; row += 2) {
        for (int column = 0; column < columns; column += 2) {
            double sum = 0;
            int known = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const float value = values[index(column + corner % 2, row + corner / 2)];
                sum += std::isnan(value) ? 0 : value;
                known += std::isnan(value) ? 0 : 1;
            }
            coarse.push_back(known > 0 ? static_cast<float>(sum / known) : NAN);
        }
    }
    fill(coarse, half_columns, (rows + 1) / 2);
    for (const auto& [column, row] : voids) {
        values[index(column, row)] = coarse[static_cast<std::size_t>(row / 2) * half_columns + column / 2];
    }
    for (int pass = 0; pass < 40; ++pass) {
        for (const auto& [column, row] : voids) {
            values[index(column, row)] =
                static_cast<float>((double{values[index(column - 1, row)]} + values[index(column + 1, row)] +
                                    values[index(column, row - 1)] + values[index(column, row + 1)]) /
                                   4);
        }
    }
}

} // namespace

std::array<float, 2> ground_range(std::span<const float> values) {
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    for (const float value : values) {
        if (!is_huge(value) && !is_usual_marker(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    return {low, high};
}

std::int64_t mark_voids(std::span<float> values) {
    const float lowest = ground_range(values)[0];
    std::int64_t count = 0;
    for (float& value : values) {
        // A sea floor may really pass through -9999.
        if (is_huge(value) || (is_usual_marker(value) && value < lowest - 1000)) {
            value = NAN;
            ++count;
        }
    }
    return count;
}

void fill_voids(Samples& samples) {
    fill(samples.floats, samples.columns, samples.rows);
}

} // namespace terrabake
