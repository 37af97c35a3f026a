#include "check/staleness.hpp"

#include "base/parallel.hpp"
#include "edge/land.hpp"
#include "manifest/layout.hpp"
#include "output/edits.hpp"
#include "settings/project.hpp"

namespace terrabake {
namespace fs = std::filesystem;
namespace {

/// What a programmer edits. Scenes, materials and the scripts' data are not.
bool is_shader_or_script(const std::string& name) {
    const std::set<std::string> endings{".cs", ".frag", ".gd", ".gdshader", ".h", ".hlsl", ".js", ".shader", ".vert"};
    return endings.contains(extension_of(name));
}

struct FileFault {
    const char* what = nullptr; ///< null if it has none
    bool is_edit = false;
};

FileFault fault_of(const fs::path& folder, const Manifest& manifest, const std::string& name) {
    const fs::path path = folder / name;
    if (std::error_code absent; !fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) {
        return {fs::exists(path, absent) ? "is empty" : "is missing"};
    }
    const FileState state = state_of(folder, name, manifest);
    if (state != FileState::as_written && has_conflict_markers(path)) {
        return {"has a merge's conflict markers"};
    }
    if (state != FileState::changed) {
        return {};
    }
    return is_shader_or_script(name)         ? FileFault{"has been edited", true}
           : extension_of(name) == ".import" ? FileFault{"has import settings that would change the data"}
                                             : FileFault{"is not what the build wrote"};
}

std::string shown(const Flags& flags, Text flag) {
    return flags.contains(flag) ? fmt::format("{}", fmt::join(flags.at(flag), " ")) : "the default";
}

} // namespace

void add_stale(CheckReport& report, const std::string& subject, const std::string& cause, const std::string& advice) {
    report.failures.push_back({"stale", subject, 0, {}, 1, 0, "the output is stale: " + cause, advice});
}

void check_files(const fs::path& folder, const Manifest& manifest, bool allow_edited, CheckReport& report) {
    std::set listed(manifest.files.begin(), manifest.files.end());
    for (const auto& [name, checksum] : manifest.checksums) {
        listed.insert(name);
    }
    // A game needs neither the cache nor the report.
    std::erase_if(listed, is_cache_file);
    listed.erase(report_file);
    const std::vector names(listed.begin(), listed.end());
    std::vector<FileFault> faults(names.size());
    parallel_for(static_cast<int>(names.size()), [&](int i) { faults[i] = fault_of(folder, manifest, names[i]); });
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (faults[i].is_edit && allow_edited) {
            report.warnings.push_back(names[i] + " has been edited; the figures are for the file that the build wrote");
        } else if (faults[i].what != nullptr) {
            add_stale(report, names[i], fmt::format("{} {}", names[i], faults[i].what),
                      faults[i].is_edit ? "build again, or give --allow-edited to keep your edit" : "build again");
        }
    }
    if (manifest.checksums.empty()) {
        report.warnings.emplace_back("this output has no checksums, so damage to all but its meshes would go unseen; "
                                     "build it again");
    }
}

void check_georeferencing(const Heightmap& now, const Manifest& manifest, CheckReport& report) {
    const std::optional<Double2>& stated_size_m = now.stated_size_m;
    const auto differ = [](const std::optional<Double2>& a, const std::optional<Double2>& b, double fraction) {
        return a && b && std::hypot((*a)[0] - (*b)[0], (*a)[1] - (*b)[1]) > fraction * std::hypot((*b)[0], (*b)[1]);
    };
    const HeightmapInfo& built = manifest.heightmap;
    const bool size_was_stated = manifest.built_from && !manifest.built_from->settings.contains("--size");
    if (size_was_stated && differ(stated_size_m, manifest.settings.size_m, 1e-5)) {
        add_stale(report, "the terrain",
                  fmt::format("it is {:.7g} x {:.7g} m, and the heightmap is now {:.7g} x {:.7g} m",
                              manifest.settings.size_m[0], manifest.settings.size_m[1], (*stated_size_m)[0],
                              (*stated_size_m)[1]));
    } else if (differ(now.info.origin, built.origin, 1e-9) ||
               (now.info.world_origin_m && manifest.built_from && !manifest.built_from->settings.contains("--origin") &&
                now.info.world_origin_m != built.world_origin_m) ||
               (built.origin && now.info.format == built.format && now.info.crs != built.crs)) {
        add_stale(report, "the terrain", "the heightmap's place or coordinate system has changed since the build");
    }
}

BuildSettings settings_as_built(const fs::path& project, const Provenance& provenance) {
    BuildSettings settings = read_project(project);
    try {
        apply_flags(with_paths(provenance.overrides,
                               [&](const fs::path& way) { return (project.parent_path() / way).string(); }),
                    settings);
    } catch (const Error&) {
        // They fitted the project as it was, so the comparison will find what has changed.
    }
    return settings;
}

void check_provenance(const BuildSettings& settings, const Heightmap& heightmap, const Provenance& provenance,
                      CheckReport& report) {
    const Flags paths = flags_of(settings);
    const Flags now = recorded_settings(settings);
    Flags all = now;
    all.insert(provenance.settings.begin(), provenance.settings.end());
    for (const auto& [flag, texts] : all) {
        const Texts built = provenance.settings.contains(flag) ? provenance.settings.at(flag) : Texts();
        const bool names_files =
            with_paths({{flag, {""}}}, [](const fs::path&) { return unknown_input; }).at(flag)[0] == unknown_input;
        if (!names_files) {
            if (!now.contains(flag) || texts != built) {
                add_stale(report, "the terrain",
                          fmt::format("it was built with {} {}, and the project has {}", flag,
                                      shown(provenance.settings, flag), shown(now, flag)));
            }
        } else if (!now.contains(flag) || texts.size() != built.size()) {
            add_stale(report, "the terrain",
                      fmt::format("it was built with {} of {}, and the project has {}", built.size(), flag,
                                  now.contains(flag) ? texts.size() : 0));
        } else {
            for (std::size_t i = 0; i < texts.size(); ++i) {
                Text file = paths.at(flag)[i];
                if (texts[i] == unknown_input) {
                    add_stale(report, "the terrain",
                              fs::path(file).filename() == unknown_input
                                  ? fmt::format("it was built with a flag {} from outside the project's folder", flag)
                                  : fmt::format("{} {} is missing", flag, file));
                } else if (texts[i] != built[i]) {
                    add_stale(report, "the terrain",
                              fmt::format("{} {} has changed since the build{}", flag, file,
                                          provenance.heights ? "" : ", or this release reads it otherwise"));
                }
            }
        }
    }
    if (provenance.heights &&
        provenance.heights != heights_checksum(heightmap.heights, land_around_crop(settings.heightmap, heightmap))) {
        add_stale(report, "the terrain",
                  "its heights are not those that " + settings.heightmap.file.string() + " gives");
    }
}

} // namespace terrabake
