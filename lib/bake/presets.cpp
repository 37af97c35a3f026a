#include "bake/presets.hpp"

#include "heightmap/read.hpp"
#include "mesh/grid.hpp"
#include "mesh/lattice.hpp"
#include "mesh/scale.hpp"
#include "settings/engines.hpp"
#include "settings/features.hpp"
#include "settings/looks.hpp"
#include "settings/validate.hpp"

namespace terrabake {
namespace {

/// What a kind of device can afford. The budgets leave room for water and some trees, and for the rest of a game.
struct Allowance {
    double pixel_error;
    double grass_density;
    double grass_distance_m;
    int draw_calls;
    int frame_triangles;
    int gpu_memory_mb;
    int fetches;
};

constexpr std::array<Allowance, 3> allowances{{
    {4, 4, 40, 100, 250'000, 64, 20},
    {3, 6, 50, 150, 400'000, 128, 32},
    {1.5, 12, 80, 400, 1'500'000, 512, 48},
}};

/// The flags so far, and the settings that they make.
struct Choices {
    Flags flags;
    BuildSettings settings;
    Texts left_out{};
};

/// Takes those of the flags that the user has not given, if the settings then go together. Returns whether it did.
bool choose(Choices& choices, const std::map<std::string, std::string>& wished) {
    Choices trial = choices;
    for (const auto& [flag, text] : wished) {
        trial.flags.try_emplace(flag, Texts{text});
    }
    try {
        apply_flags(trial.flags, trial.settings);
        validate(trial.settings);
    } catch (const Error& error) {
        const std::string_view message = error.what();
        choices.left_out.push_back(fmt::format("{}: {}.", wished.begin()->first, message.substr(0, message.find(';'))));
        return false;
    }
    choices = std::move(trial);
    return true;
}

/// The least bound that half floats can keep in the tallest chunk, with a step to spare for closing the seams.
double half_float_bound_m(const BuildSettings& settings) {
    double relief_m = 0;
    for (const Interval range_m :
         make_grid(load_heightmap(settings.heightmap, HUGE_VAL).heights, settings.chunk_size_m).ranges_m) {
        relief_m = std::max(relief_m, range_m.high - range_m.low);
    }
    return half_step(relief_m);
}

void choose_mesh(Choices& choices, Platform platform, const HeightmapInfo& map, std::optional<MeshScale> coarse) {
    if (map.voids > 0) {
        choose(choices, {{"--voids", "fill"}});
    }
    if (coarse) {
        choose(choices, {{"--chunk-size", value_text(coarse->chunk_size_m)}});
    }
    double bound_m = coarse ? coarse->max_error_m : default_max_error_m;
    if (map.step_m > bound_m) {
        choose(choices, {{"--smooth", "true"}});
    }
    if (platform != Platform::desktop) {
        bound_m = std::max(bound_m, half_float_bound_m(choices.settings));
    }
    // Under a cap, a bound that is given would stop the build where it is missed.
    if (!choices.settings.max_triangles) {
        choose(choices, {{"--max-error", value_text(bound_m)}});
    }
}

/// Returns whether the tree of tiles could be had.
bool choose_levels(Choices& choices, const Allowance& allowance) {
    if (choose(choices, {{"--hlod", "true"}}) && choices.settings.hlod) {
        choose(choices, {{"--pixel-error", value_text(allowance.pixel_error)}});
        return true;
    }
    // Each chunk in view is then a draw call.
    constexpr int chunks_ahead = 6;
    choose(choices, {{"--lods", "4"}, {"--view-distance", value_text(chunks_ahead * choices.settings.chunk_size_m)}});
    return false;
}

/// Water under a mask is taken for lakes.
bool sea_touches_rim(const BuildSettings& settings) {
    const LiquidSettings& water = settings.landscape.water;
    if (!water.level_m || !water.mask.empty()) {
        return false;
    }
    const HeightSource heights = load_heightmap(settings.heightmap, HUGE_VAL).heights;
    const auto [columns, rows] = held_window(heights.shape);
    return std::ranges::any_of(std::array<SampleWindow, 4>{{{columns, {0, 0}},
                                                            {columns, {rows.last, rows.last}},
                                                            {{0, 0}, rows},
                                                            {{columns.last, columns.last}, rows}}},
                               [&](const SampleWindow& side) {
                                   return height_range_m(heights.read(side), side.columns, side.rows).low <=
                                          *water.level_m;
                               });
}

void choose_look(Choices& choices, Platform platform, bool has_scripts) {
    const BuildSettings& settings = choices.settings;
    if (has_scripts) {
        choose(choices, {{"--lighting", platform == Platform::mobile ? "engine-diffuse" : "engine"}});
    }
    if (platform == Platform::mobile && is_engine_lit(settings.shading.lighting)) {
        choose(choices, {{"--bake", "horizon"}});
    }
    if (!settings.material.layers.empty()) {
        // A power of two, of which a chunk holds few enough for a phone's half floats.
        constexpr double fewest_repeats = 12;
        const double detail_m = floor_power_of_two(std::max(settings.chunk_size_m / fewest_repeats, 1.0));
        choose(choices, {{"--detail-size", value_text(detail_m)}});
        choose(choices, {{"--triplanar", "true"}});
        choose(choices, {{"--layer-mode", platform == Platform::mobile ? "packed" : "colour"}});
        if (platform != Platform::mobile) {
            choose(choices, {{"--far-tile-size", value_text(8 * settings.detail_size_m)}});
        }
    }
    if (has_water(settings.landscape)) {
        choose(choices, {{"--water-style", "natural"}});
    }
    if (sea_touches_rim(settings)) {
        choose(choices, {{"--water-horizon", "true"}});
    }
    for (const Look& look : looks_of(settings.landscape)) {
        if (is_liquid(look)) {
            const double scale = std::max(1.0, settings.chunk_size_m / BuildSettings().chunk_size_m);
            // Sheets that are in no tile each take a draw call.
            if (!settings.hlod) {
                choose(choices, {{fmt::format("--{}-chunk-size", look.name), value_text(4 * settings.chunk_size_m)}});
            }
            if (scale > 1) {
                choose(choices, {{fmt::format("--{}-tile-size", look.name), value_text(std::round(12 * scale))}});
            }
        }
    }
}

void choose_grass(Choices& choices, const Allowance& allowance, const std::optional<std::vector<int>>& layers,
                  bool is_coarse, bool has_scripts) {
    const bool is_wished = choices.flags.contains("--grass-density") || choices.flags.contains("--grass-layer");
    if (is_coarse || !has_scripts || (layers && layers->empty() && !is_wished)) {
        choices.left_out.insert(choices.left_out.end(), is_wished ? 0 : 1,
                                is_coarse ? "Grass: its blades would be lost on ground with samples so far apart."
                                : !has_scripts
                                    ? "Grass: OpenGL ES has no script that would place it."
                                    : "Grass: no texture is named as grass. For some, add a table [grass] with "
                                      "density = 4 and its layer.");
        return;
    }
    std::map<std::string, std::string> wished{
        {"--grass-density", value_text(allowance.grass_density)},
        // Spelt out, so that an engine which cannot place it gets none: baked grass is too heavy.
        {"--grass-placement", choices.settings.landscape.grass.gltf ? "baked" : "runtime"},
        {"--grass-distance", value_text(allowance.grass_distance_m)}};
    if (layers && !layers->empty()) {
        wished["--grass-layer"] = fmt::format("{}", fmt::join(*layers, ","));
    }
    choose(choices, wished);
}

void choose_output(Choices& choices, Platform platform) {
    choose(choices, {{"--collision", "true"}});
    choose(choices, {{"--compress-textures", "true"}});
    if (platform != Platform::desktop) {
        choose(choices, {{"--max-texture-size", "1024"}});
    }
}

/// Archives are smaller than meshopt's files, and need no decoder.
void choose_compression(Choices& choices) {
    if (choices.settings.hlod && every_engine(choices.settings.engines, &EngineTraits::reads_archives)) {
        choose(choices, {{"--archive", "true"}});
    }
    if (!choices.settings.archive && every_engine(choices.settings.engines, &EngineTraits::reads_meshopt) &&
        !any_engine(choices.settings.engines, &EngineTraits::needs_meshopt_package)) {
        choose(choices, {{"--compress", "true"}});
    }
}

void choose_budgets(Choices& choices, Platform platform, const Allowance& allowance, bool has_tiles) {
    if (platform == Platform::desktop) {
        choose(choices, {{"--target", "float"}});
    }
    choose(choices, {{"--max-seam-gap", "0"}, {"--max-texel-error", platform == Platform::desktop ? "1" : "4"}});
    choose(choices, {{"--max-draw-calls", value_text(allowance.draw_calls)},
                     {"--max-frame-triangles", value_text(allowance.frame_triangles)},
                     {"--max-fetches", value_text(allowance.fetches)}});
    // Where all is held at once, the memory is that of the map, whatever the device.
    if (has_tiles) {
        choose(choices, {{"--max-gpu-memory", value_text(allowance.gpu_memory_mb)}});
    }
}

} // namespace

int most_fetches_on(Platform platform) {
    return allowances.at(static_cast<std::size_t>(platform)).fetches;
}

PresetChoices with_preset(Platform platform, Flags flags, const BuildSettings& settings, const HeightmapInfo& map,
                          const std::optional<std::vector<int>>& grass_layers) {
    const Allowance& allowance = allowances.at(static_cast<std::size_t>(platform));
    flags.try_emplace("--engine", Texts{platform == Platform::web ? "three" : "godot4"});
    Choices choices{std::move(flags), settings};
    apply_flags(choices.flags, choices.settings);
    const bool has_scripts = any_engine(choices.settings.engines, &EngineTraits::has_scripts);
    const std::optional<MeshScale> coarse = suited_scale(map);
    // First, since the user's flags for grass need some.
    choose_grass(choices, allowance, grass_layers, coarse.has_value(), has_scripts);
    choose_output(choices, platform);
    validate(choices.settings);
    choose_mesh(choices, platform, map, coarse);
    const bool has_tiles = choose_levels(choices, allowance);
    choose_compression(choices);
    choose_look(choices, platform, has_scripts);
    choose_budgets(choices, platform, allowance, has_tiles);
    return {choices.flags, choices.left_out};
}

} // namespace terrabake
