#pragma once

// The values that survive an engine's conversion to half floats, whichever way it rounds.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace terrabake {

/// The largest power of two that is not above |value|; 0 for 0.
[[nodiscard]] inline double floor_power_of_two(double value) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & 0x7FF0000000000000U);
}

/// Subnormal halves are left out, because Godot 3 flushes them to zero.
[[nodiscard]] inline double half_step(double value) {
    return std::max(floor_power_of_two(value) * 0x1p-10, 0x1p-14);
}

[[nodiscard]] inline double float32_step(double value) {
    return std::max(floor_power_of_two(value) * 0x1p-23, 0x1p-40);
}

/// To the nearest multiple of a power of two. The sum has no bits left below `step`, which is what rounds.
[[nodiscard]] inline double round_to(double value, double step) {
    const double shift = step * 0x1.8p52;
    return (value + shift) - shift;
}

[[nodiscard]] inline double round_to_half(double value) {
    return round_to(value, half_step(value));
}

/// How far a world height is from the furthest of these chunk origins: that chunk holds it most coarsely.
[[nodiscard]] inline double reach_m(double height_m, std::span<const double> origins_y_m) {
    double reach = 0;
    for (const double origin : origins_y_m) {
        reach = std::max(reach, std::abs(height_m - origin));
    }
    return reach;
}

/// Whether the chunks with these origins all hold a world height exactly in half floats.
[[nodiscard]] inline bool is_half_in_all(double height_m, std::span<const double> origins_y_m) {
    return std::ranges::all_of(origins_y_m, [&](double y) { return round_to_half(height_m - y) == height_m - y; });
}

/// The nearest world height whose local height is a multiple of `step_at(local height)` in each of these chunks.
/// Origins are round numbers, so what the coarsest chunk can hold the others can too.
template <typename Step>
[[nodiscard]] double shared_height_m(double height_m, std::span<const double> origins_y_m, const Step& step_at) {
    const double origin = *std::ranges::max_element(origins_y_m, {}, [&](double y) { return std::abs(height_m - y); });
    return origin + round_to(height_m - origin, step_at(height_m - origin));
}

} // namespace terrabake
