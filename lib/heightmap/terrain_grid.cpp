#include "heightmap/terrain_grid.hpp"

#include "base/fail.hpp"
#include "heightmap/crop.hpp"

namespace terrabake {
namespace {

double length_of(Double2 step) {
    return std::hypot(step[0], step[1]);
}

Double2 middle_cell(const GeoGrid& grid) {
    return {static_cast<double>(grid.columns - 1) / 2, static_cast<double>(grid.rows - 1) / 2};
}

std::optional<GroundCell> ground_cell_at(const GeoGrid& grid, double column, double row) {
    return ground_cell(grid.crs, place_of(grid.cells, column, row), grid.cells.across, grid.cells.down);
}

Double2 degree_cell_m(const GisFile& file, const GeoGrid& grid, const Crs& crs, double row) {
    // Such a GeoTIFF is measured from the point that it is tied to, which is half a cell further in than its corner.
    const double tie = file.tied_at_centres && file.grid->down[1] < 0 ? 0.5 : 0;
    const double latitude = place_of(grid.cells, middle_cell(grid)[0], row + tie)[1];
    const Double2 per_degree_m = degree_m(crs, std::clamp(crs.unit * latitude, -90.0, 90.0));
    const auto in_metres = [&](Double2 step) {
        return length_of({step[0] * crs.unit * per_degree_m[0], step[1] * crs.unit * per_degree_m[1]});
    };
    return {in_metres(grid.cells.across), in_metres(grid.cells.down)};
}

/// As for --size.
std::string whole_size_text(const GeoGrid& grid, Double2 cell_m) {
    return size_text(
        {cell_m[0] * static_cast<double>(grid.columns - 1), cell_m[1] * static_cast<double>(grid.rows - 1)});
}

/// By its own system's north, which in a zone of UTM is up to three degrees off the true one.
bool is_turned(const GeoGrid& grid) {
    const Double2 across = east_and_north(grid.crs, grid.cells.across);
    const Double2 down = east_and_north(grid.crs, grid.cells.down);
    return std::max(std::abs(std::atan2(across[1], across[0])), std::abs(std::atan2(down[0], -down[1]))) >
           0.5 / degrees_per_radian;
}

/// Square cells that face north, around a place in that system.
GeoGrid square_grid(const Crs& crs, Double2 middle, double cell_m) {
    const double cell = rounded_length(cell_m / crs.unit);
    const auto& [x, y] = crs.axes;
    return {crs,
            {{cell * std::round(middle[0] / cell), cell * std::round(middle[1] / cell)},
             {cell * x[0], cell * y[0]},
             {-cell * x[1], -cell * y[1]}}};
}

/// No flat map is true of much more than a continent.
bool fits_flat_map(const GeoGrid& grid, const GroundCell& cell) {
    return std::max(cell.size_m[0] * static_cast<double>(grid.columns),
                    cell.size_m[1] * static_cast<double>(grid.rows)) < grid.crs.radius_m;
}

} // namespace

GeoGrid terrain_grid(std::span<const Mosaic> mosaics, const HeightmapSettings& settings) {
    const GisFile& file = mosaics[0].tiles[0].file;
    GeoGrid grid = upright(mosaics[0].grid);
    if (!file.has_place) {
        return grid;
    }
    const bool turned = is_turned(grid);
    if (turned && grid.crs.kind != Crs::Kind::geographic) {
        grid = square_grid(grid.crs, middle_of(grid), std::ranges::min(stated_cell_m(grid)));
        grid = grid_around(mosaics, grid);
    } else if (mosaics.size() > 1) {
        grid = grid_around(mosaics, grid);
    }
    const std::optional<GroundCell> cell = ground_cell_at(grid, middle_cell(grid)[0], middle_cell(grid)[1]);
    if (!cell || !fits_flat_map(grid, *cell)) {
        return grid;
    }
    const bool keeps_shape =
        !is_turned(grid) && cell->skew_degrees < 1 &&
        (settings.size_x_m || unevenness(grid, part_of(file, grid, settings)) <= most_unevenness(grid.crs));
    if (keeps_shape) {
        return grid;
    }
    const double cell_m =
        std::sqrt(cell->size_m[0] * cell->size_m[1] * std::cos(cell->skew_degrees / degrees_per_radian));
    return grid_around(mosaics, square_grid(projection_around(grid.crs, middle_of(grid)), {}, cell_m));
}

PixelBox part_of(const GisFile& file, const GeoGrid& grid, const HeightmapSettings& settings) {
    const Double2 middle = middle_cell(grid);
    if (const std::string doubt = settings.crop_m && !settings.size_x_m ? degrees_doubt(file, grid, 0) : "";
        !doubt.empty()) {
        bad_input("{}: {}", settings.file.string(), doubt);
    }
    return part_to_read(settings, grid.columns, grid.rows, cell_at_m(file, grid, middle[0], middle[1]),
                        [&](double row) { return cell_at_m(file, grid, middle[0], row).value()[0]; });
}

std::optional<Double2> cell_at_m(const GisFile& file, const GeoGrid& grid, double column, double row) {
    if (!file.grid) {
        return std::nullopt;
    }
    if (grid.crs.kind == Crs::Kind::geographic) {
        return file.has_place ? std::optional(degree_cell_m(file, grid, grid.crs, row)) : std::nullopt;
    }
    // The grids of national surveys are true to a hundredth or better, and keep their round figures.
    const Double2 stated_m = stated_cell_m(grid);
    const std::optional<GroundCell> ground = file.has_place ? ground_cell_at(grid, column, row) : std::nullopt;
    const auto is_stretched = [&](int axis) { return std::abs(ground->size_m[axis] / stated_m[axis] - 1) > 0.01; };
    return ground && (is_stretched(0) || is_stretched(1)) ? ground->size_m : stated_m;
}

double unevenness(const GeoGrid& grid, const PixelBox& part) {
    const auto cell_at = [&](double across, double down) {
        return ground_cell_at(grid, part.left + across * (part.width - 1), part.top + down * (part.height - 1));
    };
    const std::optional<GroundCell> middle = cell_at(0.5, 0.5);
    double most = 0;
    for (const auto& [across, down] : {Double2{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
        if (const std::optional<GroundCell> corner = middle ? cell_at(across, down) : std::nullopt) {
            most = std::max({most, std::abs(corner->size_m[0] / middle->size_m[0] - 1),
                             std::abs(corner->size_m[1] / middle->size_m[1] - 1),
                             corner->skew_degrees / degrees_per_radian});
        }
    }
    return most;
}

std::string degrees_doubt(const GisFile& file, const GeoGrid& grid, double relief_m) {
    if (!file.has_place || grid.crs.unit != 1) {
        return "";
    }
    const auto [west, north] = place_of(grid.cells, 0, 0);
    const auto [east, south] =
        place_of(grid.cells, static_cast<double>(grid.columns - 1), static_cast<double>(grid.rows - 1));
    const double cell = length_of(grid.cells.down);
    if (grid.crs.kind == Crs::Kind::geographic) {
        return std::abs(north + south) / 2 <= 90
                   ? ""
                   : fmt::format("its coordinate system is in degrees, but it lies beyond a pole; mend that, or give "
                                 "--size {} if its cells are metres",
                                 whole_size_text(grid, {length_of(grid.cells.across), cell}));
    }
    // Few scans have cells of under 2 mm, and no ground is much higher than it is wide.
    if (west < -180.1 || east > 360.1 || south < -90.1 || north > 90.1 ||
        !(cell < 0.002 || (cell < 0.5 && relief_m > 10 * std::max(east - west, north - south)))) {
        return "";
    }
    return fmt::format("{} its cells of {:.3g} look like degrees; give --size {} if "
                       "they are, or --size {} if they are metres",
                       grid.crs.kind == Crs::Kind::local ? "it states no coordinate system, and"
                                                         : "its coordinate system is in metres, but",
                       cell,
                       whole_size_text(grid, degree_cell_m(file, grid, Crs(), static_cast<double>(grid.rows - 1) / 2)),
                       whole_size_text(grid, stated_cell_m(grid)));
}

} // namespace terrabake
