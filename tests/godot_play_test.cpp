// Asks the ground, walks on it, finds a path, and stands among trees and grass, in a game that Godot 4 has exported.

#include "flights.hpp"
#include "scattered.hpp"

#include "manifest/manifest.hpp"
#include "sample/sample.hpp"

namespace terrabake::tests {
namespace {

struct Level : Flights {
    Level() {
        write_png(scratch.path / "hole.png",
                  make_image(12, 9, [](int x, int y) { return Texel{x == 9 && y == 1 ? 255 : 0}; }));
        write_file(scratch.path / "long.raw", bytes_of(make_field(401, 61, 800, 120, 20, hills).values));
    }

    [[nodiscard]] std::vector<GroundSample> sampled(const std::string& terrain,
                                                    const std::vector<Double2>& places) const {
        return sample_output(folder_of(terrain), places).samples;
    }

    /// On the borders and their corners, in the hole, and off the map too.
    void add_queries(const std::string& terrain, bool moved) {
        std::vector<Double2> places{{98, 17}, {-1, 5}, {60, 91}, {50, 50}, {100, 50}};
        for (int i = 0; i < 100; ++i) {
            const Double2 any{0.01 + 119.9 * hashed(i, 0, 5), 0.01 + 89.9 * hashed(i, 1, 5)};
            places.insert(places.end(), {any, {50, any[1]}, {any[0], 50}});
        }
        if (!moved) {
            places.insert(places.end(), {{0, 0}, {120, 90}});
        }
        add("queries", terrain, {{"cameras", {{0, 50, 0, 1, 0, 0}}}, {"places", places}, {"moved", moved}},
            [=, this](const Json& answers) {
                const std::vector<GroundSample> right = sampled(terrain, places);
                CHECK(right[0].found == Found::hole);
                for (std::size_t i = 0; i < places.size(); ++i) {
                    const Json& answer = answers[i];
                    INFO(terrain, " at ", places[i][0], ", ", places[i][1]);
                    REQUIRE(answer.at("height").is_null() == (right[i].found != Found::ground));
                    CHECK(answer.at("layer") == right[i].layer);
                    CHECK(distance_m(answer.at("normal"),
                                     {right[i].normal[0], right[i].normal[1], right[i].normal[2]}) < 0.002);
                    CHECK((answer.at("height").is_null() ||
                           std::abs(answer.at("height").get<double>() - right[i].height_m) < 0.001));
                }
            });
    }

    void add_walk(const std::string& terrain, const std::string& flags) {
        const Outcome outcome = run(
            scratch.path, fmt::format("build long.raw --raw-size 401x61 --raw-type u16 --byte-order little --size 800 "
                                      "--height 20 --engine godot4 --collision -o project/art/{} {}",
                                      terrain, flags));
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        const Json legs{{10, 20, 320, 110}, {690, 100, 480, 100}, {200, 100, 190, 60}};
        add("walk", terrain,
            {{"cameras", {{790, 50, 10, 1, 0, 0}}}, {"legs", legs}, {"speed", 100}, {"crate", {780, 10}}},
            [](const Json& found) {
                CHECK(found.at("short") < 2);
                CHECK(found.at("deepest") < 0.05);
                CHECK(found.at("steps") > 300);
                CHECK(found.at("on_floor") > 0.9 * found.at("steps").get<double>());
                CHECK(found.at("bodies") <= 24);
                CHECK(found.at("under_crate") == false);
            });
    }

    void add_drive(const std::string& terrain) {
        const Outcome outcome = run(
            scratch.path,
            "build long.raw --raw-size 401x61 --raw-type u16 --byte-order little --size 800 --height 20 "
            "--engine godot4 --collision --hlod --archive --max-error 0.5 --river auto --river-points 340,5;350,115 "
            "--road auto --road-points 20,20;110,90;190,30;280,60;420,60;470,100;500,30 --road-texture 0.png "
            "--road-max-slope 8 -o project/art/" +
                terrain);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        add("drive", terrain, {{"cameras", {{790, 50, 10, 1, 0, 0}}}, {"speed", 12}}, [](const Json& found) {
            INFO(found.dump());
            CHECK(found.at("bridges") == 1);
            CHECK(found.at("left") <= 5);
            CHECK(found.at("aside") < 2);
            CHECK(found.at("on_all_wheels") > 0.97 * found.at("steps").get<double>());
            // In metres a second, from one step to the next.
            CHECK(found.at("jolt") < 0.5);
        });
    }

    void add_path(const std::string& terrain, bool has_group) {
        add("navigation", terrain,
            {{"cameras", {{0, 50, 0, 1, 0, 0}}}, {"size", stage_size_m}, {"ends", {{5, 5}, {112, 82}}}},
            [=, this](const Json& found) {
                const Manifest manifest = read_manifest(folder_of(terrain));
                const std::int64_t finest = manifest.levels[0].triangles;
                const Manifest::Scatter& trees = manifest.scatter[0];
                CHECK(found.at("faces") == finest + trees.instances * std::ssize(trees.colliders[0].triangles) / 3);
                CHECK(found.at("grouped") == (has_group ? finest : 0));
                CHECK(found.at("short") < 1.5);
            });
    }

    void add_models(const std::string& terrain) {
        add("models", terrain, {{"cameras", {{60, 30, 45, 1, 0, 0}}}, {"size", stage_size_m}},
            [=, this](const Json& found) {
                const std::vector<Standing> all = standing_in(folder_of(terrain));
                REQUIRE(found.at("matrices").size() == all.size());
                for (const auto& [at_m, across, up] : found.at("matrices").get<std::vector<std::array<Double3, 3>>>()) {
                    const Standing& own = *std::ranges::min_element(
                        all, {}, [&, at = at_m](const Standing& each) { return distance_m(each.at_m, at); });
                    const double turn = own.turn_degrees / degrees_per_radian;
                    CHECK(distance_m(own.at_m, at_m) < 0.001);
                    CHECK(distance_m({own.scale * own.up[0], own.scale * own.up[1], own.scale * own.up[2]}, up) <
                          0.001);
                    CHECK(distance_m({own.scale * std::cos(turn), 0, -own.scale * std::sin(turn)}, across) < 0.15);
                }
                CHECK(std::abs(found.at("radius").get<double>() - 0.4 * distance_m(found.at("matrices")[0][2], {})) <
                      0.02);
            });
    }

    /// A tree with a cylinder, and a boulder with each other kind of collider.
    void bake_obstacles(const std::string& terrain) const {
        const fs::path solid = scratch.path / "solid.glb";
        std::string bytes = read_text(boulder_file);
        write_text(solid, bytes.replace(bytes.rfind("boulder"), 7, "one-col"));
        std::string flags = "--height 4 --engine godot4 --collision";
        for (int index = 0; const std::string shape : {"1.5", "box", "hull", "model"}) {
            const std::string places = fmt::format("{}.csv", index);
            write_text(scratch.path / places,
                       fmt::format("x,z,scale\n{},{},{}\n", 20 + 26 * index, 18 + 16 * index, index == 0 ? 2 : 4));
            flags +=
                fmt::format(" --scatter {} --scatter-places {} --scatter-collision {}",
                            std::array{tree_file, boulder_file, boulder_file, solid.string()}.at(index), places, shape);
            ++index;
        }
        bake(terrain, flags);
    }

    void add_obstacles(const std::string& terrain, bool moved) {
        add("obstacles", terrain,
            {{"cameras", {{0, 50, 0, 1, 0, 0}}}, {"size", stage_size_m}, {"reach", 12}, {"moved", moved}},
            [](const Json& found) {
                INFO(found.dump());
                REQUIRE(found.size() == 4);
                CHECK(std::abs(found[0].at("hit").get<double>() - 3) < 0.01);
                CHECK(found[1].at("hit") >= found[2].at("hit"));
                CHECK(found[2].at("hit") >= found[3].at("hit").get<double>() - 0.1);
                for (const Json& each : found) {
                    CHECK(each.at("hit") > 2);
                    CHECK(each.at("nearest") > 2);
                    CHECK(each.at("short") < 1);
                }
            });
    }

    void add_ball(const std::string& terrain, bool is_drawn) {
        add("ball", terrain, {{"cameras", {{60, 30, 45, 1, 0, 0}}}, {"place", {31, 62}}}, [=](const Json& found) {
            CHECK(found.at("drawn") == is_drawn);
            CHECK(found.at("over") > 0.4);
            CHECK(found.at("over") < 0.8);
        });
    }

    void add_pack(const std::string& terrain) {
        add("pack", terrain, {{"cameras", {{60, 30, 45, 1, 0, 0}}}}, [](const Json& found) {
            CHECK(found.at("textures").size() >= 4);
            for (const auto& compressed : found.at("textures").items()) {
                CHECK_MESSAGE(compressed.value() == (compressed.key() != "actors.png"), compressed.key());
            }
            CHECK(found.at("files").size() > 20);
            for (const std::string file : found.at("files")) {
                const bool is_tileset = file.starts_with("tile") && file.ends_with(".json");
                for (const char* unread : {".bin", ".jpg", ".json", ".ktx2", ".bytes", "grass.glb"}) {
                    CHECK_MESSAGE((is_tileset || file.find(unread) == std::string::npos), file);
                }
            }
        });
    }

    /// Plays the trials that have been added since the last time.
    void play_as(Export form) {
        for (const std::string& error : play(form)) {
            FAIL_CHECK(error);
        }
        trials.clear();
        claims.clear();
    }

    /// There, far off, and there again.
    void add_tufts(const std::string& terrain) {
        const Json here{48, sampled(terrain, {{48, 52}})[0].height_m + 2, 52, 1, 0, 0};
        add("tufts", terrain, {{"cameras", {here, {900, 50, 0, 1, 0, 0}, here}}, {"rows", 18}},
            [=, this](const Json& visits) {
                CHECK(visits[0].size() > 300);
                CHECK(visits[1].empty());
                CHECK(visits[0] == visits[2]);
                std::vector<Double2> places;
                for (const Json& root : visits[0]) {
                    places.push_back({root[0], root[2]});
                }
                int wrong = 0;
                for (std::size_t i = 0; const GroundSample& under : sampled(terrain, places)) {
                    const bool is_off = std::abs(visits[0][i++][1].get<double>() - under.height_m) > 0.02;
                    wrong += under.found != Found::ground || under.water_depth_m > 0 || is_off ? 1 : 0;
                }
                CHECK(wrong == 0);
            });
    }
};

} // namespace

TEST_CASE("godot4 plays a level") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    Level level;
    const std::string common = fmt::format(
        "{} --splat a.png --holes hole.png --water-level 11 --engine godot4 --anisotropy 1 --collision --grass-density "
        "4 "
        "--grass-placement runtime --grass-distance 40 --scatter {} --scatter-density 0.02 --scatter-spacing 3 "
        "--scatter-tilt 0,5 --scatter-distance 80 --scatter-collision 0.4 --scatter {} ",
        layer_flags(4), tree_file, boulder_file);
    level.bake("chunks", common + "--lods 2 --split");
    level.bake("tiles", common + "--hlod --vertex-weights --lighting baked-vertex --grass-texture a.png");
    level.bake("packed", common + "--hlod --archive --lighting engine");
    for (const std::string terrain : {"chunks", "tiles", "packed"}) {
        level.add_answers(terrain);
        level.add_queries(terrain, terrain == "tiles");
        level.add_path(terrain, terrain == "chunks");
        level.add_models(terrain);
        level.add_tufts(terrain);
        level.add_prediction(terrain);
    }
    level.bake_obstacles("obstacles");
    level.add_obstacles("obstacles", true);
    level.add_walk("long", "--collision-distance 50");
    level.add_walk("long_tiles", "--hlod --archive");
    level.play_as(Export::desktop);
}

TEST_CASE("godot4 exports for a server and for the web") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    Level level;
    const std::string plain = layer_flags(4) + " --splat a.png --holes hole.png --water-level 11 --anisotropy 1 "
                                               "--collision --grass-density 0.1 --actors 1 --compress-textures ";
    const std::string wooded =
        fmt::format("{} --engine godot4 --scatter {} --scatter-density 0.02 --scatter-spacing 3 --scatter-tilt 0,5 "
                    "--scatter-collision 0.4 ",
                    plain, tree_file);
    level.bake("whole", plain + "--engine godot4,three,unity --split --grass-placement baked --grass-gltf");
    level.bake("chunks", wooded + "--lods 2 --grass-placement baked");
    level.bake("tiles", wooded + "--hlod --grass-placement runtime");
    level.bake("packed", wooded + "--hlod --archive --grass-placement baked");
    const std::array<std::string, 4> terrains{"whole", "chunks", "tiles", "packed"};
    for (const std::string& terrain : terrains) {
        level.add_queries(terrain, false);
        level.add_ball(terrain, false);
    }
    level.add_models("chunks");
    level.add_models("tiles");
    level.add_models("packed");
    level.bake_obstacles("obstacles");
    level.add_obstacles("obstacles", false);
    level.add_drive("road");
    level.play_as(Export::server);

    level.add_queries("chunks", false);
    level.add_ball("chunks", true);
    level.add_models("chunks");
    level.play_as(Export::scenes);

    for (const std::string& terrain : terrains) {
        level.add_pack(terrain);
    }
    level.add_answers("packed");
    level.play_as(Export::web);
}

} // namespace terrabake::tests
