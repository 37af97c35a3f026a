#include "frames/places.hpp"

#include "base/noise.hpp"
#include "heightmap/area.hpp"

#include <set>

namespace terrabake {
namespace {

constexpr int plan_cells_a_side = 8;
constexpr std::size_t points_a_cell = 16;

double to_millimetres(double length_m) {
    return std::round(length_m * 1000) / 1000;
}

void raise_onto(Double3& point, const std::array<Double3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const Double3 weights = plan_areas(a, b, c, point[0], point[2]);
    // Anybody's triangles may face either way.
    if (const double sum = weights[0] + weights[1] + weights[2];
        sum > 0 ? std::ranges::min(weights) >= 0 : sum < 0 && std::ranges::max(weights) <= 0) {
        point[1] = std::max(point[1], (weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1]) / sum);
    }
}

Double3 over_liquids(const Double3& point_m, std::span<const Manifest::Sheet> liquids) {
    auto [x_m, y_m, z_m] = point_m;
    for (const Manifest::Sheet& sheet : liquids) {
        if (const auto& [min, max] = sheet.bounds_m; x_m >= min[0] && x_m <= max[0] && z_m >= min[2] && z_m <= max[2]) {
            // A river's sheet slopes, and a camera on its bank is above its lowest point.
            y_m = std::max(y_m, min[1]);
        }
    }
    return {x_m, to_millimetres(y_m), z_m};
}

Box plan_of(const Manifest& manifest) {
    Box bounds_m;
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        bounds_m = chunk.levels.empty() ? bounds_m : joined(bounds_m, chunk.bounds_m);
    }
    return bounds_m;
}

} // namespace

PlaceSearch start_search(const Box& plan_m) {
    PlaceSearch search{plan_m, {}};
    for (int cell = 0; cell < plan_cells_a_side * plan_cells_a_side; ++cell) {
        for (int point = 0; point < static_cast<int>(points_a_cell); ++point) {
            const auto along = [&](std::uint32_t axis, int cells) {
                const double fraction = (cells + hashed(cell, point, axis)) / plan_cells_a_side;
                return to_millimetres(mix(plan_m.min[axis], plan_m.max[axis], fraction));
            };
            search.points_m.push_back(
                {along(0, cell % plan_cells_a_side), -HUGE_VAL, along(2, cell / plan_cells_a_side)});
        }
    }
    return search;
}

void add_ground(PlaceSearch& search, const Part& part) {
    const auto cell = [&](std::size_t axis, double at_m) {
        return cell_along(search.plan_m, plan_cells_a_side, axis, at_m);
    };
    for (std::size_t first = 0; first < part.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return to_world_m(part, part.positions[part.indices[first + i]]); };
        const std::array corners{corner(0), corner(1), corner(2)};
        const auto span = [&](std::size_t axis) {
            const auto [low, high] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
            return Interval{low, high};
        };
        const Interval x = span(0);
        const Interval z = span(2);
        const auto first_point = [&](double x_m, int row) {
            return (row * plan_cells_a_side + cell(0, x_m)) * points_a_cell;
        };
        for (int row = cell(2, z.low); row <= cell(2, z.high); ++row) {
            const std::size_t end = first_point(x.high, row) + points_a_cell;
            for (std::size_t i = first_point(x.low, row); i < end; ++i) {
                if (Double3& point = search.points_m[i]; point[0] >= x.low && point[0] <= x.high) {
                    raise_onto(point, corners);
                }
            }
        }
    }
}

std::vector<Double3> places_found(const PlaceSearch& search, std::span<const Manifest::Sheet> liquids) {
    std::vector<Double3> places_m;
    for (std::size_t first = 0; first < search.points_m.size(); first += points_a_cell) {
        const auto points = std::span(search.points_m).subspan(first, points_a_cell);
        const auto found = std::ranges::find_if(points, [](const Double3& point) { return std::isfinite(point[1]); });
        if (found == points.end()) {
            continue;
        }
        places_m.push_back(over_liquids(*found, liquids));
    }
    if (const Double3 middle = centre_m(search.plan_m); places_m.empty()) {
        places_m.push_back({middle[0], search.plan_m.max[1], middle[2]});
    }
    return places_m;
}

std::vector<Double3> every_place(const PlaceSearch& search, std::span<const Manifest::Sheet> liquids) {
    std::vector<Double3> places_m;
    for (const Double3& point_m : search.points_m) {
        if (std::isfinite(point_m[1])) {
            places_m.push_back(over_liquids(point_m, liquids));
        }
    }
    return places_m;
}

PlaceSearch search_on(const HeightSource& heights, const Manifest& manifest) {
    PlaceSearch search = start_search(plan_of(manifest));
    for (auto& [x_m, y_m, z_m] : search.points_m) {
        const Heightfield field = read_over(heights, {{x_m, x_m}, {z_m, z_m}}, size_m(heights.shape));
        const auto hole_at = [&](int column, int row) { return is_hole(field, column, row); };
        if (bilinear(between(x_m / spacing_x_m(field), field.columns), between(z_m / spacing_z_m(field), field.rows),
                     hole_at) == 0) {
            y_m = std::max(y_m, surface_m(field, x_m, z_m));
        }
    }
    return search;
}

std::vector<Double3> places_of(const std::filesystem::path& folder, const Manifest& manifest) {
    if (!manifest.camera_places_m.empty()) {
        return manifest.camera_places_m;
    }
    std::set<std::string> files;
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        if (!chunk.levels.empty()) {
            files.insert(chunk.levels[0].file);
        }
    }
    PlaceSearch search = start_search(plan_of(manifest));
    for (const std::string& file : files) {
        for (const Part& part : read_scene(folder / file)) {
            add_ground(search, part);
        }
    }
    return places_found(search, manifest.liquids);
}

} // namespace terrabake
