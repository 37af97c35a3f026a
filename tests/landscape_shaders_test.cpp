// The landscape's shaders on raw GLES.

#include "stage.hpp"

#include "support/half_device.hpp"
#include "unity/stand_in.hpp"

#include <nlohmann/json.hpp>

namespace terrabake::tests {
namespace {

const std::string everything =
    layer_flags(5) + " --water-level 15 --lava-level 13 --grass-density 1 --props terrain,flame,clouds";

View square_about(double x_m, double z_m, double reach_m, int pixels, float time_s = 0) {
    return {from_above({x_m - reach_m, x_m + reach_m}, {z_m - reach_m, z_m + reach_m}),
            pixels,
            pixels,
            {static_cast<float>(x_m), 30, static_cast<float>(z_m)},
            {},
            time_s};
}

/// Level ground at 0 m, which is all under water if there is any.
BuildSettings plain(const fs::path& folder, double size_m) {
    return settings_for(make_field(9, 9, size_m, 100, 1, [](int, int) { return 0; }), folder);
}

} // namespace

TEST_CASE("every material compiles for GLES 2 and 3 and as HLSL, with no pow and no branch") {
    const Stage stage;
    std::vector<ShaderPair> shaders;
    for (const char* flags :
         {"--lighting unlit --water-rim 0",
          "--lighting baked-map --water-soft-edge --lava-flow --specular 1 --bake normals",
          ("--lighting baked-vertex --water-flow --water-highlights 1 --lava-rim 1 --actors 20 --fog 90 --fog-noise 1 "
           "--cloud-shadows 1 --rim 1 --gradient 102030@-5,405060@20 --tile-size 7 --stochastic"),
          "--lighting engine --water-style natural --water-soft-edge --shader-hook hook.glsl --fog 90 --actors 2",
          "--follow-sun --water-style natural --water-flow --specular 1 --rim 1 --fog 90"}) {
        stage.bake("all", everything + " --engine unity " + flags);
        for (const std::string name : {"terrain", "water", "lava", "grass", "flame", "clouds", "prop"}) {
            shaders.push_back(load_material(stage.folder_of("all"), name).shader);
            shaders.push_back(load_material(stage.folder_of("all"), name, true).shader);
            shaders.push_back(unity_shader(stage.folder_of("all"), name));
        }
    }
    compile(shaders);
    for (std::size_t i = 0; i < shaders.size(); i += 3) {
        // Godot 3 makes the last two into `--`.
        for (const char* word : {"pow(", "if (", "?", "discard", "- -", "- (-"}) {
            CHECK((shaders[i].vertex + shaders[i].fragment).find(word) == std::string::npos);
        }
    }
}

TEST_CASE("the bed stays still, and foam and surface move the way they are told") {
    const ScratchFolder scratch;
    BuildSettings settings = plain(scratch.path, 100);
    LiquidSettings& water = settings.landscape.water;
    const auto frames = [&](float later_s, double shift_m) {
        build(settings);
        const std::vector drawings = load_landscape(settings.output_dir);
        return difference(draw(drawings, square_about(50, 50, 6, 96)),
                          draw(drawings, square_about(50 + shift_m, 50, 6, 96, later_s)));
    };
    // Shallow beside its depth, though not so near the flat ground that the build would give it a bed.
    water.level_m = 0.2;
    water.depth_m = 120;
    water.foam_depth_m = water.rim = 0;
    CHECK(frames(2, 0).most <= 1);
    CHECK(frames(0, 1).mean > 3);

    water.level_m = 20;
    water.depth_m.reset();
    water.distortion = 0;
    settings.landscape.weather.wind_degrees = 270;
    CHECK(frames(2, 1).mean < frames(2, 0).mean / 3);
    CHECK(frames(3600, 0).most == 0);
    // No jump where time wraps.
    for (const bool flow : {false, true}) {
        water.flow = flow;
        CHECK(frames(3599.99F, 0).mean < frames(2, 0).mean / 10);
    }
}

TEST_CASE("far grass shrinks away, and leaving out what the manifest allows changes nothing") {
    const ScratchFolder scratch;
    BuildSettings settings = plain(scratch.path, 100);
    settings.landscape.grass.density = 3;
    build(settings);
    const nlohmann::json reach = nlohmann::json::parse(read_text(settings.output_dir / "manifest.json"))["grass"];
    const std::vector all = load_landscape(settings.output_dir);
    View view = square_about(50, 50, 8, 200);
    const Image8 bare = draw({}, view);
    const auto cover_from = [&](float height_m) {
        view.eye_m[1] = height_m;
        return difference(draw(all, view), bare).mean;
    };
    CHECK(cover_from(80) == 0);
    // Fewer and wider blades cover about as much.
    CHECK(cover_from(45) / cover_from(15) == doctest::Approx(1).epsilon(0.35));
    CHECK(std::abs(cover_from(70.2F) - cover_from(70)) < 0.03 * cover_from(15));
    for (const float height_m : {30.0F, 65.0F}) {
        view.eye_m[1] = height_m;
        const double root = reach["thinning_m"].get<double>() / height_m *
                            std::min((reach["far_m"].get<double>() - height_m) / reach["fading_m"].get<double>(), 1.0);
        std::vector fewer = all;
        fewer[0].tufts[0].resize(static_cast<std::size_t>(std::ceil(30000 * root * root)));
        CHECK((draw(fewer, view) == draw(all, view)));
        fewer[0].tufts[0].resize(fewer[0].tufts[0].size() * 3 / 4);
        CHECK_FALSE((draw(fewer, view) == draw(all, view)));
    }
}

TEST_CASE("tufts take the colour of the ground under them, or that of their texture, which cuts them out") {
    const ScratchFolder scratch;
    BuildSettings settings = plain(scratch.path, 100);
    write_png(settings.material.colour_map = scratch.path / "halves.png", make_image(100, 2, [](int x, int) {
                  return x < 50 ? Texel{160, 60, 40} : Texel{40, 60, 160};
              }));
    settings.shading.lighting = Lighting::unlit;
    settings.engines = {Engine::unity};
    GrassSettings& grass = settings.landscape.grass;
    grass.density = 20;
    grass.placement = GrassPlacement::baked;
    grass.tint = GrassTint::ground;
    // The mean of the pixels that the grass covers, and last their number.
    const auto blades_at = [&](double x_m) {
        View view = square_about(x_m, 50, 2, 100);
        view.eye_m[1] = 5;
        const Image8 picture = draw(load_landscape(settings.output_dir), view);
        const Image8 bare = draw({}, view);
        std::array<double, 4> mean{};
        for (int i = 0; i < 100 * 100; ++i) {
            if (const Texel texel = texel_at(picture, i % 100, i / 100); texel != texel_at(bare, 0, 0)) {
                ++mean[3];
                for (int channel = 0; channel < 3; ++channel) {
                    mean[channel] += (texel[channel] - mean[channel]) / mean[3];
                }
            }
        }
        return mean;
    };
    build(settings);
    for (const auto& [x_m, ground] : {std::pair{25.0, Double3{160, 60, 40}}, {75.0, {40, 60, 160}}}) {
        const std::array mean = blades_at(x_m);
        CHECK(distance_m({mean[0], mean[1], mean[2]}, ground) < 25);
    }
    grass.tint.reset();
    const auto with_solid_columns = [&](int columns) {
        write_png(grass.texture = scratch.path / "blades.png", make_image(8, 8, [&](int x, int) {
                      return Texel{0, 200, 0, x < columns ? 255 : 0};
                  }));
        build(settings);
        return blades_at(25);
    };
    const std::array wide = with_solid_columns(7);
    CHECK((wide[0] < 1 && wide[1] > 120));
    CHECK(with_solid_columns(1)[3] < wide[3] / 2);
    compile(std::vector{unity_shader(settings.output_dir, "grass")});
}

TEST_CASE("an actor's place comes through half floats within the stated error") {
    for (const double size_m : {200.0, 2000.0, 8000.0}) {
        const ScratchFolder scratch;
        BuildSettings settings = plain(scratch.path, size_m);
        settings.landscape.water.level_m = 1;
        settings.landscape.actors.count = 20;
        build(settings);
        const double span_m = size_m + 16;
        const double stated_m = span_m / 131072 + (50 + span_m / 256) / 2048;

        // The real shader shows the way from the last actor instead of a colour. Each step of its decoder is rounded
        // explicitly, since Mesa's mediump is float32 on some processors.
        Drawing drawing = load_material(settings.output_dir, "water", true);
        std::string& text = drawing.shader.fragment;
        for (const auto& [from, to] : std::vector<std::array<const char*, 2>>{
                 {"void main()", "vec2 h(vec2 v) { return unpackHalf2x16(packHalf2x16(v)); }\n"
                                 "vec4 h(vec4 v) { return vec4(h(v.xy), h(v.zw)); }\nvoid main()"},
                 {"v_cells.xy + 0.5", "h(h(v_cells.xy) + 0.5)"},
                 {"v_cells.zw;", "h(v_cells.zw), found;"},
                 {"texture(u_actors, vec2(slot, 0.25)) * 255.0 + 0.5",
                  "h(h(h(texture(u_actors, vec2(slot, 0.25))) * 255.0) + 0.5)"},
                 {"within - floor(now.rb - cell + 0.5) - now.ga / 256.0",
                  "h(h(within - floor(h(h(now.rb - cell) + 0.5))) - h(now.ga / 256.0))"},
                 {"(here - trail * back)", "h(h(here - trail * back)"},
                 {", -8.0, 8.0)", "), -8.0, 8.0)"},
                 {"float calming", "found = away; float calming"},
                 {"vec4(color, 1.0)", "vec4(found * 2.0 + 0.5, 0.0, 1.0)"}}) {
            text = replaced(text, from, to);
        }
        // The control adds the two bytes first.
        Drawing naive = drawing;
        naive.shader.fragment =
            replaced(text, "found = away;",
                     fmt::format("found = (cell - h(now.rb + now.ga / 256.0) + within) * {:f};", span_m / 256));

        const auto worst_m = [&](Drawing& shown) {
            double worst = 0;
            for (int trial = 0; trial < 12; ++trial) {
                const double x = 1 + (size_m - 2) * hashed(trial, 0, 1);
                const double z = 1 + 98 * hashed(trial, 1, 1);
                set_actors(shown, settings.output_dir, std::vector(20, std::array{x, z, x, z}));
                const Texel texel = texel_at(draw(std::span(&shown, 1), square_about(x, z, 2, 1)), 0, 0);
                worst = std::max({worst, std::abs(texel[0] - 127.5) / 510, std::abs(texel[1] - 127.5) / 510});
            }
            return worst;
        };
        CHECK_MESSAGE(worst_m(drawing) <= stated_m + 0.001, size_m);
        if (size_m == 2000) {
            CHECK(worst_m(naive) > stated_m + span_m / 65536);
        }
    }
}

TEST_CASE("a palette reaches the grass by its layer, and the water by what it does to every layer") {
    const Stage stage;
    const std::string flags = layer_flags(2) + " --tint 808080 --tint 808080 --water-level 15 --water-rim 0 "
                                               "--grass-density 8 --grass-layer 1 --lighting unlit";
    stage.bake("plain", flags);
    stage.bake("tinted", flags + " --palette night=404040,202020 --palette drought=404040,auto");
    const auto brightness = [&](const char* terrain, const char* material, const char* palette) {
        Drawing drawing = load_material(stage.folder_of(terrain), material);
        use_palette(drawing, stage.folder_of(terrain), palette);
        const View view = square_about(60, 45, 45, 128);
        return difference(draw(std::span(&drawing, 1), view), draw({}, view)).mean;
    };
    for (const char* material : {"water", "grass"}) {
        const double day = brightness("plain", material, "default");
        REQUIRE(day > 0.1);
        CHECK(brightness("tinted", material, "default") == day);
        CHECK(brightness("tinted", material, "night") / day == doctest::Approx(0.5).epsilon(0.05));
        CHECK(brightness("tinted", material, "drought") / day ==
              doctest::Approx(material == std::string("water") ? 1 : 0.5).epsilon(0.05));
    }
}

TEST_CASE("what is too large to make a repeat in an hour still moves, with a warning") {
    const ScratchFolder scratch;
    BuildSettings settings = plain(scratch.path, 30000);
    settings.heightmap.size_z_m = 30000;
    settings.chunk_size_m = 2048;
    settings.landscape.weather.cloud_shadows = 1;
    CHECK_FALSE(warns(build(settings), "will move"));
    settings.landscape.weather.cloud_size_m = 30000;
    settings.landscape.water.level_m = 20;
    settings.landscape.water.tile_size_m = 10000;
    const Report report = build(settings);
    CHECK(warns(report, "the clouds will move 8.33 m a second, not 4"));
    CHECK(warns(report, "--water-tile-size"));
    for (const Drawing& drawing : {load_drawing(settings.output_dir), load_material(settings.output_dir, "water")}) {
        const auto at = [&](float time_s) {
            return draw(std::span(&drawing, 1), square_about(15000, 15000, 14000, 64, time_s));
        };
        CHECK(difference(at(0), at(600)).mean > 3);
        CHECK(difference(at(0), at(3599.9F)).mean < 0.1);
    }
}

TEST_CASE("a flat-shaded prop is lit on its walls and its underside as by its own normals") {
    const Stage stage;
    const std::string flags = layer_flags(1) + " --props terrain --sun 180,20";
    stage.bake("smooth", flags);
    stage.bake("flat", flags + " --flat-shading");
    for (const float lean : {0.0F, 0.3F, -0.3F}) {
        const float length = std::hypot(1.0F, lean);
        ChunkMesh wall;
        wall.positions = {{-9, -9, 9 * lean}, {9, -9, 9 * lean}, {0, 9, -9 * lean}};
        wall.normals.assign(3, {0, lean / length, 1 / length});
        wall.splat_uvs.resize(3);
        wall.colours.assign(3, {255, 0, 0, 255});
        wall.indices = {0, 1, 2};
        const auto picture = [&](const char* terrain, const ChunkMesh& mesh) {
            Drawing drawing = load_material(stage.folder_of(terrain), "prop", true);
            drawing.chunks = {mesh};
            return draw(std::span(&drawing, 1), {in_perspective({0, 0, 10}, {}, 30, 1), 16, 16, {0, 0, 10}});
        };
        ChunkMesh bare = wall;
        bare.normals.assign(3, {});
        const Image8 wanted = picture("smooth", wall);
        CHECK(texel_at(wanted, 8, 8)[1] > 20);
        CHECK(difference(picture("flat", wall), wanted).most <= 1);
        CHECK(difference(picture("flat", bare), wanted).most <= 1);
    }
}

TEST_CASE("the manifest asks for mipmaps only where OpenGL ES 2 can have them") {
    const Stage stage;
    stage.bake("all", layer_flags(2) + " --water-level 15 --water-flow --actors 2 --bake normals");
    const nlohmann::json manifest = nlohmann::json::parse(read_text(stage.folder_of("all") / "manifest.json"));
    std::map<std::string, bool> mipmaps;
    for (const nlohmann::json& material : manifest["materials"]) {
        for (const nlohmann::json& texture : material["textures"]) {
            mipmaps[texture["file"]] = texture.at("mipmaps");
        }
    }
    for (const std::string name : {"splat", "normals", "actors"}) {
        CHECK_FALSE(mipmaps.at("textures/" + name + ".png"));
    }
    CHECK(mipmaps.at("textures/layers.png"));
}

} // namespace terrabake::tests
