#pragma once

// GDAL takes far longer to load than the whole program does to start, so it is not linked but loaded on first use.
// Only this folder includes this.

#include <cpl_conv.h>
#include <cpl_csv.h>
#include <cpl_http.h>
#include <gdal.h>
#include <gdal_vrt.h>
#include <gdalwarper.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// clang-format off
#define TERRABAKE_GDAL_FUNCTIONS(F)                                                                                    \
    F(CPLGetThreadLocalConfigOption) F(CPLSetThreadLocalConfigOption) F(CPLPushErrorHandlerEx) F(CPLPopErrorHandler)   \
    F(CPLGetErrorHandlerUserData) F(CPLHTTPPushFetchCallback) F(CPLHTTPPopFetchCallback) F(CSLDestroy) F(CSLLoad)      \
    F(VSICalloc) F(VSIFree) F(VSIFOpenL) F(VSIFSeekL) F(VSIFReadL) F(VSIFCloseL) F(VSIStatL) F(VSIReadDirRecursive)    \
    F(VSIGetFileSystemsPrefixes) F(VSIAllocFilesystemPluginCallbacksStruct) F(VSIFreeFilesystemPluginCallbacksStruct)  \
    F(VSIInstallPluginHandler) F(VSIIsLocal) F(CPLAtofM)                                                               \
    F(GDALOpenEx) F(GDALClose) F(GDALCreate) F(GDALGetDriverByName) F(GDALGetDatasetDriver) F(GDALGetDriverShortName)  \
    F(GDALGetRasterXSize) F(GDALGetRasterYSize) F(GDALGetRasterCount) F(GDALGetRasterBand) F(GDALGetGeoTransform)      \
    F(GDALSetGeoTransform) F(GDALGetSpatialRef) F(GDALSetProjection) F(GDALGetMetadata) F(GDALGetMetadataItem)         \
    F(GDALGetRasterDataType) F(GDALGetDataTypeSizeBits) F(GDALDataTypeIsFloating) F(GDALDataTypeIsSigned)              \
    F(GDALDataTypeIsComplex) F(GDALGetRasterScale) F(GDALGetRasterOffset) F(GDALGetRasterUnitType)                     \
    F(GDALGetRasterNoDataValue) F(GDALGetRasterColorInterpretation) F(GDALGetMaskFlags) F(GDALGetMaskBand)             \
    F(GDALGetBlockSize) F(GDALRasterIO) F(GDALFlushRasterCache)                                                        \
    F(GDALDatasetGetRootGroup) F(GDALGroupResolveMDArray) F(GDALGroupRelease) F(GDALMDArrayGetDimensions)              \
    F(GDALMDArrayRelease) F(GDALDimensionGetName) F(GDALReleaseDimensions)                                             \
    F(OSRNewSpatialReference) F(OSRClone) F(OSRCloneGeogCS) F(OSRRelease) F(OSRImportFromESRI) F(OSRExportToWkt)       \
    F(OSRGetName) F(OSRGetAuthorityName) F(OSRGetAuthorityCode) F(OSRFindMatches) F(OSRFreeSRSArray) F(OSRIsGeographic) \
    F(OSRIsProjected) F(OSRIsVertical) F(OSRIsSame) F(OSRStripVertical) F(OSRGetAngularUnits) F(OSRGetLinearUnits)     \
    F(OSRGetTargetLinearUnits) F(OSRGetAxis) F(OSRGetSemiMajor) F(OSRGetSemiMinor) F(OSRSetAxisMappingStrategy)        \
    F(OSRSetProjCS) F(OSRSetStereographic) F(OSRSetPROJEnableNetwork) F(OCTNewCoordinateTransformation)                \
    F(OCTDestroyCoordinateTransformation) F(OCTTransformEx)                                                            \
    F(GDALGetRasterColorTable) F(GDALGetColorEntryCount) F(GDALGetColorEntry) F(GDALAddBand)                           \
    F(GDALSetRasterNoDataValue) F(VRTCreate) F(VRTAddComplexSource) F(CSLSetNameValue) F(GDALCreateWarpOptions)        \
    F(GDALDestroyWarpOptions) F(GDALWarpInitDefaultBandMapping) F(GDALWarpInitSrcNoDataReal)                           \
    F(GDALCreateWarpOperation) F(GDALDestroyWarpOperation) F(GDALWarpRegion) F(OSRExportToProj4)                      \
    F(GDALCreateDriver) F(GDALSetDescription) F(GDALRegisterDriver) F(GDALGetGCPCount)                                 \
    F(OCTNewCoordinateTransformationOptions) F(OCTDestroyCoordinateTransformationOptions)                              \
    F(OCTCoordinateTransformationOptionsSetAreaOfInterest) F(OCTNewCoordinateTransformationEx)                        \
    F(CSVReadParseLine3L) F(GDALDatasetGetLayerCount) F(GDALDatasetGetLayer) F(OGR_L_GetName) F(OGR_L_GetGeomType)     \
    F(OGR_L_GetSpatialRef) F(OGR_L_GetLayerDefn) F(OGR_L_GetNextFeature) F(OGR_FD_GetFieldCount)                       \
    F(OGR_FD_GetFieldDefn) F(OGR_Fld_GetNameRef) F(OGR_F_Destroy) F(OGR_F_IsFieldSetAndNotNull)                        \
    F(OGR_F_GetFieldAsString) F(OGR_F_GetGeometryRef) F(OGR_GT_Flatten) F(OGR_GT_IsSubClassOf) F(OGR_G_IsEmpty)        \
    F(OGR_G_GetGeometryType) F(OGR_G_GetGeometryCount) F(OGR_G_GetGeometryRef) F(OGR_G_GetPointCount) F(OGR_G_GetX)    \
    F(OGR_G_GetY)
// clang-format on

namespace terrabake {

struct Gdal {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot have them
#define TERRABAKE_GDAL_MEMBER(name) decltype(&::name) name = nullptr;
    TERRABAKE_GDAL_FUNCTIONS(TERRABAKE_GDAL_MEMBER)
#undef TERRABAKE_GDAL_MEMBER
};

/// Only within or after a `GdalSession`.
[[nodiscard]] const Gdal& gdal();

/// While one lasts, GDAL on this thread prints nothing, writes nothing and fetches nothing.
class GdalSession {
  public:
    /// Throws a bad-input error that names the file if GDAL is not installed.
    explicit GdalSession(const std::string& file);
    GdalSession(const GdalSession&) = delete;
    GdalSession& operator=(const GdalSession&) = delete;
    ~GdalSession();

    std::string failure; ///< the first that GDAL has reported, like the next
    std::string warning;
    bool out_of_memory = false;
    bool tag_cut_off = false; ///< the readers of TIFF and Erdas then go on without the place or the no-data value

  private:
    std::vector<std::optional<std::string>> earlier_options_;
};

/// A dataset or a coordinate system, which the last copy closes.
using GdalHandle = std::shared_ptr<void>;

/// Anything else of GDAL's, which may be null, with the function that frees it.
template <typename Object, typename Release>
[[nodiscard]] std::unique_ptr<Object, Release> owned(Object* object, Release release) {
    return {object, release};
}

/// Null for null.
[[nodiscard]] GdalHandle own_dataset(GDALDatasetH dataset);

/// With the allowed drivers only. Null if none can read it.
[[nodiscard]] GdalHandle open_dataset(const std::string& gdal_name);

/// The same, for a file of points and lines.
[[nodiscard]] GdalHandle open_vector_dataset(const std::string& gdal_name);

/// A raster whose memory is the interleaved values, which must outlast it. `stride` counts the cells from one row to
/// the next, if they are more than its width.
[[nodiscard]] GdalHandle dataset_over(std::span<float> values, int width, int height, int channels, int stride = 0);

/// Empty for null.
[[nodiscard]] inline std::string text_or_empty(const char* text) {
    return text != nullptr ? text : "";
}

[[nodiscard]] std::vector<std::string> texts_in(const char* const* list);

[[nodiscard]] inline std::string item_of(GDALMajorObjectH object, const char* key, const char* domain = nullptr) {
    return text_or_empty(gdal().GDALGetMetadataItem(object, key, domain));
}

/// An SRTM tile that GDAL's driver refuses, for its size or for more in its name than its place.
[[nodiscard]] GdalHandle open_odd_srtm(const std::filesystem::path& path);

} // namespace terrabake
