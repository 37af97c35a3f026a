#include "formats/gis/crs.hpp"

#include "formats/gis/gdal.hpp"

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

/// The longitudes and latitudes that a system is a map of.
Crs globe_of(const Crs& crs) {
    const GdalSession session("");
    return crs_from_gdal(owned(gdal().OSRCloneGeogCS(crs.horizontal.get()), gdal().OSRRelease).get());
}

/// From the middle of the body.
Double3 in_space_m(const Crs& globe, Double2 place) {
    const double longitude = place[0] * globe.unit * radians_a_degree;
    const double latitude = place[1] * globe.unit * radians_a_degree;
    const double normal_m = globe.radius_m / std::sqrt(1 - globe.eccentricity2 * std::pow(std::sin(latitude), 2));
    return {normal_m * std::cos(latitude) * std::cos(longitude), normal_m * std::cos(latitude) * std::sin(longitude),
            normal_m * (1 - globe.eccentricity2) * std::sin(latitude)};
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

std::string crs_terms(const Crs& crs) {
    const GdalSession session("");
    char* terms = nullptr;
    if (crs.whole) {
        gdal().OSRExportToProj4(crs.horizontal.get(), &terms);
    }
    std::string text = text_or_empty(terms);
    gdal().VSIFree(terms);
    // Versions of GDAL differ in whether they add a shift of the datum.
    const std::size_t shift = std::min(text.find(" +towgs84"), text.size());
    return text.erase(shift, text.find(' ', shift + 1) - shift);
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

PointMapping reprojection(const Crs& from, const Crs& to, std::span<const Double2> around_from,
                          std::span<const Double2> around_to) {
    const GdalSession session("");
    if (from.kind == Crs::Kind::local || to.kind == Crs::Kind::local ||
        gdal().OSRIsSame(from.horizontal.get(), to.horizontal.get()) != 0) {
        return [](std::span<Double2> /*points*/) {};
    }
    const auto options =
        owned(gdal().OCTNewCoordinateTransformationOptions(), gdal().OCTDestroyCoordinateTransformationOptions);
    if (!around_from.empty() && gdal().OSRIsSame(globe_of(from).horizontal.get(), globe_of(to).horizontal.get()) == 0) {
        const Crs world =
            crs_from_gdal(owned(gdal().OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG), gdal().OSRRelease).get());
        Double2 low{HUGE_VAL, HUGE_VAL};
        Double2 high{-HUGE_VAL, -HUGE_VAL};
        for (const auto& [crs, around] : {std::pair{&from, around_from}, {&to, around_to}}) {
            std::vector<Double2> places(around.begin(), around.end());
            reprojection(*crs, world)(places);
            for (const auto& [east, north] : places) {
                // In this order of arguments, both pass over what is not a number.
                low = {std::min(low[0], std::remainder(east, 360)), std::min(low[1], north)};
                high = {std::max(high[0], std::remainder(east, 360)), std::max(high[1], north)};
            }
        }
        // Across the date line or around a pole, such bounds do not hold the land.
        if (low[0] < high[0] && high[0] - low[0] < 180 && low[1] >= -90 && high[1] <= 90) {
            gdal().OCTCoordinateTransformationOptionsSetAreaOfInterest(options.get(), low[0], low[1], high[0], high[1]);
        }
    }
    const GdalHandle transformation =
        owned(gdal().OCTNewCoordinateTransformationEx(from.horizontal.get(), to.horizontal.get(), options.get()),
              gdal().OCTDestroyCoordinateTransformation);
    return [transformation](std::span<Double2> points) {
        const GdalSession quiet("");
        std::vector<double> x(points.size());
        std::vector<double> y(points.size());
        std::vector<int> found(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            x[i] = points[i][0];
            y[i] = points[i][1];
        }
        if (transformation) {
            gdal().OCTTransformEx(transformation.get(), static_cast<int>(points.size()), x.data(), y.data(), nullptr,
                                  found.data());
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = found[i] != 0 ? Double2{x[i], y[i]} : Double2{NAN, NAN};
        }
    };
}

Crs projection_around(const Crs& crs, Double2 place) {
    const GdalSession session("");
    const Crs globe = globe_of(crs);
    std::array<Double2, 1> centre{place};
    reprojection(crs, globe)(centre);
    const auto in_degrees = [&](double angle) { return std::round(1e4 * angle * globe.unit) / 1e4; };
    const auto own = owned(gdal().OSRClone(globe.horizontal.get()), gdal().OSRRelease);
    gdal().OSRSetProjCS(own.get(), "Stereographic around the terrain");
    gdal().OSRSetStereographic(own.get(), in_degrees(centre[0][1]), in_degrees(centre[0][0]), 1, 0, 0);
    return crs_from_gdal(own.get());
}

std::optional<GroundCell> ground_cell(const Crs& crs, Double2 place, Double2 across, Double2 down) {
    if (crs.kind == Crs::Kind::local) {
        return std::nullopt;
    }
    // Over some hundred metres, so that rounding in the projection does not count.
    const double cells = crs.kind == Crs::Kind::projected ? 100 / (crs.unit * std::hypot(down[0], down[1])) : 0.01;
    const auto beside = [&](Double2 step, double count) {
        return Double2{place[0] + count * step[0], place[1] + count * step[1]};
    };
    std::array points{beside(across, -cells), beside(across, cells), beside(down, -cells), beside(down, cells)};
    const Crs globe = globe_of(crs);
    reprojection(crs, globe)(points);
    std::array<Double3, 4> ends_m{};
    std::ranges::transform(points, ends_m.begin(), [&](Double2 point) { return in_space_m(globe, point); });
    const Double2 lengths_m{distance_m(ends_m[0], ends_m[1]), distance_m(ends_m[2], ends_m[3])};
    if (!std::isnormal(lengths_m[0] * lengths_m[1]) || std::abs(points[0][1] * globe.unit) > 90) {
        return std::nullopt;
    }
    double cosine = 0;
    for (int axis = 0; axis < 3; ++axis) {
        cosine +=
            (ends_m[1][axis] - ends_m[0][axis]) / lengths_m[0] * (ends_m[3][axis] - ends_m[2][axis]) / lengths_m[1];
    }
    return GroundCell{{rounded_length(lengths_m[0] / (2 * cells)), rounded_length(lengths_m[1] / (2 * cells))},
                      std::asin(std::min(std::abs(cosine), 1.0)) / radians_a_degree};
}

double rounded_length(double length) {
    double scale = 1;
    while (length * scale < 1e5 && scale < 1e20) {
        scale *= 10;
    }
    return std::round(length * scale) / scale;
}

} // namespace terrabake
