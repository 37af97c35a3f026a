#include "settings/validate.hpp"

#include "base/fail.hpp"
#include "settings/engines.hpp"
#include "settings/features.hpp"
#include "settings/looks.hpp"
#include "settings/paths.hpp"

namespace terrabake {
namespace {

// One draw call's worth. It also bounds the memory that a slip of the hand can take.
constexpr double most_tufts_in_a_chunk = 4e6;

void validate_liquid(const std::string& name, const LiquidSettings& liquid, bool is_there) {
    require(is_there || liquid == LiquidSettings{},
            fmt::format("there are settings for {0}, but no {0}; add --{0}-level or --{0}-mask", name).c_str());
}

/// Of grass or a model, whose flags start with `name`.
void validate_place(const char* name, const std::vector<int>& layers, const std::optional<Rule>& rule,
                    const MaterialSettings& material) {
    for (const int layer : layers) {
        if (layer < 1 || layer > std::ssize(material.layers)) {
            bad_input("--{}-layer is {}, and there are {} layers; count them from 1", name, layer,
                      material.layers.size());
        }
    }
    validate_rule(fmt::format("--{}-rule", name).c_str(), rule.value_or(Rule{}));
}

void validate_grass(const BuildSettings& settings) {
    const GrassSettings& grass = settings.landscape.grass;
    require(grass.density || grass == GrassSettings{},
            "there are settings for grass, but no grass; add --grass-density");
    if (grass.density.value_or(0) * settings.chunk_size_m * settings.chunk_size_m > most_tufts_in_a_chunk) {
        bad_input("--grass-density {} puts over {} tufts in a chunk; lower it, or --chunk-size", *grass.density,
                  most_tufts_in_a_chunk);
    }
    validate_place("grass", grass.layers, grass.rule, settings.material);
    require(
        !is_runtime(grass) || every_engine(settings.engines, &EngineTraits::places_grass),
        "the scripts for Godot 3 draw only baked grass; leave out --grass-placement runtime, or give --engine godot4");
    require(!is_runtime(grass) || !grass.gltf, "--grass-gltf holds each tuft, so it needs --grass-placement baked");
    require(grass.tint != GrassTint::ground || !(grass.colour || grass.tip_colour),
            "--grass-tint ground leaves no room for --grass-colour or --grass-tip-colour; leave one of them out");
    require(!grass.blades || (grass.mesh.empty() && grass.texture.empty()),
            "--grass-blades shapes the tuft that terrabake makes; leave it out with --grass-mesh or --grass-texture");
}

void validate_scatter(const BuildSettings& settings, const ScatterSettings& scatter) {
    require(!scatter.model.empty(), "--scatter names no model; give a .glb or .gltf file");
    require(every_engine(settings.engines, &EngineTraits::draws_scatter),
            "the scripts for Godot 3 do not draw scattered models; leave out --scatter, or give --engine godot4");
    validate_place("scatter", scatter.layers, scatter.rule, settings.material);
    for (const auto& [flag, range] :
         {std::pair{"scale", scatter.scale}, {"turn", scatter.turn_degrees}, {"tilt", scatter.tilt_degrees}}) {
        if (range && (*range)[0] > (*range)[1]) {
            bad_input("--scatter-{} is {},{}; give the least first", flag, (*range)[0], (*range)[1]);
        }
    }
    for (const auto& [flag, is_given] : {std::pair{"density", scatter.density.has_value()},
                                         {"spacing", scatter.spacing_m.has_value()},
                                         {"cluster", scatter.cluster_m.has_value()},
                                         {"layer", !scatter.layers.empty()},
                                         {"rule", scatter.rule.has_value()},
                                         {"mask", !scatter.mask.empty()}}) {
        if (is_given && !scatter.places.empty()) {
            bad_input("--scatter-places says just where each {} stands, so --scatter-{} has nothing to choose; leave "
                      "it out, or scatter the model in a table of its own",
                      scatter.model.stem().string(), flag);
        }
    }
    require(!scatter.mesh || !scatter.places.empty(),
            "--scatter-mesh picks among the instances of a Terrain3D folder; give that as --scatter-places");
    require(!scatter.collision || !scatter.collision_radius_m, "--scatter-collision is a radius or a shape, not both");
    const bool is_solid =
        scatter.collision_radius_m || scatter.collision.value_or(ScatterCollision::none) != ScatterCollision::none;
    require(!is_solid || has_model_collision(settings), "--scatter-collision needs --collision");
}

void validate_path(const std::string& table, const PathSettings& path, const MaterialSettings& material) {
    if (path.file.empty() == path.points.empty()) {
        bad_input("{} has {}; give either points = [[10, 10], [50, 30], [90, 20]] or path = \"line.csv\"", table,
                  path.file.empty() ? "no points and no path" : "both points and a path");
    }
    if (path.layer && (*path.layer < 1 || *path.layer > std::ssize(material.layers))) {
        bad_input("{}: its layer is {}, and there are {} layers; count them from 1", table, *path.layer,
                  material.layers.size());
    }
    if (path.tile_size_m && path.texture.empty()) {
        bad_input("{}: its tile-size is that of a texture, and it has none; add one, or leave it out", table);
    }
}

} // namespace

void validate_landscape(const BuildSettings& settings) {
    const auto& [water, lava, grass, weather, actors, props, scatter, roads, rivers, pads] = settings.landscape;
    const bool is_wet = has_water(settings.landscape);
    validate_liquid("water", water, is_wet);
    validate_liquid("lava", lava, is_asked(lava));
    require(!water.horizon || water.level_m, "--water-horizon carries on a sea of one height; add --water-level");
    require(!lava.horizon, "only water goes on to the horizon");
    for (const PathKind kind : path_kinds) {
        for (int table = 0; const PathSettings& path : paths_in(settings.landscape, kind)) {
            validate_path(fmt::format("[[{}]] {}", name_of(kind), ++table), path, settings.material);
        }
    }
    require(!lava.style, "lava has one style; only water can be natural");
    validate_grass(settings);
    for (const ScatterSettings& each : scatter) {
        validate_scatter(settings, each);
    }
    require(is_wet || std::ranges::all_of(rules_given(settings),
                                          [](const Rule& rule) { return rule.shore_m == RuleRange(); }),
            "a rule goes by the shore, and there is no water; add --water-level or --water-mask");
    require(!settings.shading.follow_sun || settings.shading.lighting == Lighting::lambert,
            "--follow-sun applies only to --lighting lambert; engine light follows the sun by itself");
    require(!weather.fog_noise || settings.shading.fog_m, "--fog-noise has no fog to break up; add --fog");
    require(!weather.cloud_size_m || has_weather(weather),
            "--cloud-size is that of --cloud-shadows and --fog-noise; add one of them");
    require(actors.count || !actors.radius_m, "--actors-radius has no actors; add --actors N");
    require(!actors.count || grass.density || is_wet,
            "--actors bend grass and ripple water; add --grass-density or --water-level");
    require(!props.contains(Prop::terrain) || !settings.material.layers.empty(),
            "--props terrain has no layers to work on; add a --layer for each kind of ground");
}

} // namespace terrabake
