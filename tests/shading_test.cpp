// Draws simple ground with each part of the shader, and works out the pixels again by formula.

#include "reference.hpp"

#include <tiny_gltf.h>

#include <numbers>

namespace terrabake::tests {
namespace {

constexpr Double3 sky{0.3, 0.34, 0.42};
constexpr Double3 sunlight{0.7, 0.66, 0.58};

/// 40 m square and evenly gray, at a pixel a metre.
struct Plot {
    ScratchFolder scratch;
    BuildSettings settings;
    View view{from_above({0, 40}, {0, 40}), 40, 40, {20, 100, 20}};

    explicit Plot(const Shape& shape = [](int, int) { return 0; })
        : settings(settings_for(make_field(41, 41, 40, 40, 30, shape), scratch.path)) {
        settings.material.layers = {{scratch.path / "gray.png", Rgb{1, 1, 1}}};
        write_png(settings.material.layers[0].file, make_image(2, 2, [](int, int) { return Texel{128}; }));
    }

    /// An image of the layer's size and of one value.
    [[nodiscard]] fs::path even(const char* name, const Texel& texel) const {
        write_png(scratch.path / name, make_image(2, 2, [&](int, int) { return texel; }));
        return scratch.path / name;
    }

    [[nodiscard]] Image8 picture() const {
        build(settings);
        std::vector drawings = load_landscape(settings.output_dir);
        drawings.insert(drawings.begin(), load_drawing(settings.output_dir));
        return draw(drawings, view);
    }
};

/// `expected` gives each channel, where 128 is the bare ground.
void check_pixel(const Image8& picture, int x, int y, const std::function<double(int)>& expected, double steps = 1.5) {
    for (int channel = 0; channel < 3; ++channel) {
        INFO("pixel ", x, ", ", y, " should be ", expected(channel));
        CHECK(std::abs(texel_at(picture, x, y)[channel] - expected(channel)) < steps);
    }
}

void check_lambert(const Image8& picture, int x, int y, double cosine) {
    check_pixel(picture, x, y, [&](int channel) { return 128 * (sky.at(channel) + sunlight.at(channel) * cosine); });
}

/// The mean difference between a picture and itself `pixels` further on.
double change_over(const Image8& picture, int pixels) {
    const auto part = [&](int first) {
        return make_image(picture.width - pixels, picture.height,
                          [&](int x, int y) { return texel_at(picture, first + x, y); });
    };
    return difference(part(0), part(pixels)).mean;
}

} // namespace

TEST_CASE("the sun lights a slope by its cosine, wherever the normal comes from") {
    // It rises 3 m in 4 along +X, so its normal is (-0.6, 0.8, 0).
    Plot ground([](int x, int) { return x / 40.0; });
    SUBCASE("the vertices") {}
    SUBCASE("the triangles") {
        ground.settings.shading.flat = true;
    }
    SUBCASE("a map") {
        ground.settings.shading.maps = {BakedMap::normals};
    }
    for (const auto& [sun, cosine] : {std::pair{Double2{270, 53.13}, 1.0}, {{0, 30}, 0.4}, {{90, 20}, 0.0}}) {
        ground.settings.shading.sun_degrees = sun;
        check_lambert(ground.picture(), 11, 23, cosine);
    }
}

TEST_CASE("a normal map keeps a ripple that the mesh has lost") {
    Plot ground([](int, int z) { return 0.5 + std::sin(z * std::numbers::pi / 4) / 30; });
    ground.settings.max_error_m = 3;
    ground.settings.shading.maps = {BakedMap::normals};
    build(ground.settings);
    const Image8 normals = read_image(ground.settings.output_dir / "textures/normals.png");
    CHECK(normals.width == 41);
    // The central difference there is a slope of sin(45 degrees), up along +Z.
    CHECK(texel_at(normals, 20, 16) == Texel{128, 232, 54});
    CHECK(texel_at(normals, 20, 20) == Texel{128, 232, 201});
}

TEST_CASE("a layer's normal map leans the light to the right of its image and up it, on level ground and cliffs") {
    // The ground's normal, and where right and up in the image then are.
    struct Face {
        Shape shape;
        double height_m;
        Double3 normal, right, up;
    };
    const double steep = std::sqrt(0.9);
    const double level = std::sqrt(0.1);
    const double half = std::sqrt(0.5);
    for (const Face& face : std::vector<Face>{
             {[](int, int) { return 0; }, 1, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
             {[](int x, int) { return 1 - x / 40.0; }, 120, {steep, level, 0}, {0, 0, -1}, {-level, steep, 0}},
             {[](int, int z) { return z / 40.0; }, 120, {0, level, -steep}, {-1, 0, 0}, {0, steep, level}},
             {[](int x, int z) { return 1 - (x + z) / 80.0; },
              240 * half,
              {steep * half, level, steep * half},
              {half, 0, -half},
              {-level * half, steep, -level * half}}}) {
        Plot ground(face.shape);
        ground.settings.heightmap.height_m = face.height_m;
        ground.settings.material.triplanar = true;
        ground.settings.material.layers[0].normal_map = ground.even("normal.png", {166, 191, 231});
        const Double3 tilt{166 / 127.5 - 1, 191 / 127.5 - 1, 231 / 127.5 - 1};
        for (const Double2& sun_degrees : {Double2{20, 60}, {100, 50}}) {
            ground.settings.shading.sun_degrees = sun_degrees;
            const Double3 sun = sun_direction(sun_degrees);
            double cosine = 0;
            for (int axis = 0; axis < 3; ++axis) {
                cosine +=
                    sun[axis] * (face.right[axis] * tilt[0] + face.up[axis] * tilt[1] + face.normal[axis] * tilt[2]);
            }
            // A side's repeat is up to 6% smaller, and its bumps that much steeper.
            check_pixel(
                ground.picture(), 20, 20,
                [&](int c) { return 128 * (sky.at(c) + sunlight.at(c) * std::max(cosine, 0.0)); }, 4);
        }
    }
}

TEST_CASE("where two layers weigh the same, the one with the higher height map shows") {
    Plot ground;
    ground.settings.shading.lighting = Lighting::unlit;
    ground.settings.shading.maps = {BakedMap::colour};
    MaterialSettings& material = ground.settings.material;
    material.splats = {ground.even("splat.png", {128})};
    // One repeat starts at x = 10. The second layer is bright where it is low.
    material.layers = {{material.layers[0].file, Rgb{1, 0, 0}, 40},
                       {ground.scratch.path / "rock.png", Rgb{0, 1, 0}, 40}};
    write_png(material.layers[1].file, make_image(8, 8, [](int x, int) {
                  return x < 4 ? Texel{200, 0} : Texel{100, 200};
              }));
    material.blend_sharpness = 0.8;
    SUBCASE("packed") {}
    SUBCASE("in colour") {
        material.layer_mode = LayerMode::colour;
    }
    CHECK(texel_at(ground.picture(), 20, 9) == Texel{0, 200, 0});
    material.layers[1].height_map = "alpha";
    for (const Image8& picture : {ground.picture(), read_image(ground.settings.output_dir / "textures/colour.png")}) {
        CHECK(texel_at(picture, 20, 9) == Texel{128, 0, 0});
        CHECK(texel_at(picture, 39, 9) == Texel{0, 100, 0});
    }
}

TEST_CASE("baked light casts a wall's shadow as far as the sun says, and darkens its foot") {
    Plot ground([](int x, int) { return x < 5 ? 0.4 : 0; });
    ground.settings.shading.sun_degrees = {270, 45};
    SUBCASE("in a map") {
        ground.settings.shading.lighting = Lighting::baked_map;
    }
    SUBCASE("in the vertices") {
        ground.settings.shading.lighting = Lighting::baked_vertex;
        ground.settings.shading.max_shade_error = 0.02;
    }
    const Image8 picture = ground.picture();
    const auto green = [&](int x) { return texel_at(picture, x, 20)[1] / 128.0; };
    // The wall is 12 m high, and its edge is at x = 4.
    CHECK(green(14) < 0.34);
    CHECK(green(17) > 0.7);
    CHECK(green(5) < green(14) - 0.03);
    CHECK(std::abs(green(38) - (0.34 + 0.66 * std::sqrt(0.5))) < 0.04);
}

TEST_CASE("fog hides half at its distance, and a quarter is left at twice that") {
    Plot ground;
    ground.settings.shading.lighting = Lighting::unlit;
    ground.settings.shading.sky_colour = Rgb{1, 0, 0.5F};
    ground.settings.shading.fog_m = 2000;
    for (const auto& [distance_m, left] : {std::pair{2000.0F, 0.5}, {4000.0F, 0.25}, {90000.0F, 0.0}}) {
        ground.view.eye_m = {20, distance_m * 0.6F, distance_m * 0.8F};
        check_pixel(ground.picture(), 20, 0, [&, share = left](int c) {
            return mix(255 * Double3{1, 0, 0.5}.at(c), 128, share);
        });
    }
}

TEST_CASE("the highlight is where the sun is mirrored, and the rim light where the view grazes") {
    Plot ground;
    ground.settings.shading.lighting = Lighting::unlit;
    ground.settings.shading.sun_degrees = {90, 45};
    SUBCASE("highlight") {
        ground.settings.shading.specular = 0.25;
        ground.view.eye_m = {20.5F, 10, 20.5F};
        const Image8 picture = ground.picture();
        check_pixel(
            picture, 30, 20, [](int) { return 192; }, 2.5);
        check_pixel(picture, 10, 20, [](int) { return 128; });
    }
    SUBCASE("rim") {
        ground.settings.shading.rim = 0.5;
        ground.settings.shading.sky_colour = Rgb{0, 0, 1};
        ground.view.eye_m = {0.5F, 3, 0.5F};
        const Image8 picture = ground.picture();
        check_pixel(picture, 0, 0, [](int) { return 128; });
        check_pixel(picture, 39, 0,
                    [](int c) { return 128 + (c == 2 ? 127.5 * std::pow(1 - 3 / std::hypot(39, 3), 4) : 0); });
    }
}

TEST_CASE("a gradient tints the layers by height") {
    Plot ground([](int x, int) { return x / 40.0; });
    ground.settings.heightmap.height_offset_m = 3000;
    ground.settings.shading.lighting = Lighting::unlit;
    ground.settings.shading.gradient = {{{1, 0, 0}, 3009.375}, {{0, 0, 1}, 3021.375}};
    const Image8 picture = ground.picture();
    check_pixel(picture, 5, 9, [](int c) { return c == 0 ? 128 : 0; });
    check_pixel(
        picture, 20, 9, [](int c) { return c == 1 ? 0 : 64; }, 2.5);
    check_pixel(picture, 35, 9, [](int c) { return c == 2 ? 128 : 0; });
}

TEST_CASE("a colour map tints the ground or replaces its average, corner to corner, but where it is transparent") {
    Plot ground;
    ground.settings.shading.lighting = Lighting::unlit;
    ground.settings.shading.maps = {BakedMap::colour};
    MaterialSettings& material = ground.settings.material;
    material.colour_map = ground.scratch.path / "aerial.png";
    // Its edges lie at x = 10 to 15 and z = 20 to 30.
    write_png(material.colour_map, make_image(9, 5, [](int x, int y) {
                  return x > 2 ? Texel{9, 9, 9, 0} : y > 2 ? Texel{255, 255, 255, 255} : Texel{200, 100, 50, 255};
              }));
    double bare = 128;
    double under_white = 128;
    SUBCASE("tint") {}
    SUBCASE("with a centred UV") {
        ground.settings.splat_uv = SplatUv::centred;
    }
    SUBCASE("replace") {
        material.colour_map_mode = ColourMapMode::replace;
        under_white = 255;
    }
    SUBCASE("without layers") {
        material.layers.clear();
        bare = under_white = 255;
    }
    for (const Image8& picture : {ground.picture(), read_image(ground.settings.output_dir / "textures/colour.png")}) {
        check_pixel(picture, 9, 19, [&](int c) { return under_white * (200 >> c) / 255; });
        check_pixel(picture, 9, 30, [&](int) { return under_white; });
        check_pixel(picture, 15, 19, [&](int) { return bare; });
    }
}

TEST_CASE("baked maps and a colour map stay in place when --max-texture-size scales them down") {
    Plot ground;
    // A trough along z, whose floor lies at x = 10.
    const auto trough = [](int x, int) { return std::abs(x - 150) / 600.0; };
    BuildSettings& settings = ground.settings;
    const MaterialSettings material = settings.material;
    settings = settings_for(make_field(601, 9, 40, 40, 30, trough), ground.scratch.path);
    settings.material = material;
    settings.material.colour_map = ground.scratch.path / "aerial.png";
    write_png(settings.material.colour_map, make_image(41, 3, [](int x, int) {
                  return Texel{255, x < 30 ? 255 : 0, 255};
              }));
    settings.shading.maps = {BakedMap::normals};
    const Image8 whole = ground.picture();
    REQUIRE(std::abs(texel_at(whole, 8, 20)[0] - texel_at(whole, 11, 20)[0]) > 10);
    settings.textures.max_side = 256;
    CHECK(difference(ground.picture(), whole).most <= 2);
    CHECK(read_image(settings.output_dir / "textures/normals.png").width == 256);
}

TEST_CASE("grass takes the tint of the colour map where it stands") {
    Plot ground;
    ground.settings.landscape.grass.density = 20;
    ground.settings.material.colour_map = ground.scratch.path / "aerial.png";
    write_png(ground.settings.material.colour_map, make_image(40, 2, [](int x, int) {
                  return x < 20 ? Texel{255, 0, 0} : Texel{0, 0, 255};
              }));
    build(ground.settings);
    const Drawing grass = load_material(ground.settings.output_dir, "grass");
    for (const auto& [x_m, channel] : {std::pair{10.0, 0}, {30.0, 2}}) {
        const View near{from_above({x_m - 2, x_m + 2}, {18, 22}), 200, 200, {static_cast<float>(x_m), 9, 20}};
        const Image8 picture = draw(std::span(&grass, 1), near);
        CHECK(brightest(picture, channel) > 60);
        CHECK(brightest(picture, 2 - channel) < 5);
    }
}

TEST_CASE("the example's hook lays snow on high ground that is level, before the light") {
    // A plain, a wall and a plateau.
    Plot ground([](int x, int) { return std::clamp((x - 15) / 8.0, 0.0, 1.0); });
    ground.settings.heightmap.height_offset_m = 47;
    ground.settings.shading.sun_degrees = {0, 30};
    const Image8 bare = ground.picture();
    ground.settings.shading.hook = SOURCE_DIR "/examples/hooks/snow.glsl";
    const Image8 picture = ground.picture();
    check_lambert(picture, 5, 20, 0.5);
    check_pixel(
        picture, 20, 20, [&](int c) { return texel_at(bare, 20, 20)[c]; }, 4);
    check_pixel(picture, 35, 20, [](int c) {
        return 255 * Double3{0.93, 0.95, 0.98}.at(c) * (sky.at(c) + sunlight.at(c) / 2);
    });
}

TEST_CASE("under a sun that a game moves, grass is lit as the slope that it stands on") {
    // Its normal is (-0.287, 0.958, 0).
    Plot ground([](int x, int) { return x / 100.0; });
    ground.settings.shading.follow_sun = true;
    ground.settings.landscape.grass.density = 4;
    ground.settings.landscape.grass.distance_m = 900;
    build(ground.settings);
    std::vector grass = load_landscape(ground.settings.output_dir);
    const auto green_under = [&](const Float3& sun) {
        grass[0].uniforms.at("u_sun_direction") = sun;
        const Image8 picture = draw(grass, ground.view);
        double sum = 0;
        for (std::size_t i = 1; i < picture.values.size(); i += 3) {
            sum += picture.values[i];
        }
        return sum;
    };
    const double full = green_under({-0.287F, 0.958F, 0});
    for (const Float3& sun : {Float3{-0.8F, 0.6F, 0}, {0.8F, 0.6F, 0}, {0, 0.6F, 0.8F}}) {
        const double cosine = -0.287 * sun[0] + 0.958 * sun[1];
        CHECK(std::abs(green_under(sun) / full - (sky[1] + sunlight[1] * cosine)) < 0.02);
    }
}

TEST_CASE("without layers the colour follows the height, and no texture is needed") {
    Plot ground([](int x, int) { return x < 10 ? 0 : x < 30 ? 0.2 : 1; });
    ground.settings.material.layers.clear();
    ground.settings.shading.lighting = Lighting::unlit;
    const Image8 picture = ground.picture();
    CHECK_FALSE(fs::exists(ground.settings.output_dir / "textures"));
    check_pixel(
        picture, 3, 5,
        [](int c) {
            return 255 * Double3{0.76, 0.7, 0.5}.at(c);
        },
        2);
    check_pixel(
        picture, 20, 5,
        [](int c) {
            return 255 * Double3{0.33, 0.48, 0.22}.at(c);
        },
        2);
    check_pixel(
        picture, 36, 5, [](int) { return 255 * 0.95; }, 2);
}

TEST_CASE("the map of ridges is bright on a crest, dark in a hollow, and mid-gray on a plane") {
    Plot ground([](int x, int) { return 0.5 + (std::abs(x - 31) - std::abs(x - 9) + x) / 200.0; });
    ground.settings.shading.maps = {BakedMap::ridges};
    build(ground.settings);
    const Image8 ridges = read_image(ground.settings.output_dir / "textures/ridges.png");
    CHECK(texel_at(ridges, 9, 20)[0] > 180);
    CHECK(texel_at(ridges, 31, 20)[0] < 75);
    CHECK(std::abs(texel_at(ridges, 20, 20)[0] - 128) <= 1);
}

TEST_CASE("stochastic sampling ends the repeats, keeps the brightness, and has no seam") {
    const Stage stage;
    stage.bake("plain", "--layer 0.png --lighting unlit");
    stage.bake("shifted", "--layer 0.png --lighting unlit --stochastic");
    const Image8 plain = stage.shoot_gles({"plain"});
    const Image8 shifted = stage.shoot_gles({"shifted"});
    CHECK(change_over(plain, 48 * pixels_per_m) < 0.5);
    CHECK(change_over(shifted, 48 * pixels_per_m) > 15);
    const Image8 black = make_raster<std::uint8_t>(plain.width, plain.height, 3);
    CHECK(difference(shifted, black).mean == doctest::Approx(difference(plain, black).mean).epsilon(0.03));
    for (const int border_m : {50, 100}) {
        const Image8 across = make_image(
            2, shifted.height, [&](int x, int y) { return texel_at(shifted, border_m * pixels_per_m - 1 + x, y); });
        CHECK(change_over(across, 1) < 2 * change_over(shifted, 1));
    }
}

TEST_CASE(
    "the far scale takes one fetch, leaves near ground alone, and repeats by its own size at the same brightness") {
    const Stage stage;
    const auto fetches = [&](const std::string& terrain, const std::string& flags) {
        const std::string said = stage.try_bake(terrain, flags + " --verbose").out;
        return std::stoi(said.substr(said.find("texture fetches: ") + 17));
    };
    const std::string far = " --far-tile-size 50 --far-distance 1000";
    const std::string many = layer_flags(8) + " --layer-mode colour --stochastic --splat a.png --splat b.png";
    CHECK(fetches("many", many + far) == fetches("many", many) + 1);
    for (const char* mode : {"packed", "colour"}) {
        const std::string flags = std::string("--layer 0.png --lighting unlit --layer-mode ") + mode;
        CHECK(fetches("far", flags + far) == fetches("plain", flags) + 1);
        const Image8 plain = stage.shoot_gles({"plain"});
        CHECK(difference(stage.shoot_gles({"far", 300}), plain).most <= 1);
        const Image8 distant = stage.shoot_gles({"far", 1700});
        CHECK(change_over(distant, 50 * pixels_per_m) < 0.5);
        CHECK(change_over(distant, 24 * pixels_per_m) > 15);
        const Image8 black = make_raster<std::uint8_t>(plain.width, plain.height, 3);
        CHECK(difference(distant, black).mean == doctest::Approx(difference(plain, black).mean).epsilon(0.08));
        CHECK(difference(stage.shoot_gles({"far", 1015}), plain).mean ==
              doctest::Approx(difference(distant, plain).mean / 2).epsilon(0.05));
    }
}

TEST_CASE("the base colour, as a map and in the glTF, is what the shader draws unlit") {
    const Stage stage;
    const Recipe recipe{{0, 1, 2}, {90, 120, 90}, SplatMode::sum, false, true};
    const Image8 right = reference_picture(stage, recipe);
    for (const char* flags : {"", " --splat-uv centred"}) {
        INFO(flags);
        stage.bake("viewed", flags_of(recipe) + " --bake colour" + flags);
        const Image8 map = read_image(stage.folder_of("viewed") / "textures/colour.png");
        const Image8 enlarged = make_image(right.width, right.height, [&](int x, int y) {
            const auto at = [&](int c) {
                return static_cast<int>(std::lround(texel_between(map, (x + 0.5) / 4, (y + 0.5) / 4, c)));
            };
            return Texel{at(0), at(1), at(2)};
        });
        CHECK(difference(enlarged, right).mean < 1.5);

        tinygltf::Model model;
        REQUIRE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, nullptr, nullptr,
                                                        stage.folder_of("viewed") / "terrain.glb"));
        const tinygltf::Texture& texture =
            model.textures.at(model.materials.at(0).pbrMetallicRoughness.baseColorTexture.index);
        const tinygltf::Image& image = model.images.at(texture.source);
        Drawing drawing = load_drawing(stage.folder_of("viewed"));
        drawing.samplers = {{"u_base",
                             {{image.width, image.height, image.component, image.image},
                              model.samplers.at(texture.sampler).wrapS == TINYGLTF_TEXTURE_WRAP_REPEAT}}};
        drawing.shader.fragment = "precision highp float; uniform sampler2D u_base; varying vec2 v_splat_uv;\n"
                                  "void main() { gl_FragColor = texture2D(u_base, v_splat_uv); }";
        CHECK(difference(draw(std::span(&drawing, 1), stage_view(100)), right).mean < 2.5);
    }
}

} // namespace terrabake::tests
