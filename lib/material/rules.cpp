#include "material/rules.hpp"

#include "base/noise.hpp"
#include "material/relief.hpp"

namespace terrabake {
namespace {

/// `value` is worked out only if the range has an end. It counts as `stray` fades more.
double presence_within(const RuleRange& range, double stray, const auto& value) {
    if (!range.from && !range.to) {
        return 1;
    }
    const double here = value() + stray * *range.fade;
    const auto past = [&](double end) { return smooth_ramp(here, end - *range.fade / 2, end + *range.fade / 2); };
    return (range.from ? past(*range.from) : 1) * (range.to ? 1 - past(*range.to) : 1);
}

/// A place, with the slope and the curvature that a rule has asked for, since several may ask.
struct Site {
    const Heightfield& field;
    double x_m = 0;
    double z_m = 0;
    const Raster<float>& shore_m;
    std::optional<double> slope_degrees{};
    std::optional<double> curvature_degrees{};
};

/// Level ground faces no way, so it is in no range.
double aspect_presence(const Site& site, const RuleRange& range, double stray) {
    if (!range.from || !range.to) {
        return 1;
    }
    const auto [x, z] = gradient(site.field, site.x_m, site.z_m);
    const double width = *range.to - *range.from + (*range.to < *range.from ? 360 : 0);
    const double aspect = std::atan2(-x, z) * degrees_per_radian + stray * *range.fade;
    const double off = std::abs(std::remainder(aspect - *range.from - width / 2, 360));
    const double faces = width >= 360 ? 1 : 1 - smooth_ramp(2 * off, width - *range.fade, width + *range.fade);
    return faces * smooth_ramp(std::sqrt(x * x + z * z), 0.02, 0.08);
}

/// From -1 to 1. All rules share the pattern, so that two layers which meet at a border stray together.
double border_noise(double x, double z) {
    return std::clamp(1.4 * noise(x, z, 71) + 0.7 * noise(2.3 * z, 2.3 * x, 72) + 0.35 * noise(5.1 * x, 5.1 * z, 73),
                      -1.0, 1.0);
}

double presence_at(Site& site, const Rule& rule) {
    if (rule.is_nowhere) {
        return 0;
    }
    const auto once = [&](std::optional<double>& known, const auto& measure) {
        return known ? *known : known.emplace(measure(site.field, site.x_m, site.z_m));
    };
    const auto shore_m = [&] {
        return texel_between(site.shore_m, site.x_m / spacing_x_m(site.field), site.z_m / spacing_z_m(site.field), 0);
    };
    const double stray =
        rule.noise > 0 ? rule.noise * border_noise(site.x_m / rule.noise_size_m, site.z_m / rule.noise_size_m) : 0;
    return presence_within(rule.height_m, stray, [&] { return surface_m(site.field, site.x_m, site.z_m); }) *
           presence_within(rule.slope_degrees, stray, [&] { return once(site.slope_degrees, slope_degrees); }) *
           presence_within(rule.curvature_degrees, stray,
                           [&] { return once(site.curvature_degrees, curvature_degrees); }) *
           aspect_presence(site, rule.aspect_degrees, stray) * presence_within(rule.shore_m, stray, shore_m);
}

} // namespace

Rule with_fades(Rule rule, Interval heights_m) {
    rule.height_m.fade = rule.height_m.fade.value_or(0.08 * (heights_m.high - heights_m.low));
    rule.slope_degrees.fade = rule.slope_degrees.fade.value_or(14);
    rule.curvature_degrees.fade = rule.curvature_degrees.fade.value_or(4);
    rule.aspect_degrees.fade = rule.aspect_degrees.fade.value_or(45);
    rule.shore_m.fade = rule.shore_m.fade.value_or(4);
    // No place is nearer than 0, so the layer is whole at the water's edge.
    rule.shore_m.from = rule.shore_m.from == 0 ? std::nullopt : rule.shore_m.from;
    return rule;
}

double shore_reach_m(const Rule& rule) {
    const auto [from, to, fade] = with_fades(rule, {}).shore_m;
    return from || to ? std::max(from.value_or(0), to.value_or(0)) + fade.value() * (0.5 + rule.noise) + 1 : 0;
}

double rule_presence(const Heightfield& field, const Rule& rule, double x_m, double z_m, const Raster<float>& shore_m) {
    Site site{field, x_m, z_m, shore_m};
    return presence_at(site, rule);
}

std::vector<std::optional<Rule>> rules_of(const MaterialSettings& settings, Interval heights_m, bool painted) {
    const double relief_m = heights_m.high - heights_m.low;
    const RuleRange gentle{{}, 35};
    std::vector<std::optional<Rule>> rules{{}, Rule{{}, {35}}};
    if (relief_m > 0) {
        rules.emplace_back(Rule{{{}, heights_m.low + 0.09 * relief_m}, gentle});
        rules.emplace_back(Rule{{heights_m.low + 0.75 * relief_m}, gentle});
    }
    rules.resize(settings.layers.size());
    for (std::size_t i = 0; i < rules.size(); ++i) {
        std::optional<Rule>& rule = rules[i];
        rule = settings.layers[i].rule || painted ? settings.layers[i].rule : rule;
        rule = rule ? std::optional(with_fades(*rule, heights_m)) : rule;
    }
    return rules;
}

Weights weights_by_rule(const Heightfield& field, std::span<const std::optional<Rule>> rules, double x_m, double z_m,
                        const Raster<float>& shore_m) {
    Site site{field, x_m, z_m, shore_m};
    Weights masks{};
    for (std::size_t i = 1; i < rules.size(); ++i) {
        if (const std::optional<Rule>& rule = rules[i]) {
            masks[i] = presence_at(site, *rule);
        }
    }
    return stacked(masks, static_cast<int>(rules.size()));
}

Weights with_rules(Weights painted, const Heightfield& field, std::span<const std::optional<Rule>> rules, double x_m,
                   double z_m, const Raster<float>& shore_m) {
    Site site{field, x_m, z_m, shore_m};
    for (std::size_t i = 1; i < rules.size(); ++i) {
        const std::optional<Rule>& rule = rules[i];
        const double presence = rule ? presence_at(site, *rule) : 0;
        for (double& under : std::span(painted).first(i)) {
            painted[i] += under * presence;
            under -= under * presence;
        }
    }
    return painted;
}

} // namespace terrabake
