#pragma once

#include <Imath/half.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace terrabake {

/// How an engine holds a vertex attribute.
enum class Storage {
    float32,
    half_nearest,
    half_truncated,
    unorm16, ///< 65535 steps over the mesh's own range
};

/// Those that `stored` takes, which need nothing but the value.
inline constexpr auto all_storages = std::to_array({Storage::float32, Storage::half_nearest, Storage::half_truncated});

/// Towards zero, as Godot 3 does it: what is below 2^-14 becomes 0, and what is from 65536 up infinite.
[[nodiscard]] inline float truncate_to_half(float value) {
    if (std::abs(value) < 0x1p-14F) {
        return 0;
    }
    if (std::abs(value) >= 65536) {
        return std::copysign(HUGE_VALF, value);
    }
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & 0xFFFFE000U);
}

[[nodiscard]] inline float stored(float value, Storage storage) {
    if (storage == Storage::half_nearest) {
        return Imath::half(value);
    }
    return storage == Storage::half_truncated ? truncate_to_half(value) : value;
}

[[nodiscard]] inline std::array<float, 3> stored(const std::array<float, 3>& value, Storage storage) {
    return {stored(value[0], storage), stored(value[1], storage), stored(value[2], storage)};
}

} // namespace terrabake
