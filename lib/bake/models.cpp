#include "bake/models.hpp"

#include "bake/plan.hpp"
#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "model/model_file.hpp"
#include "scatter/ranges.hpp"
#include "shader/lighting.hpp"
#include "shader/model.hpp"

namespace terrabake {
namespace {

/// Nearer than the middle of a fade, an instance is drawn twice, so the meshes are gathered in short steps.
constexpr double step_in_mesh_range = 0.03;

/// One model on its way into the plan.
struct ModelWork {
    std::vector<MeshLevel> levels{};
    double side_area_m2 = 0;
    Impostor impostor{};
};

double mean_scale(const Species& species) {
    return mix(species.scale[0], species.scale[1], 0.5);
}

MeshDemand make_meshes(const BuildPlan& plan, std::size_t index, ModelWork& work) {
    const ModelSource& source = plan.inputs.scatter[index].model;
    const Species& species = plan.species[index];
    const Impostor sketch = bake_impostor(source, 16);
    work = {make_levels(source), sketch.side_area_m2};
    // A card's shadow suits a crown. On a solid, it would darken all that lies behind the card.
    MeshDemand demand{.has_own_levels = source.levels.size() > 1,
                      .mesh_shadows = sketch.cut_out_fraction < 0.5,
                      .size_m = model_size_m(source),
                      .scale = mean_scale(species),
                      .density = thickest_density(species),
                      .detail = plan.settings.landscape.scatter[index].detail.value()};
    for (const auto& [mesh, likeness] : work.levels) {
        demand.levels.push_back({triangles_of(mesh), static_cast<int>(mesh.size()), 0, 0, likeness});
    }
    return demand;
}

/// A forest shows as a mass where no single tree does, so it has no end. All else ends where it is two pixels large.
double default_distance_m(const BuildPlan& plan, std::size_t index, const ModelWork& work) {
    constexpr double least_tree_m = 2;
    constexpr double least_forest_cover = 0.02;
    const ModelSource& source = plan.inputs.scatter[index].model;
    const Species& species = plan.species[index];
    const double scale = species.scale[1];
    if (source.bounds_m.max[1] * scale >= least_tree_m &&
        work.side_area_m2 * scale * scale * thickest_density(species) >= least_forest_cover) {
        return endless_m;
    }
    return std::clamp(10 * std::ceil(model_size_m(source) * scale * model_focal_px / 2 / 10), 50.0, endless_m);
}

/// About as many as the card covers where it is first drawn.
int atlas_frame_pixels(const BuildPlan& plan, double card_px) {
    const auto most = static_cast<unsigned>(longest_model_texture(plan.settings) / impostor_frames_a_side);
    return std::min(card_px > 64 ? 128 : 64, static_cast<int>(std::bit_floor(std::max(most, 1U))));
}

std::vector<Texture> model_textures(const BuildPlan& plan, int index, const Impostor& impostor) {
    const std::string stem = scatter_stem(index);
    std::vector<Texture> textures;
    for (const auto& [image, repeats, nearest] : plan.inputs.scatter[index].model.textures) {
        // A cut-out's cutoff goes by the mipmap, which anisotropy would change.
        textures.push_back({fmt::format("{}_image{}", stem, textures.size() + 1), image, repeats,
                            image.channels == 4 ? 1 : plan.settings.textures.anisotropy.value(), nearest});
    }
    textures.push_back({stem + "_impostor", impostor.colours});
    textures.push_back({stem + "_impostor_normals", impostor.normals});
    return textures;
}

/// The model's own, and then the impostor's, by the names of their shaders.
std::vector<ModelMaterial> named_materials(const ModelSource& source, int index) {
    std::vector<ModelMaterial> materials = source.materials;
    for (int number = 1; ModelMaterial & material : materials) {
        material.name = fmt::format("{}_{}", scatter_stem(index), number++);
    }
    materials.push_back({.name = scatter_stem(index) + "_impostor",
                         .colour_map = ModelMap{static_cast<int>(source.textures.size())},
                         .opacity = Opacity::cut_out,
                         .two_sided = true});
    return materials;
}

/// A shader reads vertex colours on all its meshes or on none. Returns that for each material.
std::vector<bool> even_out_colours(std::vector<MeshLevel>& levels, std::size_t materials) {
    std::vector<bool> has_colours(materials);
    for (const MeshLevel& level : levels) {
        for (const ModelPart& part : level.mesh) {
            has_colours[part.material] = has_colours[part.material] || !part.colours.empty();
        }
    }
    for (MeshLevel& level : levels) {
        for (ModelPart& part : level.mesh) {
            part.colours.resize(has_colours[part.material] ? part.positions.size() : 0, {1, 1, 1, 1});
        }
    }
    return has_colours;
}

void add_model_shaders(BuildPlan& plan, int index, ModelWork& work, std::span<const Texture> textures) {
    const ModelSource& source = plan.inputs.scatter[index].model;
    const ModelLook look{source, textures, wind_of(plan.settings.landscape.weather),
                         plan.settings.landscape.scatter[index].wind.value(),
                         plan.models[index].square_m / mean_scale(plan.species[index])};
    ShadingSettings shading = plan.settings.shading;
    shading.lighting = is_engine_lit(shading.lighting) ? shading.lighting : Lighting::engine;
    shading.specular = shading.rim = std::nullopt;
    shading.hook.clear();
    const std::vector<ModelMaterial> materials = named_materials(source, index);
    const std::vector<bool> has_colours = even_out_colours(work.levels, materials.size());
    for (std::size_t i = 0; i < materials.size(); ++i) {
        Shader surface = i < source.materials.size()
                             ? model_surface(materials[i].name, materials[i], has_colours[i], look)
                             : impostor_surface(materials[i].name, work.impostor, look);
        plan.shaders.push_back(with_lighting(std::move(surface), shading, {}, plan.inputs.material));
    }
}

/// It has the first frame, for viewers. The shader goes by its corners' positions.
ModelMesh card_mesh(const Impostor& impostor, int material) {
    ModelPart part{.material = material, .indices = {0, 1, 2, 2, 1, 3}};
    for (const auto& [x, y] : {Double2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
        part.positions.push_back(
            to_float3({x * impostor.half_size_m[0], impostor.middle_y_m + y * impostor.half_size_m[1], 0}));
        part.normals.push_back({0, 0, 1});
        part.uvs.push_back(to_float2({(1 + x) / 2 / impostor_frames_a_side, (1 - y) / 2 / impostor_frames_a_side}));
    }
    return {part};
}

void write_planned_model(PlannedModel& model, const ModelSource& source, int index, const ModelWork& work,
                         std::span<const Texture> textures) {
    const BatchRules& rules = model.entry.rules;
    std::vector<ModelNode> nodes;
    nodes.reserve(work.levels.size());
    for (std::size_t level = 0; level < work.levels.size(); ++level) {
        nodes.push_back({fmt::format("lod{}", level), work.levels[level].mesh,
                         to_float2({rules.levels[level].from_m, rules.levels[level].to_m})});
    }
    // A card's second number says whether it comes forward.
    const ModelMesh card = card_mesh(work.impostor, static_cast<int>(source.materials.size()));
    const auto from_m = static_cast<float>(rules.levels.back().to_m);
    nodes.push_back({"impostor", card, {from_m, 1}});
    nodes.push_back({"shadow", card, {rules.mesh_shadows ? from_m : 0, 0}});
    for (const ModelNode& node : nodes) {
        for (const ModelPart& part : node.mesh) {
            model.entry.gpu_bytes +=
                std::ssize(part.positions) * 40 + std::ssize(part.colours) * 4 + std::ssize(part.indices) * 2;
        }
    }
    std::vector<ModelTexture> samplers;
    std::vector<std::string> uris;
    for (const Texture& texture : textures.first(textures.size() - 1)) {
        samplers.push_back({{}, texture.repeats, texture.nearest});
        uris.push_back("../" + file_of(texture));
    }
    model.file = write_model_file(nodes, named_materials(source, index), samplers, uris, source.copyright);
}

Manifest::Scatter describe_model(const BuildPlan& plan, int index, const ModelWork& work, BatchRules rules) {
    const ScatterSettings& settings = plan.settings.landscape.scatter[index];
    const Species& species = plan.species[index];
    const ModelSource& source = plan.inputs.scatter[index].model;
    const auto& [low_m, high_m] = source.bounds_m;
    const double card_m = rules.levels.back().to_m;
    rules.distance_m = settings.distance_m.value_or(default_distance_m(plan, index, work));
    rules.step_m = std::max(std::round(100 * step_in_mesh_range * card_m * mean_scale(species)) / 100, 0.5);
    rules.block_m = species.block_m;
    rules.block_grid = block_grid_over(size_m(terrain_of(plan)), species.block_m);
    const double reach_m = species.scale[1] * distance_m({source.width_m / 2, std::max(-low_m[1], high_m[1]), 0}, {});
    return {.name = plan.inputs.scatter[index].name,
            .model = scatter_model_file(index),
            .scale = species.scale,
            .height_m = high_m[1],
            .reach_m = std::ceil(100 * reach_m) / 100,
            .collision_radius_m = settings.collision_radius_m,
            .colliders = has_model_collision(plan.settings) ? colliders_of(settings, source) : std::vector<Collider>(),
            .rules = std::move(rules),
            .impostor = Manifest::ScatterImpostor{card_m, work.impostor.likeness}};
}

} // namespace

void plan_models(BuildPlan& plan) {
    const auto count = static_cast<int>(plan.species.size());
    std::vector<ModelWork> works(count);
    std::vector<MeshDemand> demands(count);
    parallel_for(count, [&](int index) { demands[index] = make_meshes(plan, index, works[index]); });
    const std::vector<std::vector<ModelLevel>> levels = with_ranges(demands, model_allowance(size_m(terrain_of(plan))));
    parallel_for(count, [&](int index) {
        const double card_px = demands[index].size_m * model_focal_px / levels[index].back().to_m;
        works[index].impostor = bake_impostor(plan.inputs.scatter[index].model, atlas_frame_pixels(plan, card_px));
    });
    for (int index = 0; index < count; ++index) {
        const BatchRules rules{.levels = levels[index], .mesh_shadows = demands[index].mesh_shadows};
        plan.models.push_back(
            {{}, describe_model(plan, index, works[index], rules), 1 / std::sqrt(demands[index].density)});
        std::vector<Texture> textures = model_textures(plan, index, works[index].impostor);
        add_model_shaders(plan, index, works[index], textures);
        write_planned_model(plan.models.back(), plan.inputs.scatter[index].model, index, works[index], textures);
        std::ranges::move(textures, std::back_inserter(plan.inputs.material.textures));
    }
}

} // namespace terrabake
