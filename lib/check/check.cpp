#include "check/check.hpp"

#include "base/attempt.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "check/judge.hpp"
#include "check/overrides.hpp"
#include "check/staleness.hpp"
#include "formats/terrain3d/regions.hpp"
#include "frames/budgets.hpp"
#include "heightmap/formats.hpp"
#include "heightmap/read.hpp"
#include "manifest/layout.hpp"
#include "output/edits.hpp"
#include "settings/validate.hpp"
#include "shaping/bed.hpp"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

void fill_heightmap(HeightmapSettings& map, const Manifest& manifest) {
    const HeightmapSettings recorded = heightmap_as_read(manifest);
    // A Terrain3D folder states its size, which changes with its regions.
    if (!map.size_x_m && !is_terrain3d(map.file)) {
        map.size_x_m = recorded.size_x_m;
        map.size_z_m = recorded.size_z_m;
    }
    fill_unset(map.height_m, recorded.height_m);
    if (recorded.raw_type && !has_own_layout(map.file)) {
        fill_unset(map.raw_size, recorded.raw_size);
        fill_unset(map.raw_type, recorded.raw_type);
        fill_unset(map.byte_order, recorded.byte_order);
        fill_unset(map.raw_header_bytes, recorded.raw_header_bytes);
        fill_unset(map.raw_channels, recorded.raw_channels);
    }
    fill_unset(map.channel, recorded.channel);
    fill_unset(map.encoding, recorded.encoding);
    fill_unset(map.tile_edges, recorded.tile_edges);
    fill_unset(map.voids, recorded.voids);
    fill_unset(map.crop_m, recorded.crop_m);
    fill_unset(map.exaggerate, recorded.exaggerate);
    map.flip_tiles = map.flip_tiles || recorded.flip_tiles;
    map.smooth = map.smooth || recorded.smooth;
    map.height_offset_m = map.height_offset_m != 0 ? map.height_offset_m : recorded.height_offset_m;
    map.flip_rows = map.flip_rows || recorded.flip_rows;
}

void require_heightmap(const CheckSettings& settings, const Manifest* manifest) {
    if (!settings.max_error_m || !settings.heightmap.file.empty()) {
        return;
    }
    if (manifest == nullptr) {
        bad_input("--max-error is measured against the heightmap; give --heightmap FILE with --size and --height");
    }
    const auto unmeasured = [](const Manifest::Chunk& chunk) {
        return !chunk.levels.empty() &&
               std::isnan(chunk.levels[0].errors_m[static_cast<std::size_t>(Storage::unorm16)]);
    };
    if (settings.budgets.target == Target::godot4 && std::ranges::any_of(manifest->chunks, unmeasured)) {
        bad_input("--max-error under godot4 was not measured by this build; give --heightmap FILE");
    }
}

void check_frames(const CheckSettings& settings, const Manifest* manifest, CheckReport& report) {
    const bool has_tiles = manifest != nullptr && !manifest->tiles.empty();
    if (settings.pixel_error && !has_tiles) {
        report.warnings.emplace_back("--pixel-error changes nothing, since this was not built with --hlod");
    }
    FrameSubject subject = manifest != nullptr ? subject_of_output(settings.input, *manifest)
                                               : subject_of_gltf(settings.input, target_of(settings.budgets));
    count_manifest(subject, manifest != nullptr ? file_bytes(settings.input / manifest_file) : 0);
    FrameVerdict verdict = judge_frames(subject, settings.budgets, has_tiles ? settings.pixel_error : std::nullopt);
    report.frames = std::move(verdict.report);
    report.budgets.insert(report.budgets.end(), verdict.budgets.begin(), verdict.budgets.end());
    report.failures.insert(report.failures.end(), verdict.failures.begin(), verdict.failures.end());
}

/// The first file is for JSON and the second for JUnit. Either may be empty.
using ResultFiles = std::array<fs::path, 2>;

/// A slip of the hand must not put a result in the place of the terrain.
void refuse_overwriting(const ResultFiles& files, const std::vector<fs::path>& inputs, const fs::path& output) {
    for (const auto& [flag, file] : {std::pair{"--json", files[0]}, {"--junit", files[1]}}) {
        refuse_replacing(flag, file, inputs, output);
        if (const std::set<std::string> endings{".bin", ".glb", ".gltf", ".png", ".toml"};
            endings.contains(extension_of(file))) {
            bad_input("{} would be lost under the result of the check; choose another name", file.string());
        }
    }
    if (!files[0].empty() && files[0].lexically_normal() == files[1].lexically_normal()) {
        bad_input("--json and --junit both name {}; give each its own file", files[0].string());
    }
}

void write_results(const ResultFiles& files, std::span<const CheckResult> results) {
    if (!files[0].empty()) {
        replace_file(files[0], bytes_of(check_json(results)));
    }
    if (!files[1].empty()) {
        replace_file(files[1], bytes_of(check_junit(results)));
    }
}

void run_check(const CheckRequest& request, CheckResult& result) {
    attempt(result, [&] {
        validate_threads(request.settings.threads);
        with_threads(request.settings.threads, [&] { result.report = examine(request).report; });
        result.status = result.report.failures.empty() ? 0 : static_cast<int>(ErrorKind::over_budget);
    });
}

/// The heightmap is read as the flags say, or else the project as it was built, or else the manifest.
CheckSettings settings_for_folder(const CheckRequest& request, const Manifest& manifest,
                                  const std::optional<BuildSettings>& built) {
    CheckSettings settings = request.settings;
    settings.heightmap = built ? built->heightmap : settings.heightmap;
    settings.heightmap.file = request.settings.heightmap.file;
    fill_heightmap(settings.heightmap, manifest);
    fill_unset(settings.pixel_error, manifest.settings.pixel_error);
    // A build's flags may have loosened what a project asks for, even by the camera that they describe.
    if (!request.project) {
        fill_budgets(settings, manifest);
    }
    BuildSettings given;
    given.heightmap = settings.heightmap;
    apply_flags(request.flags, given);
    settings.heightmap = given.heightmap;
    return settings;
}

void shape_as_built(HeightSource& heights, const fs::path& folder, const Manifest& manifest, CheckReport& report) try {
    if (std::ranges::count(manifest.files, beds_file) > 0) {
        heights = carved(heights, read_beds(folder / beds_file, heights.shape));
    }
} catch (const Error&) {
    add_stale(report, beds_file, fmt::format("{} is damaged, or is for another heightmap", beds_file));
}

} // namespace

Examination examine(const CheckRequest& request) {
    Examination found;
    CheckSettings settings = request.settings;
    std::optional<BuildSettings> built;
    if (std::error_code ignored; fs::is_directory(settings.input, ignored)) {
        found.manifest = read_manifest(settings.input);
        if (request.project && found.manifest->built_from) {
            built = settings_as_built(request.project_file, *found.manifest->built_from);
        }
        settings = settings_for_folder(request, *found.manifest, built);
    } else if (request.project) {
        bad_input("{} has no output in {} yet; build it first", request.project_file.string(), settings.input.string());
    }
    const Manifest* manifest = found.manifest ? &*found.manifest : nullptr;
    settings.budgets.target = found.target = target_of(settings.budgets);
    validate(settings);
    require_heightmap(settings, manifest);
    std::optional<Heightmap> map;
    if (!settings.heightmap.file.empty()) {
        map = load_heightmap(settings.heightmap, HUGE_VAL);
    }
    // The inputs are judged as they were read, and the meshes against the shaped ground.
    CheckReport changes;
    CheckReport beds;
    if (built && map) {
        built->heightmap.file = settings.heightmap.file;
        check_provenance(*built, *map, *manifest->built_from, changes);
    }
    if (map && manifest != nullptr) {
        shape_as_built(map->heights, settings.input, *manifest, beds);
    }
    if (map) {
        found.heights = map->heights;
    }
    found.survey = survey(settings, manifest, map ? &map->heights : nullptr);
    found.report = judge(found.survey, settings, manifest);
    // Before those of the meshes, whose cause it is.
    found.report.failures.insert(found.report.failures.begin(), beds.failures.begin(), beds.failures.end());
    check_frames(settings, manifest, found.report);
    if (manifest != nullptr) {
        check_files(settings.input, *manifest, settings.allow_edited, found.report);
    }
    if (map && manifest != nullptr) {
        check_georeferencing(*map, *manifest, found.report);
    }
    if (request.project && manifest != nullptr) {
        hold_to_project(*request.project, *manifest, found.report);
    }
    std::ranges::move(changes.failures, std::back_inserter(found.report.failures));
    std::ranges::stable_sort(found.report.failures, {}, &Failure::figure);
    return found;
}

std::vector<Failure> changes_since_build(const CheckRequest& request, const Manifest& manifest) {
    CheckReport report;
    if (request.project && manifest.built_from) {
        const BuildSettings built = settings_as_built(request.project_file, *manifest.built_from);
        const Heightmap map = load_heightmap(settings_for_folder(request, manifest, built).heightmap, HUGE_VAL);
        check_georeferencing(map, manifest, report);
        check_provenance(built, map, *manifest.built_from, report);
        hold_to_project(*request.project, manifest, report);
    }
    return std::move(report.failures);
}

CheckReport check(const CheckSettings& settings) {
    const ResultFiles files{settings.json_file, settings.junit_file};
    refuse_overwriting(files, {settings.input, settings.heightmap.file}, settings.input);
    CheckResult result{settings.input};
    run_check({settings}, result);
    write_results(files, std::span(&result, 1));
    if (!result.error.empty()) {
        throw Error(static_cast<ErrorKind>(result.status), result.error);
    }
    return result.report;
}

std::vector<CheckResult> check_all(const std::vector<fs::path>& inputs, const Flags& flags,
                                   const std::function<void(const CheckResult&)>& take) {
    const ResultFiles files{flag_value<fs::path>(flags, "--json"), flag_value<fs::path>(flags, "--junit")};
    std::vector<CheckResult> results;
    std::vector<CheckRequest> requests(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        requests[i].settings.input = inputs[i];
        attempt(results.emplace_back(CheckResult{inputs[i]}), [&] { requests[i] = check_request(inputs[i], flags); });
        const fs::path heightmap = flags.contains("--heightmap") ? flags.at("--heightmap").back() : "";
        refuse_overwriting(files, {inputs[i], heightmap, requests[i].settings.heightmap.file},
                           requests[i].settings.input);
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        run_check(requests[i], results[i]);
        take(results[i]);
    }
    write_results(files, results);
    return results;
}

} // namespace terrabake
