#include "bake/far_ground.hpp"

#include "scatter/ranges.hpp"

namespace terrabake {
namespace {

/// Nearer than this, the layers' own patterns would be missed.
constexpr double least_far_ground_m = 150;

constexpr int usual_far_map_side = 1024;

/// One colour for each place holds neither what a game may change, nor a second scale, nor a roughness. Such far ground
/// weighs the layers' mean colours as it is drawn.
bool can_bake_colour(const BuildPlan& plan) {
    const MaterialSettings& settings = plan.settings.material;
    const auto has_roughness = [](const auto& layer) { return layer.roughness.has_value(); };
    return settings.palettes.empty() && !settings.far_tile_size_m &&
           !(has_highlights(plan.settings.shading) &&
             (std::ranges::any_of(settings.layers, has_roughness) ||
              std::ranges::any_of(plan.inputs.material.layers, has_roughness)));
}

} // namespace

void plan_far_ground(BuildPlan& plan) {
    Material& material = plan.inputs.material;
    const auto from_m = [&](const TileLevel& level) {
        return level.bound_m * model_focal_px / plan.settings.pixel_error;
    };
    const auto far = std::ranges::find_if(plan.tile_levels, [&](const TileLevel& level) {
        return &level != plan.tile_levels.data() && from_m(level) >= least_far_ground_m;
    });
    if (far == plan.tile_levels.end() || material.layers.empty() ||
        plan.settings.material.far_ground != FarGround::baked) {
        return;
    }
    plan.maps.far_level = static_cast<int>(far - plan.tile_levels.begin());
    material.far_ground_m = std::round(from_m(*far));
    if (can_bake_colour(plan)) {
        // As blurred as the near ground's layers are where they end.
        const double texel_m = *material.far_ground_m / 12;
        ColourRecipe& recipe = plan.maps.recipes[far_colour_name] =
            make_recipe(material, plan.settings.material, detail_anchor_m(plan.grid), texel_m);
        recipe.is_of_layers_alone = true;
    }
}

std::vector<TerrainTexture> far_ground_maps(const BuildPlan& plan, const MapInputs& inputs, const MapSource& weights) {
    std::vector<TerrainTexture> maps;
    if (!inputs.material.far_ground_m) {
        return maps;
    }
    // They are never the reason that the maps are cut into pages.
    const int longest = std::max(weights.shape.width, weights.shape.height);
    const int most = longest > most_uncut_pixels && !inputs.settings.vertex_weights ? longest : usual_far_map_side;
    const MapSource normals =
        shrunk_map(normals_map(inputs.heights), {std::min(most, inputs.limit.most), inputs.limit.multiple});
    if (plan.maps.recipes.contains(far_colour_name)) {
        maps.push_back({far_colour_name, base_colour_map(inputs, weights, plan.maps.recipes.at(far_colour_name),
                                                         sides_of(normals.shape))});
    }
    if (needs_normal(inputs.shading) && !inputs.shading.flat && !inputs.shading.maps.contains(BakedMap::normals)) {
        maps.push_back({far_normals_name, normals});
    }
    return maps;
}

const Shader& ground_shader_at(const BuildPlan& plan, int level) {
    const auto far = std::ranges::find(plan.shaders, far_material, &Shader::name);
    return level >= plan.maps.far_level && far != plan.shaders.end() ? *far : plan.shaders.front();
}

} // namespace terrabake
