#pragma once

#include "heightmap/heightfield.hpp"
#include "heightmap/place.hpp"
#include "terrabake/info.hpp"

namespace terrabake {

struct Heightmap {
    HeightSource heights;
    HeightmapInfo info;
    std::optional<Double2> stated_size_m; ///< by the file, whatever the settings say
    TerrainPlace place;
    HeightSource unsmoothed{}; ///< if the heights are smoothed; without their holes
    Windowed<Image8> holes{};  ///< those of `heights` alone, if there are any
};

/// `max_error_m` is what the height step is held against. Throws a bad-input error that names the cause.
[[nodiscard]] Heightmap load_heightmap(const HeightmapSettings& settings, double max_error_m);

/// Either may be no source.
[[nodiscard]] Windowed<Image8> marked_by_either(const Windowed<Image8>& first, const Windowed<Image8>& second);

/// `holes` has 1 for each, and takes the place of those that the heights have. It may be no source.
[[nodiscard]] HeightSource with_holes(const HeightSource& heights, const Windowed<Image8>& holes);

[[nodiscard]] inline Heightfield read_heightmap(const HeightmapSettings& settings) {
    return read_whole(load_heightmap(settings, 1e30).heights);
}

/// The same without needing a size or a height, or refusing voids.
[[nodiscard]] HeightmapInfo describe_heightmap(const HeightmapSettings& settings, double max_error_m);

/// Every file that reading it depends on: its tiles, and their sidecars.
[[nodiscard]] std::vector<std::filesystem::path> heightmap_files(const HeightmapSettings& settings);

} // namespace terrabake
