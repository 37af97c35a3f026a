#include "settings/sections.hpp"

#include "settings/engines.hpp"
#include "settings/looks.hpp"

namespace terrabake {
namespace {

/// Of one liquid.
struct LiquidDefaults {
    const char* name;
    double depth_m;
    double foam_depth_m;
    std::array<const char*, 4> colours; ///< surface, crest, bed and foam
    double tile_size_m;
    double speed_m_s;
    double distortion;
    double rim;
};

void add_liquid(std::vector<Option>& options, const LiquidDefaults& its, LiquidSettings& liquid) {
    const auto add = [&](About about, auto& setting, const auto&... otherwise) -> Option& {
        const std::string flag = fmt::format("{}-{}", its.name, about.flag);
        about.flag = flag.c_str();
        return Section{options, its.name}.plain(about, setting, otherwise...);
    };
    const auto colour = [&](int index) { return value_of<Rgb>("", its.colours[index]); };
    add({"level", "M", "Flood the ground below this height", "8"}, liquid.level_m).within(-1e6, 1e6);
    add({"mask", "FILE", "Flood only under white; without a level, each pool up to its lowest bank", R"("pools.png")"},
        liquid.mask);
    add({"depth", "M", "The depth that hides the bed"}, liquid.depth_m, its.depth_m).length();
    add({"foam-depth", "M", "The depth at which the foam ends"}, liquid.foam_depth_m, its.foam_depth_m).within(0, 1e6);
    add({"colour", "RRGGBB", "Of the surface"}, liquid.colour, colour(0)).within(0, 1);
    add({"crest-colour", "RRGGBB", "Of the surface's pattern"}, liquid.crest_colour, colour(1)).within(0, 1);
    add({"bed-colour", "RRGGBB", "Of the shallows"}, liquid.bed_colour, colour(2)).within(0, 1);
    add({"foam-colour", "RRGGBB", "Along the shore"}, liquid.foam_colour, colour(3)).within(0, 1);
    add({"texture", "FILE", "Foam, surface and bed in R, G and B", R"("packed.png")", "generated"}, liquid.texture);
    add({"tile-size", "M", "Of one repeat of the texture"}, liquid.tile_size_m, its.tile_size_m).within(0.25, 1e4);
    add({"speed", "M", "Metres a second, or if negative upwind or uphill"}, liquid.speed_m_s, its.speed_m_s)
        .within(-20, 20);
    add({"distortion", "F", "How far noise bends the texture"}, liquid.distortion, its.distortion).within(0, 1);
    add({"rim", "F", "Share of the sky's colour at grazing angles"}, liquid.rim, its.rim).within(0, 1);
    add({"highlights", "F", "Strength of glitter from two scrolling noises", "0.8"}, liquid.highlights, 0.0)
        .within(0, 4);
    add({"flow", "", "Run down the bed's slope, instead of with the wind"}, liquid.flow);
    add({"soft-edge", "", "Fade out at the shore, which takes blending"}, liquid.soft_edge);
    add({"chunk-size", "M", "Side of each of its meshes without --hlod; larger ones take fewer draw calls", "400",
         "the ground's"},
        liquid.chunk_size_m)
        .length();
}

/// It comes before the other settings of water, so that its defaults are filled in before theirs.
void add_water_style(const Section& add, LiquidSettings& water) {
    Option& option = add.choice({"water-style", "", "Natural has waves that mirror sky and sun, and darker colours",
                                 R"("natural")", "stylised"},
                                water_style_names, water.style);
    option.fill_default = [&water] {
        if (is_natural(water)) {
            water.colour = water.colour.value_or(value_of<Rgb>("", "123c4c"));
            water.crest_colour = water.crest_colour.value_or(value_of<Rgb>("", "1c5862"));
            water.bed_colour = water.bed_colour.value_or(value_of<Rgb>("", "6c8c74"));
            water.foam_colour = water.foam_colour.value_or(value_of<Rgb>("", "e4ecec"));
            water.rim = water.rim.value_or(1);
            water.highlights = water.highlights.value_or(1);
        }
    };
}

void add_grass(const Section& add, GrassSettings& grass, const std::set<Engine>& engines) {
    add.plain({"grass-density", "N", "Scatter this many tufts on a square metre", "4"}, grass.density)
        .within(1e-4, 1000);
    Option& placement =
        add.choice({"grass-placement", "", "Store each tuft, or let the game place them near the camera", R"("baked")",
                    "runtime, but baked for gles, godot3 or --grass-gltf"},
                   grass_placement_names, grass.placement);
    placement.fill_default = [&grass, &engines] {
        const bool needs_tufts = grass.gltf || !every_engine(engines, &EngineTraits::has_scripts) ||
                                 !every_engine(engines, &EngineTraits::places_grass);
        if (grass.density && !grass.placement) {
            grass.placement = needs_tufts ? GrassPlacement::baked : GrassPlacement::runtime;
        }
    };
    add_layer_list(add, {"grass-layer", "N,...", "The layers that it grows on, counted from 1", "[1, 2]", "1"},
                   grass.layers, "")
        .fill_default = [&grass] { grass.layers.resize(std::max<std::size_t>(grass.layers.size(), 1), 1); };
    add.plain({"grass-mask", "FILE", "Image whose white parts get the full density", R"("meadows.png")"}, grass.mask);
    add.plain({"grass-rule", "RULE", "Where it grows, like a layer's rule", R"("height=10..80,slope=..30")"},
              grass.rule, Rule{.slope_degrees = {.to = 35}});
    add.plain({"grass-height", "M", "Of an average tuft"}, grass.height_m, 0.5).within(0.01, 10);
    add.plain({"grass-clump-size", "M", "Of a patch with one colour, height and lean"}, grass.clump_size_m, 3)
        .within(0.1, 1e4);
    add.plain({"grass-distance", "M", "Where it ends; it thins out from a fifth of that"}, grass.distance_m, 80)
        .within(1, 1e4);
    add.plain({"grass-blades", "N", "Triangles in a tuft"}, grass.blades, 7).within(1, 64);
    add.plain({"grass-colour", "RRGGBB", "At the foot", R"("3c6428")", "the layer's, darker"}, grass.colour)
        .within(0, 1);
    add.plain({"grass-tip-colour", "RRGGBB", "At the tips", R"("a0c458")", "the foot's, lighter"}, grass.tip_colour)
        .within(0, 1);
    add.choice({"grass-tint", "", "One colour for all tufts, or that of the ground under each", R"("ground")",
                "ground at run time, else layer"},
               grass_tint_names, grass.tint);
    add.plain({"grass-mesh", "FILE", "Your own tuft, as glTF", R"("tuft.glb")"}, grass.mesh);
    add.plain({"grass-texture", "FILE", "Blades on a transparent background", R"("blades.png")"}, grass.texture);
    add.plain({"grass-gltf", "", "Also write grass.glb, with EXT_mesh_gpu_instancing"}, grass.gltf);
}

void add_weather(const Section& add, WeatherSettings& weather) {
    add.plain({"wind", "AZIMUTH", "Where it comes from, in degrees like the sun"}, weather.wind_degrees, 250)
        .within(-360, 360);
    add.plain({"wind-speed", "M", "Metres a second, of clouds and of gusts in grass and trees"}, weather.wind_speed_m_s,
              4)
        .within(0, 30);
    add.plain({"cloud-shadows", "F", "Darkness of moving shadows", "0.3"}, weather.cloud_shadows).within(0, 1);
    add.plain({"fog-noise", "F", "How far the same noise breaks up the fog", "0.5"}, weather.fog_noise).within(0, 1);
    add.plain({"cloud-size", "M", "Of one repeat of that noise"}, weather.cloud_size_m, 300).within(10, 1e5);
}

} // namespace

void add_landscape_options(std::vector<Option>& options, BuildSettings& all) {
    LandscapeSettings& settings = all.landscape;
    add_water_style({options, "water"}, settings.water);
    add_liquid(options,
               {.name = "water",
                .depth_m = 6,
                .foam_depth_m = 0.8,
                .colours = {"1668a4", "48a8d4", "98f0dc", "ffffff"},
                .tile_size_m = 12,
                .speed_m_s = 0.5,
                .distortion = 0.22,
                .rim = 0.7},
               settings.water);
    Section{options, "water"}.plain({"water-horizon", "", "Carry the sea on beyond the rim, to the horizon"},
                                    settings.water.horizon);
    add_liquid(options,
               {.name = "lava",
                .depth_m = 2,
                .foam_depth_m = 0.5,
                .colours = {"e03800", "ffd848", "40302c", "241c1c"},
                .tile_size_m = 16,
                .speed_m_s = 0.2,
                .distortion = 0.18,
                .rim = 0},
               settings.lava);
    add_grass({options, "grass"}, settings.grass, all.engines);
    add_weather({options, "weather"}, settings.weather);
    const Section actors{options, "actors"};
    actors.plain({"actors", "N", "How many may bend the grass and ripple the water", "4"}, settings.actors.count)
        .within(1, actor_slots)
        .key = "count";
    actors
        .plain({"actors-radius", "M", "Within which one bends the grass; ripples reach four times as far"},
               settings.actors.radius_m, 1)
        .within(0.1, 100);
    Section{options, "props"}.choices({"props", "", "Materials to write for your own meshes", R"(["flame"])"},
                                      prop_names, settings.props);
    options.back().key = "materials";
}

} // namespace terrabake
