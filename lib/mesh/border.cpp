// A border is the cheapest polyline through a corridor, found as a shortest path over candidate vertices. A funnel of
// slopes from each candidate tells which later ones it can see (Imai and Iri's approach to curve approximation).

#include "mesh/border.hpp"

#include "mesh/facets.hpp"
#include "mesh/holes.hpp"
#include "mesh/lattice.hpp"
#include "mesh/normal_bleed.hpp"
#include "mesh/paint_funnel.hpp"

#include <cassert>
#include <set>

namespace terrabake {
namespace {

// A border that used the whole bound would force slivers on the samples just beside it.
constexpr double corridor_fraction = 0.9;
// How far above and below the surface, in bounds, a vertex is also tried.
constexpr double free_height_fraction = 0.7;

// Costs, in vertices. In half floats a float32 place moves along the ground, but a float32 height leaves it.
constexpr double float32_place_cost = 100;
constexpr double float32_height_cost = 1e4;
constexpr double short_edge_cost = 3;
constexpr double bleed_cost = 3;
constexpr double off_surface_cost = 0.3;
constexpr double brink_cost = 1;
constexpr double off_corridor_cost = 10 * float32_height_cost;

/// Where a row of samples crosses the line.
struct BorderStation {
    double along_m = 0;
    Band band;
};

struct Candidate {
    BorderVertex vertex;
    double cost = 0;
    bool unconditional = false; ///< on the surface as closely as float32 allows
    double total = HUGE_VAL;
    int previous = -1;
    double tilt = 0;
    bool required = false; ///< the edge of a hole may cross the line here
};

/// The quick search keeps to half floats and passes over most starts, so it may find no path. It takes a third of the
/// time, for 3% more vertices on the border and no more in the chunk.
enum class Search { quick, full };

struct Line {
    const Heightfield& field;
    const ChunkGrid& grid;
    CutLine cut;
    double spacing_m;
    double centre_m; ///< of the chunks along the line
    double across_m; ///< world
};

/// The bands of some samples, row by row. A line asks for each many times.
struct Bands {
    SampleSpan columns;
    SampleSpan rows;
    std::vector<Band> bands;
};

/// The bands of the cells that hold any place from `from_m` to `to_m`, which are world x and z.
Bands bands_under(const Heightfield& field, const Tolerance& tolerance, Double2 from_m, Double2 to_m,
                  std::span<const double> origins) {
    const auto span = [&](int axis, double spacing_m, int samples) {
        return SampleSpan{between(from_m[axis] / spacing_m, samples).index,
                          between(to_m[axis] / spacing_m, samples).index + 1};
    };
    Bands under{span(0, spacing_x_m(field), field.columns), span(1, spacing_z_m(field), field.rows), {}};
    const std::vector<std::uint8_t> flat = flat_samples(field, under.columns, under.rows);
    under.bands.reserve(flat.size());
    for (int row = under.rows.first; row <= under.rows.last; ++row) {
        for (int column = under.columns.first; column <= under.columns.last; ++column) {
            under.bands.push_back(band_at(field, tolerance, column, row, flat[under.bands.size()] != 0, origins));
        }
    }
    return under;
}

/// The band at any point of the plan that they cover, blended from the samples around it.
Band band_between(const Heightfield& field, const Bands& under, double x_m, double z_m) {
    const Between x = between(x_m / spacing_x_m(field), field.columns);
    const Between z = between(z_m / spacing_z_m(field), field.rows);
    const int width = count(under.columns);
    Band blend{.allowed_m = {}, .bound_m = HUGE_VAL, .flat = true};
    for (int corner = 0; corner < 4; ++corner) {
        const int right = corner % 2;
        const int down = corner / 2;
        const double weight = (right != 0 ? x.fraction : 1 - x.fraction) * (down != 0 ? z.fraction : 1 - z.fraction);
        if (weight > 0) {
            const Band& band =
                under.bands[(z.index + down - under.rows.first) * width + x.index + right - under.columns.first];
            blend.target_m += weight * band.target_m;
            blend.allowed_m.low += weight * band.allowed_m.low;
            blend.allowed_m.high += weight * band.allowed_m.high;
            blend.bound_m = std::min(blend.bound_m, band.bound_m);
            blend.flat = blend.flat && (band.flat || weight < 1e-6);
        }
    }
    return blend;
}

/// The band and the surface at a place: those of the samples around it, unless a road or the like has the say there.
std::pair<Band, double> ground_between(const Heightfield& field, const Bands& under, const Tolerance& tolerance,
                                       Double2 at_m) {
    const Band band = band_between(field, under, at_m[0], at_m[1]);
    const double surface = surface_m(field, at_m[0], at_m[1]);
    const std::optional<HeldHeight> held = held_height(tolerance.works, field, at_m, band.bound_m);
    if (!held) {
        return {band, surface};
    }
    const auto is_whole = [](double samples) { return std::abs(samples - std::round(samples)) < 1e-6; };
    const bool is_sample = is_whole(at_m[0] / spacing_x_m(field)) && is_whole(at_m[1] / spacing_z_m(field));
    const double height_m = is_sample ? surface : held->height_m;
    return {plain_band(height_m, std::min(band.bound_m, 0.8 * held->tolerance_m * tolerance.facet_slack)), height_m};
}

double corner_height_m(const Heightfield& field, const ChunkGrid& grid, ChunkId corner, const Tolerance& tolerance) {
    const std::vector<double> origins = origins_y_m(grid, {corner.x - 1, corner.z - 1}, corner);
    const double x_m = grid.x.cuts_m[corner.x];
    const double z_m = grid.z.cuts_m[corner.z];
    const Bands under = bands_under(field, tolerance, {x_m, z_m}, {x_m, z_m}, origins);
    const auto [band, surface] = ground_between(field, under, tolerance, {x_m, z_m});
    return nearest_height_m(band, surface, origins);
}

struct Corridor {
    const Line& line;
    Tolerance tolerance;
    std::vector<double> sides; ///< origins of the chunks on both sides
    Bands bands{};
    std::vector<PaintStop> paint_stops{};
    std::vector<PaintStop> candidate_paints{}; ///< empty without vertex colours
};

/// World x and z.
Double2 place_m(const Line& line, double along_m) {
    return line.cut.along_x ? std::array{line.centre_m + along_m, line.across_m}
                            : std::array{line.across_m, line.centre_m + along_m};
}

/// Whether a sample of this row, on either side of the line, is at the edge of a hole.
bool meets_hole(const Line& line, int sample) {
    const Heightfield& field = line.field;
    const int beside = line.cut.along_x ? between(line.across_m / spacing_z_m(field), field.rows).index
                                        : between(line.across_m / spacing_x_m(field), field.columns).index;
    return line.cut.along_x ? borders_hole(field, sample, beside) || borders_hole(field, sample, beside + 1)
                            : borders_hole(field, beside, sample) || borders_hole(field, beside + 1, sample);
}

Band corridor_at(const Corridor& corridor, double along_m) {
    const Line& line = corridor.line;
    auto [band, surface] = ground_between(line.field, corridor.bands, corridor.tolerance, place_m(line, along_m));
    const double nearest = nearest_height_m(band, surface, corridor.sides);
    const double reach = corridor_fraction * band.bound_m;
    const double inset = band.bound_m / 256;
    band.allowed_m = {std::min(std::max(band.allowed_m.low + inset, surface - reach), nearest - inset),
                      std::max(std::min(band.allowed_m.high - inset, surface + reach), nearest + inset)};
    band.target_m = nearest;
    return band;
}

enum class Heights { on_surface, free };

void add_candidates(const Corridor& corridor, const BorderStation& station, Interval ends_m, Heights heights,
                    std::vector<Candidate>& candidates) {
    const bool free_heights = heights == Heights::free;
    const double exact = round_to(station.along_m, corridor.line.grid.plan_step_m);
    const double snapped = round_to_half(exact);
    enum class Kind { optional, unconditional };
    const auto add = [&](double along_m, double height_m, double cost, Kind kind = Kind::optional) {
        if (along_m > ends_m.low && along_m < ends_m.high) {
            cost += round_to_half(along_m) == along_m ? 0 : float32_place_cost;
            cost += is_half_in_all(height_m, corridor.sides) ? 0 : float32_height_cost;
            candidates.push_back(
                {.vertex = {along_m, height_m}, .cost = 1 + cost, .unconditional = kind == Kind::unconditional});
        }
    };
    const bool can_snap = std::abs(snapped - exact) < corridor.line.spacing_m / 4;
    const Band band = snapped == station.along_m ? station.band : corridor_at(corridor, snapped);
    if (can_snap) {
        add(snapped, band.target_m, 0);
        for (const double fraction : {-free_height_fraction, free_height_fraction}) {
            const double height = shared_height_m(band.target_m + fraction * band.bound_m, corridor.sides, half_step);
            if (free_heights && !band.flat && height != band.target_m && height >= band.allowed_m.low &&
                height <= band.allowed_m.high && is_half_in_all(height, corridor.sides)) {
                add(snapped, height, off_surface_cost * std::abs(fraction));
            }
        }
    }
    // At the brink of a cliff, the surface at the nearest half float is far below. Flat ground can be carried out to
    // it.
    const double other = snapped + std::copysign(half_step(exact), exact - snapped);
    if (free_heights && snapped != exact && std::abs(other - snapped) < corridor.line.spacing_m / 4) {
        for (const double along_m : {snapped, other}) {
            const double there_m = along_m == snapped ? band.target_m : corridor_at(corridor, along_m).target_m;
            if (std::abs(there_m - station.band.target_m) > station.band.bound_m / 2) {
                add(along_m, station.band.target_m, brink_cost);
            }
        }
    }
    add(exact, station.band.target_m, 0, Kind::unconditional);
}

/// Adds a station on each side of every place where the line crosses the side of a facet.
void add_facet_stations(const Corridor& corridor, Interval ends_m, std::vector<BorderStation>& stations,
                        std::vector<Candidate>& candidates) {
    const Line& line = corridor.line;
    std::set<double> places_m;
    for (const Double3& crossing_m :
         facet_crossings_m(*corridor.tolerance.works, place_m(line, ends_m.low), place_m(line, ends_m.high))) {
        const double along_m = crossing_m[line.cut.along_x ? 0 : 2] - line.centre_m;
        const double step_m = std::max(floor_power_of_two(verge_m / 3), line.grid.plan_step_m);
        places_m.insert({std::floor(along_m / step_m) * step_m, std::ceil(along_m / step_m) * step_m});
    }
    for (const BorderStation& station : stations) {
        places_m.erase(round_to(station.along_m, line.grid.plan_step_m));
    }
    for (const double along_m : places_m) {
        if (along_m > ends_m.low + line.grid.plan_step_m && along_m < ends_m.high - line.grid.plan_step_m &&
            (line.field.holes.empty() || !is_near_hole(line.field, place_m(line, along_m), line.spacing_m / 8))) {
            stations.push_back({along_m, corridor_at(corridor, along_m)});
            add_candidates(corridor, stations.back(), ends_m, Heights::on_surface, candidates);
        }
    }
    std::ranges::sort(stations, {}, &BorderStation::along_m);
}

bool edge_bleeds(const Corridor& corridor, std::span<const BorderStation> stations, const Candidate& start,
                 const Candidate& end) {
    const double run = end.vertex.along_m - start.vertex.along_m;
    if (!normal_bleeds(std::max(start.tilt, end.tilt), run / corridor.line.spacing_m,
                       corridor.tolerance.max_bleed_cells)) {
        return false;
    }
    return std::ranges::lower_bound(stations, start.vertex.along_m + run / 2, {}, &BorderStation::along_m)->band.flat;
}

/// Offers candidate `from` as the predecessor of every later candidate that it can see.
void relax_from(int from, const Corridor& corridor, std::span<const BorderStation> stations, Search search,
                std::vector<Candidate>& candidates) {
    const double spacing_m = corridor.line.spacing_m;
    const UvLimit& uv = corridor.tolerance.uv;
    const Candidate start = candidates[from];
    Interval slopes{-HUGE_VAL, HUGE_VAL};
    bool passed_row = search == Search::quick;
    const bool painted = !corridor.candidate_paints.empty();
    PaintFunnel colours = painted ? make_funnel(corridor.paint_stops, corridor.candidate_paints[from]) : PaintFunnel{};
    auto station = std::ranges::upper_bound(stations, start.vertex.along_m, {}, &BorderStation::along_m);
    for (std::size_t to = from + 1; to < candidates.size(); ++to) {
        Candidate& end = candidates[to];
        const double run = end.vertex.along_m - start.vertex.along_m;
        if (run <= 0) {
            continue;
        }
        for (; station != stations.end() && station->along_m <= end.vertex.along_m; ++station) {
            const double per_run = 1 / (station->along_m - start.vertex.along_m);
            slopes.low = std::max(slopes.low, (station->band.allowed_m.low - start.vertex.height_m) * per_run);
            slopes.high = std::min(slopes.high, (station->band.allowed_m.high - start.vertex.height_m) * per_run);
        }
        const double rise = end.vertex.height_m - start.vertex.height_m;
        // Stepping from one row to the next always works, so a path always exists.
        const bool next_row = start.unconditional && end.unconditional && !passed_row;
        passed_row = passed_row || end.unconditional;
        const bool too_long =
            is_limited(uv) &&
            !fits_island(uv, corridor.line.centre_m, {start.vertex.along_m, end.vertex.along_m, end.vertex.along_m});
        const bool visible = (!painted || sees(colours, corridor.candidate_paints[to])) && !too_long &&
                             rise >= slopes.low * run && rise <= slopes.high * run;
        if (visible || next_row) {
            const double total = start.total + end.cost + (run < spacing_m / 4 ? short_edge_cost : 0) +
                                 (visible ? 0 : off_corridor_cost) +
                                 (edge_bleeds(corridor, stations, start, end) ? bleed_cost : 0);
            if (total < end.total) {
                end.total = total;
                end.previous = from;
            }
        } else if ((slopes.low > slopes.high || colours.closed || run > 2 * uv.reach.exact * uv.size_m) && passed_row) {
            return;
        }
        if (end.required) {
            return;
        }
    }
}

/// Whether a candidate a little further on is reached as cheaply, and so is likely to see all that this one does.
bool is_overtaken(std::span<const Candidate> candidates, std::size_t from) {
    constexpr std::size_t lookahead = 3;
    const Candidate& start = candidates[from];
    return std::ranges::any_of(
        candidates.subspan(from + 1, std::min(lookahead, candidates.size() - from - 1)), [&](const Candidate& later) {
            return later.total < start.total + off_surface_cost / 8 && later.vertex.along_m > start.vertex.along_m;
        });
}

/// Empty if there is none. `candidates` are in order along the line.
Border cheapest_path(Corridor& corridor, std::span<const BorderStation> stations, std::vector<Candidate> candidates,
                     Search search) {
    const Line& line = corridor.line;
    if (search == Search::quick) {
        std::erase_if(candidates, [](const Candidate& candidate) { return candidate.cost > float32_place_cost; });
    }
    corridor.candidate_paints.clear();
    const bool has_flat = std::ranges::any_of(stations, [](const BorderStation& station) { return station.band.flat; });
    for (Candidate& candidate : candidates) {
        const Double2 place = place_m(line, candidate.vertex.along_m);
        candidate.tilt = has_flat ? tilt_at(line.field, place[0], place[1]) : 0;
        if (!corridor.paint_stops.empty()) {
            corridor.candidate_paints.push_back(
                {candidate.vertex.along_m, scaled_paint(line.field, corridor.tolerance.paints, place)});
        }
    }
    for (int from = 0; from + 1 < static_cast<int>(candidates.size()); ++from) {
        if (candidates[from].total < candidates.back().total &&
            (search == Search::full || !is_overtaken(candidates, from))) {
            relax_from(from, corridor, stations, search, candidates);
        }
    }
    if (candidates.back().previous < 0) {
        return {};
    }
    Border border;
    for (int at = static_cast<int>(candidates.size()) - 1; at >= 0; at = candidates[at].previous) {
        border.push_back(candidates[at].vertex);
    }
    std::ranges::reverse(border);
    border.shrink_to_fit();
    assert(border.front().along_m == candidates.front().vertex.along_m && "a path joins the corners");
    return border;
}

} // namespace

double nearest_height_m(const Band& band, double surface_m, std::span<const double> origins) {
    const double half = shared_height_m(band.target_m, origins, half_step);
    if (std::abs(half - surface_m) <= lattice_fraction * band.bound_m && is_half_in_all(half, origins)) {
        return half;
    }
    return std::ranges::min(origins) == std::ranges::max(origins)
               ? shared_height_m(band.target_m, origins, float32_step)
               : shared_height_m(surface_m, origins, half_step);
}

Border simplify_border(const Heightfield& field, const ChunkGrid& grid, CutLine cut, const Tolerance& tolerance,
                       Effort effort, double slack) {
    const ChunkId start = cut.start;
    const ChunkId end = cut.along_x ? ChunkId{start.x + 1, start.z} : ChunkId{start.x, start.z + 1};
    const ChunkId beside = cut.along_x ? ChunkId{start.x, start.z - 1} : ChunkId{start.x - 1, start.z};
    const ChunkAxis& axis = cut.along_x ? grid.x : grid.z;
    const int chunk = cut.along_x ? start.x : start.z;
    const Line line{field,
                    grid,
                    cut,
                    cut.along_x ? spacing_x_m(field) : spacing_z_m(field),
                    axis.centres_m[chunk],
                    cut.along_x ? grid.z.cuts_m[start.z] : grid.x.cuts_m[start.x]};
    Corridor corridor{line, slackened(tolerance, slack), origins_y_m(grid, beside, start)};
    const Interval ends_m{axis.cuts_m[chunk] - line.centre_m, axis.cuts_m[chunk + 1] - line.centre_m};
    // A half float beside a station may lie a little beyond the ends.
    corridor.bands =
        bands_under(field, corridor.tolerance, place_m(line, ends_m.low - line.spacing_m),
                    place_m(line, ends_m.high + line.spacing_m), origins_y_m(grid, {start.x - 1, start.z - 1}, end));

    std::vector<BorderStation> stations;
    std::vector<Candidate> candidates{
        {.vertex = {ends_m.low, corner_height_m(field, grid, start, tolerance)}, .unconditional = true, .total = 0}};
    const SampleSpan span = samples_around(axis, chunk, line.spacing_m, cut.along_x ? field.columns : field.rows);
    // Where a cell is wider than a UV island, the line is also held to the surface between the rows.
    const int parts =
        1 + static_cast<int>(std::min(2 * line.spacing_m / (tolerance.uv.reach.any * tolerance.uv.size_m), 1e6));
    for (std::int64_t part = std::int64_t{span.first} * parts; part <= std::int64_t{span.last} * parts; ++part) {
        const double along_m = static_cast<double>(part) / parts * line.spacing_m - line.centre_m;
        if (along_m > ends_m.low + grid.plan_step_m && along_m < ends_m.high - grid.plan_step_m) {
            const bool required = meets_hole(line, static_cast<int>(part / parts));
            if (required && part % parts != 0) {
                continue;
            }
            stations.push_back({along_m, corridor_at(corridor, along_m)});
            if (required) {
                candidates.push_back({.vertex = {round_to(along_m, grid.plan_step_m), stations.back().band.target_m},
                                      .cost = 1,
                                      .unconditional = true,
                                      .required = true});
            } else {
                add_candidates(corridor, stations.back(), ends_m, Heights::free, candidates);
            }
        }
    }
    if (corridor.tolerance.works != nullptr) {
        add_facet_stations(corridor, ends_m, stations, candidates);
    }
    corridor.paint_stops = paint_stops(field, corridor.tolerance.paints, cut.along_x,
                                       {ends_m.low + grid.plan_step_m, ends_m.high - grid.plan_step_m},
                                       [&](double along_m) { return place_m(line, along_m); });
    for (const PaintStop& stop : corridor.paint_stops) {
        add_candidates(corridor, {stop.along_m, corridor_at(corridor, stop.along_m)}, ends_m, Heights::on_surface,
                       candidates);
    }
    candidates.push_back(
        {.vertex = {ends_m.high, corner_height_m(field, grid, end, tolerance)}, .unconditional = true});
    std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) { return candidate.vertex.along_m; });
    Border border = effort == Effort::best ? Border() : cheapest_path(corridor, stations, candidates, Search::quick);
    return border.empty() ? cheapest_path(corridor, stations, std::move(candidates), Search::full) : border;
}

} // namespace terrabake
