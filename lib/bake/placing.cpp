#include "bake/placing.hpp"

#include "base/noise.hpp"
#include "material/rules.hpp"

#include <bit>

namespace terrabake {

Footprints plan_footprints(const BuildPlan& plan) {
    std::vector<ModelOutlines> outlines;
    std::vector<std::vector<Place>> places;
    for (const ScatterInputs& inputs : plan.inputs.scatter) {
        const Species& species = plan.species[places.size()];
        outlines.push_back(species.has_places ? outlines_of(inputs.model) : ModelOutlines());
        for (Place& place : places.emplace_back(inputs.places)) {
            // By where it stands, so that a new row changes no other.
            const auto within = [&](Double2 range, std::uint32_t use) {
                return mix(range[0], range[1],
                           hashed(static_cast<int>(std::llround(100 * place.at_m[0])),
                                  static_cast<int>(std::llround(100 * place.at_m[1])), 2 * species.seed + use));
            };
            place.turn_degrees += within(species.turn_degrees, 0);
            place.scale *= within(species.scale, 1);
        }
    }
    return make_footprints(std::move(outlines), places);
}

void fit_to_places(Species& species, int model, const Footprints& footprints) {
    constexpr double side_m = 200;
    std::map<Double2, unsigned> counts;
    unsigned most = 0;
    for (const PlacedModel& placed : footprints.all) {
        if (const Place& place = placed.place; placed.model == model) {
            species.scale =
                most == 0 ? Double2{place.scale, place.scale}
                          : Double2{std::min(species.scale[0], place.scale), std::max(species.scale[1], place.scale)};
            most = std::max(most, ++counts[{std::floor(place.at_m[0] / side_m), std::floor(place.at_m[1] / side_m)}]);
        }
    }
    // Rounded, so that the model's files stay as they are when one is moved.
    species.density = std::bit_ceil(most) / (side_m * side_m);
}

void place_on_chunk(const BuildPlan& plan, ChunkId id, const Heightfield& field, const Ground* ground,
                    std::vector<std::vector<BlockInstance>>& instances) {
    const Double3 origin = origin_m(plan.grid, id);
    // The margin is for a foot that rounding puts on the border.
    for (const PlacedModel* placed :
         footprints_in(plan.footprints, with_margin(area_under(plan.grid, only_id(id)), 0.01))) {
        const Place& place = placed->place;
        if (const ChunkId owner = id_at(plan.grid, place.at_m[0], place.at_m[1]); owner.x != id.x || owner.z != id.z) {
            continue;
        }
        const Species& species = plan.species[placed->model];
        const Spot spot = spot_near(species, place.at_m, size_m(field));
        const auto [x_m, z_m] = place.at_m;
        // On the very rim of the mesh, rounding may miss it.
        const std::optional on_mesh_m =
            ground != nullptr ? ground_at(*ground, x_m - origin[0], z_m - origin[2]) : std::nullopt;
        const double y_m = place.y_m.value_or(on_mesh_m ? origin[1] + *on_mesh_m : surface_m(field, x_m, z_m));
        const auto [x, y, z] = normal_at(field, x_m, z_m);
        Instance instance = instance_at(species, spot, y_m, {x, y, z});
        instance.scale = static_cast<float>(place.scale);
        instance.turn = static_cast<std::uint16_t>(std::llround(place.turn_degrees / 360 * 65536));
        if (place.up) {
            instance.up_x = static_cast<std::int8_t>(std::lrint(127 * (*place.up)[0]));
            instance.up_z = static_cast<std::int8_t>(std::lrint(127 * (*place.up)[1]));
        }
        instances[placed->model].push_back({block_of(spot), instance});
    }
}

std::vector<const PlacedModel*> placed_around(const BuildPlan& plan, const Area& area) {
    double reach_m = plan.grass ? tuft_clearance(plan.grass->grass).radius_m : 0;
    for (const Species& species : plan.species) {
        reach_m = std::max(reach_m, species.clearance.radius_m);
    }
    return footprints_in(plan.footprints, with_margin(area, reach_m + 0.01));
}

} // namespace terrabake
