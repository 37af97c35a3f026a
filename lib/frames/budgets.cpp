#include "frames/budgets.hpp"

#include "frames/advice.hpp"
#include "settings/features.hpp"
#include "settings/names.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

struct FrameBudget {
    const char* key;
    const char* flag;
    FrameLimit limit;
};

std::vector<FrameBudget> budgets_in_force(const Budgets& budgets) {
    std::vector<FrameBudget> all{
        {"draw_calls", "--max-draw-calls", {&FrameCost::draw_calls, 1.0 * budgets.max_draw_calls.value_or(-1)}},
        {"frame_triangles",
         "--max-frame-triangles",
         {&FrameCost::triangles, 1.0 * budgets.max_frame_triangles.value_or(-1)}},
        {"gpu_memory_mb", "--max-gpu-memory", {&FrameCost::gpu_bytes, budgets.max_gpu_memory_mb.value_or(-1)}}};
    std::erase_if(all, [](const FrameBudget& budget) { return budget.limit.most < 0; });
    return all;
}

/// Such as "+x -z".
std::string direction_text(const Double3& ahead) {
    const auto along = [](double part, const char* axis) {
        return part == 0 ? "" : fmt::format(" {}{}", part > 0 ? '+' : '-', axis);
    };
    return (along(ahead[0], "x") + along(ahead[2], "z")).substr(1);
}

EngineFrames frames_in(const FrameScene& scene, std::span<const FrameCamera> cameras, const FrameSettings& settings) {
    EngineFrames frames{name_in(engine_names, scene.engine), frame_costs(scene, cameras, settings)};
    const auto parts_at_worst = [&](std::int64_t FrameCost::*figure) {
        return frame_parts(scene, cameras[std::ranges::max_element(frames.costs, {}, figure) - frames.costs.begin()],
                           settings);
    };
    frames.parts = parts_at_worst(&FrameCost::draw_calls);
    const std::vector<FramePart> by_triangles = parts_at_worst(&FrameCost::triangles);
    const std::vector<FramePart> by_memory = parts_at_worst(&FrameCost::gpu_bytes);
    for (std::size_t i = 0; i < frames.parts.size(); ++i) {
        FrameCost& cost = frames.parts[i].cost;
        cost.triangles = by_triangles[i].cost.triangles;
        cost.shadow_triangles = by_triangles[i].cost.shadow_triangles;
        cost.gpu_bytes = by_memory[i].cost.gpu_bytes;
    }
    return frames;
}

void judge_fetches(FrameVerdict& verdict, const FrameSubject& subject, int most) {
    verdict.budgets.emplace_back("fetches", most);
    if (const auto& [material, fetches] = subject.most_fetches; fetches > most) {
        const bool is_ground = material == "terrain" || material == "cliff";
        verdict.failures.push_back(
            {"fetches", "the terrain", 0, subject.places_m.front(), 1.0 * fetches, 1.0 * most,
             fmt::format("each pixel of the material {} takes {} texture fetches, over --max-fetches {}", material,
                         fetches, most),
             is_ground
                 ? fmt::format("leave out {}--stochastic or some of the layers' maps, or give the layers one tile size",
                               material == "cliff" ? "--triplanar, " : "")
                 : "give it fewer maps or effects"});
    }
}

} // namespace

FrameVerdict judge_frames(const FrameSubject& subject, const Budgets& budgets, std::optional<double> pixel_error) {
    FrameVerdict verdict;
    FrameReport& report = verdict.report;
    report.camera_height_m = budgets.camera_height_m.value_or(default_camera_height_m);
    report.view_distance_m = budgets.view_distance_m;
    report.pixel_error = pixel_error;
    report.cameras = cameras_over(subject.places_m, report.camera_height_m);
    report.shadow_distance_m = budgets.shadow_distance_m.value_or(default_shadow_distance_m);
    if (std::ranges::any_of(subject.scenes, [](const FrameScene& scene) { return scene.towards_sun.has_value(); })) {
        report.shadow_cascades = budgets.shadow_cascades.value_or(default_shadow_cascades);
    }
    const FrameSettings settings{.view_distance_m = budgets.view_distance_m.value_or(HUGE_VAL),
                                 .pixel_error = pixel_error.value_or(0),
                                 .grass_distance_m = subject.scenes.front().grass.far_m,
                                 .shadow_distance_m = report.shadow_distance_m,
                                 .shadow_cascades = report.shadow_cascades};
    for (const FrameScene& scene : subject.scenes) {
        report.engines.push_back(frames_in(scene, report.cameras, settings));
    }
    for (const auto& [key, flag, limit] : budgets_in_force(budgets)) {
        verdict.budgets.emplace_back(key, limit.most);
        const WorstView worst = worst_view(report, limit.figure);
        const double value = value_in(worst.cost, limit);
        if (value <= limit.most) {
            continue;
        }
        const auto& [eye_m, ahead] = worst.camera;
        const std::string message = fmt::format(
            "the view from ({:.2f}, {:.2f}, {:.2f}){} takes {} in {}, over {} {}", eye_m[0] + subject.origin_m[0],
            eye_m[1], eye_m[2] + subject.origin_m[1],
            limit.figure == &FrameCost::gpu_bytes ? "" : " towards " + direction_text(ahead), cost_text(value, limit),
            name_in(engine_titles, choice_of<Engine>("the engine", engine_names, worst.engine)), flag, limit.most);
        verdict.failures.push_back({key, "the terrain", 0, eye_m, value, limit.most, message,
                                    frame_advice(subject.scenes, report, settings, limit)});
    }
    if (budgets.max_fetches) {
        judge_fetches(verdict, subject, *budgets.max_fetches);
    }
    return verdict;
}

} // namespace terrabake
