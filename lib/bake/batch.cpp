#include "bake/batch.hpp"

#include "bake/build.hpp"
#include "bake/depfile.hpp"
#include "bake/inputs.hpp"
#include "bake/over_budget.hpp"
#include "bake/shards.hpp"
#include "base/attempt.hpp"
#include "base/staged_file.hpp"
#include "manifest/layout.hpp"
#include "manifest/report.hpp"
#include "output/edits.hpp"
#include "settings/project.hpp"

namespace terrabake {
namespace fs = std::filesystem;
namespace {

/// With several inputs, --output holds a folder for each.
BuildSettings settings_for(const fs::path& input, const Flags& flags, bool several) {
    BuildSettings settings;
    if (is_project(input)) {
        settings = read_project(input);
    } else if (flags.contains("--heightmap")) {
        bad_input("{} is a heightmap, and --heightmap names another; give that flag only with a project file",
                  input.string());
    } else if (!flags.contains("--output")) {
        bad_input("--output is required with a heightmap; name the folder to write");
    } else {
        settings.heightmap.file = input;
    }
    apply_flags(flags, settings);
    if (several && flags.contains("--output")) {
        settings.output_dir /= (input.has_filename() ? input : input.parent_path()).stem();
    }
    return settings;
}

std::vector<BuildResult> plan_jobs(const std::vector<fs::path>& inputs, const Flags& flags) {
    std::vector<BuildResult> jobs;
    std::map<fs::path, fs::path> writers;
    for (const fs::path& input : inputs) {
        BuildResult& job = jobs.emplace_back(BuildResult{input});
        attempt(job, [&] {
            job.settings = settings_for(input, flags, inputs.size() > 1);
            job.output = job.settings.output_dir;
            std::error_code ignored;
            const auto [writer, is_first] =
                writers.emplace(fs::weakly_canonical(fs::absolute(job.output / "."), ignored) / "", input);
            if (!is_first) {
                bad_input("{} writes {} too; give each its own name or folder", writer->second.string(),
                          job.output.string());
            }
        });
    }
    return jobs;
}

std::vector<fs::path> sources_of(const BuildResult& job) {
    std::vector<fs::path> files = input_files(job.settings);
    if (is_project(job.input)) {
        files.insert(files.begin(), job.input);
    }
    return files;
}

std::optional<Shard> shard_of(const Flags& flags) {
    if (!flags.contains("--shard")) {
        return std::nullopt;
    }
    const auto [number, count] =
        fixed_numbers<int, 2>("--shard", flags.at("--shard").back(), "a number and a count, like 2/4", '/');
    return Shard{number, count};
}

std::string rule_for(const Flags& flags, const BuildResult& job, const std::optional<Shard>& shard,
                     const std::vector<fs::path>& sources) {
    return depfile_rule(flag_value<std::optional<fs::path>>(flags, "--depfile-target")
                            .value_or(shard ? shard_file(job.settings, *shard) : job.output / manifest_file),
                        sources);
}

/// Also that of a build which is over its budgets, and so throws.
void take_report(BuildResult& result, const std::function<Report()>& build) {
    try {
        result.report = build();
    } catch (const OverBudget& error) {
        result.report = *error.report;
        throw;
    }
}

void bake(const Flags& flags, BuildResult& job, const std::optional<Shard>& shard, const Observer& observer) {
    const Flags overrides = is_project(job.input) ? recorded_overrides(job.input, flags) : Flags();
    if (shard) {
        job.report.work = build_shard(job.settings, *shard, observer, overrides);
        job.output = shard_file(job.settings, *shard);
    } else {
        take_report(job, [&] { return build_with_overrides(job.settings, overrides, observer); });
    }
}

} // namespace

std::vector<BuildResult> build_all(const std::vector<fs::path>& inputs, const Flags& flags,
                                   const std::function<Observer()>& observe,
                                   const std::function<void(const BuildResult&)>& take) {
    const std::optional<Shard> shard = shard_of(flags);
    const auto depfile = flag_value<fs::path>(flags, "--depfile");
    std::vector<BuildResult> jobs = plan_jobs(inputs, flags);
    std::string rules;
    for (BuildResult& job : jobs) {
        std::vector sources{job.input};
        attempt(job, [&] {
            if (!depfile.empty()) {
                sources = sources_of(job);
                rules += rule_for(flags, job, shard, sources);
            }
        });
        refuse_replacing("--depfile", depfile, sources, job.output.empty() ? job.input : job.output);
    }
    // Written first, so that no output has changed if it cannot be.
    std::optional<StagedFile> staged;
    for (BuildResult& job : jobs) {
        attempt(job, [&] {
            if (!depfile.empty() && !staged) {
                staged.emplace(depfile, content_of(std::array{bytes_of(rules)}));
            }
            bake(flags, job, shard, observe());
        });
        take(job);
    }
    if (staged && std::ranges::count(jobs, 0, &BuildResult::status) > 0) {
        staged->commit();
    }
    return jobs;
}

std::vector<fs::path> watched_files(const std::vector<fs::path>& inputs, const Flags& flags) {
    std::vector<fs::path> files = inputs;
    for (BuildResult& job : plan_jobs(inputs, flags)) {
        attempt(job, [&] { std::ranges::move(sources_of(job), std::back_inserter(files)); });
    }
    return files;
}

BuildResult merge_all(const std::vector<fs::path>& shards, const Flags& flags, const Observer& observer) {
    BuildResult result{shards.front(), flag_value<fs::path>(flags, "--output")};
    attempt(result, [&] {
        take_report(result, [&] {
            return merge({shards, result.output, flag_value<std::optional<int>>(flags, "--threads")}, observer);
        });
    });
    return result;
}

std::string results_json(std::span<const BuildResult> results) {
    Json terrains = Json::array();
    for (const BuildResult& result : results) {
        terrains.push_back({{"input", result.input.string()},
                            {"output", result.output.empty() ? Json() : Json(result.output.string())},
                            {"status", result.status},
                            {"error", result.status == 0 ? Json() : Json(result.error)},
                            {"meshed_chunks", result.report.work.meshed_chunks},
                            {"written_files", result.report.work.written_files},
                            {"report", result.report.levels.empty() ? Json() : report_json(result.report)}});
    }
    return text_of({{"format", "terrabake-build"},
                    {"version", 1},
                    {"status", worst_status(results)},
                    {"terrains", terrains}},
                   -1) +
           '\n';
}

} // namespace terrabake
