#include "fixtures.hpp"

#include "output/folder.hpp"
#include "settings/options.hpp"
#include "settings/project.hpp"

#include <nlohmann/json.hpp>

#include <regex>

using namespace terrabake;
using namespace terrabake::tests;

namespace {

const std::string start = "version = 1\n[heightmap]\nfile = \"art/map.png\"\nsize = 200\nheight = 30\n";

struct Studio : ScratchFolder {
    Studio() {
        fs::create_directories(path / "p/art");
        write_png(path / "p/art/map.png", make_field(65, 65, 200, 200, 30, hills));
        for (const int seed : {1, 2}) {
            write_png(path / fmt::format("p/art/{}.png", seed), make_image(8, 8, [&](int x, int y) {
                          return Texel{static_cast<int>(255 * hashed(x, y, seed))};
                      }));
        }
    }

    /// The record of the flags over a project is all that tells its output from that of flags alone.
    [[nodiscard]] Snapshot without_overrides(const char* folder) const {
        Snapshot files = snapshot(path / folder);
        auto manifest = nlohmann::json::parse(files.at("manifest.json"));
        manifest["built_from"].erase("overrides");
        manifest["checksums"].erase("manifest.json");
        files["manifest.json"] = manifest.dump();
        files.erase(".terrabake-cache");
        return files;
    }

    [[nodiscard]] Outcome build(const std::string& text, const std::string& flags = "") const {
        write_text(path / "p/hill.toml", text);
        return run(path, "build p/hill.toml " + flags);
    }
};

} // namespace

TEST_CASE_FIXTURE(Studio, "a project file gives what its flags give, and flags override it") {
    const std::string text = start + R"([mesh]
max-error = 0.5
lods = 2
[[layer]]
file = "art/1.png"
tint = "004080"
[[layer]]
file = "art/2.png"
rule = "slope=10.."
tile-size = 8
[material]
palette = { winter = ["ffffff", "808080"], autumn = ["c08040", "404040"] }
[shading]
sun = [90, 20.5]
flat-shading = true
[budgets]
max-seam-gap = 0
[output]
engine = ["three", "godot4"]
)";
    const std::string flags = "build p/art/map.png --size 200 --height 30 --lods 2 --layer p/art/1.png --tint 004080 "
                              "--layer p/art/2.png --rule slope=10.. --tile-size 8 --palette winter=ffffff,808080 "
                              "--palette autumn=c08040,404040 --sun 90,20.5 --max-seam-gap 0 ";
    REQUIRE(build(text).status == 0);
    REQUIRE(run(path, flags + "-o a --max-error 0.5 --flat-shading --engine three,godot4").status == 0);
    CHECK((snapshot(path / "p/hill") == snapshot(path / "a")));

    REQUIRE(build(text, "-o b --max-error 0.3 --flat-shading=false --engine unity").status == 0);
    REQUIRE(run(path, flags + "-o c --max-error 0.3 --engine unity").status == 0);
    CHECK((without_overrides("b") == without_overrides("c")));
    CHECK(run(path, "check p/hill.toml").status == 0);
    CHECK(run(path, "check p/hill.toml --max-error 0.01").status == 1);
}

TEST_CASE_FIXTURE(Studio, "--heightmap bakes a project on other ground, which its check then finds stale") {
    write_png(path / "wide.png", make_field(97, 33, 300, 100, 30, hills));
    REQUIRE(build(start, "--heightmap wide.png --size 300").status == 0);
    REQUIRE(run(path, "build wide.png --size 300 --height 30 -o plain").status == 0);
    CHECK((read_text(path / "p/hill/terrain.glb") == read_text(path / "plain/terrain.glb")));
    CHECK(run(path, "check p/hill.toml").status == 1);
    check_refusal(run(path, "build wide.png --heightmap p/art/map.png -o plain"), 2, {"only with a project"});
}

TEST_CASE_FIXTURE(Studio, "a project file saved on Windows builds the same") {
    REQUIRE(build(start, "-o a").status == 0);
    const std::string crlf = std::regex_replace(start, std::regex("\n"), "\r\n");
    REQUIRE(build("\xEF\xBB\xBF" + std::regex_replace(crlf, std::regex("\"art/map.png\""), R"('art\map.png')"), "-o b")
                .status == 0);
    CHECK((snapshot(path / "a") == snapshot(path / "b")));
    check_refusal(build(start + "[mesh]\nholes = \"art\\new.png\"\n"), 2, {"hill.toml:7", "backslash"});
    check_refusal(build(start + "[mesh]\nholes = \"art\\map.png\"\n"), 2, {"hill.toml:7", "/ in paths"});
    check_refusal(build(std::string("\xFF\xFEv\0e\0", 6)), 2, {"hill.toml:1", "UTF-8"});
}

TEST_CASE_FIXTURE(Studio, "a mistake in a project file is named with its line") {
    const std::vector<std::pair<std::string, std::vector<std::string>>> mistakes{
        {"[mesh]\nmax_eror = 1", {":7:", R"("max_eror")", R"(mean "max-error"?)"}},
        {"lods = 2", {":6:", R"("lods" in [mesh])"}},
        {"[shadng]", {":6:", "[shading]"}},
        {"[layer]\nfile = \"a.png\"", {":6:", "[[layer]]"}},
        {"[[layer]]\ntint = \"ffffff\"", {":6:", "no file"}},
        {"[[layer]]\ntint = 112233", {":7:", "wrong kind"}},
        {"[mesh]\nlods = 2.5", {":7:", "2.5"}},
        {"[mesh]\neffort = \"hard\"", {":7:", "fast|default|best"}},
        {"[output]\nsplit = \"yes\"", {":7:", "split = true"}},
        {"size = 3", {":6:"}}};
    for (const auto& [text, phrases] : mistakes) {
        check_refusal(build(start + text), 2, phrases);
    }
    check_refusal(build("version = 2\n"), 2, {":1:", "upgrade"});
    check_refusal(build("version = \"2\"\n"), 2, {":1:", "upgrade"});
    check_refusal(build("version = \"one\"\n"), 2, {":1:", "write version = 1"});
    check_refusal(build("version = 1\n"), 2, {"no heightmap"});
    CHECK(!fs::exists(path / "p/hill"));
}

TEST_CASE_FIXTURE(Studio, "a word may be in any case, and the version in quotes") {
    write_text(path / "a.toml",
               "version = \"1\"\n[heightmap]\nfile = 'a.png'\n[mesh]\neffort = 'BEST'\n[output]\nengine = ['Godot4']\n"
               "[[layer]]\nfile = 'b.png'\ntint = 'Auto'\nrule = 'Slope=30..'\n");
    const BuildSettings settings = read_project(path / "a.toml");
    CHECK(settings.effort == Effort::best);
    CHECK(settings.engines == std::set{Engine::godot4});
    CHECK(!settings.material.layers.at(0).tint);
}

TEST_CASE_FIXTURE(Studio, "init writes a file that builds once it is filled in, and replaces nothing") {
    REQUIRE(run(path, "init p/art/map.png").status == 0);
    check_refusal(run(path, "build map.toml"), 2, {"map.toml", "size"});
    const std::string written = read_text(path / "map.toml");
    const std::string filled = std::regex_replace(written, std::regex("\n(size|height) = 0"), "\n$1 = 90");
    write_text(path / "map.toml", filled);
    CHECK(run(path, "build map.toml").status == 0);
    CHECK(fs::exists(path / "map/terrain.glb"));
    check_refusal(run(path, "init p/art/map.png"), 3, {"map.toml"});
    CHECK(read_text(path / "map.toml") == filled);

    // Every sample is a value that its key takes.
    write_text(path / "all.toml", std::regex_replace(filled, std::regex("\n# ([a-z0-9-]+ = |\\[)"), "\n$1"));
    CHECK(read_project(path / "all.toml").lods == 3);
    for (const Option& option : all_options()) {
        CHECK_MESSAGE(written.find(option.key + " = ") != std::string::npos, option.key);
    }

    REQUIRE(run(path, "init p/art/map.png -o p/deep/two.toml --size 100 --height 9").status == 0);
    CHECK(run(path, "build p/deep/two.toml").status == 0);
}

TEST_CASE_FIXTURE(Studio, "init keeps every flag of build, whatever the files are called") {
    const std::string odd_name = is_windows() ? "p/art/a #'é'.png" : "p/art/a\\b\t\"é\".png";
    fs::rename(path / "p/art/map.png", path / odd_name);
    fs::rename(path / "p/art/2.png", path / "auto");
    const std::string flags =
        " --size 200x150 --height 30 --layer p/art/1.png --tint 001020 --layer ./auto "
        "--rule slope=10..~2 --tile-size 8 --palette a\"=b=ffffff,auto --palette night=102030,404040 --sun 90,20.5 "
        "--gradient 000000@0,ffffff@30 --splat-uv centred --engine three,godot4 --split --water-level 9 "
        "--max-texel-error 8 --detail-mask p/art/1.png --max-error 1 -o ";
    for (const std::string& arguments : {"init" + flags + "p/made -o hill.toml", "build" + flags + "direct"}) {
        Launch launch = command(path, arguments);
        launch.arguments.push_back(odd_name);
        const Outcome outcome = run_process(launch);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    }
    REQUIRE(run(path, "build hill.toml").status == 0);
    CHECK((snapshot(path / "p/made") == snapshot(path / "direct")));
    CHECK(run(path, "check hill.toml").status == 0);

    // Every name there is text.
    if (!is_windows()) {
        fs::copy(path / "auto", path / "\xFF.png");
        check_refusal(run(path, "init \xFF.png -o two.toml"), 2, {"UTF-8"});
    }
    check_refusal(run(path, "init p/art/1.png --lods 99"), 2, {"--lods"});
}

TEST_CASE_FIXTURE(Studio, "a coarse map is given a chunk size and a bound that suit it") {
    const std::string coarse = " p/art/map.png --size 5760 --height 900";
    check_refusal(run(path, "build -o a --chunk-size 10" + coarse), 2, {"--chunk-size 8192 --max-error 3"});
    REQUIRE(run(path, "init" + coarse).status == 0);
    CHECK(read_project(path / "map.toml").chunk_size_m == 8192);
    CHECK(read_project(path / "map.toml").max_error_m == 3);
    CHECK(run(path, "build map.toml --chunk-size 180").err.find("give --chunk-size 8192") != std::string::npos);
    REQUIRE(run(path, "init p/art/map.png -o fine.toml --size 200 --height 30").status == 0);
    CHECK(read_project(path / "fine.toml").chunk_size_m == 100);
}

TEST_CASE("the help and the reference have every setting") {
    const std::string help = run(".", "build --help").out;
    for (const Option& option : all_options()) {
        CHECK_MESSAGE((option.flag == "--heightmap" || help.find(option.flag) != std::string::npos), option.flag);
    }
    CHECK_MESSAGE((read_text(SOURCE_DIR "/docs/settings.md") ==
                   read_text(fs::path(PROGRAM).parent_path() / "manual/settings.md")),
                  "copy manual/settings.md from the build folder to docs/");
}

TEST_CASE_FIXTURE(Studio, "a batch carries on past a failure, and returns the worst status") {
    write_text(path / "p/over.toml", start + "[budgets]\nmax-texel-error = 0\n");
    write_text(path / "p/bad.toml", start + "oops = 1\n");
    write_text(path / "p/good.toml", start);
    const Outcome told = run(path, "build p/over.toml p/bad.toml p/good.toml");
    CHECK(told.status == 2);
    CHECK((told.out + told.err).find("1 of 3 built") != std::string::npos);
    CHECK(fs::exists(path / "p/good/terrain.glb"));

    const Outcome printed = run(path, "build p/good.toml p/over.toml --json");
    const auto json = nlohmann::json::parse(printed.out);
    CHECK(printed.status == 1);
    CHECK(json["version"] == 1);
    CHECK(json["status"] == 1);
    CHECK(json["terrains"][0]["written_files"] == 0);
    CHECK(json["terrains"][0]["report"] == nlohmann::json::parse(read_text(path / "p/good/report.json")));
    CHECK(json["terrains"][1]["error"].is_string());

    const Outcome quiet = run(path, "build p/good.toml p/art/map.png -o both --size 50 --height 5 --quiet");
    CHECK(quiet.status == 0);
    CHECK((quiet.out + quiet.err).empty());
    CHECK((without_overrides("both/good") == without_overrides("both/map")));
    CHECK(run(path, "build p/good.toml p/../p/good.toml").err.find("its own") != std::string::npos);
}

TEST_CASE_FIXTURE(Studio, "a depfile lists every input, and replaces none") {
    fs::rename(path / "p/art/1.png", path / "p/art/a b$#.png");
    REQUIRE(build(start + "[[layer]]\nfile = 'art/a b$#.png'\n", "--depfile deps.d").status == 0);
    const std::string rules = read_text(path / "deps.d");
    CHECK(rules.starts_with("p/hill/manifest.json:"));
    for (const char* input : {"p/hill.toml", "p/art/map.png", R"(p/art/a\ b$$\#.png)"}) {
        CHECK(rules.find(input) != std::string::npos);
    }
    check_refusal(build(start, "--depfile p/hill.toml"), 2, {"also an input"});
}

TEST_CASE_FIXTURE(Studio, "a depfile that cannot be written, or would replace output, changes nothing") {
    REQUIRE(build(start).status == 0);
    const Snapshot before = snapshot(path);
    for (const std::string name :
         {"manifest.json", "terrain.glb", "shaders/gles/terrain.frag", "../hill/report.json"}) {
        check_refusal(build(start, "--lods 2 --depfile p/hill/" + name), 2, {"--depfile", "would be lost"});
    }
    for (const std::string name : {"p/art", "p/art/map.png/deps.d"}) {
        check_refusal(build(start, "--lods 2 --depfile " + name), 3, {"cannot write"});
    }
    CHECK(build(start, "--max-texel-error 0 --depfile p/hill/deps.d").status == 1);
    CHECK(fs::remove_all(kept_draft(path / "p/hill").value()) > 0);
    CHECK((snapshot(path) == before));
    REQUIRE(build(start, "--lods 2 --depfile p/hill/deps.d").status == 0);
    CHECK(read_text(path / "p/hill/deps.d").starts_with("p/hill/manifest.json:"));
}

TEST_CASE_FIXTURE(Studio, "Make and Ninja both see an edit through paths with an equals sign, and Make with a bar") {
    for (const auto& [tool, folder] : {std::pair{"make", "a=b"}, {"ninja", "c=d"}, {"make", "e|f"}}) {
        const std::string trial = fmt::format("{} {}", tool, folder);
        CAPTURE(trial);
        const fs::path here = path / folder;
        fs::copy(path / "p", here, fs::copy_options::recursive);
        write_text(here / "hill.toml", start);
        const std::string recipe =
            PROGRAM " build hill.toml --depfile d --depfile-target x=y && touch x=y && echo >>log";
        write_text(here / "Makefile", "STAMP = x=y\n$(STAMP):\n\t" + recipe + "\n-include d\n");
        write_text(here / "build.ninja", "rule bake\n command = " + recipe + "\n depfile = d\nbuild x=y: bake\n");
        const auto bakes = [&, program = tool] {
            const Outcome outcome = run_process({{"/usr/bin/env", "-u", "MAKELEVEL", program}, here});
            CHECK_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
            return read_text(here / "log").size();
        };
        CHECK(bakes() == 1);
        CHECK(bakes() == 1);
        fs::last_write_time(here / "art/map.png", fs::file_time_type::clock::now() + std::chrono::hours(1));
        CHECK(bakes() == 2);
    }
}
