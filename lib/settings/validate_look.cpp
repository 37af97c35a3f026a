#include "settings/validate.hpp"

#include "base/fail.hpp"
#include "settings/engines.hpp"
#include "settings/features.hpp"
#include "settings/looks.hpp"
#include "settings/names.hpp"

#include <utf8.h>

namespace terrabake {
namespace {

void require_colour(const char* flag, const std::optional<Rgb>& colour, double most) {
    for (const float value : colour.value_or(Rgb{})) {
        require_range(flag, value, 0, most);
    }
}

void validate_weights(const MaterialSettings& material) {
    const std::vector<LayerSettings>& layers = material.layers;
    const auto maps =
        std::ranges::count_if(layers, [](const LayerSettings& layer) { return !layer.weight_map.empty(); });
    require(material.splats.size() <= max_layers / 4,
            "--splat is given more than eight times; eight maps weigh all 32 layers");
    require(material.splats.empty() || maps == 0, "--splat and --weight-map both give weights; use one or the other");
    const bool painted = !material.splats.empty() || maps > 0;
    require(painted || !material.splat_mode, "--splat-mode has nothing to read; add --splat or --weight-map");
    require(!layers.front().rule, "--rule is given for the first layer, which covers whatever the others leave; "
                                  "put each --rule after the --layer that it is for");
    for (std::size_t i = 1; maps > 0 && i < layers.size(); ++i) {
        if (layers[i].weight_map.empty() && !layers[i].rule) {
            bad_input("{} has no --weight-map and no --rule; only the first layer can do without",
                      layers[i].file.string());
        }
    }
    require(maps == 0 || !material.splat_mode ||
                layers.front().weight_map.empty() == (material.splat_mode != SplatMode::sum),
            "--splat-mode sum needs a --weight-map for the first layer, and base and masks take none for it");
}

void validate_palettes(const MaterialSettings& material) {
    std::set<std::string> names{"default"};
    for (const Palette& palette : material.palettes) {
        const bool breaks_line = std::ranges::any_of(std::array{"\u0085", "\u2028", "\u2029"}, [&](const char* end) {
            return palette.name.find(end) != std::string::npos;
        });
        require(utf8::is_valid(palette.name) && !breaks_line && !palette.name.empty() &&
                    std::ranges::none_of(palette.name, [](unsigned char sign) { return sign < ' '; }),
                "--palette needs a name of one line, in UTF-8");
        if (!names.insert(palette.name).second) {
            bad_input("--palette: the name \"{}\" is taken{}; choose another", palette.name,
                      palette.name == "default" ? " by the layers' own tints" : "");
        }
        if (palette.tints.size() != material.layers.size()) {
            bad_input("--palette \"{}\" has {} tints for {} layers; give one for each, or auto", palette.name,
                      palette.tints.size(), material.layers.size());
        }
        for (const std::optional<Rgb>& tint : palette.tints) {
            require_colour("--palette", tint, 16);
        }
    }
}

void validate_material(const MaterialSettings& material) {
    if (material.layers.size() > max_layers) {
        bad_input("--layer is given {} times; a terrain has up to {} layers, so merge two that look alike",
                  material.layers.size(), max_layers);
    }
    require(material.vertex_weights || !material.max_weight_error,
            "--max-weight-error applies to weights in vertex colours; add --vertex-weights");
    require(material.blend == Blend::height || !material.blend_sharpness,
            "--blend-sharpness applies only to --blend height");
    require(!material.colour_map.empty() || !material.colour_map_mode,
            "--colour-map-mode has nothing to read; add --colour-map");
    require(material.far_tile_size_m || !material.far_distance_m,
            "--far-distance is where a second scale fades in; add --far-tile-size");
    for (const auto& [name, given] : {std::pair{"--splat", !material.splats.empty()},
                                      {"--splat-mode", material.splat_mode.has_value()},
                                      {"--vertex-weights", material.vertex_weights},
                                      {"--palette", !material.palettes.empty()},
                                      {"--stochastic", material.stochastic},
                                      {"--triplanar", material.triplanar},
                                      {"--far-tile-size", material.far_tile_size_m.has_value()}}) {
        if (given && material.layers.empty()) {
            bad_input("{} has no layers to work on; add a --layer for each kind of ground", name);
        }
    }
    for (const LayerSettings& layer : material.layers) {
        validate_rule("--rule", layer.rule.value_or(Rule{}));
    }
    if (!material.layers.empty()) {
        validate_weights(material);
    }
    validate_palettes(material);
}

void validate_shading(const ShadingSettings& shading) {
    require_range("--sun's azimuth", shading.sun_degrees[0], -360, 360);
    require_range("--sun's elevation", shading.sun_degrees[1], 1, 90);
    require(shading.lighting == Lighting::baked_vertex || !shading.max_shade_error,
            "--max-shade-error applies only to --lighting baked-vertex");

    require(!shading.flat || needs_normal(shading),
            "--flat-shading changes only what is lit as it is drawn; use --lighting lambert, --specular or --rim");
    require(!shading.maps.contains(BakedMap::horizon) || shading.lighting == Lighting::lambert ||
                is_engine_lit(shading.lighting),
            "--bake horizon shades a sun that is not baked; use --lighting lambert, engine or engine-diffuse");
    require(shading.gradient.size() != 1 && shading.gradient.size() <= 8, "--gradient takes two to eight colours");
    for (std::size_t i = 0; i < shading.gradient.size(); ++i) {
        const GradientStop& stop = shading.gradient[i];
        require_colour("--gradient", stop.colour, 1);
        require_range("--gradient's height", stop.height_m, -1e8, 1e8);
        require(stop.height_m.has_value() == shading.gradient[0].height_m.has_value() &&
                    (i == 0 || !stop.height_m || *stop.height_m >= *shading.gradient[i - 1].height_m + 1e-3),
                "--gradient needs a height for every colour, from the lowest up, or for none");
    }
}

void validate_engines(const BuildSettings& settings) {
    const std::set<Engine>& engines = settings.engines;
    require(!engines.empty(), "--engine is empty; name at least one");
    require(!settings.shading.flat || every_engine(engines, &EngineTraits::has_derivatives),
            "--flat-shading cannot be done in godot3, whose GLES2 renderer has no derivatives; leave one of them out");
    require(settings.material.layers.size() <= max_plain_layers ||
                every_engine(engines, &EngineTraits::has_texture_arrays),
            "over 8 layers need texture arrays, which the scripts for Godot 3 lack; give fewer, or --engine godot4");
    require(!settings.shading.maps.contains(BakedMap::horizon) || every_engine(engines, &EngineTraits::draws_horizon),
            "the scripts for Godot 3 do not draw --bake horizon; leave it out, or give --engine godot4");
    for (const Engine engine : engines) {
        if (settings.compress && !traits_of(engine).reads_meshopt) {
            bad_input("--compress cannot be read by {}; leave one of them out", name_in(engine_names, engine));
        }
    }
    require(!settings.collision || any_engine(engines, &EngineTraits::has_physics),
            "--collision cannot be done in gles or three, which have no physics; add --engine godot3, godot4 or unity");
}

} // namespace

void validate_look(const BuildSettings& settings) {
    validate_material(settings.material);
    validate_shading(settings.shading);
    validate_engines(settings);
    const LandscapeSettings& landscape = settings.landscape;
    require(!settings.shading.sky_colour || settings.shading.fog_m || settings.shading.rim || has_water(landscape) ||
                landscape.lava.rim || landscape.grass.density,
            "--sky-colour is that of --fog and --rim, and shows on water and grass; add one of them");
    const bool shade_in_alpha = settings.shading.lighting == Lighting::baked_vertex;
    if (const std::size_t most = shade_in_alpha ? 4 : 5;
        settings.material.vertex_weights && settings.material.layers.size() > most) {
        bad_input("--vertex-weights holds up to {} layers{}, not {}; use a splat map", most,
                  shade_in_alpha ? " beside --lighting baked-vertex" : "", settings.material.layers.size());
    }
}

} // namespace terrabake
