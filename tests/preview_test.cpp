#include "fixtures.hpp"

#include "frames/subject.hpp"
#include "frames/views.hpp"
#include "preview/maps.hpp"
#include "preview/page.hpp"
#include "preview/publish.hpp"
#include "preview/tiles.hpp"

#include <png.h>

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
    const Image8 picture = error_picture(draw_sample_errors(frame, parts, windowed(field), Target::float32), 0.1);
    for (int i = 0; i < 50 * 40; ++i) {
        CHECK((texel_at(picture, i % 50, i / 50) == Texel{232, 32, 48}) == (i == 5 * 50 + 15));
    }
}

TEST_CASE("the error plan is that of the target") {
    const Heightfield field = make_field(
        3, 3, 2, 2, 1, [](int, int) { return 0; }, 1000.25);
    Part part;
    part.axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    part.positions = {{0, 1000.25F, 0}, {0, 1000.25F, 2}, {2, 1000.25F, 0}};
    part.indices = {0, 1, 2};
    const auto error_m = [&](Target target) {
        return draw_sample_errors(make_frame({2, 2}, 4), {&part, 1}, windowed(field), target).values[0];
    };
    CHECK(error_m(Target::float32) == doctest::Approx(0));
    CHECK(error_m(Target::half) == doctest::Approx(0.25));
    part.positions[0][1] = 70000;
    CHECK(std::isinf(error_m(Target::half)));
}

TEST_CASE("preview writes its page and maps") {
    const ScratchFolder scratch;
    const fs::path& path = scratch.path;
    write_png(path / "map.png", make_field(65, 33, 200, 100, 30, hills));
    check_refusal(run(path, "preview out"), 2, {"out", "no folder"});
    REQUIRE(run(path, "build map.png -o out --size 200 --height 30 --split --compress --lods 2").status == 0);
    REQUIRE(run(path, "preview out").status == 0);
    const Snapshot by_chunk = snapshot(path / "out");
    REQUIRE(run(path, "preview out --heightmap map.png").status == 0);
    for (const std::string map : {"hillshade", "error", "density"}) {
        const std::string name = "preview-" + map + ".png";
        CHECK(read_image(path / "out" / name).height > 600); // 500 and the legend
        CHECK((read_text(path / "out" / name) == by_chunk.at(name)) == (map != "error"));
    }

    // Each name is refused before anything is written.
    for (const std::string name :
         {"preview.html", "preview-hillshade.png", "preview-error.png", "preview-density.png"}) {
        const std::string ours = read_text(path / "out" / name);
        write_text(path / "out" / name, "mine");
        const Snapshot before = snapshot(path / "out");
        check_refusal(run(path, "preview out"), 3, {name, "move it"});
        CHECK((snapshot(path / "out") == before));
        write_text(path / "out" / name, ours);
    }
}

TEST_CASE("preview has Godot skip its maps, unless the user has settings for one") {
    const ScratchFolder scratch;
    const fs::path& path = scratch.path;
    write_png(path / "map.png", make_field(9, 9, 200, 200, 30, hills));
    REQUIRE(run(path, "build map.png -o out --size 200 --height 30 --engine godot4").status == 0);
    write_text(path / "out/preview-hillshade.png.import", "mine");
    for (const char* job : {"preview out", "preview out", "check out"}) {
        REQUIRE(run(path, job).status == 0);
    }
    CHECK(read_text(path / "out/preview-hillshade.png.import") == "mine");
    CHECK(read_text(path / "out/preview-error.png.import").find("importer=\"skip\"") != std::string::npos);
}

TEST_CASE("preview knows its own files from a user's") {
    const ScratchFolder scratch;
    const auto accepts = [&](const char* name, ByteView content) {
        write_file(scratch.path / name, content);
        try {
            refuse_foreign(scratch.path / name);
            return true;
        } catch (const Error&) {
            return false;
        }
    };
    const std::string unsealed = "<!doctype html>\n<meta name=\"generator\" content=\"terrabake\">\n";
    const std::string sealed = page_seal(std::array{bytes_of(unsealed)}) + unsealed;
    // An editor or a minifier may drop the seal, which is a comment.
    CHECK_FALSE(accepts("a.html", bytes_of(unsealed)));
    CHECK(accepts("a.html", bytes_of(sealed)));
    CHECK_FALSE(accepts("a.html", bytes_of(sealed + "<p>My notes")));
    CHECK_FALSE(accepts("a.html", {}));

    const Frame frame = make_frame({10, 10}, 4);
    const Image8 map = hillshade_map(frame, draw_facets(frame, {}), {});
    CHECK(accepts("a.png", bytes_of(encode_png(map))));
    CHECK_FALSE(accepts("a.png", bytes_of(encode_png(make_raster<std::uint8_t>(map.width, map.height, 3)))));
    // The same picture, saved by another encoder.
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    header.width = map.width;
    header.height = map.height;
    header.format = PNG_FORMAT_RGB;
    const fs::path saved = scratch.path / "saved.png";
    REQUIRE(png_image_write_to_file(&header, saved.string().c_str(), 0, map.values.data(), 0, nullptr) != 0);
    CHECK_THROWS_AS(refuse_foreign(saved), Error);

    fs::create_directory(scratch.path / "folder.png");
    CHECK_THROWS_AS(refuse_foreign(scratch.path / "folder.png"), Error);
}

TEST_CASE("a preview that fails leaves the last one whole") {
    const ScratchFolder scratch;
    const fs::path& path = scratch.path;
    // A strip, whose maps are quick to draw.
    write_png(path / "map.png", make_field(65, 2, 640, 10, 30, hills));
    REQUIRE(run(path, "build map.png -o out --size 640 --height 30").status == 0);
    REQUIRE(run(path, "preview out").status == 0);
    REQUIRE(run(path, "build map.png -o out --size 640 --height 90 --chunk-size 64").status == 0);
    const Snapshot before = snapshot(path / "out");

    Launch launch = command(path, "preview out");
    launch.file_size_limit = before.at("preview.html").size() / 2;
    check_refusal(run_process(launch), 3, {"cannot write", "preview"});
    CHECK((snapshot(path / "out") == before));

    launch.file_size_limit = {};
    const auto run_with_fault = [&](int call, const char* kind) {
        launch.environment = {"LD_PRELOAD=" FAULT_SHIM, "ASAN_OPTIONS=verify_asan_link_order=0",
                              fmt::format("FAULT_AT={}", call), kind};
        return run_process(launch).status;
    };
    // Four files leave, and four come.
    for (int call = 1; call <= 8; ++call) {
        CAPTURE(call);
        CHECK(run_with_fault(call, "FAULT_FAILS=1") == 3);
        CHECK((snapshot(path / "out") == before));
    }
    CHECK(run_with_fault(7, "FAULT_KILLS=1") == 137);
    for (const auto& [name, content] : snapshot(path / "out")) {
        CHECK((!name.starts_with("preview") || content != before.at(name)));
    }
    REQUIRE(run(path, "preview out").status == 0);
    CHECK(snapshot(path / "out").size() == before.size());
}

TEST_CASE("a page that cannot carry every tile has the upper levels, the worst view and the chunks that it links to") {
    const ScratchFolder scratch;
    BuildSettings settings = settings_for(make_field(129, 129, 1600, 1600, 40, hills), scratch.path);
    settings.hlod = true;
    settings.pixel_error = 4;
    build(settings);
    CheckRequest request;
    request.settings.input = settings.output_dir;
    const Examination found = examine(request);
    const std::vector<Manifest::Tile>& tiles = found.manifest->tiles;
    const auto bytes_in = [&](const std::vector<bool>& carried) {
        double bytes = 0;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            bytes += carried[i] ? page_vertex_bytes * tiles[i].vertices + 12 * tiles[i].triangles : 0;
        }
        return bytes;
    };
    const std::vector<bool> all = carried_tiles(found, settings.output_dir, {}, 1e9);
    CHECK(std::ranges::count(all, false) == 0);

    const double most_bytes = 0.8 * bytes_in(all);
    const std::vector<bool> some = carried_tiles(found, settings.output_dir, {"tile_0_8_8"}, most_bytes);
    CHECK(bytes_in(some) <= most_bytes);
    const auto listed = tiles_json(*found.manifest, some);
    CHECK(listed.contains("tile_0_8_8"));
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        CHECK((some[i] || tiles[i].level < 2));
        for (const int child : tiles[i].children) {
            CHECK(some[child] == (some[i] && some[tiles[i].children.front()]));
        }
    }
    const FrameReport& frames = found.report.frames;
    const std::vector<FrameCost>& costs = frames.engines[0].costs;
    const auto worst = std::ranges::max_element(costs, {}, &FrameCost::draw_calls);
    const std::vector<int> seen = tiles_in_view(subject_of_output(settings.output_dir, *found.manifest).scenes[0],
                                                frames.cameras[worst - costs.begin()], {.pixel_error = 4});
    CHECK(std::ranges::count_if(seen, [&](int tile) { return some[tile]; }) == worst->draw_calls);
}
