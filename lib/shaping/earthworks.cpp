#include "shaping/earthworks.hpp"

#include "base/fail.hpp"
#include "base/raster_store.hpp"

namespace terrabake {
namespace {

/// Up to here a bank has just its slope.
constexpr double straight_bank_m = 40;

/// A river's bank starts this far from its channel, as a knife's edge between the two would look unnatural.
constexpr double river_ledge_m = 1;

/// A facet passes over a square of this many samples at once, if none of them is beyond its banks.
constexpr int bank_square = 8;

struct BankLimit {
    double height_m = 0;
    double away_m = 0; ///< from the facet that sets it
};

/// What the facets so far ask of one place.
struct Demands {
    BankLimit level{0, HUGE_VAL}; ///< of the nearest road or pad
    double channel_m = HUGE_VAL;  ///< the lowest of the rivers' over it
    bool fills_channel = true;
    BankLimit lowest{-HUGE_VAL};
    BankLimit highest{HUGE_VAL};
};

double bank_rise_m(double grade, double away_m) {
    const double beyond_m = std::max(away_m - straight_bank_m, 0.0);
    return away_m >= longest_bank_m ? HUGE_VAL : grade * (away_m + beyond_m * beyond_m / (longest_bank_m - away_m));
}

/// A place beside a river, moved towards it by the width of its ledge.
Double2 across_ledge_m(const Course& river, const Station& station, Double2 at_m) {
    const Double2 way_m = step_between(plan_of(station.at_m), at_m);
    const double right_m = way_m[0] * station.right[0] + way_m[1] * station.right[1];
    const double beyond_m = std::clamp(std::abs(right_m) - lip_of_m(river), 0.0, river_ledge_m);
    return stepped(at_m, station.right, -std::copysign(beyond_m, right_m));
}

void add_demand(Demands& demands, const Facet& facet, const Course& course, Double2 at_m) {
    if (facet.role == FacetRole::gap) {
        return;
    }
    const NearFacet near = near_facet(facet, at_m);
    const auto [own, away_m, height_m] = near;
    if (facet.role == FacetRole::level && away_m < demands.level.away_m) {
        demands.level = {height_m, away_m};
    } else if (facet.role != FacetRole::level && away_m < 1e-6) {
        demands.channel_m = std::min(demands.channel_m, height_m);
        demands.fills_channel = demands.fills_channel && !facet.only_cuts;
    }
    // A bed's banks would undercut the sides of its own channel.
    if (facet.role == FacetRole::bed) {
        return;
    }
    const NearFacet foot = facet.role == FacetRole::side
                               ? near_facet(facet, across_ledge_m(course, course.stations[facet.step], at_m))
                               : near;
    const double beside_m = std::max(foot.away_m - verge_m, 0.0);
    const double rise_m = bank_rise_m(course.bank_grade, beside_m);
    if (foot.height_m + rise_m < demands.highest.height_m) {
        demands.highest = {foot.height_m + rise_m, beside_m};
    }
    if (foot.height_m - rise_m > demands.lowest.height_m && !facet.only_cuts) {
        demands.lowest = {foot.height_m - rise_m, beside_m};
    }
}

double height_by(const Demands& demands, double ground_m) {
    if (demands.level.away_m <= verge_m) {
        return demands.level.height_m;
    }
    if (demands.channel_m < HUGE_VAL) {
        return demands.fills_channel ? demands.channel_m : std::min(demands.channel_m, ground_m);
    }
    const auto& [lowest, highest] = std::tie(demands.lowest, demands.highest);
    if (lowest.height_m <= highest.height_m) {
        return std::clamp(ground_m, lowest.height_m, highest.height_m);
    }
    // Two are too close for their banks, as on a winding climb, so the ground between them is steeper.
    return mix(lowest.height_m, highest.height_m, lowest.away_m / std::max(lowest.away_m + highest.away_m, 1e-9));
}

double gap_between_m(const Area& a, const Area& b) {
    return plan_distance({}, {std::max({a.x_m.low - b.x_m.high, b.x_m.low - a.x_m.high, 0.0}),
                              std::max({a.z_m.low - b.z_m.high, b.z_m.low - a.z_m.high, 0.0})});
}

/// Whether the facet may ask anything of ground in that area, between those heights.
bool may_move(const Works& works, const Facet& facet, const Area& area, Interval heights_m) {
    const double away_m = gap_between_m(area_around(facet.corners_m), area) - verge_m -
                          (facet.role == FacetRole::side ? river_ledge_m : 0);
    const auto [low_m, high_m] = std::minmax({facet.corners_m[0][1], facet.corners_m[1][1], facet.corners_m[2][1]});
    return away_m <= 0 || bank_rise_m(works.courses[facet.course].bank_grade, away_m) <
                              std::max(heights_m.high - low_m, high_m - heights_m.low);
}

void shape_square(const Works& works, std::span<const Facet* const> near, const Heightfield& field,
                  const SampleWindow& square, Raster<std::int16_t>& beds) {
    const Area area = area_of(square, size_m(field), sides_of(field));
    std::vector<const Facet*> facets;
    const auto take_those_that_move = [&](Interval heights_m) {
        facets.clear();
        std::ranges::copy_if(near, std::back_inserter(facets),
                             [&](const Facet* facet) { return may_move(works, *facet, area, heights_m); });
    };
    // Ground that one facet has moved may come within the reach of another.
    Interval heights_m = height_range_m(field, square.columns, square.rows);
    take_those_that_move(heights_m);
    for (const Facet* facet : facets) {
        heights_m = {std::min(heights_m.low, facet->corners_m[0][1]), std::max(heights_m.high, facet->corners_m[0][1])};
    }
    if (!facets.empty()) {
        take_those_that_move(heights_m);
    }
    for (int row = square.rows.first; row <= square.rows.last && !facets.empty(); ++row) {
        for (int column = square.columns.first; column <= square.columns.last; ++column) {
            const Double2 at_m{column * spacing_x_m(field), row * spacing_z_m(field)};
            Demands demands;
            for (const Facet* facet : facets) {
                if (may_move(works, *facet, point_at(at_m), heights_m)) {
                    add_demand(demands, *facet, works.courses[facet->course], at_m);
                }
            }
            const double ground_m = height_m(field, column, row);
            std::int16_t& steps = texel_of(beds, column, row)[0];
            const double lowered = steps + std::round((ground_m - height_by(demands, ground_m)) / bed_step_m);
            if (std::abs(lowered) > INT16_MAX) {
                bad_input("a road, river or pad would move the ground at {} by over {:.0f} m; see to "
                          "its heights, or give a road more length or max-slope",
                          world_place_text(at_m, works.origin_m), INT16_MAX * bed_step_m);
            }
            steps = static_cast<std::int16_t>(lowered);
        }
    }
}

} // namespace

double shaped_height_m(const Works& works, Double2 at_m, double ground_m, double reach_m) {
    Demands demands;
    for (const Facet* facet : facets_in(works, with_margin(point_at(at_m), reach_m))) {
        add_demand(demands, *facet, works.courses[facet->course], at_m);
    }
    return height_by(demands, ground_m);
}

void release_overruled_facets(Works& works) {
    std::vector<std::uint8_t> overruled(works.facets.size());
    parallel_for(static_cast<int>(overruled.size()), [&](int index) {
        const Facet& facet = works.facets[index];
        const Polygon own = polygon_under(facet.corners_m);
        for_each_facet(works, area_around(facet.corners_m), [&](const Facet& other) {
            const bool is_level = facet.role == FacetRole::level;
            if (&other == &facet || other.role == FacetRole::gap || facet.tolerance_m == 0 || overruled[index] != 0 ||
                (is_level && &other > &facet) || ((is_level || facet.only_cuts) && other.role != FacetRole::level)) {
                return;
            }
            const Polygon shared = intersection(own, polygon_under(other.corners_m));
            for (const Double2 at_m :
                 signed_area(corners_in(shared)) > 1e-3 ? corners_in(shared) : std::span<const Double2>()) {
                const double over_m = plane_height(facet.corners_m, at_m) - plane_height(other.corners_m, at_m);
                // Of two rivers, the lower has the say.
                overruled[index] |=
                    (other.role == FacetRole::level ? std::abs(over_m) : over_m) > facet.tolerance_m / 2 ? 1 : 0;
            }
        });
    });
    for (std::size_t index = 0; index < overruled.size(); ++index) {
        works.facets[index].tolerance_m *= overruled[index] != 0 ? 0 : 1;
    }
}

Beds with_earthworks(const Beds& beds, const HeightSource& ground, const Works& works) {
    if (works.facets.empty()) {
        return beds;
    }
    const Heightfield& shape = ground.shape;
    const Beds before = beds.read ? beds : uniform_source<std::int16_t>(shape.columns, shape.rows, 1, 0);
    const auto reached = [&](const SampleWindow& window) {
        return facets_in(works, with_margin(area_of(window, size_m(shape), sides_of(shape)),
                                            longest_bank_m + verge_m + river_ledge_m));
    };
    const auto shape_block = [&](const SampleWindow& block) {
        Raster<std::int16_t> steps = before.read(block);
        const Heightfield field = reached(block).empty() ? Heightfield() : ground.read(block);
        for (const SampleWindow& part :
             field.columns > 0 ? cut_up(block, 4 * bank_square, 4 * bank_square) : std::vector<SampleWindow>()) {
            const std::vector<const Facet*> near = reached(part);
            for (const SampleWindow& square :
                 near.empty() ? std::vector<SampleWindow>() : cut_up(part, bank_square, bank_square)) {
                shape_square(works, near, field, square, steps);
            }
        }
        return steps;
    };
    return in_store(Beds{before.shape, shape_block});
}

RasterSource<float> with_river_levels(const RasterSource<float>& levels_m, const Heightfield& shape,
                                      const Works& works) {
    const auto read = [levels_m, shape, &works](const SampleWindow& window) {
        Raster<float> levels = levels_m.read(window);
        for_each_facet(works, area_of(window, size_m(shape), sides_of(shape)), [&](const Facet& facet) {
            const Course& course = works.courses[facet.course];
            const auto [columns, rows] = window_over(area_around(facet.corners_m), size_m(shape), sides_of(shape));
            for (int row = std::max(rows.first, window.rows.first);
                 course.kind == PathKind::river && row <= std::min(rows.last, window.rows.last); ++row) {
                for (int column = std::max(columns.first, window.columns.first);
                     column <= std::min(columns.last, window.columns.last); ++column) {
                    if (near_facet(facet, {column * spacing_x_m(shape), row * spacing_z_m(shape)}).away_m == 0) {
                        float& level_m = texel_of(levels, column, row)[0];
                        level_m = std::fmax(level_m, static_cast<float>(course.stations[facet.step].at_m[1]));
                    }
                }
            }
        });
        return levels;
    };
    return {levels_m.shape, read};
}

} // namespace terrabake
