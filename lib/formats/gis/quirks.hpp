#pragma once

// What GDAL passes over or misreads in a file, and what makes up for that. Only within a `GdalSession`.
// `container` is GDAL's name for the file itself.

#include "formats/gis/dataset.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/tiff.hpp"

namespace terrabake {

/// The metres in a unit of length, however it is spelled.
[[nodiscard]] std::optional<double> unit_named(const std::string& name);

/// Fills in the file's unit, once it has its coordinate system.
void find_height_unit(GisFile& file, GDALRasterBandH band, const OverlookedTags& tags);

/// The same for its scale and offset.
void find_height_scale(GisFile& file, GDALRasterBandH band);

[[nodiscard]] BandRoles find_band_roles(GDALDatasetH dataset);

/// Both throw a bad-input error if the file would unpack to far more than any map of its packed size does.
void require_plausible_zip(const std::filesystem::path& path, const std::string& archive,
                           const std::vector<std::string>& entries);
void require_plausible_gzip(const std::filesystem::path& path);

/// The readers of ENVI and classic netCDF take what a file lacks for zeros, so this throws a bad-input error if one is
/// shorter than its header says.
void require_whole_length(const GisFile& file, const std::string& container);

/// GDAL takes the last dimension of a netCDF grid for X, whatever it is, and passes over the unit of bare coordinates.
/// This mends the file's grid and coordinate system.
void mend_netcdf_axes(GisFile& file, const std::string& container);

/// GDAL reads any word in an Esri or GRASS text grid as the height 0, and does not notice a number too many.
[[nodiscard]] inline bool is_text_grid(const GisFile& file) {
    return file.format == "asc" || file.format == "grass";
}

/// Whether its header gives a word such as * in the place of a no-data value.
[[nodiscard]] bool marks_voids_by_word(const GisFile& file);

/// For each sample up to the last such one, whether it is a word for no data.
/// Throws a bad-input error for any other word, or if there are more or fewer samples than the header says.
[[nodiscard]] std::vector<bool> find_void_words(const GisFile& file);

} // namespace terrabake
