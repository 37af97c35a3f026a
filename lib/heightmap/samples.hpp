#pragma once

// A file's numbers, before they are given a place in the world. Each format's reader makes one of these.

#include "heightmap/place.hpp"
#include "terrabake/info.hpp"

#include <utility>

namespace terrabake {

/// What a value is when no height is given.
enum class Meaning {
    fraction, ///< of full scale, so a height is needed
    either,   ///< metres, unless all are floats from 0 to 1
    metres,   ///< as the format states, so a height is refused
};

struct Samples {
    int columns = 0;
    int rows = 0;
    RasterSource<std::uint16_t> integers{}; ///< unsigned, with 65535 as full scale whatever the file's depth
    RasterSource<float> floats{};           ///< instead, for all else; a void is not a number

    Meaning meaning = Meaning::fraction;
    double full_scale = 65535; ///< the value that the height setting names
    double unit_m = 1;         ///< of a value that is a height
    double grain = 0;          ///< the smallest difference that the file can hold; 0 for floating point
    std::optional<std::array<double, 2>> cell_m{};
    HeightmapInfo info{};                 ///< with the format, the type and the reader's warnings
    std::string size_doubt{};             ///< why the cells that the file states are not taken for metres
    std::string void_cause{};             ///< if the reader knows one
    std::string unit_doubt{};             ///< why the values are not taken for heights as they are
    TerrainPlace place{};                 ///< with its rows as they are read, before any flip
    RasterSource<std::uint8_t> covered{}; ///< of resampled files and of regions: 0 for each sample that lies in none
    RasterSource<std::uint8_t> holes{};   ///< 1 for each that is cut out, although it has a height
};

constexpr const char* terrain3d_format = "terrain3d";

[[nodiscard]] inline std::size_t sample_count(const Samples& samples) {
    return static_cast<std::size_t>(samples.columns) * static_cast<std::size_t>(samples.rows);
}

/// Its integers or its floats, whichever it has.
[[nodiscard]] inline RasterSource<float> values_of(const Samples& samples) {
    return samples.floats.read ? samples.floats : with_values<float>(samples.integers, std::identity());
}

// A little beyond the Earth's deepest trench and highest peak.
constexpr double deepest_m = -12000;
constexpr double highest_m = 9500;

/// Throws a bad-input error if a heightmap cannot be this large. Call it before allocating.
void check_sample_limits(const std::filesystem::path& file, std::int64_t columns, std::int64_t rows);

/// As --size takes it, in round figures.
[[nodiscard]] std::string size_text(Double2 size_m);

/// The heights of an image with interleaved channels, where `step` is the smallest difference of the file's depth.
/// Leaves one value a pixel. Throws a bad-input error for real colour, unless the settings say how to read it.
template <typename Value>
void keep_one_channel(std::vector<Value>& values, const PixelBox& box, int channels, double step,
                      const HeightmapSettings& settings);

} // namespace terrabake
