#include "fixtures.hpp"

#include "preview/maps.hpp"

using namespace terrabake;
using namespace terrabake::tests;

TEST_CASE("the plans show the mesh where it is") {
    const ScratchFolder scratch;
    // A slope along X, which is rough only in the last quarter of Z.
    Heightfield field = make_field(101, 81, 200, 160, 40, [](int column, int row) {
        return column / 200.0 + (row > 60 ? 0.05 * hashed(column, row, 1) : 0);
    });
    build(settings_for(field, scratch.path));
    const std::vector<Part> parts = read_scene(scratch.path / "out/terrain.glb");
    const Frame frame = make_frame({200, 160}, 50);
    REQUIRE(frame.pixels == std::array{50, 40});

    const Facets facets = draw_facets(frame, parts);
    CHECK(std::abs(texel_of(facets.heights_m, 12, 5)[0] - 5) < 0.11);
    CHECK(texel_of(facets.light, 12, 5)[0] == doctest::Approx((0.05 + std::sqrt(0.5)) / std::sqrt(1.01)).epsilon(0.01));
    CHECK(texel_of(facets.per_m2, 12, 36)[0] > 20 * texel_of(facets.per_m2, 12, 5)[0]);

    // One sample is moved from under the mesh, and only its pixel is red.
    field.values[11 * 101 + 31] += 1000;
    const Image8 picture = error_picture(draw_sample_errors(frame, parts, field), 0.1);
    for (int i = 0; i < 50 * 40; ++i) {
        CHECK((texel_at(picture, i % 50, i / 50) == Texel{232, 32, 48}) == (i == 5 * 50 + 15));
    }
}

TEST_CASE("preview writes its page and maps, and replaces nobody's page") {
    const ScratchFolder scratch;
    const fs::path& path = scratch.path;
    write_png(path / "map.png", make_field(65, 33, 200, 100, 30, hills));
    check_refusal(run(path, "preview out"), 2, {"out", "no folder"});
    REQUIRE(run(path, "build map.png -o out --size 200 --height 30 --split --compress --lods 2").status == 0);
    write_text(path / "out/preview.html", "mine");
    check_refusal(run(path, "preview out"), 3, {"preview.html"});
    CHECK(read_text(path / "out/preview.html") == "mine");
    fs::remove(path / "out/preview.html");

    REQUIRE(run(path, "preview out").status == 0);
    const Snapshot by_chunk = snapshot(path / "out");
    REQUIRE(run(path, "preview out --heightmap map.png").status == 0);
    for (const std::string map : {"hillshade", "error", "density"}) {
        const std::string name = "preview-" + map + ".png";
        CHECK(read_image(path / "out" / name).height > 600); // 500 and the legend
        CHECK((read_text(path / "out" / name) == by_chunk.at(name)) == (map != "error"));
    }
}
