#include "formats/gis/grid.hpp"

namespace terrabake {
namespace {

Double2 stepped(Double2 from, Double2 step, double count) {
    return {from[0] + count * step[0], from[1] + count * step[1]};
}

Double2 from_corner(const CellGrid& cells, Double2 count) {
    return stepped(stepped(cells.corner, cells.across, count[0]), cells.down, count[1]);
}

std::array<Double2, 4> corners_of(const GeoGrid& grid) {
    const Double2 size{static_cast<double>(grid.columns), static_cast<double>(grid.rows)};
    return {grid.cells.corner, from_corner(grid.cells, {size[0], 0}), from_corner(grid.cells, {0, size[1]}),
            from_corner(grid.cells, size)};
}

} // namespace

Double2 place_of(const CellGrid& cells, double column, double row) {
    return from_corner(cells, {column + 0.5, row + 0.5});
}

Double2 middle_of(const GeoGrid& grid) {
    return from_corner(grid.cells, {static_cast<double>(grid.columns) / 2, static_cast<double>(grid.rows) / 2});
}

Double2 cells_to(const CellGrid& cells, Double2 place) {
    const auto& [corner, across, down] = cells;
    const auto [x, y] = stepped(place, corner, -1);
    const double area = across[0] * down[1] - across[1] * down[0];
    return {(x * down[1] - y * down[0]) / area, (y * across[0] - x * across[1]) / area};
}

Double2 stated_cell_m(const GeoGrid& grid) {
    const Crs& crs = grid.crs;
    const Double2 per_unit = crs.kind == Crs::Kind::geographic
                                 ? degree_m(crs, std::clamp(crs.unit * middle_of(grid)[1], -89.0, 89.0))
                                 : Double2{1, 1};
    const auto length_m = [&](Double2 step) {
        return std::hypot(step[0] * per_unit[0], step[1] * per_unit[1]) * crs.unit;
    };
    return {length_m(grid.cells.across), length_m(grid.cells.down)};
}

GeoGrid window_of(GeoGrid grid, std::int64_t left, std::int64_t top, std::int64_t columns, std::int64_t rows) {
    grid.cells.corner = from_corner(grid.cells, {static_cast<double>(left), static_cast<double>(top)});
    grid.columns = columns;
    grid.rows = rows;
    return grid;
}

GeoGrid with_rows_flipped(GeoGrid grid) {
    grid.cells.corner = stepped(grid.cells.corner, grid.cells.down, static_cast<double>(grid.rows));
    grid.cells.down = stepped({}, grid.cells.down, -1);
    return grid;
}

GeoGrid upright(GeoGrid grid) {
    auto& [corner, across, down] = grid.cells;
    const Double2 of_columns = east_and_north(grid.crs, across);
    const Double2 of_rows = east_and_north(grid.crs, down);
    if (std::abs(of_columns[0] * of_rows[1]) < std::abs(of_columns[1] * of_rows[0])) {
        std::swap(across, down);
        std::swap(grid.columns, grid.rows);
    }
    if (east_and_north(grid.crs, across)[0] < 0) {
        corner = stepped(corner, across, static_cast<double>(grid.columns));
        across = stepped({}, across, -1);
    }
    return east_and_north(grid.crs, down)[1] > 0 ? with_rows_flipped(grid) : grid;
}

GeoGrid spanning(GeoGrid grid, int columns, int rows) {
    const Double2 first = place_of(grid.cells, 0, 0);
    auto& [corner, across, down] = grid.cells;
    across = stepped({}, across, static_cast<double>(grid.columns - 1) / (columns - 1));
    down = stepped({}, down, static_cast<double>(grid.rows - 1) / (rows - 1));
    corner = stepped(stepped(first, across, -0.5), down, -0.5);
    grid.columns = columns;
    grid.rows = rows;
    return grid;
}

PointMapping cell_mapping(const GeoGrid& from, const GeoGrid& to) {
    const PointMapping reproject = reprojection(from.crs, to.crs, corners_of(from), corners_of(to));
    std::array<Double2, 1> middle{middle_of(from)};
    reproject(middle);
    // Longitudes may count from -180 or from 0, and jump at the date line. They must run on through the first grid, and
    // lie in the same turn as the second.
    const double turn = to.crs.kind == Crs::Kind::geographic && std::isfinite(middle[0][0]) ? 360 / to.crs.unit : 0;
    const bool may_jump = turn > 0 && (from.crs.kind == Crs::Kind::projected ||
                                       std::abs(middle_of(from)[0] - from.cells.corner[0]) < turn / 4);
    const double shift = turn > 0 ? turn * std::round((middle_of(to)[0] - middle[0][0]) / turn) : 0;
    return [=, start = from.cells, end = to.cells](std::span<Double2> points) {
        for (Double2& point : points) {
            point = from_corner(start, point);
        }
        reproject(points);
        for (Double2& point : points) {
            const double east = may_jump ? middle[0][0] + std::remainder(point[0] - middle[0][0], turn) : point[0];
            point = cells_to(end, {east + shift, point[1]});
        }
    };
}

} // namespace terrabake
