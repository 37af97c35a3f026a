#include "formats/gis/mosaic.hpp"

#include "base/fail.hpp"
#include "formats/gis/gdal.hpp"

#include <map>

namespace terrabake {
namespace {

/// In cells, so that a place in a mosaic is an int, as GDAL needs it.
constexpr double furthest_apart = 1e9;

/// Tiles on both sides of the 180th meridian are neighbours.
void cross_date_line(std::vector<GisFile>& files) {
    const auto west_of = [](const GisFile& file) { return upright(grid_of(file)).cells.corner[0]; };
    const auto far_out = [&](const GisFile& file) {
        return file.crs.kind == Crs::Kind::geographic && file.crs.unit == 1 && file.has_place &&
               (west_of(file) > 90 || 2 * middle_of(grid_of(file))[0] - west_of(file) < -90);
    };
    if (std::ranges::all_of(files, far_out) &&
        std::ranges::any_of(files, [&](const GisFile& file) { return west_of(file) > 0; })) {
        for (GisFile& file : files) {
            file.grid->corner[0] += west_of(file) < 0 ? 360 : 0;
        }
    }
}

/// The column and row at which the tile starts, if it lies on that grid.
std::optional<std::array<std::int64_t, 2>> start_on(const GeoGrid& grid, const GeoGrid& tile) {
    const Double2 start = cells_to(grid.cells, tile.cells.corner);
    const Double2 whole{std::round(start[0]), std::round(start[1])};
    const auto fits = [&](std::int64_t column, std::int64_t row, Double2 from) {
        const Double2 found = cells_to(grid.cells, window_of(tile, column, row, 1, 1).cells.corner);
        return std::abs(found[0] - from[0] - static_cast<double>(column)) < grid_slack &&
               std::abs(found[1] - from[1] - static_cast<double>(row)) < grid_slack;
    };
    if (std::abs(start[0]) + std::abs(start[1]) < furthest_apart && fits(0, 0, whole) && fits(tile.columns, 0, start) &&
        fits(0, tile.rows, start) && same_horizontal_crs(grid.crs, tile.crs)) {
        return std::array<std::int64_t, 2>{std::llround(start[0]), std::llround(start[1])};
    }
    return std::nullopt;
}

void add_tile(std::vector<Mosaic>& mosaics, GisFile file) {
    const GeoGrid own = grid_of(file);
    for (Mosaic& mosaic : mosaics) {
        if (const auto start = start_on(mosaic.grid, own)) {
            mosaic.tiles.push_back({std::move(file), (*start)[0], (*start)[1]});
            return;
        }
    }
    mosaics.push_back({{{std::move(file)}}, own});
}

/// From the grid of its first tile to that of all.
void enclose_tiles(Mosaic& mosaic) {
    const std::int64_t left = std::ranges::min_element(mosaic.tiles, {}, &MosaicTile::left)->left;
    const std::int64_t top = std::ranges::min_element(mosaic.tiles, {}, &MosaicTile::top)->top;
    mosaic.grid = window_of(mosaic.grid, left, top, 0, 0);
    std::map<std::array<std::int64_t, 4>, std::string> names;
    for (MosaicTile& tile : mosaic.tiles) {
        tile.left -= left;
        tile.top -= top;
        mosaic.grid.columns = std::max(mosaic.grid.columns, tile.left + tile.file.columns);
        mosaic.grid.rows = std::max(mosaic.grid.rows, tile.top + tile.file.rows);
        if (const auto [other, is_new] =
                names.insert({{tile.left, tile.top, tile.file.columns, tile.file.rows}, tile.file.name});
            !is_new) {
            bad_input("{} and {} are the same tile; remove one, or pick among unpacked files by a pattern such as "
                      "'*_dem.tif'",
                      other->second, tile.file.name);
        }
    }
}

/// The centres of cells all along the rim, which another projection may bend.
std::vector<Double2> rim_of(const GeoGrid& grid) {
    constexpr int steps = 32;
    const Double2 last{static_cast<double>(grid.columns) - 0.5, static_cast<double>(grid.rows) - 0.5};
    std::vector<Double2> points;
    for (int i = 0; i <= steps; ++i) {
        const double x = mix(0.5, last[0], 1.0 * i / steps);
        const double y = mix(0.5, last[1], 1.0 * i / steps);
        points.insert(points.end(), {{x, 0.5}, {x, last[1]}, {0.5, y}, {last[0], y}});
    }
    return points;
}

struct PlacedPiece {
    GisPiece piece; ///< with its box in the window
    GdalHandle dataset;
};

/// Through a virtual mosaic in memory, where each piece covers those before it.
std::vector<float> joined(const std::vector<PlacedPiece>& pieces, const MosaicWindow& window) {
    const auto [left, top, width, height] = window.box;
    std::vector<float> values(static_cast<std::size_t>(width) * height * window.channels);
    const GdalHandle mosaic = own_dataset(gdal().VRTCreate(width, height));
    for (int channel = 0; channel < window.channels; ++channel) {
        gdal().GDALAddBand(mosaic.get(), GDT_Float32, nullptr);
        GDALRasterBandH band = gdal().GDALGetRasterBand(mosaic.get(), channel + 1);
        gdal().GDALSetRasterNoDataValue(band, NAN);
        for (const auto& [piece, dataset] : pieces) {
            const PixelBox& box = piece.box;
            gdal().VRTAddComplexSource(band, gdal().GDALGetRasterBand(dataset.get(), channel + 1), 0, 0, box.width,
                                       box.height, box.left, box.top, box.width, box.height, 0, 1, NAN);
        }
        if (gdal().GDALRasterIO(band, GF_Read, 0, 0, width, height, &values[channel], width, height, GDT_Float32,
                                window.channels * 4, 0) != CE_None) {
            throw std::bad_alloc();
        }
    }
    return values;
}

} // namespace

std::vector<Mosaic> mosaics_of(std::vector<GisFile> files) {
    for (const GisFile& file : files) {
        if (files.size() > 1 && !file.has_place) {
            bad_input("{}: it states no place among the other tiles; move it away, or name a heightmap's tiles by a "
                      "pattern with {{x}} and {{y}} for their numbers",
                      file.name);
        }
    }
    cross_date_line(files);
    std::ranges::stable_sort(files, {}, [](const GisFile& file) {
        const GeoGrid grid = upright(grid_of(file));
        const auto [east, north] = east_and_north(file.crs, grid.cells.corner);
        return std::tuple(-north, east, grid.columns, grid.rows);
    });
    std::vector<Mosaic> mosaics;
    for (GisFile& file : files) {
        add_tile(mosaics, std::move(file));
    }
    std::ranges::for_each(mosaics, enclose_tiles);
    std::ranges::stable_sort(mosaics, {}, [](const Mosaic& mosaic) {
        // Cells whose areas are within a few percent are equally fine.
        const Double2 cell_m = stated_cell_m(mosaic.grid);
        return std::round(16 * std::log2(cell_m[0] * cell_m[1]));
    });
    return mosaics;
}

GeoGrid grid_around(std::span<const Mosaic> mosaics, const GeoGrid& grid) {
    Double2 low{HUGE_VAL, HUGE_VAL};
    Double2 high{-HUGE_VAL, -HUGE_VAL};
    for (const Mosaic& mosaic : mosaics) {
        std::vector points = rim_of(mosaic.grid);
        cell_mapping(mosaic.grid, grid)(points);
        for (const Double2& point : points) {
            if (!(std::abs(point[0]) + std::abs(point[1]) < 2 * furthest_apart)) {
                bad_input("{} lies too far from the other tiles, or partly off the globe; move it away, or cut it down",
                          mosaic.tiles[0].file.name);
            }
            low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
            high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
        }
    }
    const auto first = [&](int axis) { return std::llround(std::ceil(low[axis] - 0.5 - grid_slack)); };
    const auto end = [&](int axis) { return std::llround(std::floor(high[axis] + 0.5 + grid_slack)); };
    return window_of(grid, first(0), first(1), end(0) - first(0), end(1) - first(1));
}

std::optional<PixelBox> box_in_tile(const MosaicTile& tile, const PixelBox& box) {
    const std::int64_t left = std::max<std::int64_t>(box.left - tile.left, 0);
    const std::int64_t top = std::max<std::int64_t>(box.top - tile.top, 0);
    const std::int64_t right = std::min<std::int64_t>(box.left - tile.left + box.width, tile.file.columns);
    const std::int64_t bottom = std::min<std::int64_t>(box.top - tile.top + box.height, tile.file.rows);
    if (left >= right || top >= bottom) {
        return std::nullopt;
    }
    return PixelBox{static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left),
                    static_cast<int>(bottom - top)};
}

MosaicWindow read_window(const Mosaic& mosaic, const PixelBox& box, int channels, const ReadTile& read) {
    const GdalSession session(mosaic.tiles[0].file.name);
    std::vector<PlacedPiece> pieces;
    int tiles_read = 0;
    for (const MosaicTile& tile : mosaic.tiles) {
        if (const std::optional<PixelBox> own = box_in_tile(tile, box)) {
            ++tiles_read;
            for (GisPiece& piece : read(tile.file, *own)) {
                piece.box.left += static_cast<int>(tile.left - box.left);
                piece.box.top += static_cast<int>(tile.top - box.top);
                GdalHandle dataset = dataset_over(piece.values, piece.box.width, piece.box.height, channels);
                pieces.push_back({std::move(piece), std::move(dataset)});
            }
        }
    }
    MosaicWindow window{box, channels, {}};
    const std::vector<float> of_last = tiles_read > 1 ? joined(pieces, window) : std::vector<float>();
    std::ranges::reverse(pieces);
    window.values = joined(pieces, window);
    for (std::size_t i = 0; i < of_last.size(); ++i) {
        // In this order of arguments, it passes over what is not a number.
        window.disagreement = std::max(window.disagreement, std::abs(of_last[i] - window.values[i]));
    }
    return window;
}

} // namespace terrabake
