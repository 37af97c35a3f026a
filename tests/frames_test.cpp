// What a frame is predicted to cost, and the budgets on that. The engines' own counters are compared in their tests.

#include "scattered.hpp"

#include "frames/views.hpp"

#include <nlohmann/json.hpp>

#include <regex>

namespace terrabake::tests {
namespace {

using Json = nlohmann::json;

Box cube_at(double x_m, double z_m, double half_m = 1) {
    return {{x_m - half_m, -half_m, z_m - half_m}, {x_m + half_m, half_m, z_m + half_m}};
}

/// From the origin, towards +x.
FrameCost cost_ahead(const FrameScene& scene, const FrameSettings& settings = {}) {
    return frame_costs(scene, cameras_over(std::vector<Double3>(1), 0), settings).front();
}

struct Framed {
    ScratchFolder scratch;
    fs::path here = scratch.path;
    Heightfield field = make_field(65, 65, 800, 800, 60, hills);
    BuildSettings settings = settings_for(field, here);
    std::string bake =
        "build map.raw -o out --size 800 --height 60 --max-error 0.5 --raw-type u16 --byte-order little ";

    [[nodiscard]] Json checked(const std::string& arguments, int status = 0) const {
        const Outcome outcome = run(here, "check " + arguments + " --json result.json");
        INFO(arguments, ": ", outcome.err);
        REQUIRE(outcome.status == status);
        return Json::parse(read_text(here / "result.json"));
    }

    [[nodiscard]] Json built(const std::string& arguments) const {
        const Outcome outcome = run(here, bake + arguments + " --json");
        INFO(arguments, ": ", outcome.err);
        REQUIRE(outcome.status == 0);
        return Json::parse(outcome.out).at("terrains").at(0);
    }
};

double worst_of(const Json& result, const char* figure, const char* engine = "gles") {
    return result.at("frames").at("worst").at(engine).at(figure).at("value");
}

/// The flags of each way that a failure offers.
std::vector<std::string> ways_in(const std::string& advice) {
    const std::regex way(R"(with (--[^(,]+) \()");
    std::vector<std::string> ways;
    std::transform(std::sregex_iterator(advice.begin(), advice.end(), way), {}, std::back_inserter(ways),
                   [](const std::smatch& match) { return match.str(1); });
    return ways;
}

} // namespace

TEST_CASE("a mesh is drawn if its box meets the frustum, or in three.js the sphere around that") {
    // The picture's side is 102.64 m out at 100 m, and its top 57.7 m up.
    const auto calls = [](Engine engine, const Box& box, double view_distance_m = HUGE_VAL) {
        return cost_ahead({engine, {{box, {{0, 1}}}}}, {view_distance_m}).draw_calls;
    };
    for (const double side : {-1, 1}) {
        CHECK(calls(Engine::godot4, cube_at(100, side * 104.6)) == 1);
        CHECK(calls(Engine::godot4, cube_at(100, side * 104.7)) == 0);
        CHECK(calls(Engine::three, cube_at(100, side * 105.1)) == 1);
        CHECK(calls(Engine::three, cube_at(100, side * 105.2)) == 0);
        CHECK(calls(Engine::godot4, {{100, side * 57.7, 0}, {100, side * 57.7, 0}}) == 1);
        CHECK(calls(Engine::godot4, {{100, side * 57.8, 0}, {100, side * 57.8, 0}}) == 0);
    }
    CHECK(calls(Engine::three, cube_at(-2, 0)) == 0);
    CHECK(calls(Engine::godot4, cube_at(100, 0), 99.1) == 1);
    CHECK(calls(Engine::godot4, cube_at(100, 0), 98.9) == 0);
}

TEST_CASE("a chunk's level goes by the distance to its middle") {
    for (const auto& [x_m, triangles] : {std::pair{99, 900}, {100, 90}, {199, 90}, {900, 9}}) {
        CHECK(cost_ahead({Engine::godot4, {{cube_at(x_m, 0, 50), {{0, 900}, {100, 90}, {200, 9}}}}}).triangles ==
              triangles);
    }
}

TEST_CASE("a tile gives way when its error covers too many pixels, and stays loaded with its maps") {
    // An error of 1 m covers 6.235 pixels at 100 m.
    FrameScene scene{.engine = Engine::three,
                     .tiles = {{{{100, 0, -500}, {200, 1, 500}}, 1, 10, {1, 1000}, {1, 2}},
                               {cube_at(150, 0), 0, 200, {2, 2000}, {}, {0}},
                               {cube_at(150, 400), 0, 300, {4, 4000}, {}, {0}}},
                     .textures = {{{4, 2}, 4, false, 50, true}},
                     .first_bytes = 0};
    const auto figures = [&](double pixel_error) {
        const FrameCost cost = cost_ahead(scene, {.pixel_error = pixel_error});
        return std::array{cost.draw_calls, cost.triangles, cost.gpu_bytes, cost.fetched_bytes};
    };
    CHECK(figures(6.24) == std::array<std::int64_t, 4>{1, 10, 1, 1000});
    CHECK(figures(6.23) == std::array<std::int64_t, 4>{1, 200, 7 + 4 * (8 + 2 + 1), 7050});
    // A build leaves pages as they are, so no advice may count on them to shrink.
    CHECK(cost_ahead(scene, {.pixel_error = 6.23, .compress_textures = true}).gpu_bytes == figures(6.23)[2]);
    scene.textures[0].compressed = true;
    CHECK(figures(6.23)[2] == 7 + 3 * 16);
}

TEST_CASE("a tile's sheets are drawn only with it and where they are in view, and stay loaded under its children") {
    const FrameTile::Sheet seen{cube_at(150, 0), 7, 100, 1};
    const FrameTile::Sheet unseen{cube_at(150, 400), 9, 1000, 1};
    const FrameScene scene{.engine = Engine::three,
                           .tiles = {{{{100, 0, -500}, {200, 1, 500}}, 1, 10, {}, {1}, {}, {seen, unseen}},
                                     {cube_at(150, 0), 0, 200, {}, {}, {}, {seen, seen}}},
                           .parts = {{"ground"}, {"water", PartKind::liquid}}};
    const auto figures = [&](double pixel_error) {
        const FrameCost cost = cost_ahead(scene, {.pixel_error = pixel_error});
        return std::array{cost.draw_calls, cost.triangles, cost.gpu_bytes};
    };
    CHECK(figures(7) == std::array<std::int64_t, 3>{2, 17, 1100});
    CHECK(figures(6) == std::array<std::int64_t, 3>{3, 214, 1300});
}

TEST_CASE("grass thins out with distance, and Unity draws it in batches") {
    const auto cost = [](Engine engine, double near_m, double far_m = 80) {
        const Box box = cube_at(near_m + 1, 0);
        const FrameGrass grass{
            {{box, 0, [&] { return std::vector<FrameGrass::Cell>{{box, 1600}}; }}}, 7, 12, 0, 20, 24, 80};
        return cost_ahead({.engine = engine, .grass = grass}, {.grass_distance_m = far_m});
    };
    CHECK(cost(Engine::three, 10).triangles == 1600 * 7);
    CHECK(cost(Engine::three, 40).triangles == 400 * 7);
    CHECK(cost(Engine::three, 68).triangles == 35 * 7);
    CHECK(cost(Engine::three, 20, 40).triangles == 400 * 7);
    CHECK(cost(Engine::three, 80).gpu_bytes == 0);
    CHECK(cost(Engine::three, 10).draw_calls == 1);
    CHECK(cost(Engine::unity, 10).draw_calls == 4);
}

TEST_CASE("a caster is drawn again for each shadow map that it can shade") {
    // The sun stands behind the camera, 45 degrees up.
    const auto passes = [](Engine engine, const Box& box, int cascades, PartKind kind = PartKind::ground) {
        const FrameScene scene{.engine = engine,
                               .meshes = {{box, {{0, 10}}}},
                               .parts = {{"it", kind}},
                               .towards_sun = sun_direction({270, 45})};
        const FrameCost cost = cost_ahead(scene, {.shadow_distance_m = 100, .shadow_cascades = cascades});
        CHECK(cost.shadow_triangles == 10 * cost.shadow_draw_calls);
        return std::array{cost.draw_calls, cost.shadow_draw_calls};
    };
    using Passes = std::array<std::int64_t, 2>;
    for (const Engine engine : {Engine::godot3, Engine::godot4, Engine::unity, Engine::three}) {
        CHECK(passes(engine, cube_at(0, 0, 40), 0) == Passes{1, 0});
        CHECK(passes(engine, cube_at(0, 0, 40), 1) == Passes{2, 1});
        CHECK(passes(engine, cube_at(0, 0, 40), 2) == Passes{3, 2});
        CHECK(passes(engine, cube_at(0, 0, 40), 2, PartKind::liquid) == Passes{1, 0});
        CHECK(passes(engine, cube_at(400, 0), 2) == Passes{1, 0});
        // Out of sight, between the sun and what the camera sees 50 m ahead.
        CHECK(passes(engine, {{-21, 69, -1}, {-19, 71, 1}}, 1) == Passes{1, 1});
    }
    CHECK(passes(Engine::godot4, cube_at(0, 0, 60), 4) == Passes{5, 4});
    // Within the map's box, though it lies under the view, which its shadow cannot reach.
    const Box under{{59, -46, -1}, {61, -44, 1}};
    CHECK(passes(Engine::godot3, under, 1) == Passes{1, 1});
    CHECK(passes(Engine::godot4, under, 1) == Passes{0, 0});
}

TEST_CASE_FIXTURE(Framed, "the cameras find a grove that lies between the evenly spread ones") {
    const std::string flags =
        "--engine godot4 --hlod --scatter " + tree_file + " --scatter-distance 30 --scatter-density 0.5";
    std::ignore = built("");
    const Json even = checked("out").at("frames").at("places");
    // The spot of the map that is furthest from them all.
    std::pair<double, Double2> spot;
    for (int i = 0; i < 60 * 60; ++i) {
        const auto [row, column] = std::div(i, 60);
        const Double2 at_m{100.0 + 10 * column, 100.0 + 10 * row};
        double nearest_m = HUGE_VAL;
        for (const Json& place : even) {
            const Double3 eye_m = place.at("eye_m");
            nearest_m = std::min(nearest_m, std::hypot(eye_m[0] - at_m[0], eye_m[2] - at_m[1]));
        }
        spot = std::max(spot, {nearest_m, at_m});
    }
    REQUIRE(spot.first > 70);
    write_png(here / "grove.png", make_image(201, 201, [&](int x, int z) {
                  return Texel{std::hypot(4 * x - spot.second[0], 4 * z - spot.second[1]) < 25 ? 255 : 0};
              }));
    const Json parts = built(flags + " --scatter-mask grove.png").at("report").at("frames").at("parts").at("godot4");
    // They are seen from no more than 30 m, so none of the even cameras draws a tree.
    CHECK(parts.at(1).at("triangles") > 0);
}

TEST_CASE_FIXTURE(Framed, "a build that is over budget says which part is at fault, and keeps its work") {
    bake += "--engine godot4 --lighting engine --hlod --water-level 25 --grass-density 0.01 --scatter " + tree_file +
            " --scatter-density 0.05 --scatter-spacing 2 ";
    const Outcome outcome = run(here, bake + "--max-frame-triangles 1000 --verbose");
    check_refusal(outcome, 1, {"the model tree takes", "lower its --scatter-detail"});
    for (const char* row : {"  ground ", "  water ", "  grass ", "  tree ", "  of that, shadows "}) {
        CHECK(outcome.out.find(row) != std::string::npos);
    }
    CHECK_FALSE(fs::exists(here / "out"));

    REQUIRE(run(here, "preview out").status == 0);
    CHECK(read_text(here / "out/preview.html").find("over --max-frame-triangles 1000") != std::string::npos);
    const Json again = Json::parse(run(here, bake + "--max-frame-triangles 2000 --json").out).at("terrains").at(0);
    CHECK(again.at("status") == 1);
    CHECK(again.at("meshed_chunks") == 0);
    const Json& frames = again.at("report").at("frames");
    for (const char* figure : {"draw_calls", "triangles"}) {
        double sum = 0;
        for (const Json& part : frames.at("parts").at("godot4")) {
            sum += part.at(figure).get<double>();
        }
        CHECK(sum == frames.at("worst").at("godot4").at(figure).at("value"));
    }

    fs::remove_all(here / "out");
    CHECK(built("").at("meshed_chunks") == 0);
    CHECK_FALSE(fs::exists(here / ".out.terrabake-draft"));
    const Snapshot reused = snapshot(here / "out");
    fs::remove_all(here / "out");
    CHECK(built("").at("meshed_chunks") > 64);
    CHECK((snapshot(here / "out") == reused));
}

TEST_CASE_FIXTURE(Framed, "build and check give the same figures, which are those of the files") {
    const Json report = built("--lods 2 --engine three,godot4 --water-level 25").at("report");
    const Json result = checked("out");
    CHECK(result.at("frames").at("worst") == report.at("frames").at("worst"));
    const Json& places = result.at("frames").at("places");
    CHECK(std::ranges::any_of(places, [](const Json& place) {
        return place.at("three").at("draw_calls") > place.at("godot4").at("draw_calls");
    }));

    const Json manifest = Json::parse(read_text(here / "out/manifest.json"));
    std::uintmax_t bytes = 0;
    for (const std::string file : manifest.at("files")) {
        bytes += file.ends_with(".glb") || file.ends_with(".png") || file == "manifest.json" ||
                         file.starts_with("shaders/three/")
                     ? fs::file_size(here / "out" / file)
                     : 0;
    }
    CHECK(worst_of(result, "download_bytes", "three") == bytes);
    int most = 0;
    for (const Json& place : places) {
        most = std::max(most, std::ranges::max(place.at("three").at("triangles").get<std::array<int, 8>>()));
        CHECK(place.at("eye_m").at(1) >= 27);
    }
    CHECK(worst_of(result, "triangles", "three") == most);
    // Far more than the chunks' 64 means that the water is counted.
    CHECK(worst_of(result, "draw_calls", "godot4") > 80);
}

TEST_CASE_FIXTURE(Framed, "cameras stand over ground, with or without a record of their places") {
    write_png(here / "holes.png", make_image(65, 65, [](int x, int) { return Texel{x < 28 ? 255 : 0}; }));
    std::ignore = built("--holes holes.png --camera-height 30");
    const std::vector<ChunkMesh> chunks = read_chunks(here / "out/terrain.glb");
    const auto check_places = [&](const std::string& input, double within_m) {
        const Json places = checked(input).at("frames").at("places");
        CHECK(places.size() >= 40);
        for (const Json& place : places) {
            const Double3 eye_m = place.at("eye_m");
            CHECK(std::abs(eye_m[1] - 30 - mesh_height_m(chunks, eye_m[0], eye_m[2]).value_or(-99)) < within_m);
        }
    };
    check_places("out", 1.5);
    check_places("out/terrain.glb --camera-height 30", 0.002);
    Json manifest = Json::parse(read_text(here / "out/manifest.json"));
    REQUIRE(manifest.erase("camera_places_m") == 1);
    manifest["version"] = 1;
    manifest.erase("checksums");
    write_text(here / "out/manifest.json", manifest.dump());
    check_places("out", 0.002);
}

TEST_CASE_FIXTURE(Framed, "each frame budget gates, names its camera, and offers settings that meet it") {
    write_png(here / "soil.png", make_image(512, 512, [](int, int) { return Texel{90, 120, 60}; }));
    std::string flag;
    std::string figure;
    std::string key;
    std::size_t ways = 0;
    SUBCASE("draw calls") {
        std::tie(flag, figure, key, ways) = std::tuple("--max-draw-calls", "draw_calls", "draw_calls", 2);
        bake += "--hlod ";
    }
    SUBCASE("triangles") {
        std::tie(flag, figure, key, ways) = std::tuple("--max-frame-triangles", "triangles", "frame_triangles", 1);
        bake += "--layer soil.png --grass-density 0.1 ";
    }
    SUBCASE("memory") {
        std::tie(flag, figure, key, ways) = std::tuple("--max-gpu-memory", "gpu_bytes", "gpu_memory_mb", 2);
        bake += "--layer soil.png ";
    }
    const Json worst = built("").at("report").at("frames").at("worst").at("gles").at(figure);
    const double unit = figure == "gpu_bytes" ? 1e6 : 1;
    const double value = worst.at("value").get<double>() / unit;
    CHECK(checked(fmt::format("out {} {}", flag, value)).at("budgets").at(key) == value);

    const std::string tight = fmt::format("{} {}", flag, std::floor(value * unit * 0.75) / unit);
    const Json failure = checked("out --junit result.xml " + tight, 1).at("failures").at(0);
    CHECK(failure.at("figure") == key);
    CHECK(failure.at("value") == value);
    CHECK(failure.at("at_m") == worst.at("eye_m"));
    CHECK(
        std::regex_search(read_text(here / "result.xml"), std::regex(key + "\">\\s*<failure message=\"the view from")));

    const Snapshot before = snapshot(here / "out");
    check_refusal(run(here, bake + tight), 1, {failure.at("message"), failure.at("advice")});
    CHECK((snapshot(here / "out") == before));

    const std::vector<std::string> offered = ways_in(failure.at("advice"));
    INFO(failure.at("advice").get<std::string>());
    CHECK(offered.size() >= ways);
    for (const std::string& way : offered) {
        const Json again = built(fmt::format("{} {}", tight, way));
        CHECK(checked("out").at("budgets").contains(key));
        // The size of a texture goes into the figures of each chunk's UVs.
        CHECK((again.at("meshed_chunks") == 0 || way.starts_with("--max-texture-size")));
    }
}

TEST_CASE_FIXTURE(Framed, "a budget that no setting meets says so, and bad values are refused") {
    std::ignore = built("");
    check_refusal(run(here, "check out --max-draw-calls 1"), 1,
                  {"build with --hlod, since not even --view-distance 100"});
    check_refusal(run(here, "check out --view-distance 0"), 2, {"--view-distance"});
    check_refusal(run(here, "check out --max-gpu-memory nan"), 2, {"--max-gpu-memory"});
    check_refusal(run(here, "check out --pixel-error 0"), 2, {"--pixel-error"});
    CHECK(run(here, "check out --pixel-error 3").err.find("not built with --hlod") != std::string::npos);
}

TEST_CASE_FIXTURE(Framed, "textures that are compressed are not offered to be compressed") {
    // That of the actors stays as it is.
    std::ignore = built("--compress-textures --water-level 59 --actors 2");
    const std::string advice = checked("out --max-gpu-memory 0", 1).at("failures").at(0).at("advice");
    CHECK(advice.find("--compress-textures") == std::string::npos);
}

TEST_CASE_FIXTURE(Framed, "a project file holds the frame budgets, and check may try another pixel error") {
    write_text(here / "out.toml", "version = 1\n[heightmap]\nfile = 'map.raw'\nsize = 800\nheight = 60\n"
                                  "[mesh]\nhlod = true\nmax-error = 0.5\n"
                                  "[budgets]\nmax-draw-calls = 90\nmax-frame-triangles = 90000\nmax-gpu-memory = 9\n"
                                  "view-distance = 500\ncamera-height = 1.5\n");
    REQUIRE(run(here, "build out.toml").err.empty());
    const Json result = checked("out.toml");
    CHECK(result.at("budgets") == Json{{"draw_calls", 90}, {"frame_triangles", 90000}, {"gpu_memory_mb", 9}});
    CHECK(result.at("frames").at("view_distance_m") == 500);
    CHECK(result.at("frames").at("camera_height_m") == 1.5);
    const Json coarse = checked("out --pixel-error 12");
    for (const char* figure : {"draw_calls", "triangles", "gpu_bytes", "fetched_bytes"}) {
        CHECK(worst_of(coarse, figure) < worst_of(result, figure));
    }
}

TEST_CASE("an output from before the frame budgets is held to them too") {
    const fs::path stored = SOURCE_DIR "/tests/stored/checksums-1";
    const CheckReport report = check_of(stored, [](CheckSettings& asked) { asked.budgets.max_draw_calls = 1; });
    CHECK(report.frames.cameras.size() == 512);
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].figure == "draw_calls");
}

} // namespace terrabake::tests
