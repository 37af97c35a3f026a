#include "check/overrides.hpp"

#include "check/advice.hpp"
#include "check/staleness.hpp"
#include "settings/engines.hpp"
#include "settings/features.hpp"
#include "settings/names.hpp"

#include <fmt/ranges.h>

namespace terrabake {
namespace {

constexpr const char* without_flags = "it was built with flags over the project, so build it without them";

/// The chunk that is furthest over it, if any.
void hold_to_bound(const Manifest& manifest, int lod, double bound_m, CheckReport& report) {
    const auto error_m = [&](const Manifest::Chunk& chunk) {
        return chunk.levels.empty() ? 0 : chunk.levels[lod].errors_m[static_cast<std::size_t>(Storage::float32)];
    };
    const Manifest::Chunk& worst = *std::ranges::max_element(manifest.chunks, {}, error_m);
    if (error_m(worst) > bound_m * (1 + 1e-6)) {
        report.failures.push_back(
            {"max_error_m", worst.name, lod, centre_m(worst.bounds_m), error_m(worst), bound_m,
             fmt::format("{}{} is {} m off the heightmap, over the project's bound of {:.4g} m", worst.name,
                         lod > 0 ? fmt::format(", level {},", lod) : "", rounded_up(error_m(worst)), bound_m),
             without_flags});
    }
}

void hold_to_bounds(const BuildSettings& project, const Manifest& manifest, CheckReport& report) {
    const Manifest::Settings& built = manifest.settings;
    // A cap without a bound may miss the default one.
    if (project.max_triangles && !project.max_error_m && built.max_triangles == project.max_triangles &&
        built.max_error_m <= max_error_m(project) && built.lod_factor <= project.lod_factor) {
        return;
    }
    for (int lod = 0; lod < std::min<int>(project.lods, std::ssize(manifest.levels)); ++lod) {
        hold_to_bound(manifest, lod, max_error_m(project) * std::pow(project.lod_factor, lod), report);
    }
    if (!project.detail_mask.empty() && built.mask_error_m > mask_error_m(project)) {
        report.failures.push_back({"max_error_m",
                                   "the terrain",
                                   0,
                                   {},
                                   *built.mask_error_m,
                                   mask_error_m(project),
                                   fmt::format("its detail mask has a bound of {} m, over the project's of {} m",
                                               *built.mask_error_m, mask_error_m(project)),
                                   without_flags});
    }
}

} // namespace

void hold_to_project(const BuildSettings& project, const Manifest& manifest, CheckReport& report) {
    const Flags overrides = manifest.built_from ? manifest.built_from->overrides : Flags();
    if (overrides.empty()) {
        return;
    }
    Texts flags;
    for (const auto& [flag, texts] : overrides) {
        flags.push_back(flag);
    }
    report.warnings.push_back(fmt::format("it was built with flags over the project: {}", fmt::join(flags, ", ")));
    hold_to_bounds(project, manifest, report);
    const auto add_lack = [&](const std::string& what) {
        add_stale(report, "the terrain", "it " + what, without_flags);
    };
    // With these, the bound holds for other ground than the project's.
    for (const char* flag : {"--crop", "--holes", "--detail-mask"}) {
        if (overrides.contains(flag) && (!project.detail_mask.empty() || std::string_view(flag) != "--detail-mask")) {
            add_lack(fmt::format("has another {} than the project", flag));
        }
    }
    for (const Engine engine : project.engines) {
        if (traits_of(engine).has_scripts && std::ranges::count(manifest.materials[0].engines, engine) == 0) {
            add_lack(fmt::format("has nothing for {}, which the project is for", name_in(engine_titles, engine)));
        }
    }
}

} // namespace terrabake
