// `check` on terrabake's own output, through the program.

#include "fixtures.hpp"

#include "gltf/glb.hpp"

#include <nlohmann/json.hpp>

namespace terrabake::tests {
namespace {

using Json = nlohmann::json;

struct Built {
    ScratchFolder scratch;
    fs::path here = scratch.path;
    BuildSettings settings = settings_for(make_field(90, 60, 300, 200, 40, hills, -7), here);

    Built() {
        build(settings);
    }

    [[nodiscard]] Json result(const std::string& arguments, int status) const {
        const Outcome outcome = run(here, "check " + arguments + " --json result.json");
        INFO(arguments, ": ", outcome.err);
        REQUIRE(outcome.status == status);
        Json json = Json::parse(read_text(here / "result.json"));
        CHECK(json.at("passed") == (status == 0));
        for (const Json& failure : json.at("failures")) {
            CHECK(outcome.err.find(failure.at("figure") == "stale" ? "again" : "--") != std::string::npos);
        }
        return json;
    }

    void edit(const std::function<void(std::vector<ChunkMesh>&)>& change) const {
        std::vector<ChunkMesh> chunks = read_chunks(here / "out/terrain.glb");
        change(chunks);
        std::vector<EncodedChunk> encoded(chunks.size());
        std::ranges::transform(chunks, encoded.begin(),
                               [](const ChunkMesh& chunk) { return encode_chunk(chunk, MeshEncoding::plain); });
        make_glb("", encoded, {}, [&](const Content& glb) { write_file(here / "out/terrain.glb", glb); });
    }
};

} // namespace

TEST_CASE_FIXTURE(Built, "an untouched output passes, whole, split or compressed, with the same figures") {
    const std::string arguments = "out --max-error 0.1 --max-seam-gap 0 --max-position-error 0 --heightmap map.raw";
    const Json whole = result(arguments, 0);
    CHECK(whole.at("chunks") == 6);
    CHECK(whole.at("shared_vertices") > 100);
    CHECK(whole.at("models").size() == 7);
    settings.split = settings.compress = true;
    build(settings);
    const Json split = result(arguments, 0);
    for (const char* figure : {"max_error_m", "seam_gap_m", "detail_uv_error_texels"}) {
        CHECK(split.at("models").at("godot4").at(figure) == whole.at("models").at("godot4").at(figure));
    }
}

TEST_CASE_FIXTURE(Built, "an output stored at manifest version 1 passes its budgets, and can be built over") {
    fs::remove_all(here / "out");
    fs::copy(SOURCE_DIR "/tests/stored/manifest-1", here / "out", fs::copy_options::recursive);
    CHECK(result("out --heightmap " SOURCE_DIR "/examples/island/heightmap.png", 0).at("budgets").at("max_error_m") ==
          0.4);
    build(settings);
    CHECK_FALSE(fs::exists(here / "out/terrain_lod1.glb"));
}

TEST_CASE_FIXTURE(Built, "a project stored at version 1, with water and grass, passes its budgets and builds again") {
    const std::string project = SOURCE_DIR "/tests/stored/project-1/shore.toml";
    const Json stored = result(project, 0);
    CHECK(stored.at("budgets").at("seam_gap_m") == 0);
    CHECK(stored.at("grass_gap_m") < 0.01);
    REQUIRE(run(here, "build -o again " + project).status == 0);
    CHECK(result("again", 0).at("grass_gap_m") < 0.01);
}

TEST_CASE_FIXTURE(Built, "an output stored at manifest version 2 passes against its project, and can be built over") {
    fs::copy(SOURCE_DIR "/tests/stored/manifest-2", here / "old", fs::copy_options::recursive);
    const Json stored = result("old/coast.toml", 0);
    CHECK(stored.at("warnings").empty());
    CHECK(stored.at("frames").at("shadow_cascades") == 1);
    CHECK(run(here, "preview old/coast.toml").status == 0);
    CHECK(run(here, "build old/coast.toml --fog 90").status == 0);
    CHECK_FALSE(fs::exists(here / "old/coast/edited"));
}

TEST_CASE_FIXTURE(Built, "a stored output with checksums and lookups passes, with the figures of one without") {
    const Json with = result(SOURCE_DIR "/tests/stored/checksums-1", 0);
    const Json without = result(SOURCE_DIR "/tests/stored/project-1/shore", 0);
    for (const char* figure : {"splat_uv_error_texels", "detail_uv_error_texels"}) {
        CHECK(with.at("models").at("godot4").at(figure) == without.at("models").at("godot4").at(figure));
    }
}

TEST_CASE_FIXTURE(Built, "a tile tree stored at version 1 passes its budgets, and can be previewed and built over") {
    fs::remove_all(here / "out");
    fs::copy(SOURCE_DIR "/tests/stored/tiles-1", here / "out", fs::copy_options::recursive);
    const Json stored = result("out", 0);
    CHECK(stored.at("chunks") == 17);
    CHECK(stored.at("budgets").at("draw_calls") == 40);
    CHECK(stored.at("frames").at("worst").at("gles").at("draw_calls").at("value") == 10);
    CHECK(run(here, "preview out").status == 0);
    build(settings);
    CHECK_FALSE(fs::exists(here / "out/tileset.json"));
}

TEST_CASE_FIXTURE(Built, "the target picks the model that gates") {
    for (const auto& [target, status] :
         {std::pair{"float", 0}, {"half", 1}, {"godot3", 1}, {"godot4", 0}, {"unity", 0}}) {
        CHECK(result(fmt::format("out --max-texel-error 1 --target {}", target), status).at("target") == target);
    }
    CHECK(result("out --max-seam-gap 1e-5 --target godot4", 1).at("failures").at(0).at("figure") == "seam_gap_m");
    CHECK(result("out --max-texel-error 1", 1).at("target") == "half");
}

TEST_CASE_FIXTURE(Built, "a failure names the chunk, the place, the value, the budget and a setting that works") {
    const Outcome outcome = run(here, "check out --max-texel-error 1.5 --max-triangles 300");
    CHECK(outcome.status == 1);
    for (const char* phrase : {"chunk_0_0 at (", "is 2 texels off", "over --max-texel-error 1.5",
                               "build with --target half --max-texel-error 1.5", "build with --max-triangles 300"}) {
        CHECK_MESSAGE(outcome.err.find(phrase) != std::string::npos, outcome.err);
    }
    settings.budgets = {Target::half, {}, {}, 1.5};
    settings.max_triangles = 300;
    build(settings);
    const Json recorded = result("out", 0);
    CHECK(recorded.at("budgets").at("detail_uv_error_texels") == 1.5);
    CHECK(recorded.at("budgets").at("triangles") == 300);
    CHECK(result("out --max-texel-error 0.5", 1).at("budgets").at("detail_uv_error_texels") == 0.5);
}

TEST_CASE_FIXTURE(Built, "each level is held to its own bound, with or without the heightmap") {
    settings.lods = 3;
    settings.heightmap.flip_rows = true;
    build(settings);
    for (const std::string source : {"", " --heightmap map.raw"}) {
        CHECK(result("out --max-error 0.1" + source, 0).at("levels") == 3);
        const Json worst = result("out --max-error 0.09" + source, 1).at("failures").at(0);
        CHECK(worst.at("level") == 2);
        CHECK(worst.at("budget").get<double>() == doctest::Approx(0.36));
    }
}

TEST_CASE_FIXTURE(Built, "an edited output is caught") {
    SUBCASE("a moved chunk opens a seam") {
        edit([](std::vector<ChunkMesh>& chunks) { chunks[4].origin_m[1] += 0.25; });
        const Json json = result("out/terrain.glb --max-seam-gap 0.01", 1);
        CHECK(json.at("models").at("float").at("seam_gap_m") == 0.25);
        CHECK(json.at("failures").at(0).at("message").get<std::string>().find("chunk_1_1") != std::string::npos);
    }
    SUBCASE("a raised vertex is off the heightmap") {
        edit([](std::vector<ChunkMesh>& chunks) { chunks[4].positions[chunks[4].positions.size() / 2][1] += 8; });
        CHECK(result("out --max-error 0.1 --heightmap map.raw", 1).at("failures").at(0).at("value") > 1);
    }
    SUBCASE("a removed chunk leaves a hole") {
        edit([](std::vector<ChunkMesh>& chunks) { chunks.erase(chunks.begin() + 4); });
        const Json failure = result("out --max-error 0.1 --heightmap map.raw", 1).at("failures").at(0);
        CHECK(failure.at("message").get<std::string>().find("under no triangle") != std::string::npos);
    }
    const Json failures = result("out", 1).at("failures");
    REQUIRE(failures.size() == 2);
    CHECK(failures[0].at("figure") == "stale");
    CHECK(failures[0].at("chunk") == "chunk_1_1");
    CHECK(failures[1].at("chunk") == "terrain.glb");
}

TEST_CASE_FIXTURE(Built, "an output is stale once its heightmap has changed") {
    std::ignore = settings_for(
        make_field(90, 60, 300, 200, 40, [](int x, int z) { return x == 70 && z == 10 ? 1 : hills(x, z); }), here);
    const Json failures = result("out --heightmap map.raw", 1).at("failures");
    REQUIRE(failures.size() == 1);
    CHECK(failures[0].at("chunk") == "chunk_2_0");
    CHECK(failures[0].at("at_m").at(0).get<double>() == doctest::Approx(70 * 300 / 89.0));
}

TEST_CASE_FIXTURE(Built, "JUnit has a case for each budget, and keeps a name as text") {
    edit([](std::vector<ChunkMesh>& chunks) { chunks[0].name = "<a> & \"é\"\x01]]>"; });
    CHECK(run(here, "check out/terrain.glb --max-seam-gap 0 --max-triangles 5 --junit ci/result.xml").status == 1);
    const std::string xml = read_text(here / "ci/result.xml");
    for (const char* part : {R"(tests="3" failures="1")", R"(name="seam_gap_m"></testcase>)",
                             "name=\"triangles\">\n      <failure ", "&lt;a&gt; &amp; \"é\"?]]&gt; at ("}) {
        CHECK_MESSAGE(xml.find(part) != std::string::npos, xml);
    }
}

TEST_CASE_FIXTURE(Built, "what cannot be checked is refused, and nothing is overwritten") {
    const Snapshot before = snapshot(here);
    const auto refuses = [&](const std::string& arguments, const std::vector<std::string>& phrases, int status = 2) {
        INFO(arguments);
        check_refusal(run(here, "check " + arguments), status, phrases);
    };
    refuses("absent", {"absent", "No such file"});
    refuses(".", {"manifest.json"});
    refuses("map.raw", {"map.raw", "not valid glTF"});
    refuses("out --target phone", {"--target", "godot3"});
    refuses("out --max-seam-gap -1", {"--max-seam-gap"});
    refuses("out --max-texel-error nan", {"--max-texel-error"});
    refuses("out --layer-scale 0", {"--layer-scale"});
    refuses("out/terrain.glb --max-error 1", {"--heightmap"});
    refuses("out/terrain.glb --heightmap map.raw --raw-size 90x60", {"--size"});
    refuses("out --max-error 1 --target godot4", {"--heightmap"});
    refuses("out --json out/manifest.json", {"would be lost"});
    refuses("out --junit out/terrain.glb", {"would be lost"});
    refuses("out --json map.raw/result.json", {"cannot write"}, 3);
    CHECK((snapshot(here) == before));

    Json manifest = Json::parse(before.at("out/manifest.json"));
    manifest["version"] = 5;
    write_text(here / "out/manifest.json", manifest.dump());
    refuses("out", {"later terrabake"});
    write_text(here / "out/manifest.json", before.at("out/manifest.json").substr(0, 900));
    refuses("out", {"damaged"});
}

} // namespace terrabake::tests
