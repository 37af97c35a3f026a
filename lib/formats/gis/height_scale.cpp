#include "base/fail.hpp"
#include "formats/gis/quirks.hpp"
#include "formats/gis/stored_bytes.hpp"

#include <cmath>
#include <map>
#include <set>

namespace terrabake {
namespace {

std::optional<double> unit_of_crs_m(const GisFile& file, const OverlookedTags& tags) {
    // EPSG's codes for the two feet.
    if (tags.vertical_unit == 9002 || tags.vertical_unit == 9003) {
        return tags.vertical_unit == 9002 ? foot_m : survey_foot_m;
    }
    // GDAL passes over this line of Arc/Info's .prj, which has a name or the units in a metre.
    const std::string prj = file.format == "arcgrid"
                                ? std::filesystem::path(file.gdal_name).replace_filename("prj.adf").string()
                                : name_beside(file.gdal_name, ".prj");
    const std::string stated = file.crs.height_unit_m ? "" : word_after(prj, "zunits");
    const double in_a_metre = gdal().CPLAtofM(stated.c_str());
    return stated.empty()     ? file.crs.height_unit_m
           : stated == "feet" ? survey_foot_m
           : in_a_metre > 0   ? 1 / in_a_metre
                              : unit_named(stated);
}

} // namespace

std::optional<double> unit_named(const std::string& name) {
    static const std::map<double, std::set<std::string>> spellings{
        {1, {"m", "metre", "meter"}},
        {0.1, {"dm", "decimetre", "decimeter"}},
        {0.01, {"cm", "centimetre", "centimeter"}},
        {0.001, {"mm", "millimetre", "millimeter"}},
        {1000, {"km", "kilometre", "kilometer"}},
        {foot_m, {"ft", "foot", "internationalfoot", "footinternational"}},
        {survey_foot_m, {"sft", "usft", "ftu", "footu", "usfoot", "surveyfoot", "ussurveyfoot"}},
        {6 * foot_m, {"fathom"}},
        {3 * foot_m, {"yard"}}};
    std::string key = lower_case(name);
    std::erase_if(key, [](char sign) { return sign < 'a' || sign > 'z'; });
    if (const std::size_t feet = key.find("feet"); feet != std::string::npos) {
        key.replace(feet, 4, "foot");
    }
    if (key.size() > 3 && key.ends_with('s')) {
        key.pop_back();
    }
    const auto unit = std::ranges::find_if(spellings, [&](const auto& one) { return one.second.contains(key); });
    return unit != spellings.end() ? std::optional(unit->first) : std::nullopt;
}

void find_height_unit(GisFile& file, GDALRasterBandH band, const OverlookedTags& tags) {
    const std::optional<double> of_crs = unit_of_crs_m(file, tags);
    const std::string name = text_or_empty(gdal().GDALGetRasterUnitType(band));
    const bool own = name != file.crs.height_unit_name &&
                     std::ranges::count(std::array{"", "unknown", "unspecified", "none"}, lower_case(name)) == 0;
    // More may follow the unit, as in "metres above sea level".
    const std::string first_word = name.substr(0, name.find(' '));
    const std::optional<double> of_band = own ? unit_named(unit_named(name) ? name : first_word) : std::nullopt;
    file.unit_m = of_band ? of_band : of_crs;
    if (own && !file.unit_m) {
        file.unit_doubt = fmt::format(
            "its heights are in \"{:.40}\", which is no known unit; give --exaggerate with the metres in one", name);
    } else if (of_band && of_crs && std::abs(*of_band / *of_crs - 1) > 1e-3) {
        file.unit_doubt = fmt::format("its band has the heights in \"{:.40}\", and its coordinate system in another "
                                      "unit; give --exaggerate 1 for the first, or --exaggerate {:.6g} for the second",
                                      name, *of_crs / *of_band);
    }
    // GDAL names the vertical scale of a BT file only where it is a metre or a foot.
    if (float scale_m = 0; file.format == "bt" && name.empty() &&
                           StoredBytes(file.gdal_name).read(62, std::as_writable_bytes(std::span(&scale_m, 1))) == 4 &&
                           scale_m > 0) {
        file.unit_m = scale_m;
    }
}

void find_height_scale(GisFile& file, GDALRasterBandH band) {
    const double sign = file.crs.holds_depths || item_of(band, "positive") == "down" ? -1 : 1;
    file.scale = sign * gdal().GDALGetRasterScale(band, nullptr);
    file.offset = sign * gdal().GDALGetRasterOffset(band, nullptr);
    // GDAL passes over SAGA's own.
    if (const std::string header = file.format == "saga" ? name_beside(file.gdal_name, ".sgrd") : "";
        file.scale == 1 && file.offset == 0 && !word_after(header, "z_factor").empty()) {
        file.scale = gdal().CPLAtofM(word_after(header, "z_factor").c_str());
        file.offset = gdal().CPLAtofM(word_after(header, "z_offset").c_str());
    }
    if (!(std::abs(file.scale) > 1e-12 && std::abs(file.scale) < 1e6 && std::abs(file.offset / file.scale) < 1e12)) {
        bad_input("{}: its scale of {} and offset of {} give no heights; export it again", file.name, file.scale,
                  file.offset);
    }
}

} // namespace terrabake
