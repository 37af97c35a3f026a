#include "fixtures.hpp"

#include "settings/options.hpp"

#include <stb_image_write.h>

namespace terrabake::tests {
namespace {

struct Inputs {
    ScratchFolder scratch;
    fs::path here = scratch.path;
    Heightfield field = make_field(65, 65, 150, 150, 30, hills);
    BuildSettings settings = settings_for(field, here);

    Inputs() {
        write_png(here / "map.png", field);
        write_png(here / "gray.png", make_image(32, 32, [](int x, int y) { return Texel{x * y % 256}; }));
        write_png(here / "colour.png", make_image(8, 8, [](int x, int y) { return Texel{9 * x, 9 * y, 200}; }));
    }

    /// Must also leave every file as it was.
    void refuses(const std::string& arguments, const std::vector<std::string>& phrases, int status = 2) const {
        INFO(arguments);
        const Snapshot before = snapshot(here);
        const Outcome outcome = run(here, arguments);
        check_refusal(outcome, status, phrases);
        CHECK(outcome.out.empty());
        CHECK((snapshot(here) == before));
    }
};

const std::string sized = " -o out --size 150 --height 30 ";

} // namespace

TEST_CASE_FIXTURE(Inputs, "a build prints its table, and nothing else into a pipe") {
    const Outcome outcome = run(here, "build map.png --verbose" + sized);
    CHECK(outcome.status == 0);
    CHECK(outcome.err.empty());
    CHECK(outcome.out.find('\r') == std::string::npos);
    const std::vector<ChunkMesh> chunks = read_chunks(here / "out/terrain.glb");
    check_promises(field, chunks, 0.1);
    CHECK(outcome.out.find(fmt::format(" {} ", audit_mesh(chunks).triangles)) != std::string::npos);
    CHECK(run(here, "--version").out.starts_with("terrabake "));
}

TEST_CASE_FIXTURE(Inputs, "the help lists every setting, however it is asked for") {
    for (const char* arguments : {"build --help", "build -h", "build map.png --lods 2 -h", "-h build", "init --help"}) {
        const std::string help = run(here, arguments).out;
        for (const Option& option : all_options()) {
            CHECK_MESSAGE((option.flag == "--heightmap" || help.find(option.flag) != std::string::npos), arguments, " ",
                          option.flag);
        }
    }
}

TEST_CASE_FIXTURE(Inputs, "a flag is known in each of its spellings") {
    REQUIRE(run(here, "build map.png" + sized + "--layer gray.png --colour-map colour.png --fog 90 --sky-colour ff0000")
                .status == 0);
    REQUIRE(run(here, "build map.png -oother --size=150 --height=30 --layer gray.png --color-map=colour.png --fog=90 "
                      "--sky-color ff0000")
                .status == 0);
    CHECK((snapshot(here / "other") == snapshot(here / "out")));
    refuses("build map.png" + sized + "--scatter-density 1", {"--scatter"});
}

TEST_CASE_FIXTURE(Inputs, "every flag reaches its setting") {
    REQUIRE(run(here, "build map.raw -o flags --size 150x90 --height 30 --height-offset -7.5 --raw-size 169x25 "
                      "--byte-order little --flip-rows --chunk-size 64 --max-error 0.3 --effort best --max-triangles "
                      "90000 --detail-mask gray.png --mask-error 0.2 --lods 2 --lod-factor 3 --layer gray.png --layer "
                      "colour.png --tint ff3300 --tint auto --splat colour.png --detail-size 5 --split --compress "
                      "--threads 3 --uv2 lightmap --splat-uv centred --target godot3 --max-position-error 1 "
                      "--max-seam-gap 2 --max-texel-error 3")
                .status == 0);
    settings.heightmap = {here / "map.raw",
                          150,
                          90,
                          30,
                          -7.5,
                          std::array{169, 25},
                          ByteOrder::little,
                          {},
                          {},
                          {},
                          {},
                          {},
                          false,
                          true,
                          {},
                          false};
    settings.chunk_size_m = 64;
    settings.max_error_m = 0.3;
    settings.effort = Effort::best;
    settings.max_triangles = 90000;
    settings.detail_mask = here / "gray.png";
    settings.mask_error_m = 0.2;
    settings.lods = 2;
    settings.lod_factor = 3;
    settings.material.layers = {{here / "gray.png", Rgb{1, 0.2F, 0}}, {here / "colour.png", {}}};
    settings.material.splats = {here / "colour.png"};
    settings.detail_size_m = 5;
    settings.uv2 = Uv2::lightmap;
    settings.splat_uv = SplatUv::centred;
    settings.budgets = {Target::godot3, 1, 2, 3};
    settings.split = settings.compress = true;
    CHECK(warns(build(settings), "Godot"));
    CHECK((snapshot(here / "flags") == snapshot(settings.output_dir)));
}

TEST_CASE_FIXTURE(Inputs, "a bad option is named") {
    for (const char* value : {"0", "-1", "nan", "inf", "1e999", "10m", "0,5"}) {
        refuses(fmt::format("build map.png -o out --height 30 --size {}", value), {"--size"});
        refuses(fmt::format("build map.png -o out --height 30 --size 9x{}", value), {"--size"});
        refuses(fmt::format("build map.png -o out --size 30 --height {}", value), {"--height"});
        for (const char* flag : {"--chunk-size", "--max-error", "--detail-size", "--lods", "--lod-factor", "--threads",
                                 "--max-triangles", "--effort", "--byte-order", "--raw-size"}) {
            refuses(fmt::format("build map.raw {} {} {}", sized, flag, value), {flag});
        }
    }
    refuses("", {"command"});
    refuses("bake", {"bake"});
    refuses("build map.png --size 1 --height 1", {"--output"});
    refuses("build map.png -o out --height 1", {"--size", "missing"});
    refuses("build map.png -o out --size 1", {"--height", "missing"});
    refuses("build map.png" + sized + "--colour", {"--colour"});
    refuses("build map.png" + sized + "--height-offset nan", {"--height-offset"});
    refuses("build map.png" + sized + "--chunk-size 0.01", {"--chunk-size", "limit"});
    refuses("build map.png" + sized + "--chunk-size 1e7", {"--chunk-size", "too large"});
    refuses("build map.png" + sized + "--raw-size 65x65", {"--raw-size", "PNG"});
    refuses("build map.png" + sized + "--splat colour.png", {"--splat", "--layer"});
    refuses("build map.png" + sized + "--layer gray.png --tint green", {"--tint", "hex"});
    refuses("build map.png" + sized + "--mask-error 0.01", {"--detail-mask"});
    refuses("pack gray.png gray.png gray.png gray.png gray.png -o five.png", {"5 images"});
    refuses("pack gray.png colour.png -o gray.png", {"also an input"});
}

TEST_CASE_FIXTURE(Inputs, "a bad file is named, with the cause") {
    const std::string png = read_text(here / "map.png");
    write_text(here / "short.png", png.substr(0, png.size() / 2));
    write_text(here / "damaged.png", png.substr(0, 500) + "!" + png.substr(501));
    write_text(here / "empty.png", "");
    write_text(here / "text.png", "This is no image.");
    for (const auto& [name, cause] : {std::pair{"absent.png", "No such file"},
                                      {"short.png", "truncated"},
                                      {"damaged.png", "corrupt"},
                                      {"empty.png", "empty"},
                                      {"text.png", "Not a PNG"}}) {
        refuses(fmt::format("build {} {}", name, sized), {name, cause});
        refuses(fmt::format("pack gray.png {} -o packed.png", name), {name, cause});
        for (const char* flag : {"--layer", "--splat", "--detail-mask"}) {
            refuses(fmt::format("build map.png {} --layer gray.png {} {}", sized, flag, name), {name, cause});
        }
    }
    write_text(here / "odd.raw", std::string(1001, 'a'));
    write_text(here / "dot.raw", "ab");
    write_text(here / "map.ter", std::string(200, 'a'));
    refuses("build odd.raw" + sized, {"odd.raw", "1001 bytes", "--raw-size"});
    refuses("build map.raw --raw-size 64x65" + sized, {"map.raw", "8320", "8450"});
    refuses("build dot.raw" + sized, {"dot.raw", "2 x 2"});
    refuses("build map.ter" + sized, {"map.ter", "convert"});
    refuses("build colour.png" + sized, {"colour.png", "--channel", "--encoding terrain-rgb|terrarium"});
    fs::create_directory(here / "maps");
    refuses("build maps" + sized, {"folder"});
}

TEST_CASE_FIXTURE(Inputs, "a layer in another format is read whole, and refused when cut short") {
    const Image8 image = make_image(64, 64, [](int x, int y) { return Texel(3, (x * 7 + y * y) % 256); });
    stbi_write_jpg((here / "layer.jpg").c_str(), 64, 64, 3, image.values.data(), 90);
    stbi_write_tga((here / "layer.tga").c_str(), 64, 64, 3, image.values.data());
    stbi_write_bmp((here / "layer.bmp").c_str(), 64, 64, 3, image.values.data());
    for (const std::string name : {"layer.jpg", "layer.tga", "layer.bmp"}) {
        CHECK(run(here, "pack " + name + " -o packed.png").status == 0);
        CHECK(std::abs(texel_at(read_image(here / "packed.png"), 5, 2)[0] - 39) < 6);
        fs::resize_file(here / name, fs::file_size(here / name) * 2 / 3);
        refuses("pack " + name + " -o packed.png", {name, "truncated"});
    }
}

TEST_CASE_FIXTURE(Inputs, "a cap that misses the bound fails the build only if the bound was given") {
    const Outcome outcome = run(here, "build map.png" + sized + "--max-triangles 50");
    CHECK(outcome.status == 0);
    CHECK(outcome.err.find("chunk_0_0 (") != std::string::npos);
    refuses("build map.png" + sized + "--max-triangles 60 --max-error 0.1", {"chunk_0_0 (", "--max-triangles"}, 1);
}

TEST_CASE_FIXTURE(Inputs, "--timings names each stage on stderr, and is no part of the output") {
    const Outcome outcome = run(here, "build map.png" + sized + "--timings --quiet --lods 2");
    CHECK(outcome.status == 0);
    CHECK(outcome.out.empty());
    for (const char* stage : {"inputs", "plan", "regions", "in all regions: chunks", "publishing"}) {
        CHECK_MESSAGE(outcome.err.find(stage) != std::string::npos, stage, " in ", outcome.err);
    }
    CHECK(run(here, "build map.png" + sized + "--json --lods 2").out.find("\"written_files\":0") != std::string::npos);
}

TEST_CASE_FIXTURE(Inputs, "an output that cannot be written gives status 3") {
    refuses("build map.png --size 150 --height 30 -o gray.png", {"gray.png", "not a folder"}, 3);
    refuses("build map.png --size 150 --height 30 -o gray.png/out", {"gray.png/out"}, 3);
    refuses("pack gray.png -o colour.png/packed.png", {"colour.png/packed.png"}, 3);
}

} // namespace terrabake::tests
