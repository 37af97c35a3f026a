#include "bake/init.hpp"

#include "bake/presets.hpp"
#include "base/file.hpp"
#include "mesh/scale.hpp"
#include "settings/options.hpp"
#include "settings/project.hpp"
#include "settings/project_text.hpp"
#include "settings/validate.hpp"
#include "terrabake/info.hpp"

#include <utf8.h>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

/// A project file is UTF-8, and in the name of a file that is not there, it takes a backslash for Windows's.
std::string storable_path(const fs::path& project, const fs::path& file) {
    std::string way = path_from_project(project, file);
    const bool odd = std::ranges::any_of(way, [](unsigned char sign) { return sign < ' ' || sign == '\\'; });
    if (std::error_code absent; !utf8::is_valid(way) || (odd && !fs::exists(file, absent))) {
        bad_input("a project file cannot name {}; use a name in UTF-8, with no backslash or tab", file.string());
    }
    return way;
}

/// Takes the project file out of --output, and leaves the folder if there is one.
fs::path take_project_file(const fs::path& heightmap, Flags& flags) {
    // A folder may end in a slash, and a pattern's star has no place in a name.
    const fs::path whole = fs::absolute(heightmap).lexically_normal();
    const bool named_by_folder = !whole.has_filename() || whole.filename().string().find('*') != std::string::npos;
    fs::path project = (named_by_folder ? whole.parent_path() : whole).filename().replace_extension(".toml");
    const Texts outputs = flags["--output"];
    flags.erase("--output");
    for (Text output : outputs) {
        if (is_project(output)) {
            project = output;
        } else {
            flags["--output"] = {output};
        }
    }
    return project;
}

/// Where the samples are far apart, the defaults would make many thousands of nearly empty chunks.
void suit_scale(BuildSettings& settings, const Flags& flags, const HeightmapInfo& map) {
    if (const std::optional suited = suited_scale(map)) {
        settings.chunk_size_m = flags.contains("--chunk-size") ? settings.chunk_size_m : suited->chunk_size_m;
        // Under a cap, a bound that is given would stop the build where it is missed.
        if (!settings.max_error_m && !settings.max_triangles &&
            suited->max_error_m >= settings.mask_error_m.value_or(0)) {
            settings.max_error_m = suited->max_error_m;
        }
    }
}

} // namespace

NewProject init_project(const fs::path& heightmap, Flags flags) {
    NewProject project{take_project_file(heightmap, flags), {}, {}};
    std::optional<Platform> preset;
    if (flags.contains("--preset")) {
        preset = choice_of<Platform>("--preset", platform_names, flags["--preset"].back());
    }
    BuildSettings settings;
    settings.heightmap.file = heightmap;
    apply_flags(flags, settings);
    BuildSettings whole = settings;
    whole.output_dir = project.file;
    if (!preset) {
        validate(whole);
    }
    if (is_present(project.file)) {
        write_failed(project.file, "it exists; edit it, or choose another --output");
    }

    const HeightmapInfo found = info(settings.heightmap, settings.max_error_m);
    for (const auto& [key, known] :
         {std::pair{"size", found.size_m.has_value()}, {"height", found.heights_m.has_value()}}) {
        if (!known) {
            project.wanted.emplace_back(key);
        }
    }
    if (preset && !project.wanted.empty()) {
        bad_input("{} does not state its {}, and --preset chooses by that; give --{} in metres", heightmap.string(),
                  fmt::join(project.wanted, " and "), fmt::join(project.wanted, " and --"));
    }
    const std::optional<double> given_bound_m = settings.max_error_m;
    if (preset) {
        flags = with_preset(*preset, flags, whole, found);
        apply_flags(flags, settings);
    } else {
        suit_scale(settings, flags, found);
    }
    project.warnings = preset || settings.max_error_m != given_bound_m
                           ? info(settings.heightmap, settings.max_error_m).warnings
                           : found.warnings;

    // What was asked for is written even if it is the default.
    Flags given = flags_of(settings);
    for_each_option(settings, [&](const Option& option) {
        if (flags.contains(option.flag) && !is_list_section(option.section)) {
            given[option.flag] = option.get();
        }
    });
    given = with_paths(given, [&](const fs::path& file) { return storable_path(project.file, file); });
    replace_file(project.file, bytes_of(project_text(given, project.wanted, preset ? Keys::given : Keys::all)));
    return project;
}

} // namespace terrabake
