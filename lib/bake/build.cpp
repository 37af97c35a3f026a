#include "bake/build.hpp"

#include "bake/describe.hpp"
#include "bake/far_ground.hpp"
#include "bake/keys.hpp"
#include "bake/over_budget.hpp"
#include "bake/stages.hpp"
#include "bake/verdict.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "engine/bundle.hpp"
#include "manifest/layout.hpp"
#include "settings/validate.hpp"

namespace terrabake {
namespace {

/// All of it that is known before the meshes are.
Report start_report(const BuildPlan& plan) {
    const Shader& shader = plan.shaders.front();
    const auto [splat_texels, detail_texels] = stated_texels(reference_of(plan, {terrain_of(plan)}).uvs);
    Report report{static_cast<int>(ids_with_mesh(plan.grid, every_id(plan.grid)).size()),
                  splat_texels,
                  detail_texels,
                  {},
                  plan.inputs.info.warnings,
                  plan.inputs.info,
                  {fragment_fetches(shader), 0, {}}};
    report.material.cliff_fetches = plan.settings.material.triplanar ? fragment_fetches(plan.shaders[1]) : 0;
    if (plan.inputs.material.far_ground_m) {
        report.material.far_fetches = fragment_fetches(ground_shader_at(plan, plan.maps.far_level));
    }
    if (has_layer_sets(plan.inputs.material)) {
        report.material.dropped_weight = 0;
    }
    for (const Texture& texture : plan.inputs.material.textures) {
        const Image8& image = texture.image;
        for (int level = 0;
             shader.samplers.contains(sampler_of(texture)) && std::max(image.width, image.height) >> level > 0;
             ++level) {
            report.material.texture_bytes +=
                std::int64_t{std::max(image.width >> level, 1)} * std::max(image.height >> level, 1) * image.channels;
        }
    }
    for (const Engine engine : plan.settings.engines) {
        report.material.shader_bytes[name_in(engine_names, engine)] =
            static_cast<std::int64_t>(shader_bytes(shader, engine, plan.settings.hlod));
    }
    return report;
}

void add_warnings(Report& report, const std::vector<std::string>& warnings) {
    report.warnings.insert(report.warnings.end(), warnings.begin(), warnings.end());
}

} // namespace

void guard_output(const std::filesystem::path& output, std::optional<int> threads, const std::function<void()>& work) {
    try {
        with_threads(threads, work);
    } catch (const std::filesystem::filesystem_error& error) {
        // The path that failed is in the draft, which the user never sees.
        write_failed(output, error.code().message() + "; check its permissions and the free space");
    }
}

Report build_from(const BuildSettings& settings, Inputs inputs, const Digest& key,
                  const std::vector<std::filesystem::path>& files, Reusable offered, const Observer& observer) {
    OutputFolder output =
        timed(observer, "waiting for the output folder", [&] { return OutputFolder(settings.output_dir, files); });
    Reusable reusable = std::move(offered);
    if (const std::optional<Report> unchanged = timed(observer, "earlier output", [&] {
            const CacheFile earlier = read_cache(output.published(cache_file));
            add_reusable(reusable, earlier);
            return earlier.cache.build == key && is_intact(output, earlier.cache) ? std::optional(earlier.cache.report)
                                                                                  : std::nullopt;
        })) {
        output.drop_kept_draft();
        return *unchanged;
    }
    if (const std::optional<std::filesystem::path> kept = kept_draft(settings.output_dir)) {
        add_reusable(reusable, read_cache(*kept / cache_file));
    }

    output.begin();
    const BuildPlan plan = timed(observer, "plan", [&] { return make_plan(settings, std::move(inputs)); });
    Draft draft{output, reusable, {key}};
    Bake bake{plan, observer, draft, describe_plan(plan), start_report(plan)};
    const std::vector<Failure> failures = run_stages(bake);
    draft.cache.report = bake.report;
    put_cache(draft);
    bake.report.work = draft.work;
    if (!failures.empty()) {
        output.keep_draft();
        throw OverBudget(failures, std::move(bake.report));
    }
    timed(observer, "publishing", [&] {
        // These are about this run, so they stay out of the report that was written.
        add_warnings(bake.report, output.publish(bake.manifest.files));
        output.drop_kept_draft();
    });
    add_warnings(bake.report, dropped_flag_warnings(output.earlier().built_from.value_or(Provenance()).overrides,
                                                    plan.inputs.provenance));
    return std::move(bake.report);
}

Report build_with_overrides(const BuildSettings& settings, const Flags& overrides, const Observer& observer) {
    validate(settings);
    Report report;
    guard_output(settings.output_dir, settings.threads, [&] {
        Inputs inputs = timed(observer, "inputs", [&] { return read_inputs(settings, overrides); });
        const Digest key = timed(observer, "the inputs' key", [&] { return build_key(inputs); });
        report = build_from(settings, std::move(inputs), key, input_files(settings), {}, observer);
    });
    return report;
}

Report build(const BuildSettings& settings, const Progress& progress) {
    return build_with_overrides(settings, {}, {progress});
}

} // namespace terrabake
