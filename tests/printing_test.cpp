// What `build` and `init` say to someone who has a project file.

#include "scattered.hpp"

#include "settings/project_words.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

struct Desk : ScratchFolder {
    Desk() {
        write_png(path / "land.png", make_field(31, 21, 120, 80, 10, hills));
        fs::copy(boulder_file, path);
    }

    /// `tables` start at line 6.
    [[nodiscard]] Outcome build_with(const std::string& tables, const std::string& flags = "") const {
        write_text(path / "a.toml",
                   "version = 1\n[heightmap]\nfile = \"land.png\"\nsize = 120\nheight = 10\n" + tables);
        return run(path, "build a.toml" + flags);
    }
};

} // namespace

TEST_CASE_FIXTURE(Desk, "a build says what it made, its worst view against the budgets, and what to do next") {
    const std::string tables =
        "[water]\nlevel = 5\n[budgets]\nmax-frame-triangles = 250000\n[output]\nengine = [\"godot4\"]\n";
    const std::string printed = build_with(tables).out;
    CHECK_MESSAGE(
        std::regex_match(
            printed,
            std::regex(R"(120 x 80 m of ground in [\d,]+ triangles, within 0\.\d+ m of the heightmap, with water\.
Worst view in Godot 4: \d draw calls, [\d,]+ of 250,000 triangles, \d\.\d MB on the GPU\. Download: \d\.\d MB\.
a: chunks meshed: 2, files written: \d+
Next: look around with terrabake preview a\.toml, or drag a/shaders/godot4/terrain\.tscn into your scene\.
)")),
        printed);
    const std::string verbose = build_with(tables, " --verbose").out;
    CHECK(verbose.find("RMS error (m)") != std::string::npos);
    CHECK(verbose.ends_with("a: up to date\n"));
}

TEST_CASE_FIXTURE(Desk, "an error about a project names its key and its line, and a flag only if that was given") {
    const std::string stone = "[[scatter]]\nmodel = \"boulder.glb\"\n";
    for (const auto& [tables, start] : std::vector<std::pair<std::string, std::string>>{
             {"[mesh]\nmax-error = -1", "a.toml:7: [mesh] max-error is -1;"},
             {"[mesh]\neffort = \"quick\"", "a.toml:7: [mesh] effort"},
             {"[output]\n\narchive = true",
              "a.toml:8: [output] archive holds the tiles of [mesh] hlod; add [mesh] hlod = true,"},
             {fmt::format("{0}scale = [1, 2]\n{0}scale = [3, 2]", stone), "a.toml:11: [[scatter]] scale is 3,2;"},
             {stone + "[[scatter]]\nmodel = \"lost.glb\"", "a.toml:9: "},
             {"[[road]]\npoints = [[1, 1], [9, 9]]\n[[road]]\npoints = [[1, 1]]", "a.toml:8: [[road]] 2: "},
             {"[water]\nlevel = -5", "a.toml:7: [water] level = -5 covers no ground"},
             {"[budgets]\nmax-draw-calls = 1", "a.toml:7: the view from"}}) {
        const std::string error = build_with(tables).err;
        CHECK_MESSAGE(error.starts_with("terrabake: " + start), error);
        CHECK_MESSAGE(error.find("--") == std::string::npos, error);
    }
    CHECK(build_with("", " --max-error 0").err.starts_with("terrabake: a.toml: --max-error is 0"));
    CHECK(
        in_project_words("give --engine godot4, or --detail-mask FILE (--lods 2). See my--size.png and --json", {}) ==
        R"(give [output] engine = ["godot4"], or [mesh] detail-mask = "paths.png" ([mesh] lods = 2). See my--size.png and --json)");
}

TEST_CASE_FIXTURE(Desk, "init says why it left out a choice of its preset") {
    const std::string common = "init land.png --size 120 --height 10 --preset mobile";
    CHECK(run(path, common + " -o four.toml").out.find("Left out") == std::string::npos);
    const std::string printed = run(path, common + " -o three.toml --engine godot3").out;
    for (const char* phrase : {"Left out:\n", "- [mesh] hlod: Godot 3 cannot stream", "draw only baked grass"}) {
        CHECK_MESSAGE(printed.find(phrase) != std::string::npos, printed);
    }
}

} // namespace terrabake::tests
