#include "display.hpp"

#include "summary.hpp"

#include "scatter/batches.hpp"
#include "settings/names.hpp"
#include "settings/project_words.hpp"
#include "settings/values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace terrabake::cli {
namespace {

/// A column for each model. `texels` ends the names of the two UV rows.
void print_models(const char* corner, const std::vector<ModelReport>& models,
                  const std::array<std::string, 2>& texels) {
    const auto print_row = [&](const std::string& label, const std::function<std::string(const ModelReport&)>& cell) {
        fmt::print("{:<32}", label);
        for (const ModelReport& model : models) {
            fmt::print("{:>{}}", cell(model), std::max<std::size_t>(model.name.size() + 2, 10));
        }
        fmt::print("\n");
    };
    const auto print_figure = [&](const std::string& label, double StorageReport::*figure, int decimals) {
        print_row(label, [&](const ModelReport& model) {
            const double value = model.figures.*figure;
            return std::isnan(value) ? "-" : std::isinf(value) ? "overflow" : fmt::format(" {:.{}f}", value, decimals);
        });
    };
    print_row(corner, [](const ModelReport& model) { return model.name; });
    print_figure("vertical error (m)", &StorageReport::max_error_m, 4);
    print_figure("position error (m)", &StorageReport::position_error_m, 4);
    print_figure("seam gap (m)", &StorageReport::seam_gap_m, 4);
    print_figure(fmt::format("splat UV error ({})", texels[0]), &StorageReport::splat_uv_error_texels, 2);
    print_figure(fmt::format("layer UV error ({})", texels[1]), &StorageReport::detail_uv_error_texels, 2);
}

void print_tile_levels(const std::vector<TileLevelReport>& levels) {
    if (!levels.empty()) {
        fmt::print("\n{:<8}{:>6}{:>12}{:>12}{:>12}{:>15}{:>15}\n", "size (m)", "tiles", "triangles", "MB", "bound (m)",
                   "max error (m)", "not in halves");
    }
    for (const TileLevelReport& level : levels) {
        fmt::print("{:<8g}{:>6}{:>12}{:>12.2f}{:>12.4f}{:>15.4f}{:>15}\n", level.size_m, level.tiles, level.triangles,
                   static_cast<double>(level.bytes) / 1e6, level.bound_m, level.max_error_m, level.float32_vertices);
    }
}

/// Rounded up, so that the figure can be given as a budget.
std::string megabytes(std::int64_t bytes) {
    return fmt::format("{:.2f}", std::ceil(static_cast<double>(bytes) / 1e4) / 100);
}

void print_frames(const FrameReport& frames) {
    const auto print_row = [](const std::string& label, const auto& calls, const auto& triangles,
                              const std::string& memory, const std::string& download) {
        std::string row = fmt::format("{:<20}{:>12}{:>12}{:>18}{:>16}", label, calls, triangles, memory, download);
        fmt::print("{}\n", row.erase(row.find_last_not_of(' ') + 1));
    };
    fmt::print("\n");
    print_row(fmt::format("worst of {} views", frames.cameras.size()), "draw calls", "triangles", "GPU memory (MB)",
              "download (MB)");
    for (const EngineFrames& engine : frames.engines) {
        const auto worst = [&](std::int64_t FrameCost::*figure) { return std::ranges::max(engine.costs, {}, figure); };
        const FrameCost by_calls = worst(&FrameCost::draw_calls);
        const FrameCost by_triangles = worst(&FrameCost::triangles);
        print_row(engine.engine, by_calls.draw_calls, by_triangles.triangles,
                  megabytes(worst(&FrameCost::gpu_bytes).gpu_bytes), megabytes(by_calls.download_bytes));
        for (const auto& [name, cost] : engine.parts.size() > 1 ? engine.parts : std::vector<FramePart>()) {
            print_row("  " + name, cost.draw_calls, cost.triangles, megabytes(cost.gpu_bytes), "");
        }
        if (by_calls.shadow_draw_calls > 0) {
            print_row("  of that, shadows", by_calls.shadow_draw_calls, by_triangles.shadow_triangles, "", "");
        }
    }
}

void print_report(const Report& report) {
    fmt::print("{:<6}{:>8}{:>12}{:>12}{:>12}{:>15}{:>15}\n", "level", "chunks", "triangles", "vertices", "bound (m)",
               "max error (m)", "RMS error (m)");
    for (std::size_t i = 0; i < report.levels.size(); ++i) {
        const LevelReport& level = report.levels[i];
        fmt::print("{:<6}{:>8}{:>12}{:>12}{:>12.4f}{:>15.4f}{:>15.4f}\n", i, report.chunks, level.triangles,
                   level.vertices, level.bound_m, level.float32.max_error_m, level.rms_error_m);
    }
    print_tile_levels(report.tile_levels);
    fmt::print("\n");
    const LevelReport& finest = report.levels.front();
    print_models(
        "level 0 on",
        {{"float", finest.float32}, {"half_nearest", finest.half_nearest}, {"half_truncated", finest.half_truncated}},
        {fmt::format("texels of {}", report.splat_texels[0]), fmt::format("texels of {}", report.detail_texels[0])});
    const MaterialReport& material = report.material;
    fmt::print("\ntexture fetches: {}{}{}, shader bytes:", material.texture_fetches,
               material.cliff_fetches > 0 ? fmt::format(" ({} on cliffs)", material.cliff_fetches) : "",
               material.far_fetches > 0 ? fmt::format(", {} far off", material.far_fetches) : "");
    for (const auto& [engine, bytes] : material.shader_bytes) {
        fmt::print(" {} {}", engine, bytes);
    }
    for (const CompressionReport& texture : report.compressed_textures) {
        fmt::print("\n{} as ASTC: {:.2f} MB; steps off in each channel: {:.1f} rms, {} at most", texture.file,
                   static_cast<double>(texture.bytes) / 1e6, fmt::join(texture.rms_error_steps, "/"),
                   fmt::join(texture.max_error_steps, "/"));
    }
    for (const auto& [name, paint] : {std::pair{"weights", finest.vertex_weights}, {"shade", finest.vertex_shade}}) {
        fmt::print("{}", paint ? fmt::format("\n{} in vertex colours: up to {:.3f} off", name, paint->max_error) : "");
    }
    for (const auto& [name, count] : {std::pair{"triangles of water and lava", report.liquid_triangles},
                                      {"tufts of grass", report.grass_instances}}) {
        fmt::print("{}", count > 0 ? fmt::format("\n{}: {}", name, count) : "");
    }
    for (const ScatterReport& model : report.scatter) {
        fmt::print("\nscattered {}: {}", model.name, model.instances);
        fmt::print("{}", model.distance_m < endless_m ? fmt::format(", up to {:.0f} m", model.distance_m) : "");
        for (const ModelLevelReport& level : model.levels) {
            fmt::print("\n  {:<8} from {:4.0f} m: {:5} triangles, cover {:.2f} from the side and {:.2f} from above",
                       level.name, level.from_m, level.triangles, level.side_cover, level.top_cover);
        }
    }
    fmt::print("\n");
    print_frames(report.frames);
    fmt::print("\n");
}

std::string work_text(const WorkReport& work) {
    return work.written_files == 0
               ? "up to date"
               : fmt::format("chunks meshed: {}, files written: {}", work.meshed_chunks, work.written_files);
}

std::vector<std::string> in_words_of(const std::filesystem::path& input, std::vector<std::string> texts,
                                     const Flags& flags) {
    for (std::string& text : texts) {
        text = is_project(input) ? in_project_words(text, flags) : text;
    }
    return texts;
}

std::string on_target(const CheckReport& report) {
    return name_in(target_phrases, choice_of<Target>("the target", target_names, report.target));
}

void print_check_table(const CheckReport& report) {
    fmt::print("chunks: {}, levels: {}, triangles: {} (up to {} a chunk), vertices on seams: {}\n\n", report.chunks,
               report.levels, report.triangles, report.most_triangles, report.shared_vertices);
    print_models("", report.models, {"texels", "texels"});
    if (report.grass_gap_m) {
        fmt::print("\ngrass stands within {:.4f} m of the ground {}\n", *report.grass_gap_m, on_target(report));
    }
    print_frames(report.frames);
    if (report.failures.empty()) {
        fmt::print("\n{} {}.\n",
                   report.budgets.empty() ? "No budget is set, and nothing overflows" : "Within every budget",
                   on_target(report));
    }
}

} // namespace

void print_error(const std::filesystem::path& input, const std::string& message, const Flags& flags, bool named) {
    std::fflush(stdout);
    fmt::print(stderr, "terrabake: {}\n",
               is_project(input)                               ? project_error(input, message, flags)
               : named && !message.starts_with(input.string()) ? input.string() + ": " + message
                                                               : message);
}

void print_result(const BuildResult& result, Printing printing, const Flags& flags, bool named) {
    const Report& report = result.report;
    const bool is_alone = printing == Printing::summary || printing == Printing::tables;
    const bool is_measured = !report.levels.empty();
    if (is_measured && printing == Printing::tables) {
        print_report(report);
    }
    if (is_measured && is_alone) {
        print_made(result);
    }
    if (result.status != 0) {
        print_error(result.input, result.error, flags, named);
    } else if (is_alone || printing == Printing::lines) {
        fmt::print("{}: {}{}\n", result.output.string(),
                   is_measured && !is_alone ? fmt::format("{} triangles, ", report.levels[0].triangles) : "",
                   work_text(report.work));
        if (is_measured && is_alone && report.work.written_files > 0) {
            print_what_next(result);
        }
        print_warnings(in_words_of(result.input, report.warnings, flags), is_alone ? "" : result.input.string() + ": ");
    }
}

void print_summary(std::span<const BuildResult> results, Printing printing) {
    if (printing == Printing::json) {
        fmt::print("{}", results_json(results));
    } else if (printing == Printing::lines) {
        std::string failed;
        for (const BuildResult& result : results) {
            failed += result.status == 0 ? "" : (failed.empty() ? "; failed: " : ", ") + result.input.string();
        }
        fmt::print("{} of {} built{}\n", std::ranges::count(results, 0, &BuildResult::status), results.size(), failed);
    }
}

void print_warnings(const std::vector<std::string>& warnings, const std::string& about) {
    std::fflush(stdout);
    for (const std::string& warning : warnings) {
        fmt::print(stderr, "terrabake: warning: {}{}\n", about, warning);
    }
}

void print_timing(const std::string& stage, double seconds) {
    fmt::print(stderr, "{:9.3f} s  {}\n", seconds, stage);
}

void print_next_step(const NewProject& project) {
    if (!project.left_out.empty()) {
        fmt::print("Left out:\n- {}\n", fmt::join(in_words_of(project.file, project.left_out, {}), "\n- "));
    }
    fmt::print("Wrote {0}. {1}: terrabake build {0}\n", project.file.string(),
               project.wanted.empty() ? "Next"
                                      : fmt::format("Fill in its {}, and then", fmt::join(project.wanted, " and ")));
    print_warnings(in_words_of(project.file, project.warnings, {}));
}

void print_written(const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& file : files) {
        fmt::print("{}\n", file.string());
    }
}

void print_check(const CheckResult& result, const Flags& flags, bool several) {
    const CheckReport& report = result.report;
    const std::string input = result.input.string();
    const std::string about = several ? input + ": " : "";
    if (several) {
        fmt::print("{}{}\n", about,
                   !result.error.empty() ? "not checked"
                   : result.status != 0  ? "failed " + on_target(report)
                                         : fmt::format("passed {}{}", on_target(report),
                                                      report.budgets.empty() ? ", with no budget set" : ""));
    } else if (result.error.empty()) {
        print_check_table(report);
    }
    print_warnings(in_words_of(result.input, report.warnings, flags), about);
    if (!result.error.empty()) {
        print_error(result.input, result.error, flags, several);
    }
    constexpr std::ptrdiff_t most_named = 5;
    for (auto first = report.failures.begin(); first != report.failures.end();) {
        const auto end = std::find_if(first, report.failures.end(),
                                      [&](const Failure& failure) { return failure.figure != first->figure; });
        std::for_each_n(first, std::min(end - first, most_named), [&](const Failure& failure) {
            print_error(result.input, failure.message + "; " + failure.advice, flags, several);
        });
        if (end - first > most_named) {
            fmt::print(stderr, "terrabake: and {} more like that; --json lists them all\n", end - first - most_named);
        }
        first = end;
    }
}

void print_check_summary(std::span<const CheckResult> results) {
    if (results.size() > 1) {
        fmt::print("{} of {} passed\n", std::ranges::count(results, 0, &CheckResult::status), results.size());
    }
}

void print_info(const HeightmapInfo& info, bool as_json) {
    if (as_json) {
        fmt::print("{}", info_json(info));
        return;
    }
    const auto line = [](const char* label, const std::string& text) { fmt::print("{:<12}{}\n", label, text); };
    line("format", info.format + (info.tiles > 1 ? fmt::format(", {} tiles", info.tiles) : ""));
    line("type", info.type + (info.byte_order.empty() ? "" : ", " + info.byte_order + "-endian"));
    line("samples",
         fmt::format("{} x {}{}", info.columns, info.rows,
                     info.whole_samples ? fmt::format(", of {}", fmt::join(*info.whole_samples, " x ")) : ""));
    line("size", info.size_m ? fmt::format("{:.7g} x {:.7g} m", (*info.size_m)[0], (*info.size_m)[1])
                             : "not stated; give --size");
    line("values", fmt::format("{:.7g} to {:.7g}", info.values[0], info.values[1]));
    line("heights", info.heights_m ? fmt::format("{:.7g} to {:.7g} m", (*info.heights_m)[0], (*info.heights_m)[1])
                                   : "not stated; give --height");
    if (info.bits_used) {
        line("bits used", std::to_string(*info.bits_used));
    }
    if (info.step_m) {
        line("step", fmt::format("{:.4g} m", *info.step_m));
    }
    line("voids", std::to_string(info.voids));
    if (info.crs) {
        // WKT is for programs.
        const bool is_code = info.crs->find('[') == std::string::npos;
        line("system", info.crs_name.value_or("") + (is_code ? " (" + *info.crs + ")" : ""));
    }
    if (info.origin) {
        line("origin", fmt::format("{:.12g} east, {:.12g} north", (*info.origin)[0], (*info.origin)[1]));
    }
    if (info.world_origin_m) {
        line("stands at", fmt::format("x = {}, z = {}", (*info.world_origin_m)[0], (*info.world_origin_m)[1]));
    }
    print_warnings(info.warnings);
}

} // namespace terrabake::cli
