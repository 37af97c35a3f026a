#include "formats/gis/features.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "formats/gis/files.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/table.hpp"

namespace terrabake {
namespace {

std::vector<std::optional<double>> numbers_of_feature(const FeatureLayer& layer, OGRFeatureH feature, int number,
                                                      std::span<const std::string> fields) {
    std::vector<std::optional<double>> numbers;
    for (const std::string& name : fields) {
        const auto field = static_cast<int>(std::ranges::find(layer.fields, name) - layer.fields.begin());
        const bool is_set = field < std::ssize(layer.fields) && gdal().OGR_F_IsFieldSetAndNotNull(feature, field) != 0;
        const std::string text = is_set ? trimmed(gdal().OGR_F_GetFieldAsString(feature, field)) : "";
        if (!numbers.emplace_back(parsed_number(text)) && !text.empty()) {
            bad_input("{}, feature {}: {} is \"{}\", which is not a number; write it like 12.5, with no unit",
                      layer.name, number, name, text.substr(0, 60));
        }
    }
    return numbers;
}

/// The points or the lines in a geometry, which may be null or hold others.
void add_parts_of_kind(OGRGeometryH geometry, FeatureKind kind, std::vector<std::vector<Double2>>& parts) {
    if (geometry == nullptr) {
        return;
    }
    const OGRwkbGeometryType type = gdal().OGR_GT_Flatten(gdal().OGR_G_GetGeometryType(geometry));
    if (gdal().OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (int part = 0; part < gdal().OGR_G_GetGeometryCount(geometry); ++part) {
            add_parts_of_kind(gdal().OGR_G_GetGeometryRef(geometry, part), kind, parts);
        }
    } else if (type == wkbPolygon && kind == FeatureKind::outlines) {
        add_parts_of_kind(gdal().OGR_G_GetGeometryCount(geometry) > 0 ? gdal().OGR_G_GetGeometryRef(geometry, 0)
                                                                      : nullptr,
                          kind, parts);
    } else if (type == (kind == FeatureKind::points ? wkbPoint : wkbLineString) &&
               gdal().OGR_G_IsEmpty(geometry) == 0) {
        std::vector<Double2>& points = parts.emplace_back();
        for (int point = 0; point < gdal().OGR_G_GetPointCount(geometry); ++point) {
            points.push_back({gdal().OGR_G_GetX(geometry, point), gdal().OGR_G_GetY(geometry, point)});
        }
    }
}

FeatureLayer read_feature_layer(OGRLayerH source, std::string name, FeatureKind kind,
                                std::span<const std::string> fields) {
    FeatureLayer layer{std::move(name), crs_from_gdal(gdal().OGR_L_GetSpatialRef(source)), {}};
    OGRFeatureDefnH definition = gdal().OGR_L_GetLayerDefn(source);
    for (int field = 0; field < gdal().OGR_FD_GetFieldCount(definition); ++field) {
        layer.fields.push_back(column_name(gdal().OGR_Fld_GetNameRef(gdal().OGR_FD_GetFieldDefn(definition, field))));
    }
    for (int number = 1; const auto feature = owned(gdal().OGR_L_GetNextFeature(source), gdal().OGR_F_Destroy);
         ++number) {
        std::vector<std::vector<Double2>> parts;
        add_parts_of_kind(gdal().OGR_F_GetGeometryRef(feature.get()), kind, parts);
        layer.others += parts.empty() ? 1 : 0;
        for (std::vector<Double2>& points : parts) {
            layer.features.push_back(
                {number, std::move(points), numbers_of_feature(layer, feature.get(), number, fields)});
        }
        if (layer.features.size() > most_table_rows) {
            bad_input("{}: it has over {} features, which is the limit; cut it down to the terrain", layer.name,
                      most_table_rows);
        }
    }
    // GeoJSON that states no system counts as degrees, but is often saved in the coordinates of a map.
    const auto is_beyond_pole = [&](const GisFeature& one) { return std::abs(one.points[0][1] * layer.crs.unit) > 90; };
    if (layer.crs.kind == Crs::Kind::geographic && !layer.features.empty() &&
        std::ranges::all_of(layer.features, is_beyond_pole)) {
        layer.crs = {};
    }
    return layer;
}

} // namespace

bool is_feature_file(const std::filesystem::path& path) {
    constexpr std::array endings{".geojson", ".json", ".geojsonl", ".gpkg", ".shp", ".fgb", ".kml", ".gpx", ".zip"};
    return std::ranges::count(endings, extension_of(path)) > 0;
}

std::vector<std::filesystem::path> feature_files(const std::filesystem::path& path) {
    std::vector files = extension_of(path) == ".shp" ? files_beside(path, {".shx", ".dbf", ".prj"})
                                                     : std::vector<std::filesystem::path>();
    files.insert(files.begin(), path);
    return files;
}

std::vector<FeatureLayer> read_features(const std::filesystem::path& path, FeatureKind kind,
                                        std::span<const std::string> fields) {
    // This names the cause if the file cannot be opened at all, which GDAL does not.
    static_cast<void>(open_input(path));
    const GdalSession session(path.string());
    const GdalHandle dataset = open_vector_dataset((extension_of(path) == ".zip" ? "/vsizip/" : "") +
                                                   std::filesystem::absolute(path).string());
    const int count = dataset ? gdal().GDALDatasetGetLayerCount(dataset.get()) : 0;
    std::vector<FeatureLayer> layers;
    for (int index = 0; index < count; ++index) {
        if (OGRLayerH layer = gdal().GDALDatasetGetLayer(dataset.get(), index);
            gdal().OGR_L_GetGeomType(layer) != wkbNone) {
            const std::string own_name = count > 1 ? std::string(", layer ") + gdal().OGR_L_GetName(layer) : "";
            layers.push_back(read_feature_layer(layer, path.string() + own_name, kind, fields));
        }
    }
    if (!dataset || !session.failure.empty()) {
        bad_input("{}: it is truncated, damaged, without the files that belong beside it, or in a format that this "
                  "GDAL lacks{}; save it again as GeoJSON",
                  path.string(), session.failure.empty() ? "" : fmt::format(" ({})", session.failure.substr(0, 200)));
    }
    return layers;
}

} // namespace terrabake
