#include "scatter/spots.hpp"

#include "base/noise.hpp"
#include "material/rules.hpp"
#include "mesh/holes.hpp"
#include "scatter/groves.hpp"

#include <map>

namespace terrabake {
namespace {

/// How often a square looks for a place that keeps the spacing.
constexpr int spot_rounds = 4;

/// What a hash of a place is for. Other numbers would move the models of every project.
enum class HashUse : std::uint8_t { presence, turn = 2, scale, tilt, tilt_way, first_place };

double square_hash(const Species& species, int x, int z, HashUse use, int more = 0) {
    return hashed(x, z, species.seed * 64 + static_cast<std::uint32_t>(use) + more);
}

/// One square's try for a place, in one round.
struct Attempt {
    int species = 0;
    int column = 0;
    int row = 0;
    int round = 0;

    auto operator<=>(const Attempt&) const = default;
};

/// Attempts are settled only as they are asked about, so that an area looks no further than what can crowd it.
struct Choosing {
    const ScatterGround& ground;
    std::span<const Species> species;
    std::vector<Image8> masks{}; ///< over the area
    std::map<Attempt, bool> crowded{};
};

/// Squares that are no neighbours take their turn together, so no choice runs on across the map.
std::pair<int, int> turn_of(const Attempt& attempt) {
    return {attempt.species, 4 * attempt.round + 2 * (attempt.row % 2) + attempt.column % 2};
}

Spot spot_of(const Species& species, const Attempt& attempt) {
    const double side_m = square_m(species);
    const double step_m = species.block_m / steps_a_block;
    // Rounded so that it stays in its square.
    const auto steps = [&](int square, int axis) {
        const double first = std::ceil(square * side_m / step_m);
        const double last = std::ceil((square + 1) * side_m / step_m);
        return static_cast<int>(
            mix(first, last,
                square_hash(species, attempt.column, attempt.row, HashUse::first_place, 2 * attempt.round + axis)));
    };
    return {{steps(attempt.column, 0), steps(attempt.row, 1)}};
}

/// Calls `visit` with each attempt of a species' squares under an area, until it returns true.
bool any_attempt(const Choosing& choosing, int species, const Area& area, const auto& visit) {
    if (choosing.species[species].has_places) {
        return false;
    }
    const double side_m = square_m(choosing.species[species]);
    const Double2 terrain_m = size_m(choosing.ground.habitat.field);
    const auto span = [&](Interval range_m, int axis) {
        return SampleSpan{static_cast<int>(std::max(range_m.low, 0.0) / side_m),
                          static_cast<int>(std::min(range_m.high, terrain_m[axis]) / side_m)};
    };
    const SampleSpan columns = span(area.x_m, 0);
    for (auto [row, last] = span(area.z_m, 1); row <= last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            for (int round = 0; round < spot_rounds; ++round) {
                if (visit(Attempt{species, column, row, round})) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool suits(const Habitat& habitat, const Image8& mask, const Species& species, Double2 at_m, double least_presence) {
    const Heightfield& field = habitat.field;
    const auto [x_m, z_m] = at_m;
    const double presence = layers_presence(habitat, species.layers, at_m) *
                            (mask.values.empty() ? 1 : map_at(field, mask, 0, x_m, z_m)) *
                            (species.cluster_m ? grove_presence(at_m, *species.cluster_m, species.seed) : 1);
    if (presence <= least_presence ||
        presence * rule_presence(field, species.rule, x_m, z_m, habitat.shore_m) <= least_presence) {
        return false;
    }
    const Double3 ground_m{x_m, surface_m(field, x_m, z_m), z_m};
    return !is_flooded(habitat, ground_m) &&
           (field.holes.empty() || !is_near_hole(field, at_m, species.spacing_m / 2)) &&
           !is_taken(habitat, ground_m, species.clearance);
}

/// Whether the ground there takes the model, whatever stands around it.
bool is_suited(const Choosing& choosing, const Attempt& attempt) {
    const ScatterGround& ground = choosing.ground;
    const Species& species = choosing.species[attempt.species];
    const Double2 at_m = place_m(species, spot_of(species, attempt));
    const Double2 terrain_m = size_m(ground.habitat.field);
    if (at_m[0] > terrain_m[0] || at_m[1] > terrain_m[1]) {
        return false;
    }
    const double least_presence = square_hash(species, attempt.column, attempt.row, HashUse::presence);
    const Area needed = with_margin(point_at(at_m), ground.habitat.field.holes.empty() ? 0 : species.spacing_m / 2);
    return contains(ground.area, needed)
               ? suits(ground.habitat, choosing.masks[attempt.species], species, at_m, least_presence)
               : suits(ground.read_habitat(needed), read_over(ground.masks[attempt.species], needed, terrain_m),
                       species, at_m, least_presence);
}

bool is_placed(Choosing& choosing, const Attempt& attempt);

/// By a model that was placed in an earlier turn.
bool is_crowded(Choosing& choosing, const Attempt& attempt) {
    if (const auto known = choosing.crowded.find(attempt); known != choosing.crowded.end()) {
        return known->second;
    }
    const Species& own = choosing.species[attempt.species];
    const Double2 at_m = place_m(own, spot_of(own, attempt));
    bool crowded = false;
    for (int index = 0; index <= attempt.species && !crowded; ++index) {
        const Species& species = choosing.species[index];
        const double apart_m = (own.spacing_m + species.spacing_m) / 2;
        crowded = any_attempt(choosing, index, with_margin(point_at(at_m), apart_m), [&](const Attempt& other) {
            if (turn_of(other) >= turn_of(attempt)) {
                return false;
            }
            const Double2 other_m = place_m(species, spot_of(species, other));
            return distance_m({other_m[0], other_m[1], 0}, {at_m[0], at_m[1], 0}) < apart_m &&
                   is_placed(choosing, other);
        });
    }
    return choosing.crowded[attempt] = crowded;
}

/// A square tries again only if it lost its first place to the spacing alone, and has found none since.
bool is_placed(Choosing& choosing, const Attempt& attempt) {
    for (Attempt before{attempt.species, attempt.column, attempt.row, 0}; before.round < attempt.round;
         ++before.round) {
        // Crowding is asked first, since it seldom needs the ground, and the first place may be far away.
        const bool goes_on = before.round == 0 ? is_crowded(choosing, before) && is_suited(choosing, before)
                                               : is_crowded(choosing, before) || !is_suited(choosing, before);
        if (!goes_on) {
            return false;
        }
    }
    return is_suited(choosing, attempt) && !is_crowded(choosing, attempt);
}

} // namespace

Double2 place_m(const Species& species, const Spot& spot) {
    const double step_m = species.block_m / steps_a_block;
    return {spot.steps[0] * step_m, spot.steps[1] * step_m};
}

Spot spot_near(const Species& species, Double2 at_m, Double2 terrain_m) {
    const double step_m = species.block_m / steps_a_block;
    const auto steps = [&](int axis) {
        return static_cast<int>(std::min(std::round(at_m[axis] / step_m), terrain_m[axis] / step_m));
    };
    return {{steps(0), steps(1)}};
}

double square_m(const Species& species) {
    // A little over the spacing, so that a square meets only its eight neighbours.
    return std::max(1 / std::sqrt(species.density), 1.001 * species.spacing_m);
}

std::vector<std::vector<Spot>> choose_spots(const ScatterGround& ground, std::span<const Species> all) {
    Choosing choosing{ground, all};
    for (const MapSource& mask : ground.masks) {
        choosing.masks.push_back(read_over(mask, ground.area, size_m(ground.habitat.field)));
    }
    std::vector<std::vector<Spot>> chosen(all.size());
    for (int index = 0; index < std::ssize(all); ++index) {
        any_attempt(choosing, index, ground.area, [&](const Attempt& attempt) {
            const Spot spot = spot_of(all[index], attempt);
            if (contains(ground.area, point_at(place_m(all[index], spot))) && is_placed(choosing, attempt)) {
                chosen[index].push_back(spot);
            }
            return false;
        });
    }
    return chosen;
}

Instance instance_at(const Species& species, const Spot& spot, double y_m, const Double3& normal) {
    const auto spot_hash = [&](HashUse use) { return square_hash(species, spot.steps[0], spot.steps[1], use); };
    const double turns = mix(species.turn_degrees[0], species.turn_degrees[1], spot_hash(HashUse::turn)) / 360;
    const double tilt =
        mix(species.tilt_degrees[0], species.tilt_degrees[1], spot_hash(HashUse::tilt)) / degrees_per_radian;
    const double way = 2 * std::numbers::pi * spot_hash(HashUse::tilt_way);
    const double upright = mix(1, normal[1], species.align);
    const Double3 up{species.align * normal[0] + upright * std::tan(tilt) * std::cos(way), upright,
                     species.align * normal[2] + upright * std::tan(tilt) * std::sin(way)};
    const auto steps_of = [&](int axis) {
        return static_cast<std::int8_t>(std::lrint(127 * up[axis] / distance_m(up, {})));
    };
    // 256 scales and turns look as random as more, and make a smaller download.
    return {
        static_cast<std::uint16_t>(spot.steps[0] % steps_a_block),
        static_cast<std::uint16_t>(spot.steps[1] % steps_a_block),
        static_cast<float>(y_m),
        static_cast<float>(mix(species.scale[0], species.scale[1], std::floor(256 * spot_hash(HashUse::scale)) / 255)),
        static_cast<std::uint16_t>(std::lrint(256 * (turns - std::floor(turns))) % 256 * 256),
        steps_of(0),
        steps_of(2)};
}

} // namespace terrabake
