#include "mesh/uv_limit.hpp"

#include "mesh/lattice.hpp"

namespace terrabake {

double uv_phase(double origin_m, double anchor_m, double size_m) {
    const double repeats = (origin_m - anchor_m) / size_m;
    return repeats - round_to(repeats, 1);
}

bool within_reach(const UvReach& reach, std::span<const double> uvs, double shift) {
    double largest = 0;
    bool exact = true;
    for (const double uv : uvs) {
        const double magnitude = std::abs(uv - shift);
        largest = std::max(largest, magnitude);
        exact = exact &&
                (magnitude == 0 ||
                 (magnitude >= 0x1p-14 && round_to(magnitude, floor_power_of_two(magnitude) * 0x1p-10) == magnitude));
    }
    return largest <= (exact ? reach.exact : reach.any);
}

double centring_shift(std::span<const double> uvs) {
    const auto [low, high] = std::ranges::minmax(uvs);
    return round_to((low + high) / 2, 1);
}

bool fits_island(const UvLimit& limit, double origin_m, std::array<double, 3> local_m) {
    const double phase = uv_phase(origin_m, limit.anchor_m, limit.size_m);
    const std::array uvs{local_m[0] / limit.size_m + phase, local_m[1] / limit.size_m + phase,
                         local_m[2] / limit.size_m + phase};
    // The longer reach counts only where every half-float place has an exact UV. Elsewhere an edge that happened to
    // be exact would find no third corner that is.
    const bool lattice_is_exact = phase == 0 && floor_power_of_two(limit.size_m) == limit.size_m;
    return (lattice_is_exact && within_reach(limit.reach, uvs, 0)) ||
           within_reach({limit.reach.any, limit.reach.any}, uvs, centring_shift(uvs));
}

} // namespace terrabake
