#include "stage.hpp"

#include "bake/shards.hpp"
#include "engine/godot/resource.hpp"
#include "frames/subject.hpp"
#include "frames/views.hpp"
#include "gltf/scene.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace terrabake::tests {
namespace {

struct Planted {
    Double3 at_m{};
    double share = 0; ///< how far into its chunk's list it comes
    Tuft tuft;
};

/// Decoded as docs/formats.md says.
std::vector<Planted> planted_in(const fs::path& folder) {
    const Double3 box_m = nlohmann::json::parse(read_text(folder / "manifest.json"))["grass"]["box_m"];
    const Drawing grass = load_material(folder, "grass");
    std::vector<Planted> all;
    for (std::size_t chunk = 0; chunk < grass.chunks.size(); ++chunk) {
        for (double place = 0; const Tuft& tuft : grass.tufts[chunk]) {
            Planted& planted =
                all.emplace_back(Planted{{}, ++place / static_cast<double>(grass.tufts[chunk].size()), tuft});
            for (int axis = 0; axis < 3; ++axis) {
                planted.at_m[axis] =
                    grass.chunks[chunk].origin_m[axis] + (tuft.root[axis] / 65535.0 - 0.5) * box_m[axis];
            }
        }
    }
    return all;
}

/// Level ground of 40 m in four chunks, with 8 tufts on a square metre.
struct Lawn : ScratchFolder {
    BuildSettings settings = settings_for(make_field(41, 41, 40, 40, 10, [](int, int) { return 0.5; }), path);

    Lawn() {
        settings.chunk_size_m = 20;
        settings.landscape.grass.density = 8;
    }

    [[nodiscard]] std::vector<Planted> plant() const {
        build(settings);
        return planted_in(settings.output_dir);
    }
};

} // namespace

TEST_CASE("grass stands on the simplified mesh to a centimetre, and none is under water or in a hole") {
    const Stage stage;
    write_png(stage.scratch.path / "hole.png",
              make_image(8, 8, [](int x, int y) { return Texel{x == 1 && y == 1 ? 255 : 0}; }));
    stage.bake("meadow", "--grass-density 0.5 --max-error 1 --lods 2 --water-level 14 --holes hole.png");
    const std::vector<ChunkMesh> chunks = read_chunks(stage.folder_of("meadow") / "terrain.glb");
    const std::vector<Planted> all = planted_in(stage.folder_of("meadow"));
    REQUIRE(all.size() > 1000);
    CHECK(fs::file_size(stage.folder_of("meadow") / "grass.bytes") == 8 + 12 * all.size());
    double worst_m = 0;
    double off_heightmap_m = 0;
    for (const Planted& planted : all) {
        const auto [x, y, z] = planted.at_m;
        worst_m = std::max(worst_m, std::abs(mesh_height_m(chunks, x, z).value_or(HUGE_VAL) - y));
        off_heightmap_m = std::max(off_heightmap_m, std::abs(surface_m(stage.field, x, z) - y));
        REQUIRE(y > 14);
    }
    CHECK(worst_m < 0.01);
    CHECK(off_heightmap_m > 0.3);
    const CheckReport report =
        check_of(stage.folder_of("meadow"), [](CheckSettings& asked) { asked.budgets.target = Target::float32; });
    CHECK(std::abs(report.grass_gap_m.value() - worst_m) < 1e-6);
    CHECK(report.failures.empty());

    const fs::path file = stage.folder_of("meadow") / "grass.bytes";
    for (const std::string& damaged : {read_text(file).replace(100, 2, "ab"), read_text(file).substr(0, 50)}) {
        write_text(file, damaged);
        CHECK(check_of(stage.folder_of("meadow")).failures.at(0).figure == "stale");
    }
}

TEST_CASE_FIXTURE(Lawn, "any prefix is an even cover, across borders too") {
    const std::vector<Planted> all = plant();
    CHECK(all.size() == 8 * 1600);
    for (const Planted& planted : all) {
        REQUIRE(std::pow(planted.tuft.rank / 255.0, 2) >= planted.share);
    }
    for (const double share : {1.0, 0.3, 0.1}) {
        // Squares that should hold 16, in a row along a border and in one away from it.
        const double side_m = std::sqrt(16 / (8 * share));
        for (const double middle_m : {20.0, 11.0}) {
            std::vector<double> counts(static_cast<std::size_t>(40 / side_m));
            for (const Planted& planted : all) {
                const auto square = static_cast<std::size_t>(planted.at_m[0] / side_m);
                if (planted.share <= share && std::abs(planted.at_m[2] - middle_m) < side_m / 2 &&
                    square < counts.size()) {
                    ++counts[square];
                }
            }
            double variance = 0;
            for (const double count : counts) {
                variance += (count - 16) * (count - 16) / static_cast<double>(counts.size());
            }
            // Places drawn at random would give 16.
            CHECK_MESSAGE(variance < 6, share, " at ", middle_m);
        }
    }
}

TEST_CASE_FIXTURE(Lawn, "neighbours share a clump's height, which distant tufts do not") {
    const std::vector<Planted> all = plant();
    std::array<double, 2> sums{};
    std::array<int, 2> pairs{};
    for (std::size_t i = 0; i < all.size(); i += 40) {
        for (const Planted& other : all) {
            if (const double apart_m = distance_m(all[i].at_m, other.at_m);
                apart_m > 0 && (apart_m < 0.5 || apart_m > 9)) {
                sums[apart_m > 9 ? 1 : 0] += std::abs(all[i].tuft.height - other.tuft.height);
                ++pairs[apart_m > 9 ? 1 : 0];
            }
        }
    }
    CHECK(sums[0] / pairs[0] < 0.6 * sums[1] / pairs[1]);
}

TEST_CASE("grass follows its layer, and its rule for slope and height") {
    const Stage stage;
    write_png(stage.scratch.path / "right.png", make_image(61, 2, [](int x, int) { return Texel{x > 30 ? 255 : 0}; }));
    stage.bake("meadow",
               layer_flags(2) +
                   " --weight-map right.png --grass-density 2 --grass-layer 2 --grass-rule height=15..~0,slope=..10~0");
    const std::vector<Planted> all = planted_in(stage.folder_of("meadow"));
    CHECK(all.size() > 100);
    double slopes = 0;
    for (const Planted& planted : all) {
        REQUIRE(planted.at_m[0] > 59);
        REQUIRE(planted.at_m[1] > 14.3);
        const auto [x, z] = gradient(stage.field, planted.at_m[0], planted.at_m[2]);
        slopes += std::hypot(x, z) / static_cast<double>(all.size());
    }
    CHECK(slopes < 0.17);
}

TEST_CASE("grass grows on each layer of its list, under the white of its mask") {
    const Stage stage;
    write_png(stage.scratch.path / "thirds.png", make_image(121, 2, [](int x, int) {
                  return Texel{x < 40 ? 255 : 0, x >= 40 && x < 80 ? 255 : 0, x >= 80 ? 255 : 0};
              }));
    write_png(stage.scratch.path / "south.png", make_image(2, 91, [](int, int z) { return Texel{z > 45 ? 255 : 0}; }));
    stage.bake("meadow", layer_flags(3) + " --splat thirds.png --height 3 --grass-density 1 --grass-layer 1,3 "
                                          "--grass-mask south.png");
    std::array<int, 3> by_third{};
    for (const Planted& planted : planted_in(stage.folder_of("meadow"))) {
        REQUIRE(planted.at_m[2] > 43);
        ++by_third.at(planted.at_m[0] < 42 ? 0 : planted.at_m[0] < 77 ? 1 : 2);
    }
    CHECK(by_third[0] > 1400);
    CHECK(by_third[1] == 0);
    CHECK(by_third[2] > 1400);
}

TEST_CASE("the landscape is the same when rebuilt, compressed, split or merged from shares") {
    const ScratchFolder scratch;
    BuildSettings settings = settings_for(make_field(61, 46, 240, 180, 30, hills), scratch.path);
    settings.landscape.water.level_m = 14;
    settings.landscape.grass.density = 0.2;
    settings.threads = 1;
    build(settings);
    const Snapshot clean = snapshot(settings.output_dir);
    settings.threads = 3;
    settings.landscape.grass.height_m = 1;
    CHECK(build(settings).work.meshed_chunks == 0);
    settings.landscape.grass.height_m = {};
    build(settings);
    CHECK((snapshot(settings.output_dir) == clean));

    settings.output_dir = scratch.path / "shares";
    for (const int number : {1, 2}) {
        std::ignore = build_shard(settings, {number, 2}, {});
    }
    std::ignore = merge({{settings.output_dir}, scratch.path / "merged", {}}, {});
    CHECK((snapshot(scratch.path / "merged") == clean));

    settings.output_dir = scratch.path / "split";
    settings.split = settings.compress = true;
    build(settings);
    CHECK(clean.at("grass.bytes").find(read_text(settings.output_dir / "chunks/grass_1_1.bytes").substr(8)) !=
          std::string::npos);
    CHECK(check_of(settings.output_dir).failures.empty());
}

TEST_CASE_FIXTURE(Lawn, "grass for run time takes the same few bytes at any density, and counts its tufts") {
    settings.landscape.grass.placement = GrassPlacement::runtime;
    CHECK(build(settings).grass_instances == 8 * 40 * 40);
    const Snapshot thin = snapshot(settings.output_dir / "grass");
    settings.landscape.grass.density = 900;
    CHECK(build(settings).grass_instances == 900 * 40 * 40);
    CHECK((snapshot(settings.output_dir / "grass") == thin));
    CHECK(thin.size() == 4);
    CHECK_FALSE(fs::exists(settings.output_dir / "grass.bytes"));
    CHECK(check_of(settings.output_dir).failures.empty());
    write_text(settings.output_dir / "grass/cover_1_0.bytes", "TBMP");
    CHECK(check_of(settings.output_dir).failures.size() == 1);
    settings.engines = {Engine::godot3};
    CHECK_THROWS_WITH(build(settings), doctest::Contains("only baked grass"));
}

TEST_CASE_FIXTURE(Lawn,
                  "a frame has under twice the grass that is in range and in view, at a corner of large chunks too") {
    settings = settings_for(make_field(41, 41, 400, 400, 10, [](int, int) { return 0.5; }), path);
    settings.chunk_size_m = 200;
    settings.engines = {Engine::godot4};
    settings.landscape.grass.density = 1;
    settings.landscape.grass.distance_m = 40;
    std::vector<Double3> places_m;
    for (int i = 0; i < 25; ++i) {
        const auto [row, column] = std::div(i, 5);
        places_m.push_back({200.0 + 3 * column, 5, 200.0 + 3 * row});
    }
    // A quarter of the circle, with seven blades a tuft.
    constexpr double in_view = 7 * std::numbers::pi * 40 * 40 / 4;
    for (const GrassPlacement placement : {GrassPlacement::baked, GrassPlacement::runtime}) {
        settings.landscape.grass.placement = placement;
        build(settings);
        const Manifest manifest = read_manifest(settings.output_dir);
        const FrameSubject subject = subject_of_output(settings.output_dir, manifest);
        const std::vector<FrameCost> costs =
            frame_costs(subject.scenes[0], cameras_over(places_m, 2), {.grass_distance_m = 40});
        const std::int64_t most = std::ranges::max(costs, {}, &FrameCost::triangles).triangles;
        CHECK((most > in_view / 2 && most < 2 * in_view));
    }
}

TEST_CASE("a resource for Godot is an image that holds the bytes, and is square enough for a thumbnail") {
    for (const std::size_t size : {0, 1, 600, 16383, 1'000'000}) {
        const std::string file = godot_resource(bytes_of(std::string(size, 'x')));
        const auto side = [&](const std::string& key) {
            std::uint32_t value = 0;
            // After the key's zero, and the tag of the value's type.
            std::memcpy(&value, &file[file.find(key) + key.size() + 5], sizeof value);
            return std::size_t{value};
        };
        CHECK(side("width") * side("height") > size);
        CHECK(std::max(side("width"), side("height")) <= 2 * std::min(side("width"), side("height")));
        CHECK(file.find(std::string(size, 'x') + ' ') != std::string::npos);
    }
}

TEST_CASE_FIXTURE(Lawn, "an artist's tuft is scaled to one unit, and a texture must have something to cut out") {
    GrassSettings& grass = settings.landscape.grass;
    grass.mesh = SOURCE_DIR "/examples/island/boulder.glb";
    build(settings);
    const ChunkMesh own = read_chunks(settings.output_dir / "tuft.glb").at(0);
    CHECK(own.indices.size() == read_scene(grass.mesh).at(0).indices.size());
    CHECK(bounds_of(own.positions).max[1] == 1);
    write_png(grass.texture = path / "blades.png", make_image(8, 4, [](int x, int) {
                  return x < 4 ? Texel{9, 99, 9, 255} : Texel{0, 0, 0, 0};
              }));
    CHECK_THROWS_WITH(build(settings), doctest::Contains("no UVs"));
    grass.mesh.clear();
    build(settings);
    CHECK(bounds_of(read_chunks(settings.output_dir / "tuft.glb").at(0).positions).max == Double3{1, 1, 1});
    CHECK(texel_at(read_image(settings.output_dir / "textures/grass_blades.png"), 6, 1) == Texel{9, 99, 9, 0});
    write_png(grass.texture, make_image(8, 4, [](int, int) { return Texel{9, 99, 9}; }));
    CHECK_THROWS_WITH(build(settings), doctest::Contains("opaque all over"));
}

TEST_CASE("grass is placed at run time wherever every chosen engine can") {
    const Stage stage;
    for (const auto& [flags, at_run_time] : {std::pair{"--engine godot4,three,unity", true},
                                             {"--engine godot4,godot3", false},
                                             {"--engine three,gles", false},
                                             {"--engine three --grass-gltf", false},
                                             {"--engine three --grass-placement baked", false}}) {
        stage.bake("meadow", std::string("--max-error 1 --grass-density 0.1 ") + flags);
        CHECK(fs::exists(stage.folder_of("meadow") / "grass/cover_0_0.bytes") == at_run_time);
        CHECK(fs::exists(stage.folder_of("meadow") / "grass.bytes") != at_run_time);
    }
}

TEST_CASE("the example that a newcomer bakes first suits a phone") {
    const ScratchFolder scratch;
    const Outcome outcome =
        run(scratch.path, "build " SOURCE_DIR "/examples/island/island.toml -o out --max-draw-calls 100 "
                          "--max-frame-triangles 250000 --max-gpu-memory 64");
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
}

} // namespace terrabake::tests
