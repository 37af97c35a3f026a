#include "look_arguments.hpp"

#include "io/names.hpp"

namespace terrabake::cli {
namespace {

using Text = const std::string&;

std::vector<std::string> parts_of(Text text, char separator = ',') {
    std::vector<std::string> parts = CLI::detail::split(text + separator, separator);
    std::ranges::transform(parts, parts.begin(), [](Text part) { return CLI::detail::trim_copy(part); });
    return parts;
}

Rgb colour_of(Text flag, std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    const std::optional<unsigned> rgb = parse_number<unsigned>(digits, 16);
    if (!rgb || digits.size() != 6) {
        bad_input("{}: \"{}\" is not a colour; give six hex digits, like 80b04c", flag, text);
    }
    const auto share = [&](unsigned shift) { return static_cast<float>(*rgb >> shift & 255U) / 255; };
    return {share(16), share(8), share(0)};
}

std::optional<Rgb> tint_of(Text flag, Text text) {
    return text == "auto" ? std::nullopt : std::optional(colour_of(flag, text));
}

/// "slope=30..,height=10..80~5"
Rule rule_of(Text text) {
    Rule rule;
    const std::map<std::string, RuleRange*> ranges{
        {"height", &rule.height_m}, {"slope", &rule.slope_degrees}, {"curvature", &rule.curvature_degrees}};
    for (Text part : parts_of(text)) {
        const std::size_t equals = part.find('=');
        const std::size_t dots = part.find("..", equals);
        const std::size_t tilde = std::min(part.find('~', dots), part.size());
        const auto range = ranges.find(part.substr(0, equals));
        if (dots == std::string::npos || range == ranges.end() || range->second->from || range->second->to) {
            bad_input("--rule: cannot read \"{}\"; give height, slope and curvature once each at most, like "
                      "height=10..80,slope=..30",
                      part);
        }
        const auto number = [&](std::size_t from, std::size_t to) {
            return from >= to ? std::nullopt : std::optional(number_of<double>("--rule", part.substr(from, to - from)));
        };
        *range->second = {number(equals + 1, dots), number(dots + 2, tilde), number(tilde + 1, part.size())};
    }
    return rule;
}

Palette palette_of(Text text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) {
        bad_input("--palette: \"{}\" has no name; write it like night=304860,404858", text);
    }
    Palette palette{text.substr(0, equals), {}};
    for (Text tint : parts_of(text.substr(equals + 1))) {
        palette.tints.push_back(tint_of("--palette", tint));
    }
    return palette;
}

std::vector<GradientStop> gradient_of(Text text) {
    std::vector<GradientStop> stops;
    for (Text part : parts_of(text)) {
        const std::size_t at = part.find('@');
        stops.push_back({colour_of("--gradient", part.substr(0, at)),
                         at == std::string::npos
                             ? std::nullopt
                             : std::optional(number_of<double>("--gradient", part.substr(at + 1)))});
    }
    return stops;
}

/// A list with commas, which may also be given in several parts.
template <typename Enum>
void add_choices(const Section& add, Text flag, const auto& names, std::set<Enum>& setting, const char* help) {
    add.repeated(flag, fmt::format("{}", fmt::join(names, ",")).c_str(), help,
                 [flag, &names, &setting, chosen = std::set<Enum>()](Text given) mutable {
                     for (Text part : parts_of(given)) {
                         chosen.insert(choice_of<Enum>(flag, names, part));
                     }
                     setting = chosen;
                 });
}

void add_layer_options(const Section& add, BuildSettings& settings) {
    MaterialSettings& material = settings.material;
    const auto later = [](Text) {};
    add.repeated("--layer", "FILE", "A tiling ground texture; give it up to eight times", later);
    add.repeated("--tint", "RRGGBB|auto", "Colour of the layer before it (auto)", later);
    add.repeated("--tile-size", "M|auto", "Ground under one repeat of the layer before it (--detail-size)", later);
    add.number<double>("--detail-size", "M", settings.detail_size_m, "Ground under one repeat of UV2 (4)");
    add.choice<LayerMode>("--layer-mode", layer_mode_names, material.layer_mode,
                          "Gray channels of one texture, or a texture each (packed)");
    add.choice<Blend>("--blend", blend_names, material.blend, "How layers meet (height)");
    add.number<double>("--blend-sharpness", "F", material.blend_sharpness, "Of height blending, 0 to 0.9 (0.5)");
    add.repeated("--palette", "NAME=RRGGBB,...", "Other tints, which a game can switch to",
                 [&](Text given) { material.palettes.push_back(palette_of(given)); });
    add.toggle("--stochastic", material.stochastic, "Hide the layers' repeats, for twice their fetches");
    add.choice<Uv2>("--uv2", uv2_names, settings.uv2, "What the second UV set holds (detail)");
}

void add_weight_options(const Section& add, BuildSettings& settings) {
    MaterialSettings& material = settings.material;
    add.repeated("--splat", "FILE", "The layers' weights in R, G, B and A; up to two (from the rules)",
                 [&](Text given) { material.splats.push_back(path_of("--splat", given)); });
    add.repeated("--weight-map", "FILE|auto", "Gray weights of the layer before it", [](Text) {});
    add.choice<SplatMode>("--splat-mode", splat_mode_names, material.splat_mode, "What painted weights mean (sum)");
    add.repeated("--rule", "RULE|auto", "Where the layer before it goes, like height=10..80,slope=..30", [](Text) {});
    add.toggle("--vertex-weights", material.vertex_weights, "Put the weights in vertex colours, which saves a fetch");
    add.number<double>("--max-weight-error", "E", material.max_weight_error, "Furthest that those may be off (0.1)");
    add.choice<SplatUv>("--splat-uv", splat_uv_names, settings.splat_uv,
                        "From 0 to 1, or about zero (unit, unless the budget needs centred)");
}

void add_shading_options(const Section& add, ShadingSettings& shading) {
    add.choice<Lighting>("--lighting", lighting_names, shading.lighting, "Baked light has shadows (lambert)");
    add.text("--sun", "AZIMUTH,ELEVATION", "Degrees clockwise from the top of the map, and up (315,40)",
             [&](Text given) {
                 const std::vector<std::string> parts = parts_of(given);
                 if (parts.size() != 2) {
                     bad_input("--sun is \"{}\"; give two angles in degrees, like 315,40", given);
                 }
                 shading.sun_degrees = {number_of<double>("--sun", parts[0]), number_of<double>("--sun", parts[1])};
             });
    add.number<double>("--max-shade-error", "E", shading.max_shade_error,
                       "Furthest that baked-vertex may be off (0.1)");
    add.toggle("--flat-shading", shading.flat, "Light each triangle by its own slope");
    add.number<double>("--specular", "F", shading.specular, "Strength of the sun's highlight; try 0.3");
    add.number<double>("--rim", "F", shading.rim, "Strength of the sky's light at grazing angles; try 0.2");
    add.number<double>("--fog", "M", shading.fog_m, "The distance at which fog hides half");
    add.text("--sky-colour,--sky-color", "RRGGBB", "Of fog and rim light (bdd6eb)",
             [&](Text given) { shading.sky_colour = colour_of("--sky-colour", given); });
    add.text("--gradient", "RRGGBB[@M],...", "Colours from the lowest ground to the highest",
             [&](Text given) { shading.gradient = gradient_of(given); });
    add_choices(add, "--bake", baked_map_names, shading.maps, "Maps with a texel for each sample");
}

/// One value for each layer, "auto" where it has none.
std::vector<std::string> values_by_layer(const CLI::App& build, Text flag) {
    const CLI::Option* layer = build.get_option("--layer");
    const CLI::Option* option = build.get_option(flag);
    if (option->count() == layer->count()) {
        return option->results();
    }
    std::vector<std::string> values;
    std::size_t taken = 0;
    bool open = false;
    for (const CLI::Option* given : build.parse_order()) {
        if (given == layer) {
            values.emplace_back("auto");
            open = true;
        } else if (given == option && std::exchange(open, false)) {
            values.back() = option->results().at(taken++);
        }
    }
    if (taken < option->count()) {
        bad_input("{} is given {} times for {} layers; put each after its own --layer, or give one for every layer",
                  flag, option->count(), layer->count());
    }
    return values;
}

} // namespace

void add_look_options(CLI::App& build, BuildSettings& settings) {
    add_layer_options({build, "Layers"}, settings);
    add_weight_options({build, "Weights"}, settings);
    add_shading_options({build, "Shading"}, settings.shading);
    const Section add{build, "Engines"};
    add_choices(add, "--engine", engine_names, settings.engines, "Those to write shaders and scenes for (gles)");
    add.toggle("--collision", settings.collision, "Give the chunks collision in Godot and Unity");
}

std::vector<LayerSettings> parsed_layers(const CLI::App& build) {
    std::vector<LayerSettings> layers;
    for (Text file : build.get_option("--layer")->results()) {
        layers.push_back({path_of("--layer", file)});
    }
    const auto for_each = [&](Text flag, const std::function<void(LayerSettings&, Text)>& take) {
        for (std::size_t i = 0; Text value : values_by_layer(build, flag)) {
            if (LayerSettings& layer = layers[i++]; value != "auto") {
                take(layer, value);
            }
        }
    };
    for_each("--tint", [](LayerSettings& layer, Text text) { layer.tint = colour_of("--tint", text); });
    for_each("--tile-size",
             [](LayerSettings& layer, Text text) { layer.tile_size_m = number_of<double>("--tile-size", text); });
    for_each("--weight-map", [](LayerSettings& layer, Text text) { layer.weight_map = path_of("--weight-map", text); });
    for_each("--rule", [](LayerSettings& layer, Text text) { layer.rule = rule_of(text); });
    return layers;
}

} // namespace terrabake::cli
