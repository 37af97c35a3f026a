#include "formats/gis/gdal.hpp"

#include "base/fail.hpp"
#include "base/platform.hpp"
#include "formats/gis/library_names.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace terrabake {
namespace {

/// Formats that hold their own samples. Others, such as VRT and WMS, say where to fetch them from.
constexpr std::array<const char*, 23> allowed_drivers{
    "GTiff",   "PNG",      "HFA",         "AIG",  "AAIGrid", "GRASSASCIIGrid", "DTED",   "SRTMHGT",
    "USGSDEM", "Terragen", "BT",          "GSAG", "GSBG",    "GS7BG",          "netCDF", "SAGA",
    "HF2",     "XYZ",      "JP2OpenJPEG", "JPEG", "ENVI",    "EHdr",           nullptr};

/// Of points and lines, each with the name that it is registered by. GML and LIBKML follow links to other files.
constexpr std::array<std::array<const char*, 2>, 7> vector_drivers{{{"GeoJSON", "GeoJSON"},
                                                                    {"GeoJSONSeq", "GeoJSONSeq"},
                                                                    {"GPKG", "GeoPackage"},
                                                                    {"ESRI Shapefile", "Shape"},
                                                                    {"FlatGeobuf", "FlatGeobuf"},
                                                                    {"KML", "KML"},
                                                                    {"GPX", "GPX"}}};

constexpr std::array<std::array<const char*, 2>, 9> session_options{{
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "NO"},
    // Sidecars count, whatever the user has set for other work.
    {"GDAL_PAM_ENABLED", "YES"},
    {"GDAL_DISABLE_READDIR_ON_OPEN", "NO"},
    // A read in one piece fills a truncated file up with zeros.
    {"GDAL_ONE_BIG_READ", "NO"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
    // Without it, coordinates that lack the attributes of CF are passed over, and rows are taken to run north.
    {"GDAL_NETCDF_IGNORE_XY_AXIS_NAME_CHECKS", "YES"},
    // No index beside a .gz file, and none kept of one that may change.
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"CPL_VSIL_GZIP_SAVE_INFO", "NO"},
}};

/// A sidecar or a header may name any path, and GDAL takes some paths for addresses. It gives a path to the first
/// handler, in the order of their prefixes, whose prefix starts it. So one that opens nothing goes before each.
bool close_remote_file_systems(const Gdal& api) {
    const std::set<std::string> local{"/vsimem/", "/vsizip/", "/vsigzip/", "/vsitar/", "/vsisubfile/"};
    // GDAL keeps pointers to them.
    static auto& prefixes = *new std::set<std::string>;
    const std::vector names = texts_in(owned(api.VSIGetFileSystemsPrefixes(), api.CSLDestroy).get());
    VSIFilesystemPluginCallbacksStruct* nothing = api.VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
    nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    for (const std::string& name : names) {
        if (!local.contains(name) && name.starts_with("/vsi")) {
            if (const auto [prefix, is_new] = prefixes.insert(name.substr(0, name.size() - 1)); is_new) {
                api.VSIInstallPluginHandler(prefix->c_str(), nothing);
            }
        }
    }
    api.VSIFreeFilesystemPluginCallbacksStruct(nothing);
    return std::ranges::all_of(names, [&](const std::string& name) { return api.VSIIsLocal((name + "x").c_str()); });
}

/// No others, since a driver opens a sidecar with any that is registered.
void register_allowed_drivers(const Gdal& api, void* library) {
    // From version 3.8 on, a driver may be a library of its own. One that is not installed is no error until a file
    // needs it.
    const auto add_plugin = reinterpret_cast<CPLErr (*)(const char*)>(find_symbol(library, "GDALRegisterPlugin"));
    api.CPLPushErrorHandlerEx([](CPLErr, CPLErrorNum, const char*) {}, nullptr);
    const auto add_driver = [&](const std::string& function, const std::string& name) {
        if (void* add = find_symbol(library, function.c_str())) {
            reinterpret_cast<void (*)()>(add)();
        } else if (add_plugin != nullptr) {
            add_plugin(name.c_str());
        }
    };
    for (const char* driver : allowed_drivers) {
        const std::string name = driver == nullptr ? "MEM" : driver == std::string_view("AIG") ? "AIGrid" : driver;
        add_driver("GDALRegister_" + name, name);
    }
    for (const auto& [driver, name] : vector_drivers) {
        add_driver(std::string("RegisterOGR") + name, driver);
    }
    api.CPLPopErrorHandler();
    // The first mosaic in memory would register the driver of VRT files, unless one that opens nothing has its name.
    if (api.GDALGetDriverByName("VRT") == nullptr) {
        GDALDriverH blank = api.GDALCreateDriver();
        api.GDALSetDescription(blank, "VRT");
        api.GDALRegisterDriver(blank);
    }
}

struct Loaded {
    Gdal api;
    std::string fault;
};

Loaded load_gdal() {
    Loaded loaded;
    void* library = nullptr;
    for (const char* name : gdal_library_names) {
        library = library != nullptr ? library : load_library(name, loaded.fault);
    }
    if (library == nullptr) {
        return loaded;
    }
    loaded.fault.clear();
    const auto find = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(find_symbol(library, name));
        loaded.fault = function == nullptr ? fmt::format("it lacks {}", name) : loaded.fault;
    };
#define TERRABAKE_GDAL_FIND(name) find(loaded.api.name, #name);
    TERRABAKE_GDAL_FUNCTIONS(TERRABAKE_GDAL_FIND)
#undef TERRABAKE_GDAL_FIND
    if (loaded.fault.empty() && !close_remote_file_systems(loaded.api)) {
        loaded.fault = "this version cannot be kept off the network";
    }
    if (!loaded.fault.empty()) {
        return loaded;
    }
    loaded.api.OSRSetPROJEnableNetwork(0);
    register_allowed_drivers(loaded.api, library);
    return loaded;
}

const Loaded& loaded_gdal() {
    static const Loaded loaded = load_gdal();
    return loaded;
}

void CPL_STDCALL note_error(CPLErr kind, CPLErrorNum number, const char* message) {
    GdalSession& session = *static_cast<GdalSession*>(gdal().CPLGetErrorHandlerUserData());
    const std::string_view text = message;
    const bool cut_off =
        text.find("IO error") != std::string_view::npos || text.find("failed in HFAEntry") != std::string_view::npos;
    session.tag_cut_off = session.tag_cut_off || cut_off;
    if (kind >= CE_Failure || cut_off) {
        session.out_of_memory = session.out_of_memory || number == CPLE_OutOfMemory;
        session.failure = session.failure.empty() ? message : session.failure;
    } else if (kind == CE_Warning && session.warning.empty()) {
        session.warning = message;
    }
}

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*of_progress*/, CPLHTTPFetchWriteFunc /*write*/, void* /*of_write*/, void* /*own*/) {
    auto* result = static_cast<CPLHTTPResult*>(gdal().VSICalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    return result;
}

} // namespace

const Gdal& gdal() {
    return loaded_gdal().api;
}

GdalSession::GdalSession(const std::string& file) {
    if (!loaded_gdal().fault.empty()) {
        bad_input("{}: reading it needs the GDAL library, which cannot be loaded ({}); install GDAL, or convert "
                  "a map to a 16-bit PNG",
                  file, loaded_gdal().fault);
    }
    for (const auto& [key, value] : session_options) {
        const char* before = gdal().CPLGetThreadLocalConfigOption(key, nullptr);
        earlier_options_.push_back(before != nullptr ? std::optional<std::string>(before) : std::nullopt);
        gdal().CPLSetThreadLocalConfigOption(key, value);
    }
    gdal().CPLPushErrorHandlerEx(note_error, this);
    gdal().CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
}

GdalSession::~GdalSession() {
    gdal().CPLHTTPPopFetchCallback();
    gdal().CPLPopErrorHandler();
    for (std::size_t i = 0; i < session_options.size(); ++i) {
        gdal().CPLSetThreadLocalConfigOption(session_options[i][0],
                                             earlier_options_[i] ? earlier_options_[i]->c_str() : nullptr);
    }
}

GdalHandle own_dataset(GDALDatasetH dataset) {
    const auto close = [](GDALDatasetH open) {
        const GdalSession session("");
        gdal().GDALClose(open);
    };
    return dataset != nullptr ? GdalHandle(dataset, close) : nullptr;
}

GdalHandle open_dataset(const std::string& gdal_name) {
    return own_dataset(gdal().GDALOpenEx(gdal_name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, allowed_drivers.data(),
                                         nullptr, nullptr));
}

GdalHandle open_vector_dataset(const std::string& gdal_name) {
    std::array<const char*, vector_drivers.size() + 1> drivers{};
    std::ranges::transform(vector_drivers, drivers.begin(), [](const auto& names) { return names[0]; });
    return own_dataset(
        gdal().GDALOpenEx(gdal_name.c_str(), GDAL_OF_VECTOR | GDAL_OF_READONLY, drivers.data(), nullptr, nullptr));
}

GdalHandle dataset_over(std::span<float> values, int width, int height, int channels, int stride) {
    GdalHandle dataset =
        own_dataset(gdal().GDALCreate(gdal().GDALGetDriverByName("MEM"), "", width, height, 0, GDT_Float32, nullptr));
    for (int channel = 0; channel < channels; ++channel) {
        std::array texts{fmt::format("DATAPOINTER={}", fmt::ptr(&values[channel])),
                         fmt::format("PIXELOFFSET={}", sizeof(float) * channels),
                         fmt::format("LINEOFFSET={}", sizeof(float) * channels * std::max(width, stride))};
        std::array<char*, 4> options{texts[0].data(), texts[1].data(), texts[2].data(), nullptr};
        if (!dataset || gdal().GDALAddBand(dataset.get(), GDT_Float32, options.data()) != CE_None) {
            throw std::bad_alloc();
        }
    }
    return dataset;
}

std::vector<std::string> texts_in(const char* const* list) {
    std::vector<std::string> texts;
    for (; list != nullptr && *list != nullptr; ++list) {
        texts.emplace_back(*list);
    }
    return texts;
}

} // namespace terrabake
