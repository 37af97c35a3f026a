#include "compare.hpp"
#include "earlier.hpp"
#include "godot.hpp"
#include "parts.hpp"
#include "scale.hpp"
#include "tree.hpp"

#include <CLI/CLI.hpp>

int main(int argc, char** argv) try {
    using namespace terrabake::bench;
    CLI::App app("Times whole runs of terrabake, and measures what they write.");
    app.require_subcommand(1);

    Comparison comparison;
    std::vector<std::string> arguments;
    int runs = 3;
    const auto add_heightmap = [&](CLI::App& command) {
        command.add_option("HEIGHTMAP", comparison.heightmap.file)->required();
        command.add_option("--size", comparison.heightmap.size_x_m, "Metres")->required();
        command.add_option("--height", comparison.heightmap.height_m, "Metres")->required();
    };
    const auto add_builds = [&](CLI::App& command) {
        command.add_option("--runs", runs, "Of each build (3)")->check(CLI::PositiveNumber);
        command.add_option("ARGUMENTS", arguments, "Those of `terrabake build`, after --")->required();
    };

    CLI::App& beside = *app.add_subcommand("compare", "One heightmap at each effort, beside meshopt_simplify and hmm");
    add_heightmap(beside);
    beside.add_option("--max-error", comparison.max_error_m, "Metres (0.1)");
    beside.add_option("--hmm", comparison.hmm, "Path of an hmm program")->check(CLI::ExistingFile);
    beside.add_option("--runs", comparison.runs, "Of each program (5)")->check(CLI::PositiveNumber);
    beside.callback([&] { compare(comparison); });

    std::filesystem::path program;
    CLI::App& earlier = *app.add_subcommand("earlier", "One terrain at each effort, beside an earlier terrabake");
    earlier.add_option("PROGRAM", program, "Path of that terrabake")->required()->check(CLI::ExistingFile);
    add_builds(earlier);
    earlier.callback([&] { compare_with_earlier(program, arguments, runs); });

    std::filesystem::path engine;
    CLI::App& godot =
        *app.add_subcommand("godot", "A game's pack and its scripts' longest step, beside an earlier terrabake's");
    godot.add_option("GODOT", engine, "Path of Godot 4")->required()->check(CLI::ExistingFile);
    godot.add_option("PROGRAM", program, "Path of that terrabake")->required()->check(CLI::ExistingFile);
    add_builds(godot);
    godot.callback([&] { compare_in_godot(engine, program, arguments, runs); });

    std::vector<int> sides{2049, 8193};
    CLI::App& scale = *app.add_subcommand("scale", "Generated maps of growing size, with --split");
    scale.add_option("SIDES", sides, "Samples a side (2049 8193)")->check(CLI::Range(2, 65537));
    scale.add_option("--runs", runs, "Of each size (3)")->check(CLI::PositiveNumber);
    scale.callback([&] { measure_scaling(sides, runs); });

    int side = 500;
    CLI::App& chunks = *app.add_subcommand("chunks", "The memory of a generated map in very many chunks");
    chunks.add_option("SIDE", side, "Chunks a side (500)")->check(CLI::Range(1, 1000));
    chunks.callback([&] { measure_chunks(side); });

    CLI::App& tree = *app.add_subcommand("tree", "One terrain with and without --hlod");
    add_builds(tree);
    tree.callback([&] { measure_tree(arguments, runs); });

    CLI::App& edit = *app.add_subcommand("edit", "A rebuild after a small edit, beside the first build");
    add_heightmap(edit);
    add_builds(edit);
    edit.callback([&] { measure_edit(comparison.heightmap, arguments, runs); });

    CLI::App& shard = *app.add_subcommand("shard", "Six shards, and their merge");
    add_builds(shard);
    shard.callback([&] { measure_shard(arguments, runs); });

    CLI11_PARSE(app, argc, argv);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
}
