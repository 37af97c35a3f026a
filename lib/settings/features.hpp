#pragma once

// What follows from several settings together.

#include "settings/engines.hpp"
#include "terrabake/settings.hpp"

#include <algorithm>

namespace terrabake {

constexpr int max_layers = 32;
/// That a shader can read all of, with two splat maps.
constexpr int max_plain_layers = 8;
constexpr double default_max_error_m = 0.1;
constexpr double default_camera_height_m = 2;
constexpr double default_shadow_distance_m = 100;
constexpr int default_shadow_cascades = 2;

[[nodiscard]] inline double max_error_m(const BuildSettings& settings) {
    return settings.max_error_m.value_or(default_max_error_m);
}

[[nodiscard]] inline double mask_error_m(const BuildSettings& settings) {
    return settings.mask_error_m.value_or(max_error_m(settings) / 4);
}

/// The bound after conversion, which is asked for only by giving both a bound and a target: on sheer cliffs no mesh
/// may keep it.
[[nodiscard]] inline std::optional<double> converted_bound_m(const BuildSettings& settings) {
    return settings.budgets.target ? settings.max_error_m : std::nullopt;
}

/// Whether any engine gets the colliders of scattered models.
[[nodiscard]] inline bool has_model_collision(const BuildSettings& settings) {
    return settings.collision || any_engine(settings.engines, &EngineTraits::hands_over_colliders);
}

/// Unset where all the ground has collision from the start.
[[nodiscard]] inline std::optional<double> collision_distance_m(const BuildSettings& settings, bool has_solid_models) {
    return settings.hlod || has_solid_models ? settings.collision_distance_m.value_or(50)
                                             : settings.collision_distance_m;
}

[[nodiscard]] inline std::vector<std::filesystem::path> place_files(const BuildSettings& settings) {
    std::vector<std::filesystem::path> files;
    std::ranges::transform(settings.landscape.scatter, std::back_inserter(files), &ScatterSettings::places);
    std::erase(files, std::filesystem::path());
    return files;
}

[[nodiscard]] inline std::optional<int> max_map_side(const BuildSettings& settings) {
    return settings.textures.max_map_side ? settings.textures.max_map_side : settings.textures.max_side;
}

/// Of the layers, the grass and the models.
[[nodiscard]] inline std::vector<Rule> rules_given(const BuildSettings& settings) {
    std::vector<Rule> rules{settings.landscape.grass.rule.value_or(Rule())};
    const auto rule_of = [](const auto& table) { return table.rule.value_or(Rule()); };
    std::ranges::transform(settings.material.layers, std::back_inserter(rules), rule_of);
    std::ranges::transform(settings.landscape.scatter, std::back_inserter(rules), rule_of);
    return rules;
}

/// The glTF files that it names.
[[nodiscard]] inline std::vector<std::filesystem::path> model_files(const BuildSettings& settings) {
    std::vector<std::filesystem::path> files(settings.landscape.grass.mesh.empty() ? 0 : 1,
                                             settings.landscape.grass.mesh);
    for (const ScatterSettings& scatter : settings.landscape.scatter) {
        files.push_back(scatter.model);
    }
    return files;
}

[[nodiscard]] inline Target target_of(const Budgets& budgets) {
    return budgets.target.value_or(Target::half);
}

[[nodiscard]] inline bool is_baked(Lighting lighting) {
    return lighting == Lighting::baked_vertex || lighting == Lighting::baked_map;
}

[[nodiscard]] inline bool is_engine_lit(Lighting lighting) {
    return lighting == Lighting::engine || lighting == Lighting::engine_diffuse;
}

/// Whether the game says where the light comes from, so that nothing may be worked out for the sun of the bake alone.
[[nodiscard]] inline bool takes_game_light(const ShadingSettings& shading) {
    return is_engine_lit(shading.lighting) || shading.follow_sun;
}

/// Whether a tuft of grass holds the ground's slope, in the place of its light.
[[nodiscard]] inline bool tufts_hold_slope(const ShadingSettings& shading) {
    return takes_game_light(shading) || (!shading.hook.empty() && !is_baked(shading.lighting));
}

[[nodiscard]] inline bool needs_normal(const ShadingSettings& shading) {
    return shading.lighting == Lighting::lambert || is_engine_lit(shading.lighting) || shading.specular || shading.rim;
}

/// Whether roughness shows.
[[nodiscard]] inline bool has_highlights(const ShadingSettings& shading) {
    return shading.lighting == Lighting::engine || shading.specular;
}

/// Of ground that has no map of it. It is matte unless a highlight is asked for.
[[nodiscard]] inline double plain_roughness(const ShadingSettings& shading) {
    return 1 / (1 + shading.specular.value_or(0));
}

/// Whether a texel budget may cut UV2 into islands, which the layers of other tile sizes then follow.
[[nodiscard]] inline bool may_have_islands(const BuildSettings& settings) {
    return settings.budgets.max_texel_error && settings.uv2 == Uv2::detail;
}

} // namespace terrabake
