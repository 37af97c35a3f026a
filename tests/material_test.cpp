#include "fixtures.hpp"

#include "pipeline/layout.hpp"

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

    /// The splat map that a build writes; with no `painted` one, from the terrain.
    [[nodiscard]] Image8 splat(int layers, const std::optional<Texel>& painted, const Shape& shape = hills) const {
        BuildSettings settings = settings_for(make_field(60, 8, 59, 7, 40, shape), scratch.path);
        settings.layers.assign(layers, {SOURCE_DIR "/examples/island/sand.png", {}});
        if (painted) {
            settings.splat = saved("splat.png", make_image(2, 2, [&](int, int) { return *painted; }));
        }
        build(settings);
        return read_image(settings.output_dir / splat_file);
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

TEST_CASE_FIXTURE(Images, "painted weights are made to add up to 255") {
    const auto weights = [&](int layers, const Texel& painted) { return texel_at(splat(layers, painted), 0, 0); };
    CHECK(weights(3, {100, 100, 55}) == Texel{100, 100, 55});
    CHECK(weights(3, {20, 20, 20}) == Texel{85, 85, 85});
    CHECK(weights(3, {0, 0, 0}) == Texel{255, 0, 0});
    CHECK(weights(3, {0, 255, 0, 0}) == Texel{0, 255, 0});
    CHECK(weights(2, {10, 40, 255}) == Texel{51, 204, 0});
    CHECK(weights(2, {55}) == Texel{200, 55, 0});
    CHECK(weights(4, {100, 0, 0, 50}) == Texel{170, 0, 0, 85});
    // An alpha that is opaque everywhere is the editor's, not the artist's.
    CHECK(weights(4, {0, 9, 0, 255}) == Texel{0, 255, 0, 0});
}

TEST_CASE_FIXTURE(Images, "without a splat map, layers go to the ground, cliffs, lowlands and peaks") {
    const Image8 image = splat(4, {}, [](int x, int) {
        return x < 10 ? 0 : x < 30 ? 0.4 : std::min(1.0, 0.04 * (x - 20));
    });
    CHECK(texel_at(image, 20, 3) == Texel{255, 0, 0, 0});
    CHECK(texel_at(image, 36, 3) == Texel{0, 255, 0, 0});
    CHECK(texel_at(image, 3, 3) == Texel{0, 0, 255, 0});
    CHECK(texel_at(image, 55, 3) == Texel{0, 0, 0, 255});
}

} // namespace terrabake::tests
