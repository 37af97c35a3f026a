#include "formats/gis/files.hpp"

#include "base/text.hpp"
#include "formats/raw_layout.hpp"
#include "formats/stored.hpp"
#include "formats/tiff.hpp"

#include <set>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

std::vector<std::string> world_file_endings(const fs::path& path) {
    const std::string own = extension_of(path);
    return own.size() < 3 ? std::vector<std::string>{".wld"}
                          : std::vector<std::string>{".wld", own + 'w', own.substr(0, 2) + own.back() + 'w'};
}

bool has_world_file(const fs::path& path) {
    return !files_beside(path, world_file_endings(path)).empty();
}

/// QGIS leaves an .aux.xml of mere statistics beside every image that it shows.
bool aux_xml_has(const fs::path& path, std::initializer_list<const char*> elements) {
    std::error_code absent;
    const fs::path notes = fs::path(path) += ".aux.xml";
    const std::string xml =
        fs::is_regular_file(notes, absent) && !fs::is_empty(notes, absent) ? read_text_file(notes) : "";
    return std::ranges::any_of(elements, [&](const char* element) { return xml.find(element) != std::string::npos; });
}

bool has_georeferencing_beside(const fs::path& path) {
    return has_world_file(path) || !files_beside(path, {".msk"}).empty() ||
           aux_xml_has(path, {"<GeoTransform", "<NoDataValue", "<Scale", "<Offset", "<UnitType"});
}

/// GDAL gives a palette's indices, and does not widen grays of a few bits.
bool has_plain_values(const fs::path& png) {
    const std::string header = first_bytes(png, 26);
    return header.size() == 26 && header[24] >= 8 && header[25] != 3;
}

bool is_placed_picture(const fs::path& file, const std::set<std::string>& lower_case_names) {
    if (std::ranges::count(std::array{".png", ".jpg", ".jpeg"}, extension_of(file)) == 0) {
        return false;
    }
    std::vector<std::string> endings = world_file_endings(file);
    endings.emplace_back(".aux.xml");
    return std::ranges::any_of(endings, [&](const std::string& ending) {
        return lower_case_names.contains(lower_case(file.string() + ending)) ||
               lower_case_names.contains(lower_case(fs::path(file).replace_extension(ending).string()));
    });
}

} // namespace

std::vector<fs::path> files_beside(const fs::path& path, const std::vector<std::string>& endings) {
    std::vector<fs::path> found;
    for (const std::string& ending : endings) {
        for (const fs::path& start : std::set{fs::path(path).replace_extension(), path}) {
            for (const fs::path& name : {fs::path(start) += ending, fs::path(start) += upper_case(ending)}) {
                if (std::error_code absent; name != path && fs::is_regular_file(name, absent)) {
                    found.push_back(name);
                    break;
                }
            }
        }
    }
    return found;
}

bool has_gis_extension(const fs::path& path) {
    static const std::set<std::string> extensions{".tif", ".tiff", ".asc", ".bil",  ".bip", ".bsq", ".flt", ".xyz",
                                                  ".dt0", ".dt1",  ".dt2", ".dem",  ".hgt", ".ter", ".bt",  ".img",
                                                  ".grd", ".nc",   ".nc4", ".sdat", ".hf2", ".hfz", ".jp2", ".zip"};
    const std::string extension = extension_of(path);
    return extensions.contains(extension == ".gz" ? extension_of(path.stem()) : extension) ||
           path.filename() == "hdr.adf";
}

std::vector<fs::path> grids_among(const std::vector<fs::path>& files, GisContent content,
                                  const std::function<std::string(const fs::path&)>& start_of) {
    std::set<fs::path> described;
    std::set<std::string> names;
    for (const fs::path& file : files) {
        names.insert(lower_case(file.string()));
        if (extension_of(file) == ".hdr") {
            described.insert(fs::path(file).replace_extension());
        }
    }
    const auto is_grid = [&](const fs::path& file) {
        static const std::set<std::string> bare{"", ".dat", ".bin", ".raw", ".r16", ".r32"};
        if (extension_of(file) == ".txt") {
            const std::string start = lower_case(start_of(file));
            return start.starts_with("ncols") || start.starts_with("north:");
        }
        return has_gis_extension(file) || (content == GisContent::pictures && is_placed_picture(file, names)) ||
               (bare.contains(extension_of(file)) &&
                (described.contains(file) || described.contains(fs::path(file).replace_extension())));
    };
    const auto those = [&](const auto& holds) {
        std::vector<fs::path> found;
        std::ranges::copy_if(files, std::back_inserter(found), [&](const fs::path& file) {
            return !file.filename().string().starts_with('.') && holds(file);
        });
        return found;
    };
    const std::vector<fs::path> grids = those(is_grid);
    // Beside other grids, a .csv is a list of them.
    return grids.empty() ? those([](const fs::path& file) { return extension_of(file) == ".csv"; }) : grids;
}

bool is_gis_picture(const fs::path& path) {
    const FileFormat* format = format_of(path);
    if (format != nullptr && (format->id == "png" || format->id == "jpeg")) {
        return has_georeferencing_beside(path) || has_place_beside(path);
    }
    if (has_raw_extension(path)) {
        return has_header_file(path);
    }
    // A TGA has no signature, so it may be under any name.
    return format != nullptr ? is_gis_file(path) || (format->id == "tiff" && has_place_beside(path))
                             : is_sidecar(path) || has_header_file(path) ||
                                   !grids_among({path}, GisContent::heights, [](const fs::path& file) {
                                        return first_bytes(file, 16);
                                    }).empty();
}

bool has_place_beside(const fs::path& path) {
    return has_world_file(path) || aux_xml_has(path, {"<GeoTransform", "<GCPList"});
}

bool is_sidecar(const fs::path& path) {
    static const std::set<std::string> extensions{".hdr", ".prj", ".tfw", ".pgw",  ".jgw",
                                                  ".j2w", ".wld", ".tab", ".sgrd", ".xml"};
    return extensions.contains(extension_of(path));
}

bool has_header_file(const fs::path& path) {
    return std::ranges::any_of(files_beside(path, {".hdr"}), [](const fs::path& header) {
        return !fs::is_empty(header) && format_of(header) == nullptr;
    });
}

bool is_gis_file(const fs::path& path) {
    const FileFormat* format = format_of(path);
    const std::string_view id = format != nullptr ? format->id : "";
    if (id == "tiff") {
        return has_geo_tags(path) || has_georeferencing_beside(path);
    }
    if (id == "png") {
        return has_georeferencing_beside(path) && has_plain_values(path);
    }
    // Bare samples may start like any image.
    return id.empty() || id == "jp2" || id == "zip" || has_header_file(path) ||
           (has_gis_extension(path) && !extension_of(path).starts_with(".tif"));
}

std::vector<fs::path> gis_sidecars(const fs::path& path) {
    std::vector<std::string> endings = world_file_endings(path);
    endings.insert(endings.end(), {".aux.xml", ".aux", ".prj", ".hdr", ".tab", ".msk", ".ige", ".sgrd"});
    std::vector<fs::path> found = files_beside(path, endings);
    if (extension_of(path) == ".gz") {
        std::ranges::copy(files_beside(fs::path(path).replace_extension(), {".prj"}), std::back_inserter(found));
    }
    // An Arc/Info grid is a whole folder.
    if (std::error_code unreadable; extension_of(path) == ".adf") {
        for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path(), unreadable)) {
            if (extension_of(entry) == ".adf" && entry.path().filename() != path.filename()) {
                found.push_back(path.parent_path() / entry.path().filename());
            }
        }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

} // namespace terrabake
