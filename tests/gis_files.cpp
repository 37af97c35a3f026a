#include "gis_files.hpp"

#include "base/platform.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/gis/library_names.hpp"

#include <gdal_utils.h>

// The tests do not link GDAL either, which would slow the start of every one.
#define GDAL_FUNCTION(name) reinterpret_cast<decltype(&(name))>(gdal_symbol(#name))

namespace terrabake::tests {
namespace {

void* gdal_symbol(const char* name) {
    static std::string fault;
    static void* const library = load_library(gdal_library_names.back(), fault);
    return find_symbol(library, name);
}

void fill_band(GDALRasterBandH band, const GisMap& map, const Shape& value) {
    std::vector<double> values(map.columns * map.rows);
    for (int i = 0; i < map.columns * map.rows; ++i) {
        values[i] = value(i % map.columns, i / map.columns);
    }
    REQUIRE(gdal().GDALRasterIO(band, GF_Write, 0, 0, map.columns, map.rows, values.data(), map.columns, map.rows,
                                GDT_Float64, 0, 0) == CE_None);
}

GdalHandle crs_named(const std::string& name) {
    GdalHandle crs(gdal().OSRNewSpatialReference(nullptr), gdal().OSRRelease);
    REQUIRE(GDAL_FUNCTION(OSRSetFromUserInput)(crs.get(), name.c_str()) == OGRERR_NONE);
    gdal().OSRSetAxisMappingStrategy(crs.get(), OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

void describe_bands(GDALDatasetH dataset, const GisMap& map) {
    for (int i = 0; i <= std::ssize(map.more_bands); ++i) {
        GDALRasterBandH band = gdal().GDALGetRasterBand(dataset, i + 1);
        fill_band(band, map, i == 0 ? map.value : map.more_bands[i - 1]);
        if (map.no_data) {
            gdal().GDALSetRasterNoDataValue(band, *map.no_data);
        }
        if (i < std::ssize(map.roles)) {
            const GDALColorInterp role = GDAL_FUNCTION(GDALGetColorInterpretationByName)(map.roles[i].c_str());
            GDAL_FUNCTION(GDALSetRasterColorInterpretation)(band, role);
        }
    }
    if (!map.palette.empty()) {
        const auto table = owned(GDAL_FUNCTION(GDALCreateColorTable)(GPI_RGB), GDAL_FUNCTION(GDALDestroyColorTable));
        for (int i = 0; i < std::ssize(map.palette); ++i) {
            const GDALColorEntry entry{map.palette[i][0], map.palette[i][1], map.palette[i][2], map.palette[i][3]};
            GDAL_FUNCTION(GDALSetColorEntry)(table.get(), i, &entry);
        }
        GDAL_FUNCTION(GDALSetRasterColorTable)(gdal().GDALGetRasterBand(dataset, 1), table.get());
    }
}

GdalHandle in_memory(GisMap map) {
    GdalHandle dataset = own_dataset(gdal().GDALCreate(
        gdal().GDALGetDriverByName("MEM"), "", map.columns, map.rows, 1 + static_cast<int>(map.more_bands.size()),
        GDAL_FUNCTION(GDALGetDataTypeByName)(map.type.c_str()), nullptr));
    REQUIRE(dataset);
    gdal().GDALSetGeoTransform(dataset.get(), map.transform.data());
    if (!map.crs.empty()) {
        GDAL_FUNCTION(GDALSetSpatialRef)(dataset.get(), crs_named(map.crs).get());
    }
    GDALRasterBandH band = gdal().GDALGetRasterBand(dataset.get(), 1);
    describe_bands(dataset.get(), map);
    GDAL_FUNCTION(GDALSetRasterUnitType)(band, map.unit.c_str());
    GDAL_FUNCTION(GDALSetRasterScale)(band, map.scale);
    GDAL_FUNCTION(GDALSetRasterOffset)(band, map.offset);
    if (map.masked) {
        GDAL_FUNCTION(GDALCreateDatasetMaskBand)(dataset.get(), GMF_PER_DATASET);
        fill_band(gdal().GDALGetMaskBand(band), map, [&](int x, int z) { return map.masked(x, z) ? 0 : 255; });
    }
    return dataset;
}

} // namespace

Projection projection(const std::string& from, const std::string& to) {
    const GdalSession session("");
    const GdalHandle way(gdal().OCTNewCoordinateTransformation(crs_named(from).get(), crs_named(to).get()),
                         gdal().OCTDestroyCoordinateTransformation);
    REQUIRE(way);
    return [way](Double2 place) {
        gdal().OCTTransformEx(way.get(), 1, &place.front(), &place.back(), nullptr, nullptr);
        return place;
    };
}

void write_gis(const fs::path& path, const std::string& driver, const GisMap& map) {
    const GdalSession session(path);
    fs::create_directories(path.parent_path());
    std::vector<const char*> options = map.options;
    const bool inner_mask = std::erase(options, std::string_view("INTERNAL_MASK")) > 0;
    gdal().CPLSetThreadLocalConfigOption("GDAL_TIFF_INTERNAL_MASK", inner_mask ? "YES" : "NO");
    options.push_back(nullptr);
    const GdalHandle source = in_memory(map);
    const GdalHandle copy = own_dataset(GDAL_FUNCTION(GDALCreateCopy)(
        gdal().GDALGetDriverByName(driver.c_str()), path.c_str(), source.get(), 0, options.data(), nullptr, nullptr));
    REQUIRE_MESSAGE(copy, session.failure);
    // Some drivers copy no unit. That of TIFF does, and would drop the scale from an .aux.xml if told again.
    if (GDALRasterBandH band = gdal().GDALGetRasterBand(copy.get(), 1);
        driver != "GTiff" && !map.unit.empty() && text_or_empty(gdal().GDALGetRasterUnitType(band)).empty()) {
        GDAL_FUNCTION(GDALSetRasterUnitType)(band, map.unit.c_str());
    }
}

void convert_features(const fs::path& from, const fs::path& to, const char* driver, const char* crs) {
    const GdalSession session(to);
    std::array<std::string, 4> words{"-f", driver, "-t_srs", crs};
    std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
    const auto options = owned(GDAL_FUNCTION(GDALVectorTranslateOptionsNew)(arguments.data(), nullptr),
                               GDAL_FUNCTION(GDALVectorTranslateOptionsFree));
    const GdalHandle source = open_vector_dataset(from);
    GDALDatasetH dataset = source.get();
    REQUIRE_MESSAGE(
        own_dataset(GDAL_FUNCTION(GDALVectorTranslate)(to.c_str(), nullptr, 1, &dataset, options.get(), nullptr)),
        session.failure);
}

void zip_folder(const fs::path& folder, const fs::path& archive) {
    const GdalSession session(archive);
    for (const auto& [name, content] : snapshot(folder)) {
        VSILFILE* entry = gdal().VSIFOpenL(fmt::format("/vsizip/{}/{}", archive.string(), name).c_str(), "wb");
        REQUIRE(entry != nullptr);
        CHECK(GDAL_FUNCTION(VSIFWriteL)(content.data(), 1, content.size(), entry) == content.size());
        gdal().VSIFCloseL(entry);
    }
    fs::remove_all(folder);
}

} // namespace terrabake::tests
