#include "base/gis/crs.hpp"

#include "base/gis/gdal.hpp"

#include <cmath>
#include <numbers>

namespace terrabake {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180;

/// A usual unit is the same to the last bit, however many digits the file has of it.
double exact_unit(double unit) {
    for (const double usual : {1.0, foot_m, survey_foot_m}) {
        unit = std::abs(unit - usual) < 1e-9 ? usual : unit;
    }
    return unit;
}

std::string code_of(OGRSpatialReferenceH crs, const char* part) {
    const std::string code = text_or_empty(gdal().OSRGetAuthorityCode(crs, part));
    return code.empty() ? "" : text_or_empty(gdal().OSRGetAuthorityName(crs, part)) + ':' + code;
}

/// An ESRI .prj has no codes, but may be just like a system that has one.
std::string matching_code(OGRSpatialReferenceH crs) {
    std::string code = code_of(crs, nullptr);
    if (code.empty()) {
        int count = 0;
        int* percents = nullptr;
        OGRSpatialReferenceH* matches = gdal().OSRFindMatches(crs, nullptr, &count, &percents);
        code = count > 0 && percents[0] >= 90 ? code_of(matches[0], nullptr) : "";
        gdal().OSRFreeSRSArray(matches);
        gdal().VSIFree(percents);
    }
    return code;
}

/// South Africa and Czechia count westward and southward. Around a pole, both axes are said to run north or south.
std::array<Double2, 2> projected_axes(OGRSpatialReferenceH crs) {
    std::array ways{OAO_East, OAO_North};
    gdal().OSRGetAxis(crs, "PROJCS", 0, &ways.front());
    gdal().OSRGetAxis(crs, "PROJCS", 1, &ways.back());
    const Double2 west{-1, 0};
    const Double2 other{0, ways[0] == OAO_South || ways[1] == OAO_South ? -1.0 : 1.0};
    return ways[0] == OAO_West ? std::array{west, other} : ways[1] == OAO_West ? std::array{other, west} : Crs().axes;
}

} // namespace

Crs crs_from_gdal(void* spatial_reference) {
    Crs crs;
    crs.horizontal =
        owned(spatial_reference != nullptr ? gdal().OSRClone(spatial_reference) : nullptr, gdal().OSRRelease);
    void* flat = crs.horizontal.get();
    if (flat == nullptr) {
        return crs;
    }
    if (gdal().OSRIsVertical(flat) != 0) {
        char* name = nullptr;
        crs.height_unit_m = exact_unit(gdal().OSRGetTargetLinearUnits(flat, "VERT_CS", &name));
        crs.height_unit_name = text_or_empty(name);
        OGRAxisOrientation direction = OAO_Up;
        gdal().OSRGetAxis(flat, "VERT_CS", 0, &direction);
        crs.holds_depths = direction == OAO_Down;
        gdal().OSRStripVertical(flat);
    }
    gdal().OSRSetAxisMappingStrategy(flat, OAMS_TRADITIONAL_GIS_ORDER);
    crs.kind = gdal().OSRIsGeographic(flat) != 0  ? Crs::Kind::geographic
               : gdal().OSRIsProjected(flat) != 0 ? Crs::Kind::projected
                                                  : Crs::Kind::local;
    crs.unit =
        exact_unit(crs.kind == Crs::Kind::geographic ? gdal().OSRGetAngularUnits(flat, nullptr) / radians_a_degree
                                                     : gdal().OSRGetLinearUnits(flat, nullptr));
    if (crs.kind == Crs::Kind::local) {
        return crs;
    }
    crs.axes = crs.kind == Crs::Kind::projected ? projected_axes(flat) : crs.axes;
    crs.whole = owned(gdal().OSRClone(spatial_reference), gdal().OSRRelease);
    const std::string whole_name = text_or_empty(gdal().OSRGetName(spatial_reference));
    crs.name = whole_name.ends_with(" + unknown") ? text_or_empty(gdal().OSRGetName(flat)) : whole_name;
    // The Earth's ellipsoids are all within a five-thousandth of WGS 84.
    if (const double radius_m = gdal().OSRGetSemiMajor(flat, nullptr); std::abs(radius_m - crs.radius_m) > 1200) {
        const double squeeze = gdal().OSRGetSemiMinor(flat, nullptr) / radius_m;
        crs.radius_m = radius_m;
        crs.eccentricity2 = 1 - squeeze * squeeze;
    }
    return crs;
}

std::string crs_id(const Crs& crs) {
    const GdalSession session("");
    if (!crs.whole) {
        return "";
    }
    if (std::string own = code_of(crs.whole.get(), nullptr); !own.empty()) {
        return own;
    }
    if (const std::string code = matching_code(crs.horizontal.get()); !code.empty()) {
        const std::string vertical = code_of(crs.whole.get(), "VERT_CS");
        return code + (vertical.starts_with("EPSG:") ? '+' + vertical.substr(5) : "");
    }
    char* wkt = nullptr;
    gdal().OSRExportToWkt(crs.whole.get(), &wkt);
    std::string text = text_or_empty(wkt);
    gdal().VSIFree(wkt);
    return text;
}

bool same_horizontal_crs(const Crs& a, const Crs& b) {
    const GdalSession session("");
    if (a.kind != b.kind || a.unit != b.unit) {
        return false;
    }
    if (a.kind == Crs::Kind::local || gdal().OSRIsSame(a.horizontal.get(), b.horizontal.get()) != 0) {
        return true;
    }
    const std::string code = matching_code(a.horizontal.get());
    return !code.empty() && code == matching_code(b.horizontal.get());
}

Double2 degree_m(const Crs& crs, double latitude) {
    // Millimetres are enough, and hide the last bit in which maths libraries differ.
    const double w = 1 - crs.eccentricity2 * std::pow(std::sin(latitude * radians_a_degree), 2);
    const double across_m = crs.radius_m * radians_a_degree / std::sqrt(w);
    const auto in_millimetres = [](double length_m) { return std::round(1000 * length_m) / 1000; };
    return {in_millimetres(across_m * std::cos(latitude * radians_a_degree)),
            in_millimetres(across_m * (1 - crs.eccentricity2) / w)};
}

std::optional<double> ground_length_m(const Crs& crs, Double2 from, Double2 step) {
    const GdalSession session("");
    const auto globe = owned(gdal().OSRCloneGeogCS(crs.horizontal.get()), gdal().OSRRelease);
    if (!globe) {
        return std::nullopt;
    }
    gdal().OSRSetAxisMappingStrategy(globe.get(), OAMS_TRADITIONAL_GIS_ORDER);
    const auto unproject = owned(gdal().OCTNewCoordinateTransformation(crs.horizontal.get(), globe.get()),
                                 gdal().OCTDestroyCoordinateTransformation);
    Double2 x{from[0], from[0] + step[0]};
    Double2 y{from[1], from[1] + step[1]};
    if (!unproject || gdal().OCTTransform(unproject.get(), 2, x.data(), y.data(), nullptr) == 0) {
        return std::nullopt;
    }
    const double degrees = gdal().OSRGetAngularUnits(globe.get(), nullptr) / radians_a_degree;
    const double latitude = degrees * (y[0] + y[1]) / 2;
    const auto [east_m, north_m] = degree_m(crs, latitude);
    // Beside a pole, a step is no straight line in degrees.
    return std::abs(latitude) < 89.9 ? std::optional(std::hypot(std::remainder(degrees * (x[1] - x[0]), 360) * east_m,
                                                                degrees * (y[1] - y[0]) * north_m))
                                     : std::nullopt;
}

} // namespace terrabake
