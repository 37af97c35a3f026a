#include "stage.hpp"

#include <numbers>

namespace terrabake::tests {
namespace {

struct Images {
    ScratchFolder scratch;

    [[nodiscard]] fs::path saved(const std::string& name, const Image8& image) const {
        write_png(scratch.path / name, image);
        return scratch.path / name;
    }

    [[nodiscard]] Image8 packed(const std::vector<Image8>& images) const {
        std::vector<fs::path> files(images.size());
        for (std::size_t i = 0; i < images.size(); ++i) {
            files[i] = saved(fmt::format("{}.png", i), images[i]);
        }
        pack(files, scratch.path / "packed.png");
        return read_image(scratch.path / "packed.png");
    }
};

Image8 plain(const Texel& texel) {
    return make_image(4, 4, [&](int, int) { return texel; });
}

} // namespace

TEST_CASE_FIXTURE(Images, "every gray value reaches its channel unchanged") {
    std::vector<Image8> images;
    for (int count = 1; count <= 4; ++count) {
        // As gray, gray and alpha, RGB, and RGBA.
        images.push_back(
            make_image(16, 16, [&](int x, int y) { return Texel(count, (16 * y + x + 9 * count) % 256); }));
        const Image8 expected = make_image(16, 16, [&](int x, int y) {
            Texel texel(std::max(3, count));
            for (int channel = 0; channel < count; ++channel) {
                texel[channel] = texel_at(images[channel], x, y)[0];
            }
            return texel;
        });
        CHECK(packed(images).values == expected.values);
    }
}

TEST_CASE_FIXTURE(Images, "colour becomes luminance, whatever its alpha") {
    const Image8 image = packed({plain({255, 0, 0}), plain({0, 255, 0, 0}), plain({0, 0, 255, 128})});
    CHECK(texel_at(image, 1, 1) == Texel{54, 182, 18});
}

TEST_CASE_FIXTURE(Images, "a smaller layer is enlarged so that it still tiles") {
    const auto wave = [](double u, double v) {
        return 128 + 60 * std::sin(2 * std::numbers::pi * u) + 60 * std::sin(2 * std::numbers::pi * v);
    };
    const Image8 small = make_image(16, 12, [&](int x, int y) {
        return Texel{static_cast<int>(std::lround(wave((x + 0.5) / 16, (y + 0.5) / 12)))};
    });
    const Image8 image = packed({small, make_image(64, 64, [](int x, int) { return Texel{x}; })});
    REQUIRE(image.width == 64);
    double worst = 0;
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) {
            worst = std::max(worst, std::abs(texel_at(image, x, y)[0] - wave((x + 0.5) / 64, (y + 0.5) / 64)));
        }
    }
    // The wave is steepest at the edges, where a filter that did not wrap would be 10 or more off.
    CHECK(worst < 2);
    CHECK(texel_at(image, 63, 5)[1] == 63);
}

TEST_CASE("layers with the same image share a channel, so that RGB carries four") {
    const Stage stage;
    stage.bake("shared", "--layer 0.png --layer 1.png --layer 2.png --layer 1.png --splat a.png");
    CHECK(read_image(stage.folder_of("shared") / "textures/layers.png").channels == 3);
    stage.bake("six", layer_flags(6) + " --splat a.png --splat b.png");
    CHECK(read_image(stage.folder_of("six") / "textures/layers.png").channels == 4);
    CHECK(read_image(stage.folder_of("six") / "textures/layers2.png").channels == 3);
}

TEST_CASE("a look that cannot be had is refused by name, and nothing is written") {
    const Stage stage;
    const std::string three = layer_flags(3);
    const std::string eight = layer_flags(8);
    for (const auto& [flags, phrases] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {"--flat-shading --engine godot3", {"--flat-shading", "godot3"}},
             {"--compress --engine three,godot4", {"--compress", "godot4"}},
             {"--collision --engine three", {"--collision", "three"}},
             {"--engine unreal", {"unreal", "godot4"}},
             {fmt::format("{0}{0}{0}{0} --layer 0.png", eight), {"--layer", "33 times", "up to 32"}},
             {eight + " --layer 0.png --engine godot3", {"8 layers", "Godot 3"}},
             {"--bake horizon --engine godot3", {"horizon", "Godot 3"}},
             {"--bake horizon --lighting baked-map", {"horizon", "--lighting"}},
             {three + " --rule aspect=90..", {"--rule", "aspect=315..45"}},
             {three + " --rule shore=..5", {"shore", "--water-level"}},
             {three + " --rule shore=..5000 --water-level 9", {"--rule's shore", "1000"}},
             {three + " --rule height=9..,noise=-1", {"--rule's noise"}},
             {layer_flags(5) + " --splat a.png", {"another --splat", "base or masks"}},
             {layer_flags(6) + " --vertex-weights", {"--vertex-weights", "5"}},
             {three + " --rule slope=30", {"--rule", "slope=30"}},
             {three + " --rule height=9..3", {"--rule", "empty"}},
             {three + " --rule height=nan..", {"--rule"}},
             {three + " --weight-map a.png", {"1.png", "--weight-map"}},
             {three + " --tint 102030 --tint 405060", {"--tint", "2 times"}},
             {three + " --tile-size 0", {"--tile-size"}},
             {three + " --palette night=102030", {"night", "1 tints for 3"}},
             {three + " --palette default=auto,auto,auto", {"default", "taken"}},
             {three + " --palette \xff=auto,auto,auto", {"UTF-8"}},
             {"--gradient 102030@5,405060@1", {"--gradient", "lowest"}},
             {"--sun 90", {"--sun", "two angles"}},
             {"--fog -1", {"--fog"}}}) {
        check_refusal(stage.try_bake("refused", flags), 2, phrases);
    }
    CHECK_FALSE(fs::exists(stage.folder_of("refused")));
}

} // namespace terrabake::tests
