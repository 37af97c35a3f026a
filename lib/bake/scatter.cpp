#include "bake/scatter.hpp"

#include "base/fail.hpp"
#include "manifest/layout.hpp"
#include "manifest/lists.hpp"
#include "material/rules.hpp"

namespace terrabake {
namespace {

// They bound the memory and the files that a slip of the hand can take.
constexpr double most_squares = 50e6;
constexpr double most_blocks = 50e3;

/// Beyond this many times its size, a model covers under 20 of 720 rows.
constexpr double sizes_in_distance = 32;
constexpr int heavy_triangles = 5000;

double model_size_m(const Model& model) {
    return std::max(model.width_m, model.bounds_m.max[1] - model.bounds_m.min[1]);
}

Species species_of(const BuildPlan& plan, std::size_t index) {
    const ScatterSettings& settings = plan.settings.landscape.scatter[index];
    const ScatterInputs& inputs = plan.inputs.scatter[index];
    const Heightfield& field = terrain_of(plan);
    const Double2 scale = settings.scale.value();
    const double least_distance_m = std::max(50.0, std::ceil(std::sqrt(field.size_x_m * field.size_z_m) / 400));
    const Species species{
        .density = settings.density.value(),
        .spacing_m = settings.spacing_m.value_or(inputs.model.width_m * scale[1]),
        .layers = settings.layers,
        .rule = with_fades(settings.rule.value(), plan.inputs.material.heights_m),
        .seed = static_cast<std::uint32_t>(settings.seed.value_or(static_cast<int>(index) + 1)),
        .scale = scale,
        .turn_degrees = settings.turn_degrees.value(),
        .tilt_degrees = settings.tilt_degrees.value(),
        .align = settings.align.value(),
        .distance_m = settings.distance_m.value_or(
            std::max(std::min(std::ceil(sizes_in_distance * model_size_m(inputs.model) * scale[1] / 10) * 10, 500.0),
                     least_distance_m))};
    const auto squares_of = [&](double side_m) {
        return (field.size_x_m / side_m + 1) * (field.size_z_m / side_m + 1);
    };
    if (const double squares = squares_of(square_m(species)); squares > most_squares) {
        bad_input(
            "--scatter-density {} has room for {:.0f} million of {}, and the limit is {:.0f} million; lower it, or "
            "use grass for what is so small",
            species.density, squares / 1e6, settings.model.filename().string(), most_squares / 1e6);
    }
    if (const double side_m = block_m(species.distance_m);
        squares_of(side_m) > most_blocks || std::max(field.size_x_m, field.size_z_m) > 30000 * side_m) {
        bad_input("--scatter-distance {} would cut this terrain into too many files; give {} or more",
                  species.distance_m, least_distance_m);
    }
    return species;
}

/// By cell, and within each from those that are drawn furthest.
void sort_block(const Species& species, std::array<int, 2> block, std::vector<Instance>& instances) {
    std::vector<std::pair<std::tuple<int, double, int, int>, Instance>> ranked;
    for (const Instance& instance : instances) {
        const Spot spot{{block[0] * steps_a_block + instance.x, block[1] * steps_a_block + instance.z}};
        ranked.push_back({{cell_of(instance), rank_of(species, spot), instance.z, instance.x}, instance});
    }
    std::ranges::sort(ranked, {}, [](const auto& one) { return one.first; });
    std::ranges::transform(ranked, instances.begin(), [](const auto& one) { return one.second; });
}

std::vector<std::string> scatter_warnings(const Manifest::Scatter& entry, const Species& species, const Model& model) {
    std::vector<std::string> warnings;
    if (entry.instances == 0) {
        warnings.push_back(fmt::format("no {} is placed; raise its density, or give a layer, rule and mask that leave "
                                       "dry ground",
                                       entry.name));
    }
    // Points that are thrown at random jam at about half of what a grid holds.
    if (const double most = 0.5 / (species.spacing_m * species.spacing_m); species.density > most) {
        warnings.push_back(
            fmt::format("a spacing of {:.3g} m leaves room for about {:.2g} of {} on a square metre, not "
                        "{}; lower the spacing for more",
                        species.spacing_m, most, entry.name, species.density));
    }
    if (model.levels[0].triangles > heavy_triangles) {
        warnings.push_back(fmt::format("{} has {} triangles, which is heavy for a phone; aim for a thousand",
                                       entry.name, model.levels[0].triangles));
    }
    if (const Box& box = model.bounds_m; box.min[1] > 0.1 * model_size_m(model) || box.max[1] <= 0) {
        warnings.push_back(fmt::format("{} {} its origin, which is what stands on the ground; move it in your editor",
                                       entry.name, box.max[1] <= 0 ? "lies under" : "floats over"));
    }
    return warnings;
}

} // namespace

std::vector<Species> plan_species(const BuildPlan& plan) {
    std::vector<Species> all(plan.inputs.scatter.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index] = species_of(plan, index);
    }
    return all;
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
                instances.push_back({{spot.steps[0] / steps_a_block, spot.steps[1] / steps_a_block},
                                     instance_at(species, spot, origin[1] + *y_m, {x, y, z})});
            }
        }
    }
    return all;
}

void finish_scattering(Bake& bake) {
    for (int index = 0; index < std::ssize(bake.plan.species); ++index) {
        const Species& species = bake.plan.species[index];
        const ScatterSettings& settings = bake.plan.settings.landscape.scatter[index];
        const Model& model = bake.plan.inputs.scatter[index].model;
        const auto& [low_m, high_m] = model.bounds_m;
        Manifest::Scatter entry{.name = bake.plan.inputs.scatter[index].name,
                                .model = scatter_model_file(index),
                                .distance_m = species.distance_m,
                                .scale = species.scale,
                                .height_m = high_m[1],
                                .reach_m =
                                    std::ceil(100 * species.scale[1] *
                                              distance_m({model.width_m / 2, std::max(-low_m[1], high_m[1]), 0}, {})) /
                                    100,
                                .collision_radius_m = settings.collision_radius_m,
                                .gpu_bytes = std::llround(model.gpu_bytes),
                                .levels = {model.levels.begin(), model.levels.end()}};
        lay_out_blocks(bake.manifest.settings, entry);
        put_file(bake.draft, entry.model, bytes_of(model.glb));
        for (auto& [block, instances] : bake.gathered.instances[index]) {
            sort_block(species, block, instances);
            entry.blocks.push_back({scatter_block_file(index, block), block, static_cast<int>(instances.size())});
            entry.instances += std::ssize(instances);
        }
        bake.report.scatter.push_back({entry.name, entry.instances});
        std::ranges::copy(scatter_warnings(entry, species, model), std::back_inserter(bake.report.warnings));
        bake.manifest.scatter.push_back(std::move(entry));
    }
}

} // namespace terrabake
