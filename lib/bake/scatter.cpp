#include "bake/scatter.hpp"

#include "bake/placing.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "manifest/lists.hpp"
#include "material/rules.hpp"
#include "mesh/lattice.hpp"
#include "model/read.hpp"
#include "scatter/groves.hpp"
#include "scatter/ranges.hpp"
#include "scatter/thinning.hpp"

namespace terrabake {
namespace {

/// It bounds the memory that a slip of the hand can take.
constexpr double most_squares = 50e6;

constexpr int heavy_triangles = 5000;

/// For all models, from any one place.
constexpr double cards_in_reach = 24'000;

/// A tile's square, whose cells each hold some 64 instances. None is so wide that its steps show, unless the files
/// would be too many.
double block_side_m(const BuildPlan& plan, const Species& species) {
    constexpr double widest_m = 1600;
    // Places keep to a few millimetres, and no edit of them changes the blocks.
    constexpr double placed_m = 512;
    const double wanted_m =
        species.has_places ? placed_m : std::min(std::numbers::sqrt2 * 8 * cells_a_block * square_m(species), widest_m);
    double side_m = plan.settings.chunk_size_m * floor_power_of_two(wanted_m / plan.settings.chunk_size_m);
    const auto too_many = [&] {
        const auto [columns, rows] = block_grid_over(size_m(terrain_of(plan)), side_m);
        return columns == 0 || rows == 0 || 1.0 * columns * rows > most_scatter_blocks / 5;
    };
    while (too_many()) {
        side_m *= 2;
    }
    return side_m;
}

Species species_of(const BuildPlan& plan, std::size_t index) {
    const ScatterSettings& settings = plan.settings.landscape.scatter[index];
    const ScatterInputs& inputs = plan.inputs.scatter[index];
    const Heightfield& field = terrain_of(plan);
    const Double2 scale = settings.scale.value();
    Species species{.density = settings.density.value() / (settings.cluster_m ? mean_grove_presence : 1),
                    .spacing_m = settings.spacing_m.value_or(inputs.model.width_m * scale[1]),
                    .layers = settings.layers,
                    .rule = with_fades(settings.rule.value(), plan.inputs.material.heights_m),
                    .seed = static_cast<std::uint32_t>(settings.seed.value_or(static_cast<int>(index) + 1)),
                    .scale = scale,
                    .turn_degrees = settings.turn_degrees.value(),
                    .tilt_degrees = settings.tilt_degrees.value(),
                    .align = settings.align.value(),
                    .cluster_m = settings.cluster_m,
                    .has_places = !settings.places.empty()};
    species.block_m = block_side_m(plan, species);
    if (species.has_places) {
        species.spacing_m = 0;
        return species;
    }
    check_units_and_origin(inputs.model, settings.model, scale);
    species.clearance = {inputs.model.width_m / 2 * scale[1], inputs.model.bounds_m.max[1] * scale[1]};
    const auto squares_of = [&](double side_m) {
        return (field.size_x_m / side_m + 1) * (field.size_z_m / side_m + 1);
    };
    if (const double squares = squares_of(square_m(species)); squares > most_squares) {
        bad_input(
            "--scatter-density {} has room for {:.0f} million of {}, and the limit is {:.0f} million; lower it, or "
            "use grass for what is so small",
            settings.density.value(), squares / 1e6, settings.model.filename().string(), most_squares / 1e6);
    }
    return species;
}

/// Only as much as it takes to keep the cards within bounds.
void thin_far_instances(Bake& bake) {
    std::vector<Manifest::Scatter>& entries = bake.manifest.scatter;
    std::vector<double> needs(entries.size());
    parallel_for(static_cast<int>(entries.size()), [&](int index) {
        needs[index] =
            most_cards(scatter_cells(bake.gathered.instances[index], entries[index].rules), entries[index].rules);
    });
    const double limit = fair_limit(needs, model_allowance(size_m(terrain_of(bake.plan))) * cards_in_reach);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Manifest::Scatter& entry = entries[index];
        const double detail = bake.plan.settings.landscape.scatter[index].detail.value();
        if (const double cards = limit * detail * detail; needs[index] > cards) {
            ScatterBlocks& blocks = bake.gathered.instances[index];
            rank_for_thinning(blocks, entry.rules.block_m, bake.plan.models[index].square_m);
            // Never where a mesh may stand for one.
            const double least_m = std::max(2 * entry.rules.levels.back().to_m * entry.scale[1], 10.0);
            entry.rules = thinned_to(blocks, entry.rules, least_m, cards);
        }
    }
}

ScatterReport scatter_report(const Manifest::Scatter& entry) {
    ScatterReport report{.name = entry.name, .instances = entry.instances};
    report.distance_m = entry.rules.distance_m;
    const auto add = [&](const std::string& name, int triangles, double from_m, const Likeness& likeness) {
        report.levels.push_back({name, triangles,
                                 std::round(10 * from_m * mix(entry.scale[0], entry.scale[1], 0.5)) / 10,
                                 likeness.side_cover, likeness.top_cover, likeness.colour_error});
    };
    for (std::size_t index = 0; index < entry.rules.levels.size(); ++index) {
        if (const ModelLevel& level = entry.rules.levels[index]; level.to_m > level.from_m) {
            add(fmt::format("lod{}", index), level.triangles, level.from_m, level.likeness);
        }
    }
    add("impostor", 2, entry.impostor.value().from_m, entry.impostor.value().likeness);
    return report;
}

std::vector<std::string> scatter_warnings(const Manifest::Scatter& entry, const Species& species,
                                          const ModelSource& model) {
    std::vector<std::string> warnings = model.warnings;
    if (entry.instances == 0) {
        warnings.push_back(fmt::format(
            "no {} is placed; {}", entry.name,
            species.has_places ? "add some to its file of places"
                               : "raise its density, or give a layer, rule and mask that leave dry ground"));
    }
    // Points that are thrown at random jam at about half of what a grid holds.
    if (const double area_m2 = species.spacing_m * species.spacing_m; species.density * area_m2 > 0.5) {
        const double in_groves = species.cluster_m ? mean_grove_presence : 1;
        warnings.push_back(fmt::format(
            "{} is up to {:.3g} m large, and a spacing of {:.3g} m leaves room for about {:.2g} on a square metre{}, "
            "not {:g}; for that many, give it a spacing of {:.2g} or less",
            entry.name, model_size_m(model) * species.scale[1], species.spacing_m, 0.5 / area_m2 * in_groves,
            species.cluster_m ? " with clearings between the groves" : "", species.density * in_groves,
            0.95 * std::sqrt(0.5 / species.density)));
    }
    if (const int triangles = triangles_of(model.levels[0]); triangles > heavy_triangles) {
        warnings.push_back(
            fmt::format("{} has {} triangles, which is heavy for a phone; aim for a thousand", entry.name, triangles));
    }
    for (std::size_t index = 0; index < entry.rules.levels.size(); ++index) {
        const ModelLevel& level = entry.rules.levels[index];
        const auto [least, most] = std::minmax(level.likeness.side_cover, level.likeness.top_cover);
        if (level.to_m > level.from_m && (least < 0.85 || most > 1.15)) {
            warnings.push_back(
                fmt::format("level {} of {} covers {:.2f} times as much as the whole model, so the change "
                            "will show; mend it, or remove the model's own levels",
                            index, entry.name, least < 0.85 ? least : most));
        }
    }
    return warnings;
}

} // namespace

void plan_species(BuildPlan& plan) {
    const auto count = static_cast<int>(plan.inputs.scatter.size());
    for (int index = 0; index < count; ++index) {
        plan.species.push_back(species_of(plan, index));
    }
    plan.footprints = plan_footprints(plan);
    for (int index = 0; index < count; ++index) {
        if (Species& species = plan.species[index]; species.has_places) {
            fit_to_places(species, index, plan.footprints);
            check_units_and_origin(plan.inputs.scatter[index].model, plan.settings.landscape.scatter[index].model,
                                   {species.scale[1], species.scale[1]});
        }
    }
}

std::vector<std::vector<BlockInstance>> scatter_on_chunk(const BuildPlan& plan, ChunkId id,
                                                         const ScatterGround& scatter, const Ground& ground) {
    const Double3 origin = origin_m(plan.grid, id);
    std::vector<std::vector<BlockInstance>> all;
    for (const std::vector<Spot>& spots : choose_spots(scatter, plan.species)) {
        const Species& species = plan.species[all.size()];
        std::vector<BlockInstance>& instances = all.emplace_back();
        for (const Spot& spot : spots) {
            const auto [x_m, z_m] = place_m(species, spot);
            // One on a border is the later chunk's.
            const ChunkId owner = id_at(plan.grid, x_m, z_m);
            const std::optional y_m = ground_at(ground, x_m - origin[0], z_m - origin[2]);
            if (owner.x == id.x && owner.z == id.z && y_m &&
                !is_flooded(scatter.habitat, {x_m, origin[1] + *y_m, z_m})) {
                const auto [x, y, z] = normal_at(scatter.habitat.field, x_m, z_m);
                instances.push_back({block_of(spot), instance_at(species, spot, origin[1] + *y_m, {x, y, z})});
            }
        }
    }
    place_on_chunk(plan, id, scatter.habitat.field, &ground, all);
    return all;
}

void finish_scattering(Bake& bake) {
    const double shadow_distance_m = bake.manifest.budgets.shadow_distance_m.value_or(default_shadow_distance_m);
    for (int index = 0; const PlannedModel& model : bake.plan.models) {
        Manifest::Scatter& entry = bake.manifest.scatter.emplace_back(model.entry);
        entry.archive_blocks = archive_blocks(bake.manifest.settings, entry.rules.block_m);
        entry.rules.thinning_m = no_thinning_m;
        // The corners of a shadow map are further off than its middle.
        entry.rules.shadow_m = 1.5 * shadow_distance_m;
        put_file(bake.draft, entry.model, bytes_of(model.file));
        for (const auto& [block, instances] : bake.gathered.instances[index]) {
            entry.blocks.push_back({scatter_block_file(index, 0, block), block, static_cast<int>(instances.size())});
            entry.instances += std::ssize(instances);
        }
        bake.report.scatter.push_back(scatter_report(entry));
        std::ranges::copy(scatter_warnings(entry, bake.plan.species[index], bake.plan.inputs.scatter[index].model),
                          std::back_inserter(bake.report.warnings));
        ++index;
    }
    thin_far_instances(bake);
}

} // namespace terrabake
