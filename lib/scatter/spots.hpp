#pragma once

// Where scattered models stand on the plan. Each square of a grid has one at most, and goes only by the squares around
// it, so an edit moves nothing that is far from it.

#include "scatter/habitat.hpp"
#include "scatter/instance.hpp"

namespace terrabake {

/// One [[scatter]], with nothing left to a default.
struct Species {
    double density = 0; ///< where they stand thickest, as deep in a grove
    double spacing_m = 0;
    std::vector<int> layers; ///< from 1; empty means any
    Rule rule;
    std::uint32_t seed = 0;
    Double2 scale{};
    Double2 turn_degrees{};
    Double2 tilt_degrees{};
    double align = 0;
    double block_m = 0; ///< a side of one of its files
    std::optional<double> cluster_m{};
    Clearance clearance{};   ///< from placed models
    bool has_places = false; ///< so none of it is scattered
};

struct Spot {
    std::array<int, 2> steps{}; ///< x and z from the terrain's corner
};

struct ScatterGround {
    Area area;
    const Habitat& habitat;            ///< over the area
    const HabitatReader& read_habitat; ///< for the places beyond it that may crowd those within
    std::span<const MapSource> masks;  ///< one for each species, which may be empty
};

[[nodiscard]] Double2 place_m(const Species& species, const Spot& spot);

/// The nearest that is on the terrain.
[[nodiscard]] Spot spot_near(const Species& species, Double2 at_m, Double2 terrain_m);

[[nodiscard]] inline std::array<int, 2> block_of(const Spot& spot) {
    return {spot.steps[0] / steps_a_block, spot.steps[1] / steps_a_block};
}

/// The side of its grid's squares.
[[nodiscard]] double square_m(const Species& species);

/// On a square metre, where the ground suits it fully.
[[nodiscard]] inline double thickest_density(const Species& species) {
    return 1 / (square_m(species) * square_m(species));
}

/// For each species, those within the area, its edges included. They do not depend on where the area is cut. Earlier
/// species have the first choice of the ground.
[[nodiscard]] std::vector<std::vector<Spot>> choose_spots(const ScatterGround& ground, std::span<const Species> all);

/// Turned, scaled and tilted.
[[nodiscard]] Instance instance_at(const Species& species, const Spot& spot, double y_m, const Double3& normal);

} // namespace terrabake
