#pragma once

// A half float is coarser the larger it is, so a budget for texel error is a limit on the size of UV2. A triangle keeps
// it if some whole number of repeats, taken off all three corners, brings them within reach of zero.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace terrabake {

/// In repeats.
struct UvReach {
    double any = HUGE_VAL;
    double exact = HUGE_VAL; ///< for values that half floats hold exactly, and so lose nothing in storage
};

struct UvLimit {
    UvReach reach;
    double size_m = 1;   ///< of a repeat
    double anchor_m = 0; ///< the world x and z at which a repeat starts
};

[[nodiscard]] inline bool is_limited(const UvLimit& limit) {
    return limit.reach.any < HUGE_VAL;
}

/// UV2 along one axis at a chunk's origin: within half a repeat of zero.
[[nodiscard]] double uv_phase(double origin_m, double anchor_m, double size_m);

/// Whether these values of UV2, along one axis, are within reach once `shift` is taken off.
[[nodiscard]] bool within_reach(const UvReach& reach, std::span<const double> uvs, double shift);

/// The whole shift that centres them.
[[nodiscard]] double centring_shift(std::span<const double> uvs);

/// Whether a triangle or an edge with these local coordinates, along one axis, fits in some island.
[[nodiscard]] bool fits_island(const UvLimit& limit, double origin_m, std::array<double, 3> local_m);

} // namespace terrabake
