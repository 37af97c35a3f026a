#include "plants.hpp"

#include "base/noise.hpp"
#include "base/parallel.hpp"
#include "model/impostor.hpp"

#include <doctest/doctest.h>

namespace terrabake::tests {
namespace {

constexpr int test_frame_pixels = 32;

auto frame_texel(const Image8& atlas, int frame, int x, int y) {
    return texel_of(atlas, frame % impostor_frames_a_side * test_frame_pixels + x,
                    frame / impostor_frames_a_side * test_frame_pixels + y);
}

struct FrameCover {
    double area_m2 = 0;
    Double2 centre_m{}; ///< to the right of the frame's middle, and up
    int on_border = 0;
};

FrameCover frame_cover(const Impostor& impostor, int frame) {
    constexpr int last = test_frame_pixels - 1;
    const Double2 texel_m{2 * impostor.half_size_m[0] / test_frame_pixels,
                          2 * impostor.half_size_m[1] / test_frame_pixels};
    FrameCover cover;
    for (int y = 0; y <= last; ++y) {
        for (int x = 0; x <= last; ++x) {
            const double area_m2 = frame_texel(impostor.colours, frame, x, y)[3] / 255.0 * texel_m[0] * texel_m[1];
            cover.area_m2 += area_m2;
            cover.centre_m[0] += area_m2 * (x - last / 2.0) * texel_m[0];
            cover.centre_m[1] += area_m2 * (last / 2.0 - y) * texel_m[1];
            cover.on_border += area_m2 > 0 && (x % last == 0 || y % last == 0) ? 1 : 0;
        }
    }
    cover.centre_m = {cover.centre_m[0] / cover.area_m2, cover.centre_m[1] / cover.area_m2};
    return cover;
}

/// The fraction that is drawn of a mipmap, by bilinear lookups.
double drawn_of_mip(const Image8& image, int mip, double cutoff) {
    Raster<double> small = make_raster<double>(image.width >> mip, image.height >> mip, 1);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            texel_of(small, x >> mip, y >> mip)[0] += texel_of(image, x, y)[3] / 255.0 / (1 << 2 * mip);
        }
    }
    constexpr int lookups = 8000;
    double drawn = 0;
    for (int lookup = 0; lookup < lookups; ++lookup) {
        const double x = hashed(lookup, 0, 1) * small.width - 0.5;
        drawn += texel_between(small, x, hashed(lookup, 1, 1) * small.height - 0.5, 0) >= cutoff ? 1 : 0;
    }
    return drawn / lookups;
}

} // namespace

TEST_CASE("each frame of an impostor shows the model from its own direction, and has no fringe") {
    ModelSource ball = palette_rock(16, 2);
    for (Float3& position : ball.levels[0][0].positions) {
        position[0] += 0.5F;
    }
    ball.materials[0] = {.colour = {0.216F, 0, 1, 1}, .roughness = 0.25};
    measure_extent(ball);
    const Impostor impostor = bake_impostor(ball, test_frame_pixels);
    for (int frame = 0; frame < impostor_turns * impostor_rows; ++frame) {
        INFO("frame ", frame);
        const int row = frame / impostor_turns;
        const double a = 2 * std::numbers::pi * (frame % impostor_turns) / impostor_turns;
        const double e = row * impostor_row_degrees / degrees_per_radian;
        const Double2 expected_m{0.5 * std::cos(a),
                                 (2 - impostor.middle_y_m) * std::cos(e) - 0.5 * std::sin(a) * std::sin(e)};
        const FrameCover cover = frame_cover(impostor, frame);
        CHECK(std::abs(cover.area_m2 / std::numbers::pi - 1) < 0.03);
        CHECK(std::hypot(cover.centre_m[0] - expected_m[0], cover.centre_m[1] - expected_m[1]) < 0.02);
        CHECK(cover.on_border == 0);
        const auto normal =
            frame_texel(impostor.normals, frame,
                        static_cast<int>((1 + expected_m[0] / impostor.half_size_m[0]) * test_frame_pixels / 2),
                        static_cast<int>((1 - expected_m[1] / impostor.half_size_m[1]) * test_frame_pixels / 2));
        CHECK(distance_m({normal[0] / 127.5 - 1, normal[1] / 127.5 - 1, normal[2] / 127.5 - 1},
                         {std::sin(a) * std::cos(e), std::sin(e), std::cos(a) * std::cos(e)}) < 0.2);
        CHECK(std::ranges::equal(frame_texel(impostor.colours, frame, 0, 0), Rgba8{128, 0, 255, 0}));
    }
    CHECK(impostor.half_size_m[0] < 1.5 * 1.08);
    CHECK(impostor.half_size_m[1] < 1.5 * 1.08);
    CHECK(impostor.normals.channels == 3);
    CHECK(impostor.roughness == doctest::Approx(0.25));
    CHECK(impostor.cut_out_fraction == 0);
}

TEST_CASE("an impostor leaves out what is under the ground, unless that is most of the model") {
    CHECK(std::abs(frame_cover(bake_impostor(palette_rock(12, 0), test_frame_pixels), 0).area_m2 / std::numbers::pi -
                   0.5) < 0.03);
    CHECK(
        std::abs(frame_cover(bake_impostor(palette_rock(12, -0.8F), test_frame_pixels), 0).area_m2 / std::numbers::pi -
                 1) < 0.03);
}

TEST_CASE("an impostor covers half where glass is half clear, and says what glows") {
    ModelSource lamp = palette_rock(12);
    lamp.materials[0] = {.colour = {0.2F, 0.2F, 0.2F, 0.5F}, .emission = {0.6F, 0.6F, 0.6F}, .opacity = Opacity::blend};
    const Impostor impostor = bake_impostor(lamp, test_frame_pixels);
    CHECK(std::abs(frame_cover(impostor, 0).area_m2 / std::numbers::pi - 0.5) < 0.04);
    REQUIRE(impostor.normals.channels == 4);
    CHECK(frame_texel(impostor.normals, 0, 16, 16)[3] == 191);
}

TEST_CASE("a tree's impostor has its cover and its colour, in the same bytes at any thread count") {
    const ModelSource tree = leafy_tree(300);
    std::array<Impostor, 2> baked;
    for (const int run : {0, 1}) {
        with_threads(1 + 2 * run, [&] { baked[run] = bake_impostor(tree, test_frame_pixels); });
    }
    CHECK((baked[0].colours == baked[1].colours && baked[0].normals == baked[1].normals));
    const ModelView front = view_along(2, tree, tree.levels[0]);
    const double pixel_m = 1.1 * model_size_m(tree) / view_pixels;
    const double covered =
        view_pixels * view_pixels - static_cast<double>(std::ranges::count(front, std::optional<Double3>{}));
    CHECK(std::abs(frame_cover(baked[0], 0).area_m2 / (covered * pixel_m * pixel_m) - 1) < 0.04);
    CHECK(std::abs(baked[0].side_area_m2 / (covered * pixel_m * pixel_m) - 1) < 0.1);
    CHECK(std::abs(baked[0].likeness.side_cover - 1) < 0.1);
    CHECK(std::abs(baked[0].likeness.top_cover - 1) < 0.15);
    CHECK(baked[0].likeness.colour_error < 0.03);
    CHECK(baked[0].cut_out_fraction > 0.8);
}

TEST_CASE("thin leaves cover as much in each mipmap when it is cut at its own cutoff") {
    // Soft and sparse, so that its mean alpha is far more than a cut at a half covers.
    Image8 needles = make_raster<std::uint8_t>(128, 64, 4);
    double mean_alpha = 0;
    for (int y = 0; y < needles.height; ++y) {
        for (int x = 0; x < needles.width; ++x) {
            const double alpha = std::clamp(0.3 + 0.7 * noise(x / 3.0, y / 9.0, 1), 0.0, 1.0);
            texel_of(needles, x, y)[3] = static_cast<std::uint8_t>(255 * alpha);
            mean_alpha += alpha / (needles.width * needles.height);
        }
    }
    const double cut_cover = drawn_of_mip(needles, 0, 0.5);
    const std::vector<double> for_mean = mip_cutoffs(needles);
    const std::vector<double> for_cut = cut_out_cutoffs(needles);
    REQUIRE(for_mean.size() == 8);
    REQUIRE(for_cut.size() == 8);
    CHECK(for_cut[0] == 0.5);
    CHECK(drawn_of_mip(needles, 3, 0.5) < cut_cover / 3);
    for (int mip = 0; mip <= 3; ++mip) {
        INFO("mipmap ", mip);
        CHECK(std::abs(drawn_of_mip(needles, mip, for_mean[mip]) / mean_alpha - 1) < 0.1);
        CHECK(std::abs(drawn_of_mip(needles, mip, for_cut[mip]) / cut_cover - 1) < 0.1);
    }
    CHECK(for_cut.back() < mean_alpha);
}

} // namespace terrabake::tests
