#include "bake/init.hpp"

#include "bake/presets.hpp"
#include "bake/terrain3d_project.hpp"
#include "base/file.hpp"
#include "base/small_png.hpp"
#include "formats/terrain3d/regions.hpp"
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

/// A file that is there with other content is the user's.
void write_carried_images(const std::map<fs::path, Image8>& images) {
    for (const auto& [file, image] : images) {
        const Bytes png = encode_texture_png(image);
        if (!is_present(file)) {
            fs::create_directories(file.parent_path());
            replace_file(file, bytes_of(png));
        } else if (read_file(file) != png) {
            write_failed(file, "it exists; move it, or choose another --output");
        }
    }
}

std::string new_project_text(const NewProject& project, BuildSettings settings, const Flags& flags, Keys keys) {
    // What was asked for is written even if it is the default.
    Flags given = flags_of(settings);
    for_each_option(settings, [&](const Option& option) {
        if (flags.contains(option.flag) && !is_list_section(option.section)) {
            given[option.flag] = option.get();
        }
    });
    given = with_paths(given, [&](const fs::path& file) { return storable_path(project.file, file); });
    return project_text(given, project.wanted, keys);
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
    const Flags given = flags;
    std::optional<Terrain3dProject> sculpted;
    if (is_terrain3d(heightmap)) {
        sculpted = plan_terrain3d_project(project.file, settings, flags,
                                          preset ? std::optional(most_fetches_on(*preset)) : std::nullopt);
        apply_flags(flags = sculpted->flags, settings);
        project.left_out = sculpted->left_out;
    }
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
        const PresetChoices choices =
            with_preset(*preset, flags, whole, found, sculpted ? std::optional(sculpted->grass_layers) : std::nullopt);
        apply_flags(flags = choices.flags, settings);
        project.left_out.insert(project.left_out.end(), choices.left_out.begin(), choices.left_out.end());
    } else {
        suit_scale(settings, flags, found);
    }
    if (sculpted) {
        std::ranges::copy(settle_terrain3d_project(settings, given, found), std::back_inserter(project.left_out));
    }
    project.warnings = preset || settings.max_error_m != given_bound_m
                           ? info(settings.heightmap, settings.max_error_m).warnings
                           : found.warnings;
    const std::string text = new_project_text(project, settings, flags, preset ? Keys::given : Keys::all);
    if (sculpted) {
        write_carried_images(sculpted->images);
    }
    replace_file(project.file, bytes_of(text));
    return project;
}

} // namespace terrabake
