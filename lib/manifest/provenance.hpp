#pragma once

// What an output was built from, so that `check` can tell whether its project has moved on.

#include "heightmap/heightfield.hpp"
#include "settings/flags.hpp"

namespace terrabake {

struct Provenance {
    Flags settings;  ///< those that are not the defaults, with each image's checksum in the place of its path
    Flags overrides; ///< the flags that were given over a project file, with paths from its folder
    std::optional<std::string> heights{}; ///< their checksum, as they were read; version 1 has none
};

/// Stands for the path or the checksum of a file that cannot be found.
constexpr const char* unknown_input = "?";

/// By the file's path.
using InputChecksums = std::map<std::filesystem::path, std::string>;

/// The heightmap's file is left out, since its heights have a checksum. A layer's folder has one checksum, of the
/// images that are taken from it. A build passes those that it has worked out while reading.
[[nodiscard]] Flags recorded_settings(const BuildSettings& settings, const InputChecksums& known = {});

/// Of the heights in metres and the voids, so that it outlasts any lossless saving. `around` is what the
/// surround takes from beyond a crop.
[[nodiscard]] std::string heights_checksum(const HeightSource& heights, const Heightfield& around = {});

/// None if the flags change nothing. An absolute path that leads out of the project's folder holds on one machine
/// only, and is recorded as unknown.
[[nodiscard]] Flags recorded_overrides(const std::filesystem::path& project, const Flags& flags);

} // namespace terrabake
