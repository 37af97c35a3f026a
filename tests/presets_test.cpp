#include "fixtures.hpp"

#include "manifest/manifest.hpp"
#include "settings/features.hpp"
#include "settings/project.hpp"

namespace terrabake::tests {
namespace {

struct Newcomer : ScratchFolder {
    Newcomer() {
        write_png(path / "map.png", make_field(65, 65, 1, 1, 1, hills));
        for (const int seed : {1, 2}) {
            write_png(path / fmt::format("{}.png", seed), make_image(16, 16, [&](int x, int y) {
                          return Texel{static_cast<int>(255 * hashed(x, y, seed)), 120, 40};
                      }));
        }
    }

    [[nodiscard]] BuildSettings init(const std::string& flags) const {
        fs::remove(path / "map.toml");
        const Outcome outcome = run(path, "init map.png --layer 1.png --layer 2.png " + flags);
        REQUIRE_MESSAGE(outcome.status == 0, flags, ": ", outcome.err);
        return read_project(path / "map.toml");
    }

    void builds_and_passes() const {
        for (const char* job : {"build map.toml", "check map.toml"}) {
            const Outcome outcome = run(path, job);
            CHECK_MESSAGE(outcome.status == 0, read_text(path / "map.toml"), outcome.err);
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(Newcomer, "each preset writes a short project that passes its own check, in every engine") {
    for (const auto& [preset, engine] : {std::pair<std::string, std::string>{"mobile", "godot4"},
                                         {"web", "three"},
                                         {"desktop", "unity"},
                                         {"mobile", "godot3"},
                                         {"web", "gles"}}) {
        const std::string subject = fmt::format("{} for {}", preset, engine);
        INFO(subject);
        const BuildSettings settings =
            init(fmt::format("--size 200 --height 40 --preset {} --engine {}", preset, engine));
        CHECK(settings.hlod == (engine != "godot3"));
        CHECK(is_engine_lit(settings.shading.lighting) == (engine != "gles"));
        CHECK(settings.archive == (engine != "godot3" && engine != "gles"));
        CHECK(settings.compress == (engine == "gles"));
        CHECK(settings.material.triplanar);
        CHECK(settings.budgets.max_seam_gap_m == 0);
        CHECK(settings.budgets.max_draw_calls.has_value());
        const std::string text = read_text(path / "map.toml");
        CHECK((text.find("placement = \"runtime\"") != std::string::npos) == (engine != "godot3" && engine != "gles"));
        CHECK(std::ranges::count(text, '=') < 40);
        builds_and_passes();
    }
}

TEST_CASE_FIXTURE(Newcomer, "a preset suits the map: coarse, steep or wet") {
    const BuildSettings coarse = init("--size 5760 --height 900 --preset web --water-level 400");
    CHECK(coarse.engines == std::set{Engine::three});
    CHECK(coarse.chunk_size_m == 8192);
    CHECK(read_text(path / "map.toml").find("[grass]") == std::string::npos);
    builds_and_passes();

    // Half floats could not keep the usual bound on such cliffs.
    CHECK(init("--size 200 --height 900 --preset mobile").max_error_m > 0.1);
    builds_and_passes();
    CHECK(init("--size 200 --height 900 --preset desktop").max_error_m == 0.1);
}

TEST_CASE_FIXTURE(Newcomer, "a flag wins over a preset, and what it rules out is left out") {
    const BuildSettings settings =
        init("--size 200 --height 40 --preset mobile --lods 2 --lighting unlit --max-draw-calls 7");
    CHECK_FALSE(settings.hlod);
    CHECK(settings.lods == 2);
    CHECK(settings.shading.lighting == Lighting::unlit);
    CHECK(settings.budgets.max_draw_calls == 7);
    CHECK(init("--size 200 --height 40 --preset web --grass-gltf").landscape.grass.density == 6);
    CHECK(read_text(path / "map.toml").find("placement = \"baked\"") != std::string::npos);
    check_refusal(run(path, "init map.png -o b.toml --preset mobile"), 2, {"--size and --height"});
    check_refusal(run(path, "init map.png -o b.toml --size 9 --height 9 --preset console"), 2, {"mobile|web|desktop"});
    check_refusal(run(path, "init map.png -o b.toml --size 9 --height 9 --preset web --lods 99"), 2, {"--lods"});
    CHECK_FALSE(fs::exists(path / "b.toml"));
    CHECK_FALSE(init("--size 200 --height 40").hlod);
}

TEST_CASE_FIXTURE(Newcomer, "larger chunks of water take fewer meshes, and keep the budgets") {
    const std::string bake =
        "build map.png -o out --size 800 --height 40 --max-error 0.5 --water-level 39 --max-seam-gap 0";
    REQUIRE(run(path, bake).status == 0);
    CHECK(read_manifest(path / "out").liquids.size() == 64);
    REQUIRE(run(path, bake + " --water-chunk-size 400").status == 0);
    CHECK(read_manifest(path / "out").liquids.size() == 4);
    CHECK(run(path, "check out").status == 0);
    check_refusal(run(path, bake + " --water-chunk-size 0.001"), 2, {"--water-chunk-size"});
    CHECK(run(path, bake + " --chunk-size 400 --water-chunk-size 100 --max-draw-calls 5")
              .err.find("raise --water-chunk-size") != std::string::npos);
}

TEST_CASE_FIXTURE(Newcomer, "water that misses a budget names the size that it was cut by") {
    const std::string bake = "build map.png -o out --size 800 --height 40 --max-error 0.5 --water-level 39 ";
    const std::string blurred = bake + "--water-tile-size 1 --max-texel-error 4";
    check_refusal(run(path, blurred), 1, {"a smaller --chunk-size"});
    check_refusal(run(path, blurred + " --water-chunk-size 400"), 1, {"a smaller --water-chunk-size"});
}

TEST_CASE_FIXTURE(Newcomer, "sheets of any size stay shut in half floats") {
    const std::string bake = "build map.png -o out --size 800 --height 40 --max-error 0.5 --water-level 39 ";
    for (const char* sizes : {"--water-chunk-size 333.3", "--chunk-size 77.7"}) {
        CHECK(run(path, bake + sizes + " --max-seam-gap 0").status == 0);
        CHECK(model(check_of(path / "out"), "half").seam_gap_m == 0);
    }
}

TEST_CASE("the help of build opens with a dozen flags") {
    const std::string help = run(".", "build --help").out;
    const std::size_t start = help.find("Most used");
    REQUIRE(start != std::string::npos);
    const std::string first = help.substr(start, help.find("\n\n", start) - start);
    int flags = 0;
    for (std::size_t at = first.find("\n  -"); at != std::string::npos; at = first.find("\n  -", at + 1)) {
        ++flags;
    }
    CHECK(flags == 12);
    CHECK(first.find("--engine") != std::string::npos);
    CHECK(start < help.find("--raw-size"));
    CHECK(start < help.find("--watch"));
}

} // namespace terrabake::tests
