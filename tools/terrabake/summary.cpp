#include "summary.hpp"

#include "settings/looks.hpp"
#include "settings/names.hpp"
#include "settings/project.hpp"

namespace terrabake::cli {
namespace {

/// With commas between its thousands.
std::string count_text(std::int64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

std::string of_budget(const std::optional<int>& most) {
    return most ? " of " + count_text(*most) : "";
}

Texts landscape_words(const BuildResult& result) {
    const LandscapeSettings& landscape = result.settings.landscape;
    Texts words;
    for (const auto& [word, is_there] : {std::pair{"water", is_asked(landscape.water)},
                                         {"lava", is_asked(landscape.lava)},
                                         {"grass", landscape.grass.density.has_value()},
                                         {"roads", !landscape.roads.empty()},
                                         {"rivers", !landscape.rivers.empty()},
                                         {"pads", !landscape.pads.empty()}}) {
        words.insert(words.end(), is_there ? 1 : 0, word);
    }
    for (const ScatterReport& model : result.report.scatter) {
        words.push_back(fmt::format("{} x {}", count_text(model.instances), model.name));
    }
    return words;
}

} // namespace

void print_made(const BuildResult& result) {
    const Report& report = result.report;
    const auto [width_m, depth_m] = report.heightmap.size_m.value_or(Double2());
    const Texts words = landscape_words(result);
    fmt::print("{:.6g} x {:.6g} m of ground in {} triangles, within {:.3g} m of the heightmap{}{}.\n", width_m, depth_m,
               count_text(report.levels[0].triangles), report.levels[0].float32.max_error_m,
               words.empty() ? "" : ", with ", fmt::join(words, ", "));
    if (const MaterialReport& material = report.material; material.dropped_weight > 0) {
        const auto [x_m, z_m] = report.heightmap.world_origin_m.value_or(Double2());
        fmt::print("Where many layers meet, up to {:.0f}% of their weight is dropped, at x = {:.0f}, z = {:.0f}.\n",
                   100 * *material.dropped_weight, x_m + material.dropped_at_m[0], z_m + material.dropped_at_m[1]);
    }
    const Budgets& budgets = result.settings.budgets;
    for (const EngineFrames& frames : report.frames.engines) {
        const auto worst = [&](std::int64_t FrameCost::*figure) {
            return std::ranges::max(frames.costs, {}, figure).*figure;
        };
        const auto megabytes = [&](std::int64_t FrameCost::*figure) {
            return std::ceil(static_cast<double>(worst(figure)) / 1e5) / 10;
        };
        fmt::print("Worst view in {}: {}{} draw calls, {}{} triangles, {:.1f}{} MB on the GPU. Download: {:.1f} MB.\n",
                   name_in(engine_titles, choice_of<Engine>("the engine", engine_names, frames.engine)),
                   count_text(worst(&FrameCost::draw_calls)), of_budget(budgets.max_draw_calls),
                   count_text(worst(&FrameCost::triangles)), of_budget(budgets.max_frame_triangles),
                   megabytes(&FrameCost::gpu_bytes),
                   budgets.max_gpu_memory_mb ? fmt::format(" of {}", *budgets.max_gpu_memory_mb) : "",
                   megabytes(&FrameCost::download_bytes));
    }
}

void print_what_next(const BuildResult& result) {
    const std::string folder = result.output.string();
    std::string uses;
    for (const auto& [engine, use] : {std::pair{Engine::godot4, "drag {}shaders/godot4/terrain.tscn into your scene"},
                                      {Engine::godot3, "drag {}shaders/godot3/terrain.tscn into your scene"},
                                      {Engine::three, "import {}shaders/three/terrain.js in your page"},
                                      {Engine::unity, "put {} into your Assets"}}) {
        if (uses.empty() && result.settings.engines.contains(engine)) {
            uses = ", or " + fmt::format(fmt::runtime(use), (result.output / "").generic_string());
        }
    }
    fmt::print("Next: look around with terrabake preview {}{}.\n",
               is_project(result.input) ? result.input.string() : folder, uses);
}

} // namespace terrabake::cli
