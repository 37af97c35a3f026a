// Draws output folders with their own shaders, and works out each pixel again from the inputs.

#include "fixtures.hpp"

#include "support/draw.hpp"

namespace terrabake::tests {
namespace {

/// One channel at (u, v), filtered as a GPU does.
double sample(const Image8& image, double u, double v, int channel, bool repeat) {
    const auto place = [](double position) {
        return Between{static_cast<int>(std::floor(position)), position - std::floor(position)};
    };
    const auto within = [&](int index, int count) {
        return repeat ? (index % count + count) % count : std::clamp(index, 0, count - 1);
    };
    return bilinear(place(u * image.width - 0.5), place(v * image.height - 0.5), [&](int x, int y) {
        return texel_at(image, within(x, image.width), within(y, image.height))[channel] / 255.0;
    });
}

double lit(double ground, int channel, double sun) {
    return 255 * ground * (std::array{0.3, 0.34, 0.42}[channel] + std::array{0.7, 0.66, 0.58}[channel] * sun);
}

BuildSettings island_settings(const fs::path& output) {
    const fs::path island = SOURCE_DIR "/examples/island";
    BuildSettings settings;
    settings.heightmap.file = island / "heightmap.png";
    settings.heightmap.size_x_m = 600;
    settings.heightmap.height_m = 100;
    settings.layers = {{island / "grass.png", Tint{0.2F, 1, 0.1F}},
                       {island / "rock.png", Tint{1, 0.3F, 0.2F}},
                       {island / "sand.png", Tint{0.1F, 0.4F, 1}}};
    settings.splat = island / "splat.png";
    settings.output_dir = output;
    return settings;
}

} // namespace

TEST_CASE("the example's pixels are its weights times its layers times their tints") {
    const ScratchFolder scratch;
    BuildSettings settings = island_settings(scratch.path / "out");
    // 100 m is no whole number of repeats, so a wrong UV2 shift in any chunk shows.
    settings.detail_size_m = 70;
    SUBCASE("plain") {}
    SUBCASE("with a centred splat UV, and the layers' UV from the position") {
        settings.splat_uv = SplatUv::centred;
        settings.uv2 = Uv2::lightmap;
    }
    SUBCASE("with no UV2") {
        settings.uv2 = Uv2::none;
    }
    build(settings);
    const Drawing drawing = load_drawing(settings.output_dir);
    CHECK(drawing.shader.fragment.find("pow") == std::string::npos);
    CHECK(drawing.shader.vertex.find("pow") == std::string::npos);

    const Image8 splat = read_image(settings.splat);
    std::vector<Image8> layers(3);
    std::ranges::transform(settings.layers, layers.begin(), [](const auto& layer) { return read_image(layer.file); });
    Double3 coverage{};
    // Squares of 100 m over chunk corners, from the shore to the peaks. With no sun, only the sky lights them.
    for (const double corner_m : {50, 150, 250, 450}) {
        const Interval span_m{corner_m, corner_m + 100};
        const Image8 picture =
            draw(std::span(&drawing, 1), {from_above(span_m, span_m), 400, 400, {0, 0, 0}, {1, 0, 1}});
        double worst = 0;
        for (int y = 0; y < 400; y += 7) {
            for (int x = 0; x < 400; x += 7) {
                const double x_m = corner_m + (x + 0.5) / 4;
                const double z_m = corner_m + (y + 0.5) / 4;
                Double3 ground{};
                for (int i = 0; i < 3; ++i) {
                    const double weight =
                        sample(splat, (x_m / 600 * 512 + 0.5) / 513, (z_m / 600 * 512 + 0.5) / 513, i, false);
                    const double gray = sample(layers[i], (x_m - 50) / 70, (z_m - 50) / 70, 0, true);
                    coverage[i] += weight;
                    for (int channel = 0; channel < 3; ++channel) {
                        ground[channel] += weight * gray * settings.layers[i].tint.value()[channel];
                    }
                }
                for (int channel = 0; channel < 3; ++channel) {
                    worst =
                        std::max(worst, std::abs(texel_at(picture, x, y)[channel] - lit(ground[channel], channel, 0)));
                }
            }
        }
        CHECK(worst < 2.5);
    }
    CHECK(std::ranges::min(coverage) > 1000);
}

TEST_CASE("a fourth layer is drawn from alpha, and the sun lights a slope by its cosine") {
    const ScratchFolder scratch;
    // It rises 3 m in 4 along +X, so its normal is (-0.6, 0.8, 0).
    BuildSettings settings =
        settings_for(make_field(41, 41, 40, 40, 30, [](int x, int) { return x / 40.0; }), scratch.path);
    for (const int gray : {10, 100, 30, 200}) {
        settings.layers.push_back({scratch.path / fmt::format("{}.png", gray), Tint{1, 0.5F, 0.25F}});
        write_png(settings.layers.back().file, make_image(2, 2, [&](int, int) { return Texel{gray}; }));
    }
    settings.splat = scratch.path / "splat.png";
    write_png(settings.splat, make_image(2, 2, [](int, int) { return Texel{0, 51, 0, 204}; }));
    build(settings);
    const Drawing drawing = load_drawing(settings.output_dir);
    for (const auto& [sun, cosine] : {std::pair{Float3{-0.6F, 0.8F, 0}, 1.0}, {{-1, 0, 0}, 0.6}, {{1, 0, 0}, 0.0}}) {
        const Texel pixel = texel_at(draw(std::span(&drawing, 1), {from_above({0, 40}, {0, 40}), 8, 8, sun}), 3, 4);
        for (int channel = 0; channel < 3; ++channel) {
            CHECK(std::abs(pixel[channel] - lit(180.0 / 255 / (1 << channel), channel, cosine)) < 1.5);
        }
    }
}

TEST_CASE("without layers the colour follows the height, and no texture is needed") {
    const ScratchFolder scratch;
    const BuildSettings settings =
        settings_for(make_field(
                         41, 11, 400, 100, 50, [](int x, int) { return x < 10   ? 0
                                                                       : x < 30 ? 0.2
                                                                                : 1; }, 3000),
                     scratch.path);
    build(settings);
    CHECK_FALSE(fs::exists(settings.output_dir / "textures"));
    const Drawing drawing = load_drawing(settings.output_dir);
    CHECK(drawing.shader.fragment.find("sampler") == std::string::npos);
    const Image8 picture = draw(std::span(&drawing, 1), {from_above({0, 400}, {0, 100}), 40, 10});
    for (const auto& [x, colour] :
         {std::pair{3, Double3{0.76, 0.7, 0.5}}, {20, {0.33, 0.48, 0.22}}, {36, {0.95, 0.95, 0.95}}}) {
        for (int channel = 0; channel < 3; ++channel) {
            CHECK(std::abs(texel_at(picture, x, 5)[channel] - 255 * colour[channel]) < 2);
        }
    }
}

} // namespace terrabake::tests
