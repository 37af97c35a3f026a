#include "fixtures.hpp"

#include "gltf/glb.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace terrabake::tests {
namespace {

using Json = nlohmann::json;

struct Baked {
    ScratchFolder scratch;
    Heightfield field = make_field(120, 70, 450, 260, 40, hills);
    BuildSettings settings = settings_for(field, scratch.path);

    [[nodiscard]] Json document(const char* name) const {
        return Json::parse(read_text(settings.output_dir / name));
    }
};

Box box_of(const Json& json) {
    return {json.at("bounds_m").at("min"), json.at("bounds_m").at("max")};
}

bool same(const Box& a, const Box& b) {
    return a.min == b.min && a.max == b.max;
}

} // namespace

TEST_CASE_FIXTURE(Baked, "the manifest describes the files, whole or split") {
    settings.lods = 3;
    SUBCASE("whole") {}
    SUBCASE("split") {
        settings.split = true;
    }
    build(settings);
    const Json manifest = document("manifest.json");
    CHECK(manifest.at("format") == "terrabake-manifest");
    CHECK(manifest.at("version") == 4);
    std::set<std::string> files;
    for (const auto& [name, content] : snapshot(settings.output_dir)) {
        files.insert(name);
    }
    std::erase_if(files, [](const std::string& name) { return name.ends_with('/'); });
    CHECK(manifest.at("files").get<std::set<std::string>>() == files);
    CHECK(files.contains("terrain_lod2.glb") != settings.split);
    CHECK(files.contains("chunks/chunk_4_2_lod2.glb") == settings.split);

    REQUIRE(manifest.at("chunks").size() == 15);
    std::vector<ChunkMesh> finest;
    for (const Json& entry : manifest.at("chunks")) {
        Box bounds;
        for (const Json& level : entry.at("levels")) {
            const auto chunks = read_chunks(settings.output_dir / level.at("file").get<std::string>());
            const auto chunk = std::ranges::find(chunks, entry.at("name").get<std::string>(), &ChunkMesh::name);
            REQUIRE((chunk != chunks.end()));
            CHECK(entry.at("origin_m").get<Double3>() == chunk->origin_m);
            CHECK(level.at("triangles") == chunk->indices.size() / 3);
            const double error_m = audit_heights(field, std::span(chunk, 1)).max_error_m;
            CHECK(level.at("max_error_m").get<double>() == doctest::Approx(error_m));
            // At that distance the error covers one of the 1080 rows of a 60 degree view.
            const double view_m = 2 * level.at("one_pixel_distance_m").get<double>() * std::tan(std::acos(-1) / 6);
            CHECK(view_m / 1080 == doctest::Approx(error_m));
            bounds = joined(bounds, bounds_of(chunk->positions, chunk->origin_m));
            if (&level == &entry.at("levels").front()) {
                finest.push_back(*chunk);
            }
        }
        CHECK(same(box_of(entry), bounds));
    }
    check_promises(field, finest, 0.1);
}

TEST_CASE_FIXTURE(Baked, "the quadtree reaches each chunk once, through boxes that just hold their children") {
    build(settings);
    const Json manifest = document("manifest.json");
    const Json& nodes = manifest.at("quadtree");
    std::multiset<int> reached;
    for (std::vector open{0}; !open.empty();) {
        const Json& node = nodes.at(open.back());
        open.pop_back();
        Box inside;
        if (node.contains("chunk")) {
            reached.insert(node.at("chunk").get<int>());
            inside = box_of(manifest.at("chunks").at(node.at("chunk").get<int>()));
        }
        for (const int child : node.value("children", std::vector<int>())) {
            inside = joined(inside, box_of(nodes.at(child)));
            open.push_back(child);
        }
        CHECK(same(box_of(node), inside));
    }
    CHECK(reached.size() == 15);
    CHECK(std::set(reached.begin(), reached.end()).size() == 15);
}

TEST_CASE_FIXTURE(Baked, "report.json holds the figures that the build returns") {
    const LevelReport level = build(settings).levels[0];
    const Json report = document("report.json");
    CHECK(report.at("version") == 1);
    const Json& written = report.at("levels").at(0);
    CHECK(written.at("triangles") == level.triangles);
    CHECK(written.at("max_error_m") == level.float32.max_error_m);
    CHECK(written.at("rms_error_m") == level.rms_error_m);
    CHECK(written.at("half_truncated").at("detail_uv_error_texels") == level.half_truncated.detail_uv_error_texels);
}

TEST_CASE_FIXTURE(Baked, "a layer's file name stays text, and a colour layer keeps its colour") {
    const std::string name = "\"}\\ é\n*;#error";
    settings.material.layers = {{scratch.path / (name + ".png"), {}}};
    write_png(settings.material.layers[0].file, make_image(2, 2, [](int, int) { return Texel{200, 100, 50}; }));
    build(settings);
    const Json layer = document("manifest.json").at("materials").at(0).at("layers").at(0);
    CHECK(layer.at("name") == name);
    CHECK(read_text(settings.output_dir / "shaders/gles/terrain.frag").find("#error") == std::string::npos);
    const int gray = texel_at(read_image(settings.output_dir / "textures/layers.png"), 0, 0)[0];
    for (int channel = 0; channel < 3; ++channel) {
        CHECK(std::abs(gray * layer.at("tint").at(channel).get<double>() - (200 >> channel)) < 0.5);
    }
}

TEST_CASE_FIXTURE(Baked, "progress counts every chunk of every level once") {
    settings.lods = 2;
    int last = 0;
    bool in_order = true;
    build(settings, [&](int done, int total) { in_order = in_order && done == ++last && total == 30; });
    CHECK(in_order);
    CHECK(last == 30);
}

TEST_CASE("a GLB past 4 GiB is refused with a pointer to --split") {
    CHECK_NOTHROW(check_glb_size("terrain.glb", 0xFFFFFFFFU));
    CHECK_THROWS_WITH_AS(check_glb_size("terrain.glb", 0x100000000U), doctest::Contains("--split"), Error);
}

} // namespace terrabake::tests
