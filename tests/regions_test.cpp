// A bake goes region by region. Nothing may show where those are cut, and nothing may be done twice.

#include "made_model.hpp"
#include "scattered.hpp"

#include "bake/keys.hpp"
#include "bake/maps.hpp"
#include "bake/plan.hpp"
#include "bake/shards.hpp"
#include "manifest/layout.hpp"
#include "settings/flags.hpp"

#include <random>
#include <set>

namespace terrabake::tests {
namespace {

/// Sixteen chunks by six, in four regions by two, with all that a level has.
struct World : ScratchFolder {
    Heightfield field = make_field(161, 61, 800, 300, 30, hills);
    BuildSettings settings = settings_for(field, path);
    MadeModel
        card; ///< Each of the many builds makes its models again, which for a real tree would take most of the time.

    World() {
        card.node("card");
        for (const int seed : {1, 2, 3}) {
            write_png(
                settings.material.layers.emplace_back().file = path / fmt::format("{}.png", seed),
                make_image(8, 8, [&](int x, int y) { return Texel{static_cast<int>(255 * hashed(x, y, seed))}; }));
        }
        settings.material.layers[2].rule = Rule{.curvature_degrees = {1}};
        settings.landscape.scatter = {{.model = card.saved(), .density = 0.01, .spacing_m = 8, .layers = {1}},
                                      {.model = card.file, .density = 0.0002, .cluster_m = 90},
                                      {.model = card.file, .places = path / "places.csv"}};
        write_places("30,30");
        apply_flags({{"--chunk-size", {"50"}},
                     {"--max-error", {"0.6"}},
                     {"--engine", {"three"}},
                     {"--max-texture-size", {"256"}},
                     {"--max-map-size", {"8192"}},
                     {"--water-level", {"9"}},
                     {"--grass-density", {"0.05"}}},
                    settings);
    }

    /// The first stands where four regions meet, and the second over the hole of one form.
    void write_places(std::string_view last) const {
        write_text(path / "places.csv", fmt::format("x,z,scale,y\n200,199,5\n780,290,1,20\n{},5\n", last));
    }

    void paint(const char* name, int width, const std::function<Texel(int x, int y)>& texel) const {
        write_png(path / name, make_image(width, 40, texel));
    }

    void dent(int column, int row) {
        field.values[row * field.columns + column] -= 3000;
        write_file(settings.heightmap.file, bytes_of(field.values));
    }

    [[nodiscard]] Snapshot clean_build() const {
        BuildSettings clean = settings;
        fs::remove_all(clean.output_dir = path / "clean");
        build(clean);
        return snapshot(clean.output_dir);
    }

    /// Those that differ from `before` or are new, and start so.
    [[nodiscard]] std::set<std::string> changed_since(const Snapshot& before, std::string_view start = "") const {
        std::set<std::string> names;
        for (const auto& [name, bytes] : snapshot(settings.output_dir)) {
            if (name.starts_with(start) && (!before.contains(name) || before.at(name) != bytes)) {
                names.insert(name);
            }
        }
        return names;
    }

    /// The ways of baking that keep different things.
    void choose_a_form() {
        SUBCASE("plain, with baked grass and two levels of detail") {
            apply_flags({{"--lods", {"2"}}, {"--grass-placement", {"baked"}}, {"--water-chunk-size", {"300"}}},
                        settings);
        }
        SUBCASE("open tiles, with vertex colours, holes and pools") {
            paint("holes.png", 80, [](int x, int y) { return Texel{x > 59 && y > 22 ? 255 : 0}; });
            paint("pools.png", 80, [](int x, int) { return Texel{x % 30 > 8 ? 255 : 0}; });
            settings.holes = path / "holes.png";
            settings.landscape.water.mask = path / "pools.png";
            apply_flags({{"--hlod", {"true"}}, {"--vertex-weights", {"true"}}, {"--lighting", {"baked-vertex"}}},
                        settings);
        }
        SUBCASE("archives, with pages") {
            paint("splat.png", 2100, [](int x, int y) { return Texel{x % 200, 3 * y, 40}; });
            settings.material.splats = {path / "splat.png"};
            settings.hlod = settings.archive = true;
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(World, "any window of a map is that part of the whole map") {
    paint("splat.png", 300, [](int x, int y) { return Texel{x % 200, 3 * y, 40}; });
    paint("colour.png", 500, [](int x, int y) { return Texel{x % 256, 5 * y, 200}; });
    settings.material.splats = {path / "splat.png"};
    settings.material.colour_map = path / "colour.png";
    settings.shading.lighting = Lighting::baked_map;
    settings.shading.maps = {BakedMap::normals, BakedMap::ridges, BakedMap::occlusion, BakedMap::colour};
    apply_flags({{"--max-map-size", {"256"}}}, settings);
    const BuildPlan plan = make_plan(settings, read_inputs(settings, {}));
    const TerrainMaps maps = terrain_maps(plan, plan.inputs.sources, Area{{100, 300}, {50, 150}});
    REQUIRE(maps.baked.size() == 9);
    std::mt19937 random(5);
    const auto span = [&](int side) {
        const auto first = static_cast<int>(random() % side);
        return SampleSpan{first, std::min(first + static_cast<int>(random() % 40), side - 1)};
    };
    for (const TerrainTexture& texture : maps.baked) {
        CAPTURE(texture.name);
        const Image8 whole = read_whole(texture.map);
        for (int trial = 0; trial < 12; ++trial) {
            const SampleWindow window{span(whole.width), span(whole.height)};
            REQUIRE((texture.map.read(window) == window_from(whole, window)));
        }
    }
}

TEST_CASE_FIXTURE(World, "models stand where they do however the terrain is cut") {
    const auto places = [&](double chunk_size_m) {
        settings.chunk_size_m = chunk_size_m;
        build(settings);
        std::set<Double2> found;
        for (const int model : {0, 1}) {
            for (const Standing& one : standing_in(settings.output_dir, model)) {
                found.insert({one.at_m[0], one.at_m[2]});
            }
        }
        return found;
    };
    // At a shore, the mesh has a say.
    settings.landscape.water.level_m = {};
    const std::set<Double2> in_one_chunk = places(800);
    CHECK(in_one_chunk.size() > 500);
    CHECK(places(25) == in_one_chunk);
}

TEST_CASE_FIXTURE(World, "edits beside the regions' borders give the bytes of a clean build") {
    choose_a_form();
    build(settings);
    // Four regions meet at column 40, row 40.
    for (const std::pair<int, int>& sample : {std::pair{40, 40}, {83, 31}, {117, 44}}) {
        CAPTURE(sample.first);
        dent(sample.first, sample.second);
        CHECK(build(settings).work.meshed_chunks < 40);
        REQUIRE(changed_since(clean_build()) == std::set<std::string>());
    }
    settings.material.layers[1].tint = Rgb{0, 0, 1};
    CHECK(build(settings).work.meshed_chunks == 0);
    CHECK(changed_since(clean_build()) == std::set<std::string>());
}

TEST_CASE_FIXTURE(World, "moving a place bakes again the regions that it reaches, to the bytes of a clean build") {
    const auto keys = [&] {
        const BuildPlan plan = make_plan(settings, read_inputs(settings, {}));
        std::vector<Digest> all(count(plan.regions));
        for (int index = 0; index < count(plan.regions); ++index) {
            const ChunkId id = region_at(plan.regions, index);
            all[index] = region_key(plan, id, area_under(plan.grid, ids_in(plan.regions, id, plan.grid)));
        }
        return all;
    };
    settings.hlod = true;
    settings.landscape.water.level_m = {};
    settings.landscape.scatter[0].layers.clear();
    build(settings);
    const std::vector<Digest> before = keys();
    // On a border, and near enough to one that the trees it moves may crowd some beyond.
    for (const char* place : {"399,100", "585,120"}) {
        write_places(place);
        CHECK(build(settings).work.meshed_chunks == 0);
        REQUIRE(changed_since(clean_build()) == std::set<std::string>());
    }
    write_places("100,100");
    const std::vector<Digest> after = keys();
    CHECK(after[0] != before[0]);
    CHECK(std::equal(after.begin() + 1, after.end(), before.begin() + 1));
}

TEST_CASE_FIXTURE(World, "an edit rewrites the archives of its region and of the tiles over it, and no others") {
    settings.hlod = settings.archive = true;
    build(settings);
    const Snapshot before = snapshot(settings.output_dir);
    dent(15, 15);
    CHECK(build(settings).work.meshed_chunks == 5);
    std::set<std::string> changed = changed_since(before, "archives/tiles_");
    CHECK(changed.erase(tile_archive(2, {0, 0})) == 1);
    // A large tile may come out as it was.
    changed.erase(tile_archive(3, {0, 0}));
    changed.erase(tile_archive(4, {0, 0}));
    CHECK(changed.empty());
}

TEST_CASE_FIXTURE(World, "shards bake each region once, and a merge needs only their files") {
    choose_a_form();
    const int meshes = build(settings).work.meshed_chunks;
    const Snapshot whole = snapshot(settings.output_dir);
    BuildSettings shard = settings;
    shard.output_dir = path / "shards";
    int in_shards = 0;
    for (const int number : {1, 2, 3}) {
        const int own = build_shard(shard, {number, 3}, {}).meshed_chunks;
        CHECK(own < 0.45 * meshes);
        in_shards += own;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        fs::remove_all(entry.path() == shard.output_dir ? path / "nothing" : entry.path());
    }
    const int in_merge = merge({{shard.output_dir}, settings.output_dir, {}}, {}).work.meshed_chunks;
    CHECK(in_merge == (settings.hlod ? 3 : 0));
    CHECK(in_shards + in_merge == meshes);
    CHECK(changed_since(whole) == std::set<std::string>());
}

TEST_CASE_FIXTURE(World, "a large cache is in several files, which no check and no game needs") {
    write_png(path / "colour.png", make_image(1400, 600, [](int x, int y) {
                  const auto random = [&](int channel) { return static_cast<int>(255 * hashed(x, y, channel)); };
                  return Texel{random(0), random(1), random(2)};
              }));
    settings.material.colour_map = path / "colour.png";
    settings.hlod = settings.archive = true;
    build(settings);
    const Snapshot before = snapshot(settings.output_dir);
    const std::string own = std::string(cache_folder) + "tile_3_0_0";
    REQUIRE(before.contains(own));
    dent(15, 15);
    build(settings);
    CHECK(changed_since(before, cache_folder) == std::set{own, std::string(cache_folder) + "tile_4_0_0"});

    const Snapshot edited = snapshot(settings.output_dir);
    write_text(settings.output_dir / own, "damaged");
    CHECK(check_of(settings.output_dir).failures.empty());
    // Those of four regions, two of them half as deep, and the tile over them.
    CHECK(build(settings).work.meshed_chunks == 2 * 21 + 2 * 11 + 1);
    CHECK(changed_since(edited) == std::set<std::string>());
    fs::remove_all(settings.output_dir / cache_folder);
    CHECK(check_of(settings.output_dir).failures.empty());
}

TEST_CASE_FIXTURE(World, "on a terminal, long work shows its stage and its time, and then wipes them") {
    if (program() != PROGRAM) {
        MESSAGE("SKIPPED: a program for another system has no terminal here");
        return;
    }
    write_png(path / "map.png", field);
    fs::create_directory(settings.output_dir);
    // The build waits for as long as the folder is held.
    const Outcome outcome = run_process({{"/bin/sh", "-c", R"(
        exec 9<out; flock 9
        script -qefc "$0 build map.png --size 800 --height 30 --max-error 1 -o out" log >/dev/null 9<&- &
        for i in $(seq 1200); do grep -qs 'waiting for the output folder, [0-9]* s' log && break; sleep 0.1; done
        flock -u 9; wait $!)",
                                          program()},
                                         path});
    const std::string shown = read_text(path / "log");
    REQUIRE_MESSAGE(outcome.status == 0, shown);
    CHECK(shown.find("\rwaiting for the output folder, ") < shown.find("\r\033[K"));
    CHECK(shown.find("\r\033[K") < shown.find("chunks meshed"));
    CHECK(run(path, "build map.png --size 800 --height 30 --max-error 2 -o out").err.find('\r') == std::string::npos);
}

} // namespace terrabake::tests
