#include "grammar.hpp"

#include "bake/presets.hpp"
#include "settings/features.hpp"

namespace terrabake::cli {
namespace {

constexpr const char* most_used = "Most used";
constexpr const char* pixel_error_help = "That the game gives the tiles of --hlod (the build's)";

/// An empty `value` makes a switch.
CLI::Option* add(CLI::App& command, Text names, Text value, Text help, Text group = "Options") {
    return (value.empty() ? command.add_flag(names) : command.add_option(names)->type_name(value))
        ->description(help)
        ->group(group);
}

void add_arguments(CLI::App& command, Text name, Text help, int most = 1) {
    add(command, name, "FILE", help)->required()->type_name("")->expected(1, most)->allow_extra_args(most != 1);
}

Texts names_of(const Option& option) {
    return option.flag == "--output"       ? Texts{"-o", option.flag}
           : option.flag == "--sky-colour" ? Texts{option.flag, "--sky-color"}
           : option.flag == "--colour-map" ? Texts{option.flag, "--color-map"}
                                           : Texts{option.flag};
}

CLI::Option* add_setting(CLI::App& command, const Option& option) {
    const bool of_item = is_list_section(option.section);
    std::string group = of_item ? fmt::format("{}s (each option belongs to the --{} before it)",
                                              item_name(option.section), option.section)
                                : option.section;
    group[0] = static_cast<char>(std::toupper(group[0]));
    CLI::Option* added =
        add(command, fmt::format("{}", fmt::join(names_of(option), ",")), option.value,
            option.otherwise.empty() ? option.help : fmt::format("{} ({})", option.help, option.otherwise), group);
    if (option.repeats || of_item) {
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    return added;
}

/// The help lists the groups in the order of their first flags.
void add_most_used(CLI::App& command) {
    for (const char* flag : {"--output", "--size", "--height", "--engine", "--layer", "--rule", "--max-error", "--hlod",
                             "--lighting", "--collision", "--water-level", "--grass-density"}) {
        if (command.get_option_no_throw(flag) == nullptr) {
            add_setting(command, *std::ranges::find(all_options(), flag, &Option::flag))->group(most_used);
        }
    }
}

/// Those of the tables or flags named, or else all that it lacks. Only `with_file` is the heightmap a flag.
void add_settings(CLI::App& command, const std::set<std::string>& names, bool with_file = false) {
    for (const Option& option : all_options()) {
        if ((names.empty() || names.contains(option.section) || names.contains(option.flag)) &&
            (with_file || option.flag != "--heightmap") && command.get_option_no_throw(option.flag) == nullptr) {
            add_setting(command, option);
        }
    }
}

void add_printing(CLI::App& command) {
    add(command, "--json", "", "Print the result as JSON", "Running");
    add(command, "--quiet", "", "Print nothing but errors", "Running")->excludes("--json");
    add(command, "--verbose", "", "Also print the tables of triangles, errors and costs", "Running")
        ->excludes("--json")
        ->excludes("--quiet");
}

void add_build(CLI::App& build) {
    add_arguments(build, "INPUT", "Project files or heightmaps. With several, --output holds a folder for each", -1);
    add_most_used(build);
    add_settings(build, {}, true);
    add_printing(build);
    add(build, "--watch", "", "Build again whenever an input is saved", "Running");
    add(build, "--timings", "", "Print the time of each stage on stderr", "Running");
    add(build, "--depfile", "FILE", "List the inputs for Make or Ninja", "Running");
    add(build, "--depfile-target", "NAME", "What depends on them (the manifest, or the shard's file)", "Running")
        ->needs("--depfile");
    add(build, "--shard", "K/N", "Bake one part of the terrain, for merge", "Running");
}

void add_check(CLI::App& check) {
    add_arguments(check, "INPUT", "Output folders, their project files, or any .glb or .gltf files", -1);
    add_settings(check, {"budgets", "heightmap", "--threads"}, true);
    add(check, "--max-error", "M", "Furthest from the heightmap, after conversion", "Budgets");
    add(check, "--max-triangles", "N", "Most in a chunk", "Budgets");
    add(check, "--pixel-error", "PIXELS", pixel_error_help, "Budgets");
    add(check, "--allow-edited", "", "Pass shaders and scripts that you have edited");
    add(check, "--splat-texels", "N", "Side of the texture on the first UV set", "Textures");
    add(check, "--layer-texels", "N", "Side of the layers", "Textures");
    add(check, "--layer-scale", "F", "What the shader multiplies the layers' UV by (1)", "Textures");
    add(check, "--json", "FILE", "Write the result as JSON", "Output");
    add(check, "--junit", "FILE", "Write the result as JUnit XML", "Output");
}

} // namespace

std::unique_ptr<CLI::App> make_grammar() {
    auto app =
        std::make_unique<CLI::App>("Turns a heightmap into game-ready terrain for phones and the web.", "terrabake");
    app->set_version_flag("--version", "terrabake " TERRABAKE_VERSION);
    app->require_subcommand(0, 1);
    const std::string heightmap_help = all_options().front().help;

    CLI::App& init = *app->add_subcommand("init", "Write a commented project file for a heightmap");
    add_arguments(init, "HEIGHTMAP", heightmap_help);
    add(init, "--preset", fmt::format("{}", fmt::join(platform_names, "|")),
        "Choose the settings for this map on such devices, and write only those", most_used);
    add(init, "-o,--output", "FILE",
        "Project file to write (the heightmap's name, here). Without .toml, its folder to bake into", most_used)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    add_most_used(init);
    add_settings(init, {});

    add_build(*app->add_subcommand("build", "Bake heightmaps into glTF chunks, textures and shaders"));
    add_check(*app->add_subcommand("check", "Predict what a device gets, and hold that against budgets"));

    CLI::App& preview = *app->add_subcommand("preview", "Write a page that draws an output, and maps of it");
    add_arguments(preview, "INPUT", "An output folder, or its project file");
    add(preview, "--heightmap", "FILE", "To show the error at each sample (each chunk's largest)");
    add(preview, "--pixel-error", "PIXELS", pixel_error_help, "Budgets");
    add_settings(preview,
                 {"--view-distance", "--camera-height", "--shadow-distance", "--shadow-cascades", "--threads"});

    CLI::App& sample =
        *app->add_subcommand("sample", "Give the height, normal, layer and water depth at each x,z on stdin");
    add_arguments(sample, "INPUT", "An output folder, or its project file");
    add(sample, "--json", "", "Print JSON instead of CSV");
    add(sample, "--answers", "",
        "Read no places, and print the tiles, tufts and heights that an engine's script must find");

    CLI::App& info = *app->add_subcommand("info", "Say how a heightmap is read, and what looks wrong");
    add_arguments(info, "HEIGHTMAP", heightmap_help);
    add(info, "--max-error", "M", fmt::format("The bound to hold the height step against ({})", default_max_error_m));
    add(info, "--json", "", "Print JSON");
    add_settings(info, {"heightmap"});

    CLI::App& pack = *app->add_subcommand("pack", "Pack up to three gray images into an RGB PNG, or four into RGBA");
    add_arguments(pack, "IMAGES", "For R, G, B and A", -1);
    add(pack, "-o,--output", "FILE", "PNG to write")->required();

    CLI::App& merge = *app->add_subcommand("merge", "Join what build --shard wrote into one output");
    add_arguments(merge, "SHARES", "Their files, or the folders that hold them", -1);
    add(merge, "-o,--output", "DIR", "Folder to write")->required();
    add_settings(merge, {"--threads"});
    add_printing(merge);
    add(merge, "--timings", "", "Print the time of each stage on stderr", "Running");
    return app;
}

} // namespace terrabake::cli
