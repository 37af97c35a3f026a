#include "bake/plan.hpp"

#include "bake/edge.hpp"
#include "bake/grass.hpp"
#include "bake/keys.hpp"
#include "bake/scatter.hpp"
#include "bake/works.hpp"
#include "liquid/patterns.hpp"
#include "material/horizon.hpp"
#include "material/layer_arrays.hpp"
#include "material/layers.hpp"
#include "mesh/lattice.hpp"
#include "mesh/origins.hpp"
#include "settings/features.hpp"
#include "settings/options.hpp"
#include "shader/shaders.hpp"

namespace terrabake {
namespace {

SplatUv splat_uv_for(const BuildSettings& settings, const Image8& weights) {
    const Budgets& budgets = settings.budgets;
    const int texels = weights.width == 0 ? nominal_texels[0] : std::max(weights.width, weights.height);
    const bool needed = budgets.max_texel_error && !settings.material.vertex_weights &&
                        splat_needs_centring(target_of(budgets), *budgets.max_texel_error / texels);
    return settings.splat_uv.value_or(needed ? SplatUv::centred : SplatUv::unit);
}

SideLimit side_limit_for(const BuildSettings& settings, std::optional<int> max_side) {
    return {max_side.value_or(SideLimit().most), needs_whole_blocks(settings) ? block_texels : 1};
}

void add_landscape_textures(const LandscapeSettings& settings, Inputs& inputs) {
    std::vector<Texture>& textures = inputs.material.textures;
    bool needs_noise = has_weather(settings.weather);
    for (const Look& look : looks_of(settings)) {
        const auto given = inputs.liquid_patterns.find(look.name);
        textures.push_back(
            {look.name, given != inputs.liquid_patterns.end() ? given->second : pattern_texture(look.kind), true});
        if (look.flow) {
            textures.push_back({look.name + "_flow", is_liquid(look)
                                                         ? slope_flow(inputs.sources.heights, wind_of(settings.weather))
                                                         : swirl_flow()});
        }
        needs_noise = needs_noise || look.kind != LookKind::flame;
    }
    if (needs_noise) {
        textures.push_back({"noise", noise_texture(), true});
    }
    for (const auto& [name, image] : inputs.road_textures) {
        textures.push_back({name, image, true});
    }
    if (inputs.grass_texture) {
        textures.push_back({grass_texture_name, *inputs.grass_texture});
    }
    if (settings.actors.count) {
        textures.push_back({"actors", make_raster<std::uint8_t>(actor_slots, 2, 4)});
    }
}

/// How far UV2 may reach for the sake of one of the layers' lookups.
UvReach reach_for(const BuildSettings& settings, const UvPath& path) {
    // Adding a shift is a second rounding, of a value that may be twice as large.
    const double error_repeats =
        *settings.budgets.max_texel_error / std::ranges::max(path.texels) / (path.offset[0] != 0 ? 3 : 1);
    const UvReach reach = uv_reach(target_of(settings.budgets), error_repeats);
    if (path.set != computed_set) {
        return reach;
    }
    // It is not stored, so only the varying rounds, and it may start half a repeat from zero.
    const double repeats = (reach.exact - 0.5) * path.tile_size_m / settings.detail_size_m;
    return settings.budgets.target == Target::godot4 ? UvReach{} : UvReach{repeats, repeats};
}

UvLimit make_uv_limit(const BuildSettings& settings, const OwnUvs& uvs) {
    if (!may_have_islands(settings)) {
        return {};
    }
    UvLimit limit{{}, uvs.mapping.detail_size_m, uvs.mapping.detail_anchor_m};
    // Whole shifts can do no better than 1, and a budget must not turn a chunk into millions of triangles.
    const double least = std::max(1.0, floor_power_of_two(settings.chunk_size_m / limit.size_m / 128));
    for (const UvPath& path : uvs.paths) {
        const UvReach reach = path.is_layer ? reach_for(settings, path) : UvReach{};
        limit.reach = {std::min(limit.reach.any, std::max(reach.any, least)),
                       std::min(limit.reach.exact, std::max(reach.exact, least))};
    }
    return limit;
}

/// Returns how the ground's meshes then come by their UVs.
UvLayout add_shaders(BuildPlan& plan) {
    const BuildSettings& settings = plan.settings;
    const Heightfield& field = terrain_of(plan);
    const Material& material = plan.inputs.material;
    const Texture* splat = find_texture(material, "splat");
    UvLayout layout{make_uv_mapping(field, plan.grid, settings.detail_size_m,
                                    splat != nullptr
                                        ? std::optional(std::array{splat->image.width, splat->image.height})
                                        : std::nullopt,
                                    material.splat_uv),
                    settings.uv2, may_have_islands(settings), plan.maps.paging.has_value()};
    layout.computes_splat_uv = settings.hlod && settings.compress && !settings.archive && !layout.paged;
    if (layout.paged) {
        layout.mapping = onto_page(layout.mapping, plan.tile_levels, {static_cast<int>(plan.tile_levels.size()) - 1});
    }
    plan.shaders = make_shaders(settings.material, settings.shading, settings.landscape, material, field, layout,
                                plan.grass ? plan.grass->box_m : Double3{});
    return layout;
}

double splat_uv_step(const UvLayout& layout, const OwnUvs& uvs) {
    // Then only glTF viewers read it, whose image has 1024 pixels at most.
    if (layout.computes_splat_uv) {
        return 1.0 / 2048;
    }
    // It moves by 1/32 of a texel at most.
    return floor_power_of_two(1.0 / 16 / std::max(std::ranges::max(stated_texels(uvs)[0]), layout.paged ? 1 : 1024));
}

Tolerance height_tolerance(const BuildPlan& plan, const Image8& detail_mask) {
    const BuildSettings& settings = plan.settings;
    const double rounding_m = heights_rounding_m(plan);
    return make_tolerance(max_error_m(settings) - rounding_m, settings.detail_mask.empty() ? nullptr : &detail_mask,
                          mask_error_m(settings) - rounding_m);
}

Meshing meshing_for(const BuildPlan& plan, const UvLayout& layout) {
    const BuildSettings& settings = plan.settings;
    const bool float_colours = any_engine(settings.engines, &EngineTraits::needs_float_colours);
    return {.effort = settings.effort,
            .max_triangles = settings.max_triangles,
            .uv2 = settings.uv2,
            .encoding = settings.archive    ? MeshEncoding::packed
                        : settings.compress ? MeshEncoding::meshopt
                                            : MeshEncoding::plain,
            .splat_uv_step = splat_uv_step(layout, reference_of(plan, {terrain_of(plan)}).uvs),
            .float_colours = float_colours,
            .bound_after_conversion = converted_bound_m(settings).has_value(),
            .max_position_error_m = settings.budgets.max_position_error_m,
            .settings_key = chunk_settings_key(plan.inputs.provenance, float_colours)};
}

BuildSettings settings_to_bake(const BuildSettings& asked) {
    BuildSettings settings = resolved(asked);
    settings.chunk_size_m = exact_chunk_size_m(asked.chunk_size_m);
    if (asked.hlod) {
        settings.split = true;
        // The shader can work this UV out, unless a budget cuts it into islands.
        settings.uv2 = asked.uv2 == Uv2::detail && !may_have_islands(asked) ? Uv2::none : asked.uv2;
    }
    return settings;
}

void plan_grids(BuildPlan& plan, double asked_chunk_size_m) {
    const BuildSettings& settings = plan.settings;
    const Sources& sources = plan.inputs.sources;
    plan.grid = make_grid(sources.heights, asked_chunk_size_m);
    share_origins(plan.grid, sources.heights, height_tolerance(plan, sources.detail_mask.shape), &sources.detail_mask);
    if (settings.hlod) {
        plan.tile_levels = plan_tile_levels(sources.heights, plan.grid, settings.chunk_size_m, max_error_m(settings));
    }
    plan.regions = plan_regions(terrain_of(plan), plan.grid, plan.tile_levels);
    std::ranges::copy_if(looks_of(settings.landscape), std::back_inserter(plan.liquids), is_liquid);
    for (const Look& look : plan.liquids) {
        if (!settings.hlod) {
            plan.liquid_grids.push_back(plan_grid(terrain_of(plan), look.chunk_size_m.value_or(settings.chunk_size_m),
                                                  fmt::format("--{}-chunk-size", look.name)));
        }
    }
}

void plan_textures(BuildPlan& plan) {
    const BuildSettings& settings = plan.settings;
    Material& material = plan.inputs.material;
    plan.maps.limit = side_limit_for(settings, max_map_side(settings));
    material.size_m = size_m(terrain_of(plan));
    if (needs_layer_sets(settings, material)) {
        make_layer_arrays(settings, material);
    }
    material.splat_uv = splat_uv_for(settings, terrain_maps(plan, plan.inputs.sources).weights.shape);
    plan_map_textures(plan);
    plan_surround(plan);
    if (settings.material.far_tile_size_m) {
        material.textures.push_back(far_texture(material));
    }
    add_landscape_textures(settings.landscape, plan.inputs);
    for (Texture& texture : material.textures) {
        if (!texture.image.values.empty() && texture.slices == 0) {
            shrink_texture(texture, side_limit_for(settings, settings.textures.max_side));
        }
        const bool is_splat = texture.name.starts_with("splat");
        const bool is_of_sets = is_splat && has_layer_sets(material);
        texture.repeats = texture.repeats || (is_splat && !is_of_sets && material.splat_uv == SplatUv::centred);
        texture.anisotropy =
            texture.name == "actors" || texture.name == horizon_name || is_of_sets ? 1 : *settings.textures.anisotropy;
    }
}

void plan_shaders_and_uvs(BuildPlan& plan) {
    UvLayout layout = add_shaders(plan);
    if (plan_pages(plan)) {
        layout = add_shaders(plan);
    }
    if (plan.settings.material.triplanar) {
        plan.side_paths = side_paths(uv_paths(plan.shaders[1]));
    }
    plan.uvs = {layout.mapping, layout.islands,
                with_nominal_paths(uv_paths(plan.shaders[0]), layout.uv2, layout.mapping)};
    for (UvPath& path : plan.uvs.paths) {
        // The shader knows only the root's page.
        if (plan.maps.paging && !path.is_layer && path.set == 0) {
            path.texels.fill(plan.maps.paging->finest_pixels);
        }
    }
    plan.meshing = meshing_for(plan, layout);
}

} // namespace

bool needs_whole_blocks(const BuildSettings& settings) {
    return settings.textures.compress && any_engine(settings.engines, &EngineTraits::needs_whole_texture_blocks);
}

double shore_margin_m(const BuildSettings& settings) {
    constexpr double widest_margin_m = 2;
    const double coarsest_m = max_error_m(settings) * std::pow(settings.lod_factor, settings.lods - 1);
    return std::max(std::min(coarsest_m, widest_margin_m), max_error_m(settings));
}

BuildPlan make_plan(const BuildSettings& asked, Inputs inputs) {
    BuildPlan plan{settings_to_bake(asked), std::move(inputs)};
    plan_grids(plan, asked.chunk_size_m);
    plan_textures(plan);
    plan.grass = plan_grass(plan);
    plan_species(plan);
    plan_shaders_and_uvs(plan);
    plan_viewer_map(plan);
    plan_models(plan);
    plan.key = plan_key(plan);
    return plan;
}

std::array<Image8, 2> read_paints(const BuildPlan& plan, const MapSource& weights, const MapSource& shade,
                                  const SampleWindow& samples) {
    const Double2 terrain_m = size_m(terrain_of(plan));
    const Area area = area_of(samples, terrain_m, sides_of(terrain_of(plan)));
    return {plan.settings.material.vertex_weights ? read_over(weights, area, terrain_m, 1) : Image8(),
            plan.settings.shading.lighting == Lighting::baked_vertex ? read_over(shade, area, terrain_m, 1) : Image8()};
}

MeshWindows read_mesh_windows(const BuildPlan& plan, const Sources& sources, const TerrainMaps& maps,
                              const SampleWindow& chunk_ids) {
    const Heightfield& terrain = terrain_of(plan);
    // Under a cap, borders go by trial meshes of the chunks around.
    const SampleWindow ids =
        with_margin(chunk_ids, plan.settings.max_triangles ? 2 : 0, count(plan.grid.x), count(plan.grid.z));
    const SampleWindow samples =
        window_over(area_under(plan.grid, ids), size_m(terrain), sides_of(terrain), chunk_margin_samples);
    return {sources.heights.read(samples),
            read_over(sources.detail_mask, area_of(samples, size_m(terrain), sides_of(terrain)), size_m(terrain), 1),
            read_paints(plan, maps.weights, maps.shade, samples)};
}

Reference reference_of(const BuildPlan& plan, const MeshWindows& windows) {
    const BuildSettings& settings = plan.settings;
    const Interval heights_m = plan.inputs.material.heights_m;
    OwnUvs uvs = plan.uvs;
    // No mesh can help a UV that moves, so those are left to `check`.
    std::erase_if(uvs.paths, [](const UvPath& path) { return path.scrolls; });
    Tolerance tolerance = height_tolerance(plan, windows.detail_mask);
    tolerance.relief_m = heights_m.high - heights_m.low;
    tolerance.works = plan.inputs.works.facets.empty() ? nullptr : &plan.inputs.works;
    tolerance.uv = make_uv_limit(settings, uvs);
    if (settings.material.vertex_weights) {
        tolerance.paints[0] = {windows.paints.data(), *settings.material.max_weight_error};
    }
    if (settings.shading.lighting == Lighting::baked_vertex) {
        tolerance.paints[1] = {&windows.paints[1], *settings.shading.max_shade_error};
    }
    return {windows.field, plan.grid, tolerance, uvs, target_of(settings.budgets), plan.side_paths};
}

} // namespace terrabake
