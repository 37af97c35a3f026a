#include "formats/gis/dataset.hpp"

#include "base/fail.hpp"
#include "formats/gis/quirks.hpp"
#include "formats/gis/stored_bytes.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

std::string format_name(GDALDatasetH dataset) {
    static const std::map<std::string, std::string> names{
        {"GTiff", "tiff"},           {"SRTMHGT", "hgt"}, {"MEM", "hgt"},      {"AAIGrid", "asc"},
        {"GRASSASCIIGrid", "grass"}, {"EHdr", "bil"},    {"HFA", "erdas"},    {"AIG", "arcgrid"},
        {"GSAG", "surfer"},          {"GSBG", "surfer"}, {"GS7BG", "surfer"}, {"JP2OpenJPEG", "jpeg2000"}};
    const std::string driver = gdal().GDALGetDriverShortName(gdal().GDALGetDatasetDriver(dataset));
    return names.contains(driver) ? names.at(driver) : lower_case(driver);
}

std::string type_of(const GisFile& file, GDALRasterBandH band) {
    const GDALDataType type = gdal().GDALGetRasterDataType(band);
    if (gdal().GDALDataTypeIsComplex(type) != 0) {
        bad_input("{}: it holds complex numbers, which are no heights; name a file of heights", file.name);
    }
    const bool floating = gdal().GDALDataTypeIsFloating(type) != 0;
    const bool is_signed =
        gdal().GDALDataTypeIsSigned(type) != 0 || item_of(band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
    const char kind = floating ? 'f' : is_signed ? 'i' : 'u';
    const bool half = floating && item_of(band, "NBITS", "IMAGE_STRUCTURE") == "16";
    return fmt::format("{}{}", kind, half ? 16 : gdal().GDALGetDataTypeSizeBits(type));
}

void find_grid(GisFile& file, GDALDatasetH dataset, const OverlookedTags& tags) {
    constexpr std::array<double, 6> none{0, 1, 0, 0, 0, 1};
    std::array t = none;
    file.has_place = gdal().GDALGetGeoTransform(dataset, t.data()) == CE_None && t != none;
    if (file.format == "terragen") {
        // It has no place, and GDAL gives its rows from the north although it says that they run that way.
        file.has_place = false;
        file.grid = {{}, {t[1], 0}, {0, -std::abs(t[5])}};
    } else if (file.has_place) {
        file.grid = {{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    } else if (tags.cell) {
        file.grid = {{}, {(*tags.cell)[0], 0}, {0, -(*tags.cell)[1]}};
    }
    if (file.grid &&
        !(std::isnormal(file.grid->across[0] * file.grid->down[1] - file.grid->across[1] * file.grid->down[0]) &&
          std::isfinite(file.grid->corner[0] + file.grid->corner[1]))) {
        file.grid.reset();
        file.has_place = false;
    }
    file.has_control_points =
        !file.has_place && (gdal().GDALGetGCPCount(dataset) > 0 || gdal().GDALGetMetadata(dataset, "RPC") != nullptr);
    file.tied_at_centres = file.format == "tiff" && item_of(dataset, GDALMD_AREA_OR_POINT) == GDALMD_AOP_POINT;
}

/// ArcGIS puts a .prj beside files of every format.
Crs find_crs(GisFile& file, GDALDatasetH dataset) {
    Crs own = crs_from_gdal(gdal().GDALGetSpatialRef(dataset));
    if (own.kind != Crs::Kind::local) {
        return own;
    }
    if (const std::string name = name_beside(file.gdal_name, ".prj"); !name.empty()) {
        const auto lines = owned(gdal().CSLLoad(name.c_str()), gdal().CSLDestroy);
        const auto stated = owned(gdal().OSRNewSpatialReference(nullptr), gdal().OSRRelease);
        if (lines && gdal().OSRImportFromESRI(stated.get(), lines.get()) == OGRERR_NONE) {
            return crs_from_gdal(stated.get());
        }
        file.warnings.emplace_back(
            "its .prj cannot be read, so its cells are taken as metres; mend that, or give --size");
    }
    return own;
}

std::optional<double> no_data_of(const GisFile& file, GDALRasterBandH band) {
    int stated = 0;
    const double value = gdal().GDALGetRasterNoDataValue(band, &stated);
    if (stated == 0 || (value == 0 && is_text_grid(file) && marks_voids_by_word(file))) {
        return file.format == "hgt" ? std::optional(-32768.0) : std::nullopt;
    }
    return value;
}

/// A netCDF file may hold many grids.
std::string height_variable(const GisFile& file, GisContent content) {
    static const std::set<std::string> usual{"altitude", "band1", "dem", "elev", "elevation", "height", "topo", "z"};
    std::vector<std::string> all;
    std::vector<std::string> likely;
    for (const std::string& item : texts_in(gdal().GDALGetMetadata(file.dataset.get(), "SUBDATASETS"))) {
        if (const std::size_t equals = item.find('='); item.substr(0, equals).ends_with("_NAME")) {
            all.push_back(item.substr(item.rfind(':') + 1));
            if (usual.contains(lower_case(all.back().substr(all.back().rfind('/') + 1)))) {
                likely.push_back(item.substr(equals + 1));
            }
        }
    }
    if (content == GisContent::pictures && all.size() > 1) {
        bad_input("{}: it holds the separate grids {:.300}, and a map is read from one; save the picture as a GeoTIFF, "
                  "or join its grids as red, green and blue with gdal_merge.py -separate",
                  file.name, fmt::format("{}", fmt::join(all, ", ")));
    }
    if (likely.size() != 1) {
        bad_input(
            "{}: it holds the grids {:.300}, and no one of them is plainly the heights; save that one as a GeoTIFF",
            file.name, fmt::format("{}", fmt::join(all, ", ")));
    }
    return likely[0];
}

[[noreturn]] void refuse_unopened(const fs::path& path, const std::string& name, const std::string& failure) {
    if (const FileFormat* format = format_of(path);
        format != nullptr && format->decode == nullptr && format->id != "zip" && format->id != "jp2") {
        refuse_format(path, *format);
    }
    const std::string extension = extension_of(name);
    for (const auto& [ending, driver] : {std::pair{".nc", "netCDF"}, {".jp2", "JP2OpenJPEG"}}) {
        if (extension.starts_with(ending) && gdal().GDALGetDriverByName(driver) == nullptr) {
            bad_input(
                "{}: this GDAL has no {} driver; install its plug-in for that, or convert the file to GeoTIFF, as "
                "QGIS can",
                name, driver);
        }
    }
    if (const std::string start = first_bytes(path, 3); start == "\xEF\xBB\xBF" || start.starts_with("\xFF\xFE")) {
        bad_input("{}: it starts with a byte-order mark; save it as ANSI, or as UTF-8 without a BOM", name);
    }
    const std::string cause = failure.empty() ? "" : fmt::format(" ({:.200})", failure.substr(0, failure.find('\n')));
    if (extension == ".xyz" || extension == ".csv") {
        bad_input("{}: it is truncated, or no grid of points{}; write bare numbers for X, Y and Z on each line, in the "
                  "order of the grid's rows and under at most one line of names",
                  name, cause);
    }
    if (extension == ".gz" || extension == ".tgz" || extension == ".tar") {
        bad_input("{}: it is truncated, a tar archive, or a grid that needs its header file{}; unpack it, and name the "
                  "file or the folder of the heights",
                  name, cause);
    }
    if (!failure.empty() || has_gis_extension(name)) {
        bad_input("{}: it is truncated, damaged, without its header file, or no grid{}; copy it again, or "
                  "convert it to GeoTIFF",
                  name, cause);
    }
    bad_input("{}: it is in no format that heightmaps are read from; convert it to GeoTIFF or PNG, or give --raw-type "
              "if it holds bare samples",
              name);
}

GisFile open_gis_file(const fs::path& path, const std::string& name, const std::string& gdal_name, GisContent content) {
    if (is_sidecar(name)) {
        bad_input("{}: it only describes a map; name the file beside it that holds its samples", name);
    }
    GdalSession session(name);
    GisFile file;
    file.name = name;
    file.gdal_name = gdal_name;
    file.dataset = open_dataset(gdal_name);
    if (!file.dataset && extension_of(path) == ".hgt") {
        file.dataset = open_odd_srtm(path);
        file.gdal_name.clear();
    }
    if (file.dataset && gdal().GDALGetRasterCount(file.dataset.get()) == 0) {
        file.gdal_name = height_variable(file, content);
        file.dataset = open_dataset(file.gdal_name);
    }
    GDALDatasetH dataset = file.dataset.get();
    if (dataset == nullptr || gdal().GDALGetRasterCount(dataset) == 0) {
        refuse_unopened(path, name, session.failure);
    }
    GDALRasterBandH band = gdal().GDALGetRasterBand(dataset, 1);
    file.format = format_name(dataset);
    file.type = type_of(file, band);
    file.columns = gdal().GDALGetRasterXSize(dataset);
    file.rows = gdal().GDALGetRasterYSize(dataset);
    file.bands = gdal().GDALGetRasterCount(dataset);
    file.lossy = item_of(dataset, "COMPRESSION", "IMAGE_STRUCTURE").ends_with("JPEG");
    OverlookedTags tags;
    if (file.format == "tiff") {
        const StoredBytes bytes(gdal_name);
        tags = overlooked_tags([&](std::uint64_t place, std::span<std::byte> into) { return bytes.read(place, into); },
                               bytes.size);
    }
    require_whole_length(file, gdal_name);
    find_grid(file, dataset, tags);
    file.crs = find_crs(file, dataset);
    if (file.format == "netcdf") {
        mend_netcdf_axes(file, gdal_name);
        if (const std::string missing = item_of(band, "missing_value"); !missing.empty()) {
            file.missing_value = gdal().CPLAtofM(missing.c_str());
        }
    }
    find_height_unit(file, band, tags);
    find_height_scale(file, band);
    file.no_data = no_data_of(file, band);
    file.roles = find_band_roles(dataset);
    file.roles.premultiplied = tags.premultiplied;
    if (session.tag_cut_off) {
        refuse_unopened(path, name, session.failure);
    }
    if (gdal().GDALGetRasterColorInterpretation(band) == GCI_PaletteIndex) {
        file.warnings.emplace_back(
            "it has a palette, and the numbers of its colours are taken as the heights; if it is "
            "a picture of the land, download the elevation data instead");
    }
    if (file.format == "netcdf" && session.warning.find("not spaced evenly") != std::string::npos) {
        file.warnings.emplace_back("its coordinates are unevenly spaced, and the terrain's samples are not; resample "
                                   "it to an even grid to keep the land's shape");
    }
    if (file.format == "xyz" && session.warning.find("column names") != std::string::npos) {
        file.warnings.emplace_back("its first three columns are taken as east, north and height; if they are not, name "
                                   "those X, Y and Z in its first line");
    }
    return file;
}

std::vector<GisFile> open_file_or_archive(const fs::path& path, GisContent content) {
    const FileFormat* format = format_of(path);
    if (extension_of(path) == ".gz") {
        require_plausible_gzip(path);
    }
    // To GDAL, a relative name may be an address or a driver's own syntax.
    const std::string whole = fs::absolute(path).string();
    if (format == nullptr || format->id != "zip") {
        return {open_gis_file(path, path.string(), extension_of(path) == ".gz" ? "/vsigzip/" + whole : whole, content)};
    }
    const GdalSession session(path.string());
    const std::string archive = extension_of(path) == ".zip" ? "/vsizip/" + whole : "/vsizip/{" + whole + '}';
    std::vector entries = texts_in(owned(gdal().VSIReadDirRecursive(archive.c_str()), gdal().CSLDestroy).get());
    std::ranges::sort(entries);
    require_plausible_zip(path, archive, entries);
    std::vector<GisFile> files;
    const auto start_of = [&](const fs::path& entry) { return start_of_text(archive + '/' + entry.generic_string()); };
    for (const fs::path& tile : grids_among({entries.begin(), entries.end()}, content, start_of)) {
        if (const std::string entry = tile.generic_string(); extension_of(entry) != ".zip") {
            files.push_back(
                open_gis_file(path, path.string() + '/' + entry, fmt::format("{}/{}", archive, entry), content));
            files.back().dataset = files.size() > 1 ? nullptr : files.back().dataset;
        }
    }
    if (files.empty()) {
        bad_input("{}: the archive {}", path.string(),
                  entries.empty() ? "is truncated, damaged or empty; download it again"
                                  : "holds no georeferenced map; unpack it, and name the file");
    }
    return files;
}

} // namespace

std::vector<GisFile> open_gis_files(const std::vector<fs::path>& paths, GisContent content) {
    std::vector<GisFile> files;
    for (const fs::path& path : paths) {
        for (GisFile& file : open_file_or_archive(path, content)) {
            // A process may have only so many files open.
            file.dataset = files.size() < 64 || file.gdal_name.empty() ? file.dataset : nullptr;
            files.push_back(std::move(file));
        }
    }
    return files;
}

} // namespace terrabake
