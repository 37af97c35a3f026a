#include "frames/advice.hpp"

#include "settings/engines.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace terrabake {
namespace {

// Beyond these, a game would rather change its meshes.
constexpr double coarsest_pixel_error = 16;
constexpr double shortest_view_m = 100;
constexpr double shortest_grass_m = 10;
constexpr double shortest_shadows_m = 30;

/// A setting, and the values to try for it, the mildest first.
struct Remedy {
    const char* flag;
    double FrameSettings::*setting; ///< null for --compress-textures
    std::vector<double> values;
};

struct Trial {
    FrameSettings settings;
    std::string flags{};
    double worst = 0;
};

/// Ten round numbers for each power of ten, from `low` to `high` but for `now`, the nearest to that first.
std::vector<double> round_values(double low, double high, double now) {
    std::vector<double> values;
    for (std::int64_t scale = 1; scale < 1'000'000'000; scale *= 10) {
        for (const int step : {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}) {
            if (const double value = static_cast<double>(step * scale) / 100;
                value >= low && value <= high && value != now) {
                values.push_back(value);
            }
        }
    }
    if (now > low) {
        std::ranges::reverse(values);
    }
    return values;
}

std::vector<Remedy> remedies_for(const FrameScene& scene, const FrameSettings& now, bool is_memory) {
    std::vector<Remedy> remedies;
    if (!scene.tiles.empty()) {
        remedies.push_back({"--pixel-error", &FrameSettings::pixel_error,
                            round_values(now.pixel_error, coarsest_pixel_error, now.pixel_error)});
    }
    remedies.push_back({"--grass-distance", &FrameSettings::grass_distance_m,
                        round_values(shortest_grass_m, now.grass_distance_m, now.grass_distance_m)});
    if (!is_memory) {
        Box bounds_m = scene.tiles.empty() ? Box() : scene.tiles.front().bounds_m;
        for (const FrameMesh& mesh : scene.meshes) {
            bounds_m = joined(bounds_m, mesh.bounds_m);
        }
        const double far_m = std::min(now.view_distance_m, distance_m(bounds_m.min, bounds_m.max));
        remedies.push_back(
            {"--view-distance", &FrameSettings::view_distance_m, round_values(shortest_view_m, far_m, far_m)});
        if (now.shadow_cascades > 0) {
            remedies.push_back({"--shadow-distance", &FrameSettings::shadow_distance_m,
                                round_values(shortest_shadows_m, now.shadow_distance_m, now.shadow_distance_m)});
        }
    } else if (scene.is_ours) {
        if (std::ranges::none_of(scene.textures, &FrameTexture::compressed)) {
            remedies.push_back({"--compress-textures", nullptr, {1}});
        }
        // A smaller map would be cut into other pieces.
        if (std::ranges::none_of(scene.textures, &FrameTexture::with_tiles)) {
            remedies.push_back(
                {"--max-texture-size", &FrameSettings::max_texture_side, {8192, 4096, 2048, 1024, 512, 256}});
        }
    }
    std::erase_if(remedies, [](const Remedy& remedy) { return remedy.values.empty(); });
    return remedies;
}

Trial with_value(Trial trial, const Remedy& remedy, double value) {
    trial.flags += fmt::format("{}{}", trial.flags.empty() ? "" : " ", remedy.flag);
    if (remedy.setting == nullptr) {
        trial.settings.compress_textures = true;
    } else {
        trial.settings.*remedy.setting = value;
        trial.flags += fmt::format(" {}", value);
    }
    return trial;
}

/// The first of `count` ever stronger trials that keeps `most`, by halving; or else the last.
Trial mildest(std::size_t count, double most, const std::function<Trial(std::size_t)>& run) {
    std::size_t high = count - 1;
    Trial best = run(high);
    for (std::size_t low = 0; best.worst <= most && low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (Trial trial = run(middle); trial.worst <= most) {
            best = std::move(trial);
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return best;
}

/// What would lighten one part, but needs another bake, and so is not tried.
std::string untried_way(std::span<const FrameScene> scenes, const ScenePart& part, const FrameLimit& limit) {
    const FrameScene& scene = scenes.front();
    const bool is_calls = limit.figure == &FrameCost::draw_calls;
    if (!scene.is_ours) {
        return is_calls ? "merge its meshes" : "simplify its meshes";
    }
    switch (part.kind) {
    case PartKind::liquid:
        if (!scene.tiles.empty()) {
            return "raise --pixel-error";
        }
        return is_calls ? fmt::format("raise --{}-chunk-size", part.name) : "raise --max-error";
    case PartKind::grass:
        return is_calls ? "lower --grass-distance" : "lower --grass-density or --grass-distance";
    case PartKind::model:
        return is_calls                                ? "give it fewer materials, or scatter fewer kinds"
               : limit.figure == &FrameCost::gpu_bytes ? "lower --max-texture-size"
                                                       : "lower its --scatter-detail";
    default:
        if (scene.tiles.empty() &&
            std::ranges::all_of(scenes, [](const FrameScene& each) { return traits_of(each.engine).reads_tiles; })) {
            return "build with --hlod";
        }
        return is_calls ? "raise --chunk-size" : "raise --max-error";
    }
}

/// Names the part that takes most of the worst view, unless it is the only one.
std::string way_for_heaviest(std::span<const FrameScene> scenes, const FrameReport& frames, const FrameLimit& limit) {
    const std::vector<FramePart>& parts =
        std::ranges::find(frames.engines, worst_view(frames, limit.figure).engine, &EngineFrames::engine)->parts;
    const auto heaviest =
        std::ranges::max_element(parts, {}, [&](const FramePart& one) { return one.cost.*limit.figure; });
    const ScenePart& part = scenes.front().parts[heaviest - parts.begin()];
    const std::string way = untried_way(scenes, part, limit);
    return parts.size() == 1 ? way
                             : fmt::format("the {}{} takes {}, so {}", part.kind == PartKind::model ? "model " : "",
                                           part.name, cost_text(value_in(heaviest->cost, limit), limit), way);
}

} // namespace

double value_in(const FrameCost& cost, const FrameLimit& limit) {
    return static_cast<double>(cost.*limit.figure) / (limit.figure == &FrameCost::gpu_bytes ? 1e6 : 1);
}

std::string cost_text(double value, const FrameLimit& limit) {
    if (limit.figure == &FrameCost::gpu_bytes) {
        return fmt::format("{:.2f} MB", std::ceil(value * 100) / 100);
    }
    return fmt::format("{:.0f} {}{}", value, limit.figure == &FrameCost::draw_calls ? "draw call" : "triangle",
                       value == 1 ? "" : "s");
}

std::string frame_advice(std::span<const FrameScene> scenes, const FrameReport& frames, const FrameSettings& settings,
                         const FrameLimit& limit) {
    const auto measured = [&](Trial trial) {
        for (const FrameScene& scene : scenes) {
            for (const FrameCost& cost : frame_costs(scene, frames.cameras, trial.settings)) {
                trial.worst = std::max(trial.worst, value_in(cost, limit));
            }
        }
        return trial;
    };
    const auto text_of = [&](const Trial& trial) {
        return fmt::format("{} ({})", trial.flags, cost_text(trial.worst, limit));
    };
    const double worst = value_in(worst_view(frames, limit.figure).cost, limit);
    std::vector<std::string> ways;
    std::vector<Remedy> helpful;
    for (const Remedy& remedy : remedies_for(scenes.front(), settings, limit.figure == &FrameCost::gpu_bytes)) {
        const Trial trial = mildest(remedy.values.size(), limit.most, [&](std::size_t step) {
            return measured(with_value({settings}, remedy, remedy.values[step]));
        });
        if (trial.worst <= limit.most) {
            ways.push_back(text_of(trial));
        }
        if (trial.worst < worst) {
            helpful.push_back(remedy);
        }
    }
    std::string other = way_for_heaviest(scenes, frames, limit);
    if (ways.empty() && !helpful.empty()) {
        // All of them at once, each the same fraction of its way.
        constexpr std::size_t steps = 32;
        const Trial trial = mildest(steps, limit.most, [&](std::size_t step) {
            Trial all{settings};
            for (const Remedy& remedy : helpful) {
                all = with_value(all, remedy, remedy.values[((step + 1) * remedy.values.size() - 1) / steps]);
            }
            return measured(all);
        });
        if (trial.worst > limit.most) {
            return fmt::format("{}, since not even {} meets it", other, text_of(trial));
        }
        ways.push_back(text_of(trial));
    }
    if (ways.empty()) {
        return other;
    }
    return fmt::format("{}. Otherwise, it is met with {}", other, fmt::join(ways, ", or with "));
}

} // namespace terrabake
