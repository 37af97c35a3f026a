#include "base/text.hpp"
#include "formats/gis/quirks.hpp"

#include <algorithm>
#include <array>

namespace terrabake {
namespace {

/// Empty if they cannot be had.
std::vector<std::string> dimension_names(const GisFile& file, const std::string& container) {
    constexpr std::array<const char*, 2> drivers{"netCDF", nullptr};
    const GdalHandle dataset =
        own_dataset(gdal().GDALOpenEx(container.c_str(), GDAL_OF_MULTIDIM_RASTER, drivers.data(), nullptr, nullptr));
    const auto root = owned(dataset ? gdal().GDALDatasetGetRootGroup(dataset.get()) : nullptr, gdal().GDALGroupRelease);
    const std::string variable = item_of(gdal().GDALGetRasterBand(file.dataset.get(), 1), "NETCDF_VARNAME");
    const auto array = owned(root ? gdal().GDALGroupResolveMDArray(root.get(), variable.c_str(), "", nullptr) : nullptr,
                             gdal().GDALMDArrayRelease);
    if (!array) {
        return {};
    }
    std::size_t count = 0;
    GDALDimensionH* dimensions = gdal().GDALMDArrayGetDimensions(array.get(), &count);
    std::vector<std::string> names(count);
    std::transform(dimensions, dimensions + count, names.begin(), gdal().GDALDimensionGetName);
    gdal().GDALReleaseDimensions(dimensions, count);
    return names;
}

} // namespace

void mend_netcdf_axes(GisFile& file, const std::string& container) {
    const std::vector<std::string> names = dimension_names(file, container);
    if (names.size() < 2) {
        return;
    }
    const auto attribute = [&](const std::string& name, const char* key) {
        return lower_case(item_of(file.dataset.get(), (name + '#' + key).c_str()));
    };
    const auto runs_east = [&](const std::string& name) {
        const std::string own = lower_case(name);
        const std::string unit = attribute(name, "units");
        return own == "x" || own.starts_with("lon") || own.starts_with("east") || attribute(name, "axis") == "x" ||
               unit.starts_with("degrees_e") || unit.starts_with("degree_e");
    };
    const std::string& of_rows = names[names.size() - 2];
    // Stored as (x, y), so that GDAL's columns run north.
    const bool swapped = runs_east(of_rows) && !runs_east(names.back());
    if (swapped && file.grid) {
        for (Double2* pair : {&file.grid->corner, &file.grid->across, &file.grid->down}) {
            std::swap((*pair)[0], (*pair)[1]);
        }
    }
    const std::string unit_of_x = attribute(swapped ? of_rows : names.back(), "units");
    if (file.crs.kind == Crs::Kind::local && unit_of_x.starts_with("degree")) {
        file.crs = crs_from_gdal(owned(gdal().OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG), gdal().OSRRelease).get());
    } else if (file.crs.kind == Crs::Kind::local) {
        file.crs.unit = unit_named(unit_of_x).value_or(file.crs.unit);
    }
}

} // namespace terrabake
