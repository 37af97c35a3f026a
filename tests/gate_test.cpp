// `check` as a gate in CI: stale outputs, many inputs, and a result on every outcome.

#include "fixtures.hpp"

#include "settings/flags.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <regex>

namespace terrabake::tests {
namespace {

struct Gate : ScratchFolder {
    const std::string project = "[heightmap]\nfile = 'map.png'\nsize = 100\nheight = 9\nheight-offset = 5\n"
                                "[[layer]]\nfile = '1.png'\n[[layer]]\nfile = '2.png'\n[mesh]\nlods = 2\n";

    Gate() {
        write_png(path / "map.png", make_field(17, 17, 100, 100, 9, hills));
        for (const int seed : {1, 2, 3}) {
            paint(fmt::format("{}.png", seed), seed);
        }
        write_text(path / "p.toml", project);
    }

    void paint(const std::string& name, int seed, int channels = 1) const {
        write_png(path / name, make_image(8, 8, [&](int x, int y) {
                      return Texel(channels, static_cast<int>(255 * hashed(x, y, seed)));
                  }));
    }

    void bake(const std::string& flags = "") const {
        REQUIRE(run(path, "build p.toml " + flags).status == 0);
    }

    [[nodiscard]] int status(const std::string& arguments = "p.toml") const {
        return run(path, "check " + arguments).status;
    }

    void check_stale(const std::string& phrase) const {
        const Outcome outcome = run(path, "check p.toml --json r.json");
        INFO(phrase, ": ", outcome.err);
        CHECK(outcome.status == 1);
        CHECK(outcome.err.find(phrase) != std::string::npos);
        CHECK(json()["failures"][0]["figure"] == "stale");
    }

    [[nodiscard]] nlohmann::json json() const {
        return nlohmann::json::parse(read_text(path / "r.json"));
    }

    [[nodiscard]] std::size_t in_junit(const char* xpath) const {
        pugi::xml_document document;
        REQUIRE(document.load_file((path / "r.xml").c_str()));
        return document.select_nodes(xpath).size();
    }
};

} // namespace

TEST_CASE_FIXTURE(Gate, "an edited shader or script passes only if that is allowed") {
    write_text(path / "p.toml", project + "[output]\nengine = ['godot4']\n");
    bake();
    const auto append = [&](const std::string& name, const std::string& text) {
        write_text(path / "p" / name, read_text(path / "p" / name) + text);
    };
    append("shaders/gles/terrain.frag", "// mine\n");
    append("shaders/godot4/terrain.gd", "# mine\n");
    check_stale("terrain.frag has been edited; build again, or give --allow-edited");
    CHECK(status("p.toml --allow-edited --json r.json") == 0);
    CHECK(json()["warnings"].size() == 2);

    SUBCASE("but for a merge's conflict") {
        append("shaders/gles/terrain.frag", "<<<<<<< HEAD\n");
    }
    SUBCASE("which a scene is not") {
        append("shaders/godot4/terrain.tscn", "\n[node name=\"Mine\" type=\"Node\" parent=\".\"]\n");
    }
    CHECK(status("p.toml --allow-edited") == 1);
}

TEST_CASE_FIXTURE(Gate, "a project's bound and budgets hold whatever flags built it") {
    check_refusal(run(path, "check p.toml"), 2, {"build it first"});
    const auto fails_on = [&](const char* figure) {
        CHECK(status("p") == 0);
        REQUIRE(status("p.toml --json r.json") == 1);
        CHECK(json()["failures"][0]["figure"] == figure);
    };
    for (const char* draft : {"--max-error 3", "--max-triangles 8"}) {
        bake(draft);
        fails_on("max_error_m");
        check_refusal(run(path, "sample p.toml"), 1, {"over the project's bound"});
    }
    bake("--lod-factor 16");
    fails_on("max_error_m");
    bake("--crop 0,0,50,50");
    fails_on("stale");
    bake("--max-error 0.05");
    CHECK(run(path, "check p.toml").err ==
          "terrabake: warning: it was built with flags over the project: --max-error\n");
    write_text(path / "p.toml", project + "[output]\nengine = ['godot4']\n");
    bake("--engine three");
    fails_on("stale");

    write_text(path / "p.toml", project + "detail-mask = '3.png'\n");
    bake("--detail-mask 2.png");
    fails_on("stale");
    bake("--mask-error 0.09");
    fails_on("max_error_m");
    write_text(path / "p.toml", project + "max-triangles = 20\n");
    bake();
    CHECK(status() == 0);
    bake("--max-triangles 9000");
    fails_on("triangles");
    write_text(path / "p.toml", project + "chunk-size = 10\n[budgets]\nmax-draw-calls = 12\n");
    for (const char* looser : {"--max-draw-calls 200", "--view-distance 2"}) {
        bake(looser);
        fails_on("draw_calls");
    }
    write_text(path / "p.toml", project + "[budgets]\nmax-texel-error = 1e-4\n");
    bake("--target float");
    CHECK(status() == 1);
}

TEST_CASE_FIXTURE(Gate, "check and sample refuse an output whose inputs have changed or gone") {
    const std::string model =
        "{\n\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],\n"
        R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "m.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126,
        "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}]})";
    write_text(path / "m.gltf", model);
    write_file(path / "m.bin", bytes_of(std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0}));
    write_text(path / "p.toml", project + "[[scatter]]\nmodel = 'm.gltf'\n");
    bake();
    const auto sampled = [&] { return run(path, "sample p.toml"); };
    write_text(path / "m.gltf", std::regex_replace(model, std::regex("\n"), "\r\n"));
    CHECK(status() == 0);
    CHECK(sampled().status == 0);

    for (const std::string name : {"m.gltf", "m.bin", "2.png"}) {
        fs::rename(path / name, path / "away");
        check_stale(name == "m.bin" ? "m.gltf has changed" : name + " is missing");
        check_refusal(sampled(), 1, {"stale"});
        fs::rename(path / "away", path / name);
    }
    // By a seventh of a millimetre.
    Heightfield field = make_field(17, 17, 100, 100, 9, hills);
    ++field.values[40];
    write_png(path / "map.png", field);
    check_stale("its heights are not those that");
    check_refusal(sampled(), 1, {"map.png"});
    bake();
    CHECK(sampled().status == 0);
    write_text(path / "p.toml", project);
    check_refusal(sampled(), 1, {"[[scatter]]"});
}

TEST_CASE_FIXTURE(Gate, "an output of the first release is stale without its shaders") {
    fs::copy(SOURCE_DIR "/tests/stored/manifest-1", path / "old", fs::copy_options::recursive);
    fs::remove_all(path / "old/shaders");
    CHECK(status("old") == 1);
}

TEST_CASE_FIXTURE(Gate, "an output is stale once a setting or an image of its project has changed") {
    bake();
    for (const auto& [more, phrase] :
         {std::pair{"max-error = 0.2\n", "[mesh] max-error"},
          {"holes = '3.png'\n", "[mesh] holes"},
          {"[[layer]]\nfile = '3.png'\n", "[[layer]]"},
          {"[shading]\nfog = 900\n", "built with [shading] fog the default, and the project has 900"},
          {"[output]\nsplit = true\n", "[output] split"}}) {
        write_text(path / "p.toml", project + more);
        check_stale(phrase);
    }
    write_text(path / "p.toml", project.substr(0, project.find("[mesh]")));
    check_stale("[mesh] lods = 2");

    write_text(path / "p.toml", "# A remark.\n" + project + "chunk-size = 100\n[output]\nthreads = 1\n");
    paint("2.png", 2, 3);
    CHECK(status() == 0);
    paint("2.png", 4);
    check_stale("2.png has changed");
    bake();
    CHECK(status() == 0);
}

TEST_CASE_FIXTURE(Gate, "flags that overrode the project do not make its output stale") {
    bake("--height 20 --height-offset 0 --lods 1 --fog 80 --layer 3.png --tint 102030 --layer 1.png");
    CHECK(status() == 0);
    CHECK(run(path.parent_path(), "check " + (path.filename() / "p.toml").string()).status == 0);
    write_text(path / "p.toml", project + "effort = 'fast'\n");
    check_stale("[mesh] effort");
    write_text(path / "p.toml", project);
    paint("3.png", 4);
    check_stale("3.png has changed");
    CHECK(run(path, "build p.toml").err.find("without the previous one's --fog, --tint") != std::string::npos);

    const ScratchFolder elsewhere;
    fs::copy(path / "3.png", elsewhere.path);
    REQUIRE(run(path, "build p.toml -o shares --shard 1/1 --layer " + (elsewhere.path / "3.png").string()).status == 0);
    REQUIRE(run(path, "merge shares -o p").status == 0);
    check_stale("a flag --layer from outside the project's folder");
    CHECK(read_text(path / "p/manifest.json").find(elsewhere.path.filename()) == std::string::npos);
}

TEST_CASE_FIXTURE(Gate, "a flag of zero or false overrides the manifest") {
    bake("--flip-rows");
    CHECK(status("p --heightmap map.png") == 0);
    CHECK(status("p --heightmap map.png --height-offset 0") == 1);
    CHECK(status("p --heightmap map.png --flip-rows=false") == 1);
    CHECK(status("p.toml --height-offset 0") == 1);
}

TEST_CASE_FIXTURE(Gate, "the results are written on every outcome") {
    bake();
    fs::remove(path / "p/terrain_lod1.glb");
    write_text(path / "bad.toml", "oops");
    for (const std::string arguments : {"p.toml", "bad.toml", "absent", "p --target phone"}) {
        CAPTURE(arguments);
        write_text(path / "r.json", "{}");
        write_text(path / "r.xml", "<old/>");
        CHECK(status(arguments + " --json r.json --junit r.xml") == 2);
        CHECK(json()["passed"] == false);
        CHECK(json()["error"].is_string());
        CHECK(in_junit("//testsuite[@errors=1]/testcase/error") == 1);
    }
    check_refusal(run(path, "check bad.toml --json bad.toml"), 2, {"would be lost"});
    check_refusal(run(path, "check p.toml --junit p/shaders/gles/terrain.frag"), 2, {"would be lost"});
}

TEST_CASE_FIXTURE(Gate, "check carries on through many inputs, and names each") {
    bake();
    bake("-o q --max-error 0.01");
    const int most = run(path, "check p --json r.json").status == 0 ? json()["most_triangles"].get<int>() : 0;
    const std::string flags = fmt::format(" --max-triangles {} --json r.json --junit r.xml", most);
    CHECK(status("p.toml q" + flags) == 1);
    const Outcome outcome = run(path, "check absent\xFF\x01 q p.toml" + flags);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.find("1 of 3 passed") != std::string::npos);
    for (int i = 0; i < 3; ++i) {
        CHECK(json()["terrains"][i]["status"] == 2 - i);
    }
    CHECK(in_junit("//testcase[@name='q: triangles']/failure") == 1);
    CHECK(in_junit("//testcase[@name='p.toml: triangles'][not(failure)]") == 1);
    CHECK(in_junit("//testcase[@name='absent\uFFFD?: input']/error") == 1);
}

TEST_CASE("every setting is written as a flag that gives it back") {
    const Flags flags{{"--size", {"300x0.5"}},
                      {"--raw-size", {"3x4"}},
                      {"--layer", {"a.png", "b.png"}},
                      {"--tint", {"auto", "0080ff"}},
                      {"--rule", {"auto", "height=-1..80~2,curvature=..3"}},
                      {"--palette", {"a=b=auto,102030", "c=ffffff,auto"}},
                      {"--gradient", {"000000@-2.5", "ffffff@1e+20"}},
                      {"--sun", {"10,20.5"}},
                      {"--engine", {"godot4", "three"}},
                      {"--effort", {"best"}},
                      {"--voids", {"error"}},
                      {"--max-seam-gap", {"0"}},
                      {"--split", {"true"}}};
    BuildSettings settings;
    CHECK(flags_of(settings).empty());
    apply_flags(flags, settings);
    CHECK((flags_of(settings) == flags));
}

} // namespace terrabake::tests
