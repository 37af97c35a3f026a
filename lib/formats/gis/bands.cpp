#include "formats/gis/quirks.hpp"

namespace terrabake {

BandRoles find_band_roles(GDALDatasetH dataset) {
    BandRoles roles;
    std::array<int, 3> named{};
    std::vector<int> others;
    for (int number = 1; number <= gdal().GDALGetRasterCount(dataset); ++number) {
        GDALRasterBandH band = gdal().GDALGetRasterBand(dataset, number);
        const GDALColorInterp role = gdal().GDALGetRasterColorInterpretation(band);
        if (role == GCI_AlphaBand && number > 1) {
            roles.alpha = number;
        } else {
            others.push_back(number);
        }
        if (role >= GCI_RedBand && role <= GCI_BlueBand) {
            named[role - GCI_RedBand] = number;
        }
        int stated = 0;
        const double no_data = gdal().GDALGetRasterNoDataValue(band, &stated);
        roles.no_data.push_back(stated != 0 ? no_data : NAN);
    }
    others.resize(others.size() < 3 ? 1 : 3);
    roles.colours = std::ranges::count(named, 0) == 0 ? std::vector(named.begin(), named.end()) : others;
    GDALRasterBandH first = gdal().GDALGetRasterBand(dataset, 1);
    roles.bits = std::clamp(std::atoi(item_of(first, "NBITS", "IMAGE_STRUCTURE").c_str()), 0, 32);
    GDALColorTableH table = roles.colours.size() == 1 ? gdal().GDALGetRasterColorTable(first) : nullptr;
    for (int i = 0; table != nullptr && i < gdal().GDALGetColorEntryCount(table); ++i) {
        const GDALColorEntry& entry = *gdal().GDALGetColorEntry(table, i);
        roles.palette.push_back({static_cast<std::uint8_t>(entry.c1), static_cast<std::uint8_t>(entry.c2),
                                 static_cast<std::uint8_t>(entry.c3), static_cast<std::uint8_t>(entry.c4)});
    }
    return roles;
}

} // namespace terrabake
