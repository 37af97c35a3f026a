#include "bake/maps.hpp"

#include "bake/far_ground.hpp"
#include "bake/plan.hpp"
#include "base/fail.hpp"
#include "material/horizon.hpp"
#include "material/layer_sets.hpp"
#include "material/relief.hpp"

namespace terrabake {
namespace {

// A glTF viewer keeps a copy for each tile.
constexpr int viewer_page_pixels = 128;

/// The most that a map has for a tile above the regions, and for the grass's colour.
constexpr int coarse_map_side = 1024;

constexpr const char* baked_colour_name = "colour";

bool is_coloured(const Inputs& inputs) {
    return !inputs.material.layers.empty() || inputs.sources.colour_map.read != nullptr;
}

void add_recipe(BuildPlan& plan, const std::string& map, double anchor_m, double texel_m) {
    plan.maps.recipes[map] = make_recipe(plan.inputs.material, plan.settings.material, anchor_m, texel_m);
}

void add_textures(const BuildPlan& plan, const MapInputs& inputs, TerrainMaps& maps) {
    const Heightfield& terrain = inputs.heights.shape;
    const GrassSettings& grass = plan.settings.landscape.grass;
    const auto add = [&](const char* name, const MapSource& map) {
        maps.baked.push_back({name, shrunk_map(map, inputs.limit)});
    };
    const auto add_colour = [&](const char* name, std::array<int, 2> sides) {
        if (plan.maps.recipes.contains(name)) {
            add(name, base_colour_map(inputs, maps.weights, plan.maps.recipes.at(name), sides));
        }
    };
    if (inputs.colour_map.read) {
        add(colour_map_name, inputs.colour_map);
    }
    if (has_layer_sets(inputs.material)) {
        // With a channel for each layer, until it is written.
        maps.baked.push_back({set_weights_name, maps.weights});
    } else if (maps.weights.read && !inputs.settings.vertex_weights) {
        std::ranges::move(splat_maps(maps.weights), std::back_inserter(maps.baked));
    }
    std::ranges::move(far_ground_maps(plan, inputs, maps.weights), std::back_inserter(maps.baked));
    if (inputs.shading.lighting == Lighting::baked_map) {
        add("shade", maps.shade);
    }
    std::ranges::move(relief_maps(inputs), std::back_inserter(maps.baked));
    add_colour(baked_colour_name, sides_of(terrain));
    const auto side = [](int samples) {
        return static_cast<int>(std::bit_floor<unsigned>(std::clamp(samples, 64, coarse_map_side)));
    };
    add_colour(grass_ground_name, {side(terrain.columns), side(terrain.rows)});
    // Grass lies across the pages, and has no UV on them.
    if (plan.maps.paging && inputs.colour_map.read && grass.density && !takes_ground_colour(grass)) {
        add(grass_colour_map_name, shrunk_map(inputs.colour_map, {most_uncut_pixels}));
    }
}

/// Tiles above the regions take their vertex colours from these, which hold each region in some texels.
void add_far_paints(const BuildPlan& plan, TerrainMaps& maps) {
    constexpr int texels_a_region = 32;
    const SideLimit limit{
        std::max(coarse_map_side, texels_a_region * std::max(plan.regions.columns, plan.regions.rows))};
    if (plan.settings.material.vertex_weights) {
        maps.baked.push_back({far_paint_names[0], shrunk_weights(maps.weights, limit)});
    }
    if (plan.settings.shading.lighting == Lighting::baked_vertex) {
        maps.baked.push_back({far_paint_names[1], shrunk_map(maps.shade, limit)});
    }
}

/// Gives each map that the material lacks a texture.
void add_texture_shapes(BuildPlan& plan) {
    for (const auto& [name, map] : terrain_maps(plan, plan.inputs.sources).baked) {
        if (std::ranges::count(far_paint_names, name) == 0 && find_texture(plan.inputs.material, name) == nullptr) {
            plan.inputs.material.textures.push_back({name, map.shape, false, *plan.settings.textures.anisotropy});
        }
    }
}

void warn_of_page_size(BuildPlan& plan, const Paging& paging, double texel_m) {
    constexpr int most_on_phones = 4096;
    const double page_texel = page_texel_m(plan.tile_levels[paging.finest_level], paging.finest_pixels);
    if (page_texel > texel_m) {
        plan.inputs.material.warnings.push_back(fmt::format(
            "the maps have a pixel for each {:.3g} m, and a chunk's page of {} pixels holds one for each {:.3g} m; "
            "lower --chunk-size to keep all their detail",
            texel_m, paging.finest_pixels, page_texel));
    } else if (paging.finest_pixels > most_on_phones) {
        plan.inputs.material.warnings.push_back(
            fmt::format("each chunk's page has {} pixels a side, and many phones cannot load over {}; lower "
                        "--chunk-size for those devices",
                        paging.finest_pixels, most_on_phones));
    }
}

} // namespace

MapInputs map_inputs(const BuildPlan& plan, const Sources& sources) {
    return {plan.settings.material,  plan.settings.shading, plan.inputs.material, sources.heights,
            sources.painted_weights, sources.colour_map,    plan.maps.limit,      plan.settings.hlod,
            sources.shore_m,         &plan.inputs.works};
}

TerrainMaps terrain_maps(const BuildPlan& plan, const Sources& sources, const std::optional<Area>& kept) {
    const MapInputs inputs = map_inputs(plan, sources);
    TerrainMaps maps{weights_map(inputs), shade_map(inputs), {}};
    if (kept) {
        // For the filters of the maps that are made from these.
        constexpr int reach = 1;
        maps.weights = with_area_kept(maps.weights, *kept, size_m(sources.heights.shape), reach);
        maps.shade = with_area_kept(maps.shade, *kept, size_m(sources.heights.shape), reach);
    }
    add_textures(plan, inputs, maps);
    if (plan.tile_levels.size() > 1) {
        add_far_paints(plan, maps);
    }
    if (plan.maps.recipes.contains(viewer_map_name)) {
        maps.baked.push_back(
            {viewer_map_name,
             base_colour_map(inputs, maps.weights, plan.maps.recipes.at(viewer_map_name), plan.maps.viewer_sides)});
    }
    return maps;
}

std::optional<Paging> paging_of(const MapPlan& plan, const std::string& map) {
    if (plan.paging && map == viewer_map_name) {
        return Paging{plan.paging->finest_level, viewer_page_pixels, viewer_page_pixels};
    }
    return plan.paged.contains(map) ? plan.paging : std::nullopt;
}

bool is_page_read(const BuildPlan& plan, const std::string& map, int level) {
    const int lowest = level == plan.maps.paging.value().finest_level ? 0 : level;
    return map == viewer_map_name || ground_shader_at(plan, level).samplers.contains(sampler_of({map, {}})) ||
           ground_shader_at(plan, lowest).samplers.contains(sampler_of({map, {}}));
}

HabitatReader habitat_reader(const BuildPlan& plan, const Sources& sources, const TerrainMaps& maps) {
    return [&plan, &sources, &maps, margin_m = shore_margin_m(plan.settings)](const Area& area) {
        const Double2 terrain_m = size_m(sources.heights.shape);
        Habitat habitat{read_over(sources.heights, area, terrain_m, curvature_reach_samples),
                        read_over(maps.weights, area, terrain_m),
                        {},
                        plan.footprints,
                        plan.inputs.works,
                        read_over(sources.shore_m, area, terrain_m),
                        read_over(sources.grass_mask, area, terrain_m)};
        for (const Windowed<Raster<float>>& levels_m : sources.liquid_levels_m) {
            habitat.floods.push_back(make_flood(habitat.field, levels_m.read(held_window(habitat.field)), margin_m));
        }
        return habitat;
    };
}

void plan_map_textures(BuildPlan& plan) {
    const Heightfield& terrain = plan.inputs.sources.heights.shape;
    Material& material = plan.inputs.material;
    material.gradient = make_gradient(plan.settings.shading.gradient, is_coloured(plan.inputs), material.heights_m);
    if (plan.settings.shading.maps.contains(BakedMap::colour)) {
        add_recipe(plan, baked_colour_name, detail_anchor_m(plan.grid),
                   std::max(spacing_x_m(terrain), spacing_z_m(terrain)));
    }
    if (takes_ground_colour(plan.settings.landscape.grass)) {
        // With texels as wide as the terrain, each layer has its mean colour. A tuft should not take one pebble's.
        add_recipe(plan, grass_ground_name, 0, HUGE_VAL);
    }
    plan_far_ground(plan);
    add_texture_shapes(plan);
    if (has_layer_sets(material)) {
        material.textures.push_back({set_layers_name, find_texture(material, set_weights_name)->image});
    }
    if (plan.settings.shading.maps.contains(BakedMap::horizon)) {
        material.textures.push_back({horizon_name, horizon_shape(terrain, plan.maps.limit.most)});
    }
}

bool plan_pages(BuildPlan& plan) {
    std::vector<Texture*> sampled;
    int longest = 0;
    double texel_m = HUGE_VAL;
    for (Texture& texture : plan.inputs.material.textures) {
        // Grass and models read the horizon too, and they lie across the pages.
        if (texture.image.values.empty() && texture.name != horizon_name &&
            (plan.shaders.front().samplers.contains(sampler_of(texture)) ||
             ground_shader_at(plan, plan.maps.far_level).samplers.contains(sampler_of(texture)))) {
            sampled.push_back(&texture);
            longest = std::max({longest, texture.image.width, texture.image.height});
            const TexelGrid texels = rim_grid(texture.image, size_m(plan.inputs.sources.heights.shape));
            texel_m = std::min(texel_m, std::ranges::min(texels.texel_m));
        }
    }
    if (plan.tile_levels.size() < 2 || longest <= most_uncut_pixels) {
        return false;
    }
    Paging paging = plan_paging(plan.tile_levels, texel_m, std::min(plan.maps.limit.most, max_texture_side));
    if (has_layer_sets(plan.inputs.material)) {
        // The shader counts their blocks.
        paging.coarser_pixels = paging.finest_pixels;
    }
    warn_of_page_size(plan, paging, texel_m);
    const int pixels = page_pixels(paging, static_cast<int>(plan.tile_levels.size()) - 1);
    for (Texture* texture : sampled) {
        plan.maps.paged.insert(texture->name);
        texture->image = {pixels, pixels, texture->image.channels, {}};
        texture->repeats = false;
    }
    // A page's UV is precise without being centred.
    plan.inputs.material.splat_uv = SplatUv::unit;
    plan.maps.paging = paging;
    add_texture_shapes(plan);
    return true;
}

void plan_viewer_map(BuildPlan& plan) {
    const Heightfield& terrain = plan.inputs.sources.heights.shape;
    for (Texture& texture : plan.inputs.material.textures) {
        if (has_layer_sets(plan.inputs.material) &&
            (texture.name == set_weights_name || texture.name == set_layers_name)) {
            const int each = texture.name == set_weights_name ? set_cells + 1 : 1;
            texture = {
                .name = texture.name,
                .image = {each * set_blocks(texture.image.width), each * set_blocks(texture.image.height), 4, {}},
                .is_exact = true};
        }
        if (std::max(texture.image.width, texture.image.height) > max_texture_side) {
            bad_input("{}: a map of {} x {} pixels is over the limit of {} a side for a texture; give "
                      "--max-texture-size, or bake it in parts",
                      file_of(texture), texture.image.width, texture.image.height, max_texture_side);
        }
    }
    if (plan.settings.archive || !is_coloured(plan.inputs)) {
        return;
    }
    const Image8 weights = weights_map(map_inputs(plan, plan.inputs.sources)).shape;
    const Image8 colours = shrunk_map(plan.inputs.sources.colour_map, plan.maps.limit).shape;
    const Image8& finest = colours.width > weights.width ? colours : weights;
    double texel_m = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const double side_m = size_m(terrain)[axis];
        int& side = plan.maps.viewer_sides[axis];
        if (const std::optional<Paging>& paging = plan.maps.paging) {
            side =
                2 + static_cast<int>(side_m / page_texel_m(plan.tile_levels[paging->finest_level], viewer_page_pixels));
        } else {
            const int wanted = std::clamp(2 * std::max(sides_of(terrain)[axis], sides_of(finest)[axis]), 16, 1024);
            side = std::min(static_cast<int>(std::bit_ceil<unsigned>(wanted)), plan.maps.limit.most);
        }
        texel_m = std::max(texel_m, side_m / side);
    }
    add_recipe(plan, viewer_map_name, detail_anchor_m(plan.grid), texel_m);
}

} // namespace terrabake
