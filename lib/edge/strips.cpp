#include "edge/strips.hpp"

#include "base/polygon.hpp"
#include "heightmap/area.hpp"
#include "liquid/colours.hpp"

#include <map>
#include <set>

namespace terrabake {
namespace {

// With the skirts and the sea's last ring, both kinds of strip then have fewer than 10,000 triangles together.
constexpr int strip_columns = 46;
constexpr int land_rings = 12;

/// From 120 m up, the sea's end is then a third of a degree under the horizon.
constexpr double horizon_m = 20'000;

constexpr std::array side_names{"north", "east", "south", "west"};

/// One side of the rim, clockwise from above, and the places along it that say most about its heights.
struct RimSide {
    Double2 from_m;
    Double2 to_m;
    std::vector<Double2> profile{}; ///< fractions of the way, and heights
    double error_m = 0;
};

RimSide rim_side(const HeightSource& heights, std::size_t side, Interval cared_m) {
    const Double2 terrain_m = size_m(heights.shape);
    const std::array<Double2, 4> corners_m{{{0, 0}, {terrain_m[0], 0}, terrain_m, {0, terrain_m[1]}}};
    RimSide rim{corners_m[side], corners_m[(side + 1) % 4]};
    const Heightfield field = read_over(heights, joined(point_at(rim.from_m), point_at(rim.to_m)), terrain_m);
    const int steps = std::max(sides_of(field)[side % 2] - 1, 2 * strip_columns);
    std::vector<double> heights_m(steps + 1);
    for (int i = 0; i <= steps; ++i) {
        const Double2 at_m = stepped(rim.from_m, step_between(rim.from_m, rim.to_m), 1.0 * i / steps);
        heights_m[i] = std::clamp(surface_m(field, at_m[0], at_m[1]), cared_m.low, cared_m.high);
    }
    for (std::set kept{0, steps}; rim.profile.empty();) {
        // Of level ground, the place furthest from any that is kept.
        std::tuple<double, int, int> worst{};
        for (auto from = kept.begin(), to = std::next(from); to != kept.end(); from = to++) {
            for (int i = *from + 1; i < *to; ++i) {
                const double off_m =
                    std::abs(heights_m[i] - mix(heights_m[*from], heights_m[*to], 1.0 * (i - *from) / (*to - *from)));
                worst = std::max(worst, {off_m > 0.01 ? off_m : 0, std::min(i - *from, *to - i), i});
            }
        }
        for (const int i : std::ssize(kept) > strip_columns ? kept : std::set<int>()) {
            rim.profile.push_back({1.0 * i / steps, heights_m[i]});
        }
        rim.error_m = std::get<0>(worst);
        kept.insert(std::get<2>(worst));
    }
    return rim;
}

/// A column's place on the ring that is `away_m` beyond the rim. The columns spread out evenly as they go.
Double2 ring_place_m(const RimSide& rim, int column, double away_m) {
    const double length_m = plan_distance(rim.from_m, rim.to_m);
    const Double2 way = way_between(rim.from_m, rim.to_m);
    const double fraction =
        mix(rim.profile[column][0], 1.0 * column / strip_columns, std::min(8 * away_m / length_m, 1.0));
    return stepped(stepped(rim.from_m, way, mix(-away_m, length_m + away_m, fraction)), {way[1], -way[0]}, away_m);
}

std::vector<double> land_rings_m(double surround_m) {
    std::vector<double> rings_m(land_rings + 1);
    for (int ring = 0; ring <= land_rings; ++ring) {
        rings_m[ring] = surround_m * ring * (ring + 3) / (land_rings * (land_rings + 3));
    }
    return rings_m;
}

/// Two triangles for each cell that `is_wanted(ring, column)`, whose corners `add_vertex(ring, column)` appends.
void add_cells(ChunkMesh& strip, int rings, const auto& is_wanted, const auto& add_vertex) {
    std::map<std::pair<int, int>, std::uint32_t> vertices;
    for (int cell = 0; cell < rings * strip_columns; ++cell) {
        const auto [ring, column] = std::div(cell, strip_columns);
        for (const int corner : is_wanted(ring, column) ? std::vector{0, 1, 2, 1, 3, 2} : std::vector<int>()) {
            const auto [entry, is_new] = vertices.try_emplace({ring + corner / 2, column + corner % 2},
                                                              static_cast<std::uint32_t>(strip.positions.size()));
            if (is_new) {
                add_vertex(entry->first.first, entry->first.second);
            }
            strip.indices.push_back(entry->second);
        }
    }
}

Float3 local_to(const ChunkMesh& strip, Double2 at_m, double y_m) {
    return to_float3({at_m[0] - strip.origin_m[0], y_m - strip.origin_m[1], at_m[1] - strip.origin_m[2]});
}

} // namespace

std::vector<ChunkMesh> land_strips(const HeightSource& heights, const Heightfield& land, double surround_m) {
    const std::vector<double> rings_m = land_rings_m(surround_m);
    const Interval land_m = height_range_m(land, {0, land.columns - 1}, {0, land.rows - 1});
    std::vector<ChunkMesh> strips;
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const RimSide rim = rim_side(heights, side, {-HUGE_VAL, HUGE_VAL});
        // A far tile's rim is off too.
        const double skirt_m = 2 * rim.error_m + (land_m.high - land_m.low) / 10 + 1;
        ChunkMesh& strip = strips.emplace_back(ChunkMesh{std::string("surround_") + side_names[side],
                                                         {heights.shape.size_x_m / 2, 0, heights.shape.size_z_m / 2}});
        // The first ring is the skirt's hem.
        const auto add_vertex = [&](int ring, int column) {
            const Double2 at_m = ring_place_m(rim, column, rings_m[std::max(ring - 1, 0)]);
            const Double2 on_land_m{at_m[0] + surround_m, at_m[1] + surround_m};
            const double rim_m = rim.profile[column][1];
            strip.positions.push_back(local_to(strip, at_m,
                                               ring > 1    ? surface_m(land, on_land_m[0], on_land_m[1])
                                               : ring == 1 ? rim_m
                                                           : rim_m - skirt_m));
            strip.normals.push_back(normal_at(land, on_land_m[0], on_land_m[1]));
            strip.splat_uvs.push_back(to_float2({(on_land_m[0] / spacing_x_m(land) + 0.5) / land.columns,
                                                 (on_land_m[1] / spacing_z_m(land) + 0.5) / land.rows}));
        };
        add_cells(
            strip, land_rings + 1, [](int /*ring*/, int /*column*/) { return true; }, add_vertex);
    }
    return strips;
}

std::vector<ChunkMesh> sea_strips(const LiquidSource& water, const Heightfield& land, double surround_m) {
    const Double2 terrain_m = size_m(water.heights.shape);
    const double level_m = static_cast<float>(water.look.level_m.value());
    const double deep_m = std::max(water.look.depth_m.value(), water.look.foam_depth_m.value());
    const bool has_land = land.columns > 0;
    std::vector<double> rings_m =
        has_land ? land_rings_m(surround_m) : std::vector{0.0, std::ranges::max(terrain_m) / 16};
    rings_m.push_back(rings_m.back() + std::max(horizon_m, 4 * std::ranges::max(terrain_m)));
    const auto rings = static_cast<int>(rings_m.size()) - 1;
    std::vector<ChunkMesh> strips;
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const RimSide rim =
            rim_side(water.heights, side,
                     has_land ? Interval{-HUGE_VAL, HUGE_VAL} : Interval{level_m - deep_m, level_m + deep_m});
        const auto depth_m = [&](int ring, int column) {
            const Double2 at_m = ring_place_m(rim, column, rings_m[ring]);
            return ring == 0                  ? level_m - rim.profile[column][1]
                   : has_land && ring < rings ? level_m - surface_m(land, at_m[0] + surround_m, at_m[1] + surround_m)
                                              : deep_m;
        };
        ChunkMesh& strip = strips.emplace_back(
            ChunkMesh{std::string("sea_") + side_names[side], {terrain_m[0] / 2, level_m, terrain_m[1] / 2}});
        const auto is_wet = [&](int ring, int column) {
            return std::max({depth_m(ring, column), depth_m(ring, column + 1), depth_m(ring + 1, column),
                             depth_m(ring + 1, column + 1)}) > 0;
        };
        add_cells(strip, rings, is_wet, [&](int ring, int column) {
            strip.positions.push_back(local_to(strip, ring_place_m(rim, column, rings_m[ring]), level_m));
            strip.normals.push_back({0, 1, 0});
            strip.splat_uvs.emplace_back();
            // Foam at a dry corner would spread over a whole cell.
            const double own_m = depth_m(ring, column);
            strip.colours.push_back(liquid_colour(
                water, ring == 0 && own_m > 0 ? own_m : std::max(own_m, water.look.foam_depth_m.value())));
        });
    }
    return strips;
}

} // namespace terrabake
