#include "paths/ribbons.hpp"

#include "liquid/colours.hpp"
#include "material/material.hpp"
#include "mesh/ground.hpp"
#include "mesh/lattice.hpp"

#include <map>
#include <utility>

namespace terrabake {
namespace {

/// The heights of a river's vertices are multiples of this over the water's level, which half floats hold in any tile.
constexpr double river_step_m = 1.0 / 32;

/// A height, and then a road's UV, or a river's colour and its current along x and z.
using RibbonValues = std::array<double, 7>;

struct RibbonCorner {
    Double2 at_m{};
    RibbonValues values{};
};

/// Two corners across from each other, and then the next two.
using RibbonQuad = std::array<RibbonCorner, 4>;

/// Calls `visit(course, from, to)` for each stretch between two kept stations that may touch the place.
void for_each_stretch(const Works& works, const RibbonPlace& place, Leeway leeway, const auto& is_wanted,
                      const auto& visit) {
    const Area area = with_margin(place.area, leeway.plan_m);
    for (std::pair done{-1, 0}; const Facet* facet : facets_in(works, area)) {
        const Course& course = works.courses[facet->course];
        if (is_wanted(course) && std::pair(facet->course, facet->step) >= done) {
            const std::vector<int> kept = simplified_stations(course, facet->step, facet->step, leeway);
            for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
                visit(course, kept[i], kept[i + 1]);
            }
            done = {facet->course, kept.back()};
        }
    }
}

/// In a tight bend a quad folds, and is then its two triangles.
std::vector<Polygon> convex_parts(const RibbonQuad& quad) {
    const auto [a, b, c, d] = std::array{quad[0].at_m, quad[1].at_m, quad[2].at_m, quad[3].at_m};
    const auto turn = [](Double2 p, Double2 q, Double2 r) {
        return plan_cross(step_between(p, q), step_between(q, r));
    };
    const auto [least, most] = std::minmax({turn(a, b, d), turn(b, d, c), turn(d, c, a), turn(c, a, b)});
    return least > 0 || most < 0 ? std::vector{make_polygon({a, b, d, c})}
                                 : std::vector{make_polygon({a, b, c}), make_polygon({b, d, c})};
}

/// By the place's distances from the opposite sides, so that two quads agree along the side that they share.
RibbonValues values_at(const RibbonQuad& quad, Double2 at_m) {
    const auto away_m = [&](int from, int to) {
        return std::abs(plan_cross(way_between(quad[from].at_m, quad[to].at_m), step_between(quad[from].at_m, at_m)));
    };
    const double along = away_m(0, 1) / std::max(away_m(0, 1) + away_m(2, 3), 1e-12);
    const double across = away_m(0, 2) / std::max(away_m(0, 2) + away_m(1, 3), 1e-12);
    RibbonValues values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = mix(mix(quad[0].values[i], quad[1].values[i], across),
                        mix(quad[2].values[i], quad[3].values[i], across), along);
    }
    return values;
}

bool has_area(const Polygon& polygon) {
    return signed_area(corners_in(polygon)) > 1e-5;
}

Area box_of(const Polygon& polygon) {
    Area area = point_at(polygon.corners[0]);
    for (const Double2 corner_m : corners_in(polygon)) {
        area = joined(area, point_at(corner_m));
    }
    return area;
}

struct GroundTriangle {
    std::array<Double3, 3> corners_m;
    std::array<std::uint32_t, 3> vertices;
    Area area;
};

/// Those that lie near any works, and without the skirts.
std::vector<GroundTriangle> triangles_near(const Works& works, const ChunkMesh& ground, double margin_m) {
    std::vector<GroundTriangle> triangles;
    for (std::size_t first = 0; first < (ground.ground ? 3 * ground.ground->triangles : ground.indices.size());
         first += 3) {
        GroundTriangle triangle{};
        for (std::size_t i = 0; i < 3; ++i) {
            triangle.vertices[i] = ground.indices[first + i];
            triangle.corners_m[i] = moved_by(ground.origin_m, ground.positions[triangle.vertices[i]]);
        }
        triangle.area = area_around(triangle.corners_m);
        if (!facets_in(works, with_margin(triangle.area, margin_m)).empty()) {
            triangles.push_back(triangle);
        }
    }
    return triangles;
}

/// Calls `visit(piece, triangle)` with the part of the polygon over each triangle.
void for_each_piece(const Polygon& polygon, std::span<const GroundTriangle> triangles, const auto& visit) {
    const Area area = box_of(polygon);
    for (const GroundTriangle& triangle : triangles) {
        if (const Polygon piece =
                touch(area, triangle.area) ? intersection(polygon, polygon_under(triangle.corners_m)) : Polygon();
            has_area(piece)) {
            visit(piece, triangle);
        }
    }
}

/// What is left of the parts beside a polygon. A part of many corners is left as triangles.
std::vector<Polygon> without(std::span<const Polygon> parts, const Polygon& taken) {
    std::vector<Polygon> left;
    for (Polygon part : parts) {
        if (!has_area(intersection(part, taken))) {
            left.push_back(part);
            continue;
        }
        for (int i = 0; i < taken.size; ++i) {
            const auto [from, to] = std::pair(taken.corners[i], taken.corners[(i + 1) % taken.size]);
            const Polygon outside = clipped(part, to, from);
            for (int corner = 2; corner < outside.size; ++corner) {
                left.push_back(
                    make_polygon({outside.corners[0], outside.corners[corner - 1], outside.corners[corner]}));
            }
            part = clipped(part, from, to);
        }
    }
    std::erase_if(left, std::not_fn(has_area));
    return left;
}

/// A mesh that grows by polygons, which share the vertices that they can.
struct Ribbon {
    ChunkMesh& mesh;
    std::map<std::tuple<float, float, int>, std::uint32_t>
        vertices{}; ///< by their place, and the strip that they are of
};

/// `add_vertex(at_m, local place)` appends all streams of a new vertex. `to_local` may move a corner a little.
void add_polygon(Ribbon& ribbon, const Polygon& polygon, int strip, const auto& to_local, const auto& add_vertex) {
    ChunkMesh& mesh = ribbon.mesh;
    std::vector<Float2> places_m;
    for (const Double2 corner_m : corners_in(polygon)) {
        places_m.push_back(to_local(step_between(plan_of(mesh.origin_m), corner_m)));
    }
    for (int last = 2; last < polygon.size; ++last) {
        const auto side = [&](int corner) {
            return Double2{places_m[corner][0] - places_m[0][0], places_m[corner][1] - places_m[0][1]};
        };
        // A front faces up where it goes round the other way on the plan.
        for (const int corner :
             plan_cross(side(last - 1), side(last)) > 1e-7 ? std::vector{0, last, last - 1} : std::vector<int>()) {
            const auto [entry, is_new] = ribbon.vertices.try_emplace({places_m[corner][0], places_m[corner][1], strip},
                                                                     static_cast<std::uint32_t>(mesh.positions.size()));
            if (is_new) {
                add_vertex(polygon.corners[corner], places_m[corner]);
            }
            mesh.indices.push_back(entry->second);
        }
    }
}

struct RoadQuad {
    RibbonQuad quad;
    int table = 0;
    int strip = 0; ///< quads that run on from each other have one
    std::vector<Polygon> parts = convex_parts(quad);
    Area area = joined(box_of(parts.front()), box_of(parts.back()));
};

std::vector<RoadQuad> road_quads(const Works& works, const RibbonPlace& place, Leeway leeway) {
    std::vector<RoadQuad> quads;
    std::pair<const Course*, int> last{};
    double v = 0;
    int strip = 0;
    const auto add = [&](const Course& course, int from, int to) {
        if (course.stations[from].is_gap) {
            return;
        }
        // Each strip starts near 0, and none runs on for long, so that its UVs are precise.
        if (std::exchange(last, {&course, to}) != std::pair(&course, from) || v > 64) {
            v = course.stations[from].phase;
            ++strip;
        }
        const double start = v;
        for (int step = from; step < to; ++step) {
            v += course.stations[step].repeats;
        }
        const auto corner = [&](int station, double u, double own_v) {
            return RibbonCorner{plan_of(beside(course.stations[station], {(u - 0.5) * course.width_m, 0})),
                                {0, u, -own_v}};
        };
        quads.push_back({{corner(from, 0, start), corner(from, 1, start), corner(to, 0, v), corner(to, 1, v)},
                         course.table,
                         strip});
    };
    for_each_stretch(
        works, place, leeway, [](const Course& course) { return course.is_textured; }, add);
    return quads;
}

/// The corners across a river's water at one station.
std::vector<RibbonCorner> river_rung(const Course& river, int index, const LiquidSource& water, bool is_far) {
    const Station& station = river.stations[index];
    // Over a few stations, since the heights of two that are close say little.
    const Double3& above_m = river.stations[std::max(index - 3, 0)].at_m;
    const Double3& below_m = river.stations[std::min<std::size_t>(index + 3, river.stations.size() - 1)].at_m;
    const double grade = (above_m[1] - below_m[1]) / std::max(plan_distance(plan_of(above_m), plan_of(below_m)), 0.1);
    const double current = station.own_water * mix(0.35, 1, smooth_ramp(grade, 0, 0.15));
    const auto corner = [&](double right_m, double depth_m) {
        const Double3 at_m = beside(station, {right_m, 0});
        const Rgba8 colour = liquid_colour(water, depth_m, 0.9 * smooth_ramp(grade, 0.05, 0.3));
        return RibbonCorner{plan_of(at_m),
                            {at_m[1], 1.0 * colour[0], 1.0 * colour[1], 1.0 * colour[2],
                             colour[3] * (water.look.soft_edge ? 1.0 * station.own_water : 1),
                             current * station.right[1], -current * station.right[0]}};
    };
    const std::vector<Double2> section_m = cross_section_m(river);
    // A river seldom is as deep as a sea's bed is hidden, and would then be all bed.
    const double deep_m = std::max(river.depth_m, 0.6 * water.look.depth_m.value());
    if (is_far) {
        return {corner(-river.width_m / 2, deep_m), corner(river.width_m / 2, deep_m)};
    }
    const double shore_m = water.look.soft_edge ? 0 : 0.3 * water.look.foam_depth_m.value();
    return {corner(section_m[0][0], shore_m), corner(section_m[1][0], deep_m), corner(section_m[2][0], deep_m),
            corner(section_m[3][0], shore_m)};
}

/// `ground_m` is a height that it must not be under.
void add_river_vertex(ChunkMesh& sheet, const LiquidSource& water, RibbonValues values, Float2 place_m,
                      double ground_m) {
    const double y_m = std::max(round_to(values[0] - sheet.origin_m[1], river_step_m), ground_m - sheet.origin_m[1]);
    sheet.positions.push_back({place_m[0], static_cast<float>(round_to_half(y_m)), place_m[1]});
    const double length = distance_m({values[5], 2, values[6]}, {});
    sheet.normals.push_back(to_float3({values[5] / length, 2 / length, values[6] / length}));
    sheet.splat_uvs.push_back(to_float2(splat_uv(water.mapping, sheet.origin_m, sheet.positions.back())));
    const auto byte = [&](int i) { return static_cast<std::uint8_t>(std::lround(std::clamp(values[i], 0.0, 255.0))); };
    sheet.colours.push_back({byte(1), byte(2), byte(3), byte(4)});
}

std::vector<std::pair<RibbonQuad, int>> river_quads(const Works& works, const LiquidSource& water,
                                                    const RibbonPlace& place) {
    std::vector<std::pair<RibbonQuad, int>> quads;
    const Course* last = nullptr;
    int strip = 0;
    const auto add = [&](const Course& river, int from, int to) {
        const Station& first = river.stations[from];
        const Station& second = river.stations[to];
        strip += std::exchange(last, &river) != &river ? 1 : 0;
        if ((first.is_in_river && river.stations[to - 1].is_in_river) ||
            (first.own_water == 0 && second.own_water == 0)) {
            return;
        }
        const std::vector<RibbonCorner> start = river_rung(river, from, water, place.is_far);
        const std::vector<RibbonCorner> end = river_rung(river, to, water, place.is_far);
        for (std::size_t i = 0; i + 1 < start.size(); ++i) {
            quads.push_back({{start[i], start[i + 1], end[i], end[i + 1]}, strip});
        }
    };
    for_each_stretch(
        works, place, place.is_far ? Leeway{place.bound_m / 2, place.bound_m / 4} : Leeway{0.1, 0.03},
        [](const Course& course) { return course.kind == PathKind::river; }, add);
    return quads;
}

} // namespace

Area ribbon_reach(const Area& area) {
    return with_margin(area, 100 + (area.x_m.high - area.x_m.low) / 100);
}

ChunkMesh road_decal(const Works& works, int table, const RibbonPlace& place, const ChunkMesh& ground) {
    const Leeway leeway{place.is_far ? place.bound_m / 4 : 0.02, HUGE_VAL};
    const std::vector<RoadQuad> quads = road_quads(works, place, leeway);
    const std::vector<GroundTriangle> triangles =
        quads.empty() ? std::vector<GroundTriangle>() : triangles_near(works, ground, leeway.plan_m);
    // More than the two meshes are moved apart by half floats, or by rounding while they morph.
    const double lift_m = place.is_far ? place.bound_m / 8 : 0.02;
    ChunkMesh decal{"", ground.origin_m};
    Ribbon ribbon{decal};
    for (auto own = quads.begin(); own != quads.end(); ++own) {
        std::vector<Polygon> parts = own->table == table ? own->parts : std::vector<Polygon>();
        // Where two cross, both would flicker.
        for (auto earlier = quads.begin(); earlier != own && !parts.empty(); ++earlier) {
            for (const Polygon& taken :
                 touch(earlier->area, own->area) ? std::span(earlier->parts) : std::span<const Polygon>()) {
                parts = without(parts, taken);
            }
        }
        for (const Polygon& part : parts) {
            for_each_piece(part, triangles, [&](const Polygon& piece, const GroundTriangle& under) {
                add_polygon(ribbon, piece, own->strip, to_float2, [&](Double2 at_m, Float2 place_m) {
                    const auto& [a, b, c] = under.corners_m;
                    const Double3 normal =
                        blended({under.vertices, plan_areas(a, b, c, at_m[0], at_m[1])}, ground.normals);
                    const double length = distance_m(normal, {});
                    const RibbonValues values = values_at(own->quad, at_m);
                    const double y_m = plane_height(under.corners_m, at_m) + lift_m - decal.origin_m[1];
                    decal.positions.push_back({place_m[0], static_cast<float>(y_m), place_m[1]});
                    decal.normals.push_back(to_float3({normal[0] / length, normal[1] / length, normal[2] / length}));
                    decal.splat_uvs.push_back(to_float2({values[1], values[2]}));
                });
            });
        }
    }
    return decal;
}

void add_river_water(std::vector<ChunkMesh>& sheets, const std::string& name, const Works& works,
                     const LiquidSource& water, const RibbonPlace& place, const ChunkMesh* ground) {
    const std::vector<std::pair<RibbonQuad, int>> quads = river_quads(works, water, place);
    if (quads.empty()) {
        return;
    }
    const double level_m = static_cast<float>(water.look.level_m.value_or(0));
    if (sheets.empty() || sheets.back().origin_m[1] != level_m) {
        const double y_m = level_m + round_to(quads[quads.size() / 2].first[0].values[0] - level_m, 8);
        sheets.push_back({name, {place.origin_m[0], y_m, place.origin_m[2]}});
    }
    ChunkMesh& sheet = sheets.back();
    Ribbon ribbon{sheet};
    const auto on_halves = [](Double2 at_m) {
        return to_float2({round_to_half(at_m[0]) + 0.0, round_to_half(at_m[1]) + 0.0});
    };
    const auto [x_m, z_m] = place.area;
    const Polygon own =
        make_polygon({{x_m.low, z_m.low}, {x_m.high, z_m.low}, {x_m.high, z_m.high}, {x_m.low, z_m.high}});
    const std::vector<GroundTriangle> triangles =
        ground != nullptr ? triangles_near(works, *ground, place.bound_m) : std::vector<GroundTriangle>();
    for (const auto& each : quads) {
        const auto add = [&](const Polygon& piece, const GroundTriangle* under) {
            add_polygon(ribbon, piece, each.second, on_halves, [&](Double2 at_m, Float2 place_m) {
                add_river_vertex(sheet, water, values_at(each.first, at_m), place_m,
                                 under != nullptr ? plane_height(under->corners_m, at_m) + place.bound_m / 4
                                                  : -HUGE_VAL);
            });
        };
        for (const Polygon& part : convex_parts(each.first)) {
            if (ground == nullptr) {
                add(intersection(part, own), nullptr);
            }
            for_each_piece(part, triangles,
                           [&](const Polygon& piece, const GroundTriangle& under) { add(piece, &under); });
        }
    }
    if (sheet.indices.empty()) {
        sheets.pop_back();
    }
}

} // namespace terrabake
