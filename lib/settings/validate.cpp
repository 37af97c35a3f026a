#include "settings/validate.hpp"

#include "settings/engines.hpp"
#include "settings/options.hpp"

namespace terrabake {
namespace {

void check_range(const Option& option) {
    for (const double value : option.range || option.is_length ? option.numbers() : std::vector<double>()) {
        if (option.is_length && !(value > 0)) {
            bad_input("{} is {}; give a positive number of metres", option.flag, value);
        }
        const Interval range = option.range.value_or(Interval{shortest_m, longest_m});
        require_range(option.flag.c_str(), value, range.low, range.high);
    }
}

/// Holds each setting to the range that it is declared with.
void check_ranges(BuildSettings settings) {
    for_each_option(settings, check_range);
    if (const auto& size = settings.heightmap.raw_size; size && std::ranges::min(*size) < 2) {
        bad_input("--raw-size is {}x{}; a terrain needs at least 2x2 samples", (*size)[0], (*size)[1]);
    }
    if (const auto& crop = settings.heightmap.crop_m;
        crop && !((*crop)[0] >= 0 && (*crop)[1] >= 0 && (*crop)[2] > 0 && (*crop)[3] > 0)) {
        bad_input("--crop is {}; give X and Z from 0 up, counted from the map's top left corner, and a positive width "
                  "and depth",
                  fmt::join(*crop, ","));
    }
}

void validate_tiles(const BuildSettings& settings) {
    if (settings.lods > 1) {
        bad_input("--hlod makes its own levels of detail; leave out --lods");
    }
    if (settings.max_triangles) {
        bad_input("--max-triangles lets chunks miss their bound, on which the seams of --hlod rely; leave it out, and "
                  "raise --max-error or --pixel-error instead");
    }
    if (!every_engine(settings.engines, &EngineTraits::reads_tiles)) {
        bad_input("Godot 3 cannot stream --hlod, since it cannot safely make meshes in the background; give --engine "
                  "godot4, or --lods in its place");
    }
}

} // namespace

void require(bool holds, const char* message) {
    if (!holds) {
        bad_input("{}", message);
    }
}

void require_range(const char* flag, std::optional<double> value, double least, double most) {
    if (value && !(*value >= least && *value <= most)) {
        bad_input("{} is {}; give a number from {} to {}", flag, *value, least, most);
    }
}

void validate_rule(const char* flag, const Rule& rule) {
    for (const RuleRange& range : {rule.height_m, rule.slope_degrees, rule.curvature_degrees, rule.shore_m}) {
        require_range(flag, range.from, -1e8, 1e8);
        require_range(flag, range.to, -1e8, 1e8);
        require_range(fmt::format("{}'s fade", flag).c_str(), range.fade, 0, 1e8);
        if (range.from && range.to && *range.from >= *range.to) {
            bad_input("{}: the range {}..{} is empty; put the lower end first", flag, *range.from, *range.to);
        }
    }
    const auto require_part = [&](const char* part, std::optional<double> value, double least, double most) {
        require_range(fmt::format("{}'s {}", flag, part).c_str(), value, least, most);
    };
    for (const auto end : {&RuleRange::from, &RuleRange::to, &RuleRange::fade}) {
        require_part("aspect", rule.aspect_degrees.*end, end == &RuleRange::fade ? 0 : -360, 360);
        require_part("shore", rule.shore_m.*end, 0, 1000);
    }
    if (const auto& [from, to, fade] = rule.aspect_degrees;
        from.has_value() != to.has_value() || (from && from == to)) {
        bad_input("{}: an aspect needs two ends, clockwise from north; slopes that face north are aspect=315..45",
                  flag);
    }
    require_part("noise", rule.noise, 0, 100);
    require_part("size of noise", rule.noise_size_m, 0.1, 1e5);
}

void validate(const BuildSettings& settings) {
    if (settings.output_dir.empty()) {
        bad_input("--output is empty; name the folder to write");
    }
    check_ranges(settings);
    validate_look(settings);
    if (settings.mask_error_m && settings.detail_mask.empty()) {
        bad_input("--mask-error has no mask to apply to; add --detail-mask FILE");
    }
    if (mask_error_m(settings) > max_error_m(settings)) {
        bad_input("--mask-error {} is above --max-error {}; a mask can only tighten the bound", mask_error_m(settings),
                  max_error_m(settings));
    }
    require(settings.collision || !settings.collision_distance_m, "--collision-distance needs --collision");
    require(settings.hlod || !settings.archive, "--archive holds the tiles of --hlod; add --hlod, or leave it out");
    validate_landscape(settings);
    if (settings.hlod) {
        validate_tiles(settings);
    }
}

void validate(const CheckSettings& settings) {
    BuildSettings shared;
    shared.budgets = settings.budgets;
    shared.max_error_m = settings.max_error_m;
    shared.pixel_error = settings.pixel_error.value_or(shared.pixel_error);
    shared.heightmap = settings.heightmap.file.empty() ? HeightmapSettings() : settings.heightmap;
    check_ranges(shared);
    require_range("--max-triangles", settings.max_triangles, 1, 1e9);
    require_range("--splat-texels", settings.splat_texels, 1, 1 << 20);
    require_range("--layer-texels", settings.layer_texels, 1, 1 << 20);
    require_range("--layer-scale", settings.layer_scale, 1e-6, 1e6);
}

void validate(const HeightmapSettings& heightmap, std::optional<double> max_error_m) {
    BuildSettings shared;
    shared.heightmap = heightmap;
    shared.max_error_m = max_error_m;
    check_ranges(shared);
}

void validate_threads(std::optional<int> threads) {
    BuildSettings shared;
    shared.threads = threads;
    check_ranges(shared);
}

} // namespace terrabake
