#include "heightmap/ground_size.hpp"

#include "heightmap/voids.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

double length_of(Double2 step) {
    return std::hypot(step[0], step[1]);
}

Double2 degree_cell_m(const Mosaic& mosaic, const Crs& crs, double row) {
    // Such a GeoTIFF is measured from the point that it is tied to, which is half a cell further in than its corner.
    const double tie = mosaic.tiles[0].file.tied_at_centres && mosaic.tiles[0].file.grid->down[1] < 0 ? 0.5 : 0;
    const double latitude = place_of(*mosaic.grid, static_cast<double>(mosaic.columns - 1) / 2, row + tie)[1];
    const Double2 per_degree_m = degree_m(crs, std::clamp(crs.unit * latitude, -90.0, 90.0));
    const auto in_metres = [&](Double2 step) {
        return length_of({step[0] * crs.unit * per_degree_m[0], step[1] * crs.unit * per_degree_m[1]});
    };
    return {in_metres(mosaic.grid->across), in_metres(mosaic.grid->down)};
}

/// As for --size.
std::string whole_size_text(const Mosaic& mosaic, Double2 cell_m) {
    return size_text(
        {cell_m[0] * static_cast<double>(mosaic.columns - 1), cell_m[1] * static_cast<double>(mosaic.rows - 1)});
}

void warn_of_stretch(Samples& samples, const Mosaic& mosaic, Double2 middle) {
    const Crs& crs = mosaic.tiles[0].file.crs;
    // Over a hundred cells, so that rounding in the projection does not count.
    const auto ground_m = [&](Double2 step) {
        return ground_length_m(crs, {middle[0] - 50 * step[0], middle[1] - 50 * step[1]},
                               {100 * step[0], 100 * step[1]})
                   .value_or(NAN) /
               100;
    };
    const Double2 cell_m{ground_m(mosaic.grid->across), ground_m(mosaic.grid->down)};
    if (std::abs(cell_m[0] / (*samples.cell_m)[0] - 1) > 0.02 ||
        std::abs(cell_m[1] / (*samples.cell_m)[1] - 1) > 0.02) {
        samples.info.warnings.push_back(fmt::format(
            "its projection stretches the map: the ground is {0} m, not {1} m; give --size {0} for its true size",
            whole_size_text(mosaic, cell_m), whole_size_text(mosaic, *samples.cell_m)));
    }
}

/// A map that was stretched to black and white for a game keeps its georeferencing.
void warn_of_range(HeightmapInfo& info, const GisFile& file, std::array<float, 2> range, double unit_m) {
    const bool on_earth = file.crs.radius_m == Crs().radius_m;
    if (on_earth && range[1] * unit_m > highest_m) {
        const char* advice =
            file.format == "bil" && file.type[0] == 'u'
                ? "its .hdr may lack PIXELTYPE SIGNEDINT, PIXELTYPE FLOAT or BYTEORDER I; or give --height if they run "
                  "from black to white"
                : "give --height if they run from black to white, or --exaggerate if they are not metres";
        info.warnings.push_back(
            fmt::format("its heights reach {:.0f} m, above any on Earth; {}", range[1] * unit_m, advice));
    } else if (on_earth && range[0] * unit_m < deepest_m) {
        info.warnings.push_back(
            fmt::format("its heights go down to {:.0f} m, below any on Earth; set the file's no-data value if that "
                        "marks voids, or give --exaggerate if they are not metres",
                        range[0] * unit_m));
    } else if (file.type == "u8" && unit_m == 1 && range[0] <= 1 && range[1] == 255) {
        info.warnings.emplace_back(
            "its values run from black to white, and are taken as metres; give --height if they are not");
    }
}

void warn_of_turn(HeightmapInfo& info, Double2 across, Double2 down) {
    const double turn = std::atan2(across[1], across[0]) * degrees_per_radian;
    const double skew = std::atan2(down[0], -down[1]) * degrees_per_radian - turn;
    if (std::abs(skew) > 0.5) {
        info.warnings.push_back(fmt::format("its grid is skewed by {:.0f} degrees, and the terrain is not; gdalwarp "
                                            "makes one that keeps the land's shape",
                                            std::abs(skew)));
    } else if (std::abs(turn) > 0.5) {
        info.warnings.push_back(fmt::format(
            "its grid is turned by {:.0f} degrees, and so is the terrain; gdalwarp makes one that faces north", turn));
    }
}

} // namespace

std::optional<Double2> cell_at_m(const Mosaic& mosaic, double row) {
    const Crs& crs = mosaic.tiles[0].file.crs;
    if (!mosaic.grid) {
        return std::nullopt;
    }
    if (crs.kind == Crs::Kind::geographic) {
        return mosaic.tiles[0].file.has_place ? std::optional(degree_cell_m(mosaic, crs, row)) : std::nullopt;
    }
    return Double2{length_of(mosaic.grid->across) * crs.unit, length_of(mosaic.grid->down) * crs.unit};
}

std::string degrees_doubt(const Mosaic& mosaic, double relief_m) {
    const GisFile& file = mosaic.tiles[0].file;
    if (!file.has_place || file.crs.unit != 1) {
        return "";
    }
    const auto [west, north] = place_of(*mosaic.grid, 0, 0);
    const auto [east, south] =
        place_of(*mosaic.grid, static_cast<double>(mosaic.columns - 1), static_cast<double>(mosaic.rows - 1));
    const double cell = length_of(mosaic.grid->down);
    if (file.crs.kind == Crs::Kind::geographic) {
        return std::abs(north + south) / 2 <= 90
                   ? ""
                   : fmt::format("its coordinate system is in degrees, but it lies beyond a pole; mend that, or give "
                                 "--size {} if its cells are metres",
                                 whole_size_text(mosaic, {length_of(mosaic.grid->across), cell}));
    }
    // Few scans have cells of under 2 mm, and no ground is much higher than it is wide.
    if (west < -180.1 || east > 360.1 || south < -90.1 || north > 90.1 ||
        !(cell < 0.002 || (cell < 0.5 && relief_m > 10 * std::max(east - west, north - south)))) {
        return "";
    }
    return fmt::format("{} its cells of {:.3g} look like degrees; give --size {} if "
                       "they are, or --size {} if they are metres",
                       file.crs.kind == Crs::Kind::local ? "it states no coordinate system, and"
                                                         : "its coordinate system is in metres, but",
                       cell,
                       whole_size_text(mosaic, degree_cell_m(mosaic, Crs(), static_cast<double>(mosaic.rows - 1) / 2)),
                       whole_size_text(mosaic, *cell_at_m(mosaic, 0)));
}

void place_samples(Samples& samples, const Mosaic& mosaic, const PixelBox& part, const HeightmapSettings& settings) {
    const GisFile& file = mosaic.tiles[0].file;
    HeightmapInfo& info = samples.info;
    const double middle_row = part.top + (part.height - 1) / 2.0;
    samples.cell_m = cell_at_m(mosaic, middle_row);
    if (file.crs.kind != Crs::Kind::local) {
        info.crs = crs_id(file.crs);
        info.crs_name = file.crs.name;
    }
    if (!file.unit_m && !settings.exaggerate && !settings.height_m && file.crs.kind != Crs::Kind::geographic &&
        std::abs(file.crs.unit - foot_m) < 1e-4) {
        info.warnings.push_back(
            fmt::format("its cells are in feet, and it does not say what its heights are in; they "
                        "may be feet too, so give --exaggerate {:.7g} if they are, or --exaggerate 1",
                        file.crs.unit));
    }
    const std::array range = ground_range(samples);
    if (samples.meaning == Meaning::either && !settings.exaggerate && !settings.height_m) {
        warn_of_range(info, file, range, samples.unit_m);
    }
    if (!file.has_place) {
        return;
    }
    info.origin = place_of(*mosaic.grid, part.left, settings.flip_rows ? part.top + part.height - 1 : part.top);
    warn_of_turn(info, east_and_north(file.crs, mosaic.grid->across), east_and_north(file.crs, mosaic.grid->down));
    if (settings.size_x_m) {
        return;
    }
    samples.size_doubt = degrees_doubt(mosaic, (range[1] - range[0]) * samples.unit_m);
    if (!samples.size_doubt.empty()) {
        samples.cell_m.reset();
    } else if (file.crs.kind == Crs::Kind::projected) {
        warn_of_stretch(samples, mosaic, place_of(*mosaic.grid, part.left + (part.width - 1) / 2.0, middle_row));
    }
}

} // namespace terrabake
