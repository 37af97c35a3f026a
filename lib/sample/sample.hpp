#pragma once

// `terrabake sample`: what an output has at given places.

#include "manifest/files.hpp"

#include <filesystem>
#include <span>
#include <string>

namespace terrabake {

enum class Found : std::uint8_t { ground, hole, outside };

/// Only `found` counts unless that is `ground`.
struct GroundSample {
    Found found = Found::outside;
    std::uint8_t layer = 0; ///< from 1; 0 where that is not known
    Float3 normal{};
    double height_m = 0;
    double water_depth_m = 0;
};

struct SampledOutput {
    std::vector<GroundSample> samples;
    std::vector<std::string> layers; ///< their names
    std::vector<std::string> warnings;
};

/// An output that is what its project asks for.
struct CurrentOutput {
    Manifest manifest;
    OutputFiles files;
};

/// `input` is an output folder, or its project file. Throws a bad-input error, or ends as `check` would if the project
/// or its inputs have changed since the build.
[[nodiscard]] CurrentOutput open_current(const std::filesystem::path& input);

[[nodiscard]] SampledOutput sample_output(const CurrentOutput& output, std::span<const Double2> places_m);

[[nodiscard]] inline SampledOutput sample_output(const std::filesystem::path& input,
                                                 std::span<const Double2> places_m) {
    return sample_output(open_current(input), places_m);
}

/// Throws a bad-input error unless each of these files, or the archive that holds it, is as the build wrote it.
void require_as_written(const CurrentOutput& output, const std::vector<std::string>& names);

/// With normals, and without skirts. The chunk must not be all hole.
[[nodiscard]] Part finest_part(const CurrentOutput& output, const Manifest::Chunk& chunk);

/// Reads lines of x,z in the game's world from stdin, and writes a row for each to stdout. Returns the warnings.
std::vector<std::string> sample_lines(const std::filesystem::path& input, bool as_json);

} // namespace terrabake
