#pragma once

// Which files are GDAL's to read. Nothing here loads it.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace terrabake {

/// Beside heights, a JPEG is a preview. Among pictures it is a tile, if a sidecar places it.
enum class GisContent { heights, pictures };

/// Each ending in the place of the file's extension or after it, in lower or upper case.
[[nodiscard]] std::vector<std::filesystem::path> files_beside(const std::filesystem::path& path,
                                                              const std::vector<std::string>& endings);

/// That of a file of heights which a folder or an archive may hold among others.
[[nodiscard]] bool has_gis_extension(const std::filesystem::path& path);

/// Those files of a folder or an archive that are grids, in their order. `start_of` gives a file's first
/// bytes.
[[nodiscard]] std::vector<std::filesystem::path>
grids_among(const std::vector<std::filesystem::path>& files, GisContent content,
            const std::function<std::string(const std::filesystem::path&)>& start_of);

/// A TIFF or PNG with georeferencing in it or beside it, or a file that is no known image at all.
/// Throws a bad-input error if it cannot be read.
[[nodiscard]] bool is_gis_file(const std::filesystem::path& path);

/// A TIFF, PNG or JPEG with georeferencing in it or beside it, or a file in a format that only GDAL reads.
/// Throws a bad-input error if it cannot be read.
[[nodiscard]] bool is_gis_picture(const std::filesystem::path& path);

/// A world file, or an .aux.xml with a grid or with control points.
[[nodiscard]] bool has_place_beside(const std::filesystem::path& path);

/// Whether its name is that of a file which only describes a map.
[[nodiscard]] bool is_sidecar(const std::filesystem::path& path);

/// Whether an ENVI or ESRI header lies beside it.
[[nodiscard]] bool has_header_file(const std::filesystem::path& path);

/// The files beside it that can change how it is read.
[[nodiscard]] std::vector<std::filesystem::path> gis_sidecars(const std::filesystem::path& path);

} // namespace terrabake
