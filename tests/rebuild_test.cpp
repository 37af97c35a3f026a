#include "fixtures.hpp"

#include "bake/shards.hpp"
#include "settings/flags.hpp"

#include <nlohmann/json.hpp>

#include <random>
#include <set>

using namespace terrabake;
using namespace terrabake::tests;

namespace {

/// Four chunks by three, with two layers.
struct Workshop : ScratchFolder {
    Heightfield field = make_field(121, 91, 400, 300, 30, hills);
    BuildSettings settings = settings_for(field, path);

    Workshop() {
        for (const int seed : {1, 2}) {
            LayerSettings& layer = settings.material.layers.emplace_back();
            write_png(layer.file = path / fmt::format("{}.png", seed), make_image(8, 8, [&](int x, int y) {
                          return Texel{static_cast<int>(255 * hashed(x, y, seed))};
                      }));
        }
        settings.max_error_m = 0.3;
    }

    /// By the library, unless a program for another system is on trial.
    Report bake(const std::string& folder = "out") const { // NOLINT(modernize-use-nodiscard)
        if (program() == PROGRAM) {
            BuildSettings placed = settings;
            placed.output_dir = path / folder;
            return build(placed);
        }
        Launch launch = command(path, "build map.raw --json -o " + folder);
        for (const auto& [flag, texts] : flags_of(settings)) {
            for (const std::string& text : flag == "--heightmap" || flag == "--output" ? Texts() : texts) {
                launch.arguments.push_back(fmt::format("{}={}", flag, text));
            }
        }
        const Outcome outcome = run_process(launch);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        const nlohmann::json terrain = nlohmann::json::parse(outcome.out).at("terrains").at(0);
        Report report;
        report.work.meshed_chunks = terrain.at("meshed_chunks");
        report.levels.resize(terrain.at("report").at("levels").size());
        report.warnings = terrain.at("report").at("warnings");
        report.warnings.push_back(outcome.err);
        return report;
    }

    void dent(int column, int row) {
        field.values[row * field.columns + column] -= 2000;
        write_file(settings.heightmap.file, bytes_of(field.values));
    }

    /// The files that a build writes anew.
    std::set<std::string> rewritten(Report& report) const {
        const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(48);
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(settings.output_dir)) {
            fs::last_write_time(entry, long_ago);
        }
        report = bake();
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(settings.output_dir)) {
            if (entry.is_regular_file() && entry.last_write_time() > long_ago + std::chrono::hours(1)) {
                names.insert(entry.path().lexically_relative(settings.output_dir));
            }
        }
        return names;
    }

    [[nodiscard]] bool equals_clean_build() const {
        fs::remove_all(path / "clean");
        bake("clean");
        return snapshot(path / "clean") == snapshot(settings.output_dir);
    }
};

} // namespace

TEST_CASE_FIXTURE(Workshop, "a rebuild does only what has changed") {
    settings.split = true;
    settings.lods = 2;
    Report report = bake();
    CHECK(report.work.meshed_chunks == 24);

    fs::last_write_time(settings.heightmap.file, fs::file_time_type::clock::now() + std::chrono::hours(1));
    settings.threads = 1;
    CHECK(rewritten(report).empty());
    CHECK(report.work.meshed_chunks == 0);
    CHECK(report.levels.size() == 2);

    settings.material.layers[0].tint = Rgb{0, 0, 1};
    for (const std::string& name : rewritten(report)) {
        CHECK_MESSAGE(!name.ends_with(".glb"), name);
    }
    CHECK(report.work.meshed_chunks == 0);
    CHECK(equals_clean_build());

    // With its date as it was.
    const auto date = fs::last_write_time(settings.heightmap.file);
    dent(45, 45);
    fs::last_write_time(settings.heightmap.file, date);
    const std::set<std::string> names = rewritten(report);
    CHECK(report.work.meshed_chunks == 2);
    CHECK(std::ranges::count_if(names, [](const std::string& name) { return name.ends_with(".glb"); }) == 2);
    CHECK(names.contains("chunks/chunk_1_1.glb"));
    CHECK(equals_clean_build());
}

TEST_CASE_FIXTURE(Workshop, "after any run of edits, the result is a clean build's") {
    std::mt19937 random(7);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const fs::path mask = path / "mask.png";
    const auto paint = [&](fs::path& setting) {
        const int left = below(110);
        write_png(mask, make_image(121, 91, [&](int x, int y) {
                      return Texel{x > left && x < left + 6 && y > 26 && y < 33 ? 255 : 0};
                  }));
        setting = mask;
    };
    const std::vector<std::function<void()>> edits{
        [&] { dent(below(121), below(91)); },
        [&] { dent(26 + below(9), 26 + below(9)); }, // where four chunks meet
        [&] { dent(56 + below(9), below(91)); },
        [&] { settings.split = !settings.split; },
        [&] { settings.compress = !settings.compress; },
        [&] { settings.lods = 1 + below(3); },
        [&] { settings.max_triangles = settings.max_triangles ? std::nullopt : std::optional(300); },
        [&] { settings.material.vertex_weights = !settings.material.vertex_weights; },
        [&] { settings.shading.lighting = below(2) == 0 ? Lighting::baked_vertex : Lighting::lambert; },
        [&] { settings.detail_size_m = 2 + below(5); },
        [&] { paint(settings.detail_mask); }};
    settings.max_error_m = 0.6;
    bake();
    for (int step = 0; step < 22; ++step) {
        CAPTURE(step);
        edits[step % 2 == 0 ? step / 2 : below(3)]();
        bake();
        REQUIRE(equals_clean_build());
    }
}

TEST_CASE_FIXTURE(Workshop, "water and grass that are kept between builds are a clean build's") {
    settings.max_error_m = 0.6;
    settings.engines = {Engine::three};
    apply_flags({{"--water-level", {"14"}}, {"--grass-density", {"0.05"}}}, settings);
    SUBCASE("with baked grass") {}
    SUBCASE("in tiles, with grass at run time") {
        apply_flags({{"--hlod", {"true"}}, {"--grass-placement", {"runtime"}}, {"--water-chunk-size", {"200"}}},
                    settings);
    }
    bake();
    std::mt19937 random(11);
    for (int step = 0; step < 4; ++step) {
        CAPTURE(step);
        // A pit that floods, beside a border or on it.
        const int column = 28 + 30 * static_cast<int>(random() % 3) + step;
        const int row = 27 + static_cast<int>(random() % 36);
        field.values[row * field.columns + column] = 3000;
        dent(column, row);
        bake();
        REQUIRE(equals_clean_build());
    }
}

TEST_CASE_FIXTURE(Workshop, "a damaged cache or output is rebuilt") {
    bake();
    const Snapshot whole = snapshot(settings.output_dir);
    for (const std::string name : {".terrabake-cache", "terrain.glb", "manifest.json", "textures/layers.png"}) {
        CAPTURE(name);
        std::string flipped = whole.at(name);
        flipped[flipped.size() * 3 / 4] ^= 1;
        for (const std::string& damage : {flipped, flipped.substr(0, flipped.size() / 2), std::string()}) {
            write_text(settings.output_dir / name, damage);
            bake();
            // Damage cannot be told from an edit.
            const fs::path copy = settings.output_dir / "edited" / (name + ".1");
            CHECK((damage.empty() || name == ".terrabake-cache" ? !fs::exists(copy) : read_text(copy) == damage));
            fs::remove_all(settings.output_dir / "edited");
            CHECK((snapshot(settings.output_dir) == whole));
        }
        fs::remove(settings.output_dir / name);
        bake();
        CHECK((snapshot(settings.output_dir) == whole));
    }
}

TEST_CASE_FIXTURE(Workshop, "a sidecar that Godot has completed stays as it is") {
    settings.engines = {Engine::godot4};
    Report report = bake();
    const fs::path sidecar = settings.output_dir / "terrain.glb.import";
    write_text(sidecar, read_text(sidecar) + "\n[deps]\ndest_files=[\"a.scn\"]\n");
    CHECK(rewritten(report).empty());
    dent(45, 45);
    fs::remove(settings.output_dir / ".terrabake-cache");
    CHECK(!rewritten(report).contains("terrain.glb.import"));
    CHECK(!fs::exists(settings.output_dir / "edited"));
}

TEST_CASE_FIXTURE(Workshop, "an edit to a generated file is kept, with or without the cache") {
    settings.engines = {Engine::three};
    bake();
    const fs::path out = settings.output_dir;
    write_text(out / "shaders/gles/terrain.frag", "first");
    CHECK(warns(bake(), "edited/shaders/gles/terrain.frag.1"));
    CHECK(!warns(bake(), "edited"));

    write_text(out / "shaders/gles/terrain.frag", "second");
    write_text(out / "shaders/three/terrain.js", "of an engine that is dropped");
    write_text(out / "shaders/gles/terrain.vert", read_text(out / "shaders/gles/terrain.vert") + '\r');
    fs::remove(out / ".terrabake-cache");
    settings.engines = {Engine::gles};
    settings.shading.fog_m = 100;
    dent(45, 45);
    CHECK(warns(bake(), "edited/shaders/three/terrain.js.1"));
    Snapshot copies = snapshot(out / "edited");
    std::erase_if(copies, [](const auto& file) { return file.first.ends_with('/'); });
    CHECK((copies == Snapshot{{"shaders/gles/terrain.frag.1", "first"},
                              {"shaders/gles/terrain.frag.2", "second"},
                              {"shaders/three/terrain.js.1", "of an engine that is dropped"}}));
    fs::remove_all(out / "edited");
    CHECK(equals_clean_build());
}

TEST_CASE_FIXTURE(Workshop, "an edit in an output of the first release is kept") {
    const fs::path out = settings.output_dir;
    fs::copy(SOURCE_DIR "/tests/stored/cache-1", out, fs::copy_options::recursive);
    write_text(out / "shaders/gles/terrain.frag", "mine");
    CHECK(warns(bake(), "edited/shaders/gles/terrain.frag.1"));
    CHECK(read_text(out / "edited/shaders/gles/terrain.frag.1") == "mine");
    // Without checksums, any may have been edited.
    CHECK(fs::exists(out / "edited/shaders/gles/terrain_es3.frag.1"));
}

TEST_CASE_FIXTURE(Workshop, "shares merge into the bytes of one run, with nothing left to mesh") {
    settings.lods = 2;
    SUBCASE("in one file") {}
    SUBCASE("split, compressed and capped") {
        settings.split = settings.compress = settings.material.vertex_weights = true;
        settings.max_triangles = 400;
    }
    for (const int count : {1, 3, 13}) {
        BuildSettings shard = settings;
        shard.output_dir = path / fmt::format("shares{}", count);
        for (int number = 1; number <= count; ++number) {
            CHECK(build_shard(shard, {number, count}, {}).meshed_chunks <= 2 * ((11 + count) / count));
        }
        fs::remove_all(settings.output_dir);
        CHECK(merge({{shard.output_dir}, settings.output_dir, {}}, {}).work.meshed_chunks == 0);
        CHECK(equals_clean_build());
    }
}

TEST_CASE_FIXTURE(Workshop, "shares that do not belong together are refused") {
    write_png(path / "map.png", field);
    const std::string shard = "build map.png --size 400 --height 30 -o shares --shard ";
    check_refusal(run(path, shard + "3/2"), 2, {"--shard"});
    check_refusal(run(path, shard + "2"), 2, {"--shard"});
    REQUIRE(run(path, shard + "1/2").status == 0);
    check_refusal(run(path, "merge shares -o out"), 2, {"2 of 2 is missing"});
    REQUIRE(run(path, shard + "2/2 --max-error 1").status == 0);
    check_refusal(run(path, "merge shares -o out"), 2, {"different inputs or settings"});
    write_text(path / "shares/2-of-2.share", read_text(path / "shares/2-of-2.share").substr(0, 200));
    check_refusal(run(path, "merge shares -o out"), 2, {"2-of-2.share", "truncated"});
    check_refusal(run(path, "merge map.png -o out"), 2, {"no share"});
    CHECK(!fs::exists(path / "out"));
}

TEST_CASE_FIXTURE(Workshop, "--watch builds on each save, and outlives a bad one") {
    write_png(path / "map.png", field);
    write_text(path / "p.toml", "[heightmap]\nfile = 'map.png'\nsize = 400\nheight = 30\n");
    const Outcome outcome = run_process({{"/bin/sh", "-c", R"(
        "$0" build p.toml --watch >log 2>&1 &
        trap "kill $!" EXIT
        await() { for i in $(seq 1200); do grep -q "$1" log && return; sleep 0.1; done; exit 1; }
        await 'meshed: 12'; await Watching
        cp p.toml good; echo oops >>p.toml
        await 'p.toml:5'
        printf '[mesh]\nchunk-size = 200\n' >>good; mv good p.toml
        await 'meshed: 4')",
                                          program()},
                                         path});
    CHECK_MESSAGE(outcome.status == 0, read_text(path / "log"));
}
