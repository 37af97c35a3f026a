#include "check/judge.hpp"

#include "base/fail.hpp"
#include "check/advice.hpp"
#include "settings/names.hpp"

#include <functional>
#include <set>

namespace terrabake {
namespace {

struct Wording {
    const char* key;
    const char* flag;
    const char* what; ///< takes the value
    double StorageReport::*member;
};

constexpr std::array<Wording, figure_count> wordings{{
    {"position_error_m", "--max-position-error", "a vertex moves {} m", &StorageReport::position_error_m},
    {"seam_gap_m", "--max-seam-gap", "the seam opens {} m", &StorageReport::seam_gap_m},
    {"splat_uv_error_texels", "--max-texel-error", "the splat UV is {} texels off",
     &StorageReport::splat_uv_error_texels},
    {"detail_uv_error_texels", "--max-texel-error", "the layers' UV is {} texels off",
     &StorageReport::detail_uv_error_texels},
    {"max_error_m", "--max-error", "the mesh is {} m off the heightmap", &StorageReport::max_error_m},
}};

struct Assessment {
    const CheckSettings& settings;
    const Manifest* manifest; ///< null for a lone file
    CheckReport report;
    std::string liquid{}; ///< its material, if it is not the ground that is judged
};

std::optional<double> budget_of(const CheckSettings& settings, int figure) {
    const Budgets& budgets = settings.budgets;
    return std::array{budgets.max_position_error_m, budgets.max_seam_gap_m, budgets.max_texel_error,
                      budgets.max_texel_error, settings.max_error_m}[figure];
}

double lod_factor_at(const Assessment& assessment, int lod) {
    return assessment.manifest != nullptr ? std::pow(assessment.manifest->settings.lod_factor, lod) : 1;
}

void fail(Assessment& assessment, const char* figure, const std::string& chunk, int lod, const Peak& peak,
          double budget, const std::string& what, const std::string& advice) {
    const std::string message =
        fmt::format("{}{}{} at ({:.2f}, {:.2f}, {:.2f}): {}", chunk, peak.other == nullptr ? "" : " and " + *peak.other,
                    lod > 0 ? fmt::format(", level {},", lod) : "", peak.at_m[0], peak.at_m[1], peak.at_m[2], what);
    assessment.report.failures.push_back({figure, chunk, lod, peak.at_m, peak.value, budget, message, advice});
}

void compare_with_manifest(Assessment& assessment, const LodSurvey& survey, int lod) {
    std::set<std::string_view> seen;
    for (const Inspection& chunk : *survey.chunks) {
        const ListedMesh* listed = find_listed(survey, chunk);
        const Peak error = peak_on(chunk, Target::float32, height_error);
        if (!seen.insert(chunk.chunk).second || listed == nullptr) {
            fail(assessment, "stale", chunk.chunk, lod, {1, centre_m(chunk.bounds_m)}, 0,
                 "its triangles are not those that the manifest describes",
                 "build again, or name the edited .glb file to check it by itself");
        } else if (const double bound_m =
                       std::max(assessment.manifest->levels[lod].bound_m, listed_error_m(*listed, Storage::float32));
                   error.value > bound_m * (1 + 1e-6)) {
            fail(assessment, "stale", chunk.chunk, lod, error, bound_m,
                 fmt::format("it is {} m off this heightmap, and was built to {:.4g} m", rounded_up(error.value),
                             bound_m),
                 "build again from this heightmap");
        }
    }
    for (const auto& [name, chunk] : survey.listed) {
        if (!seen.contains(name)) {
            fail(assessment, "stale", std::string(name), lod, {1, *chunk.origin_m}, 0,
                 "it is missing from " + *chunk.file, "build again");
        }
    }
}

void hold_to_budgets(Assessment& assessment, const Inspection& chunk, int lod) {
    const Target target = assessment.settings.budgets.target.value();
    for (int index = 0; index < figure_count; ++index) {
        const auto figure = static_cast<Figure>(index);
        const Wording& wording = wordings[figure];
        const Peak peak = peak_on(chunk, target, figure);
        const double factor = figure == height_error ? lod_factor_at(assessment, lod) : 1;
        const double budget = budget_of(assessment.settings, figure).value_or(HUGE_VAL);
        // A position that overflows takes its seams and heights with it, and is enough to say.
        if (std::isinf(peak.value) ? figure != seam_gap && figure != height_error : peak.value > budget * factor) {
            const std::string what =
                std::isinf(peak.value)
                    ? fmt::format("{} overflows to infinity {}", figure == position_error ? "a position" : "a UV",
                                  name_in(target_phrases, target))
                    : fmt::format("{} {}, over {} {}{}",
                                  fmt::format(fmt::runtime(wording.what), rounded_up(peak.value)),
                                  name_in(target_phrases, target), wording.flag, budget,
                                  factor != 1 ? fmt::format(" times {:.4g}", factor) : "");
            fail(assessment, wording.key, chunk.chunk, lod, peak, budget * factor, what,
                 advice_for(figure, chunk, target, budget, assessment.manifest, assessment.liquid));
        }
    }
    if (const int cap = assessment.settings.max_triangles.value_or(INT32_MAX);
        assessment.liquid.empty() && chunk.triangles > cap) {
        fail(assessment, "triangles", chunk.chunk, lod, {1.0 * chunk.triangles, centre_m(chunk.bounds_m)}, cap,
             fmt::format("it has {} triangles, over --max-triangles {}", chunk.triangles, cap),
             assessment.manifest != nullptr && assessment.manifest->heightmap.hole_samples > 0 &&
                     assessment.manifest->budgets.max_triangles == cap
                 ? "the edges of its holes need that many; raise the cap"
                 : fmt::format("build with --max-triangles {}", cap));
    }
}

void judge_landscape(Assessment& assessment, const Survey& survey) {
    for (const LodSurvey& liquid : survey.liquids) {
        Assessment own{assessment.settings, assessment.manifest, {}, liquid.material};
        compare_with_manifest(own, liquid, 0);
        for (const Inspection& mesh : *liquid.chunks) {
            hold_to_budgets(own, mesh, 0);
        }
        std::ranges::move(own.report.failures, std::back_inserter(assessment.report.failures));
    }
    for (const GrassSurvey& grass : survey.grass) {
        assessment.report.grass_gap_m = std::max(assessment.report.grass_gap_m.value_or(0), grass.gap.value);
        if (grass.stale) {
            fail(assessment, "stale", grass.chunk, 0, {1, grass.gap.at_m}, 0,
                 "its grass is not what the manifest describes", "build again");
        }
    }
    if (assessment.report.grass_gap_m > 0.01) {
        assessment.report.warnings.push_back(fmt::format("grass stands up to {} m off the ground; lower --chunk-size",
                                                         rounded_up(*assessment.report.grass_gap_m)));
    }
}

/// The worst over the devices that `chosen` picks. What is not known in one chunk is not known of the terrain.
ModelReport model_of(const Survey& survey, const char* name, const std::function<bool(const Device&)>& chosen) {
    ModelReport model{name, {}};
    const auto include = [&](const LodSurvey& lod) {
        const int figures = &lod == &survey.lods.front() ? figure_count : height_error;
        for (const Inspection& chunk : *lod.chunks) {
            for (std::size_t i = 0; i < devices.size(); ++i) {
                for (int figure = 0; chosen(devices[i]) && figure < figures; ++figure) {
                    double& worst = model.figures.*wordings[figure].member;
                    const double value = peak_of(chunk, i, figure).value;
                    worst = std::isnan(value) ? value : std::max(worst, value);
                }
            }
        }
    };
    std::ranges::for_each(survey.lods, include);
    std::ranges::for_each(survey.liquids, include);
    return model;
}

void summarize(const Survey& survey, CheckReport& report) {
    for (const Device& device : devices) {
        if (device.positions == Storage::half_nearest) {
            report.models.push_back(
                model_of(survey, "half", [](const Device& any) { return any.target == Target::half; }));
        }
        report.models.push_back(model_of(survey, device.name, [&](const Device& any) { return &any == &device; }));
    }
    const LodSurvey& finest = survey.lods.front();
    report.levels = static_cast<int>(survey.lods.size());
    report.chunks = static_cast<int>(finest.chunks->size());
    report.shared_vertices = finest.shared_vertices;
    for (const Inspection& chunk : *finest.chunks) {
        report.triangles += chunk.triangles;
        report.most_triangles = std::max(report.most_triangles, chunk.triangles);
    }
    if (report.chunks > 1 && report.shared_vertices == 0) {
        report.warnings.emplace_back("no two chunks are near enough to share a border, so no seam was measured");
    }
    if (survey.assumed_texels) {
        report.warnings.emplace_back("a UV set has no readable texture, so its error is for 512 pixels; give "
                                     "--splat-texels or --layer-texels");
    }
}

} // namespace

void fill_budgets(CheckSettings& settings, const Manifest& manifest) {
    fill_unset(settings.budgets.target, manifest.budgets.target);
    fill_unset(settings.budgets.max_position_error_m, manifest.budgets.max_position_error_m);
    fill_unset(settings.budgets.max_seam_gap_m, manifest.budgets.max_seam_gap_m);
    fill_unset(settings.budgets.max_texel_error, manifest.budgets.max_texel_error);
    fill_unset(settings.budgets.max_draw_calls, manifest.budgets.max_draw_calls);
    fill_unset(settings.budgets.max_frame_triangles, manifest.budgets.max_frame_triangles);
    fill_unset(settings.budgets.max_gpu_memory_mb, manifest.budgets.max_gpu_memory_mb);
    fill_unset(settings.budgets.max_fetches, manifest.budgets.max_fetches);
    fill_unset(settings.budgets.view_distance_m, manifest.budgets.view_distance_m);
    fill_unset(settings.budgets.camera_height_m, manifest.budgets.camera_height_m);
    fill_unset(settings.budgets.shadow_distance_m, manifest.budgets.shadow_distance_m);
    fill_unset(settings.budgets.shadow_cascades, manifest.budgets.shadow_cascades);
    fill_unset(settings.max_error_m, manifest.budgets.max_error_m);
    fill_unset(settings.max_triangles, manifest.budgets.max_triangles);
}

std::vector<Failure> budget_failures(const Inspection& mesh, int lod, const std::string& liquid,
                                     const CheckSettings& settings, const Manifest* manifest) {
    Assessment assessment{settings, manifest, {}, liquid};
    hold_to_budgets(assessment, mesh, lod);
    return std::move(assessment.report.failures);
}

void sort_failures(std::vector<Failure>& failures) {
    std::ranges::stable_sort(failures, {}, [](const Failure& failure) {
        return std::pair<std::string_view, double>(failure.figure, -failure.value);
    });
}

CheckReport judge(const Survey& survey, const CheckSettings& settings, const Manifest* manifest) {
    Assessment assessment{settings, manifest, {}};
    for (int lod = 0; lod < std::ssize(survey.lods); ++lod) {
        const LodSurvey& found = survey.lods[lod];
        if (manifest != nullptr) {
            compare_with_manifest(assessment, found, lod);
        }
        for (const Inspection& chunk : *found.chunks) {
            hold_to_budgets(assessment, chunk, lod);
        }
        if (found.hole && settings.max_error_m) {
            fail(assessment, wordings[height_error].key, "the terrain", lod, {HUGE_VAL, found.hole->at_m},
                 *settings.max_error_m,
                 fmt::format("{} cells of the heightmap lie under no triangle", found.hole->value),
                 "check --size, and that the heightmap's first sample is at x = z = 0");
        }
    }
    judge_landscape(assessment, survey);
    CheckReport& report = assessment.report;
    report.target = name_of(settings.budgets.target.value());
    for (int figure = 0; figure < figure_count; ++figure) {
        if (const std::optional<double> budget = budget_of(settings, figure)) {
            report.budgets.emplace_back(wordings[figure].key, *budget);
        }
    }
    if (settings.max_triangles) {
        report.budgets.emplace_back("triangles", *settings.max_triangles);
    }
    sort_failures(report.failures);
    summarize(survey, report);
    return std::move(report);
}

} // namespace terrabake
