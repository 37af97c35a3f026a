#pragma once

#include "base/file.hpp"

#include <array>
#include <functional>
#include <optional>

namespace terrabake {

/// Whether it has a tag of GeoTIFF or of GDAL. Throws a bad-input error if it is no TIFF.
[[nodiscard]] bool has_geo_tags(const std::filesystem::path& path);

/// Whether it says that the channel after its colours is opacity, and not such as infrared. Throws like the last.
[[nodiscard]] bool has_opacity(const std::filesystem::path& path);

/// The things in a GeoTIFF that GDAL passes over.
struct OverlookedTags {
    /// Of heights, as an EPSG code. US lidar states feet here beside the datum NAVD88, whose own unit is the metre.
    int vertical_unit = 0;
    /// GDAL gives it only if the file also states its place.
    std::optional<std::array<double, 2>> cell;
    /// GDAL calls both kinds of alpha the same.
    bool premultiplied = false;
};

/// Fills the bytes from that place in a file, and says how many it got.
using ReadAt = std::function<std::size_t(std::uint64_t place, std::span<std::byte> bytes)>;

[[nodiscard]] OverlookedTags overlooked_tags(const ReadAt& read_at, std::uint64_t file_bytes);

} // namespace terrabake
