#pragma once

// Writes the files of a Terrain3D terrain, as Godot 4 saves them.

#include "fixtures.hpp"

namespace terrabake::tests {

constexpr std::uint32_t hole_bit = 4;
constexpr std::uint32_t automatic_bit = 1;

[[nodiscard]] constexpr std::uint32_t painted_with(std::uint32_t base, std::uint32_t overlay = 0,
                                                   std::uint32_t blend = 0) {
    return base << 27U | overlay << 22U | blend << 14U;
}

struct SavedInstance {
    int mesh = 0;
    std::array<float, 12> transform{}; ///< the rows of its basis, and its place from the region's corner
};

/// Its functions are of a sample's x and z in the world.
struct SavedRegion {
    std::array<int, 2> location{};
    int side = 64;
    double spacing_m = 2;
    std::function<double(double, double)> height_m = [](double x, double z) { return 0.1 * x - 0.05 * z; };
    std::function<std::uint32_t(double, double)> control{}; ///< none leaves the map out, like the next
    std::function<Rgba8(double, double)> colour{};
    std::vector<SavedInstance> instances{};
    double version = 0.93;
    bool has_halves = false;
    bool is_compressed = true;
    std::uint32_t godot_format = 6;
    std::optional<int> stated_side{};
};

[[nodiscard]] std::string region_bytes(const SavedRegion& region);

/// Returns its path.
fs::path save_region(const fs::path& folder, const SavedRegion& region);

} // namespace terrabake::tests
