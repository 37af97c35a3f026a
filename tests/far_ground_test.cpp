// What the ground looks like from afar: its baked colour and relief, and the hills' shadows.

#include "stage.hpp"

#include "manifest/manifest.hpp"

namespace terrabake::tests {
namespace {

/// All the tiles of one level, under one material, with the eye that high over them.
Image8 level_picture(const fs::path& folder, int level, const std::string& material, double eye_m,
                     const std::string& palette = "") {
    Drawing drawing = load_material(folder, material);
    for (const Manifest::Tile& tile : read_manifest(folder).tiles) {
        if (tile.level == level) {
            drawing.chunks.push_back(read_chunks(folder / tile.file).at(0));
        }
    }
    if (!palette.empty()) {
        use_palette(drawing, folder, palette);
    }
    return draw(std::span(&drawing, 1), stage_view(eye_m));
}

bool sees_sun(const Heightfield& field, Double2 at_m, const Double3& sun) {
    const double here_m = surface_m(field, at_m[0], at_m[1]);
    for (int step = 1;; ++step) {
        const Double3 ray_m{at_m[0] + step * sun[0], here_m + step * sun[1], at_m[1] + step * sun[2]};
        if (ray_m[0] < 0 || ray_m[2] < 0 || ray_m[0] > field.size_x_m || ray_m[2] > field.size_z_m) {
            return true;
        }
        if (surface_m(field, ray_m[0], ray_m[2]) > ray_m[1]) {
            return false;
        }
    }
}

} // namespace

TEST_CASE(
    "where far tiles may start, near tiles look just like them, under any palette and with any number of layers") {
    const Stage stage;
    const std::string five = layer_flags(5) + " --splat a.png --splat-mode masks";
    const std::string many = layer_flags(8) + " --layer 0.png --rule height=20.. --splat a.png --splat b.png";
    for (const std::array<std::string, 2>& texts : std::vector<std::array<std::string, 2>>{
             {five + " --normal-map normal.png", ""},
             {five + " --palette dusk=ff8040,auto,4060ff,auto,auto --colour-map b.png", "dusk"},
             {many + " --layer-mode colour", ""},
             {many + " --palette dusk=ff8040,auto,4060ff,auto,auto,auto,auto,auto,auto", "dusk"}}) {
        const std::string& flags = texts[0];
        const std::string& palette = texts[1];
        INFO(flags);
        stage.bake("tree", flags + " --hlod --pixel-error 1");
        const fs::path folder = stage.folder_of("tree");
        const Manifest::Tile root = read_manifest(folder).tiles.at(0);
        REQUIRE(root.material == "far_ground");
        // On a screen of 720 rows, the root is drawn from there on.
        const double eye_m = 30 + root.geometric_error_m * 623.5;
        const Image8 far = level_picture(folder, root.level, "far_ground", eye_m, palette);
        CHECK(difference(level_picture(folder, 0, "terrain", eye_m, palette), far).mean < 2);
        CHECK(difference(level_picture(folder, 0, "terrain", 40, palette), far).mean > 6);
        CHECK((palette.empty() || difference(level_picture(folder, root.level, "far_ground", eye_m), far).mean > 6));
    }
}

TEST_CASE("far tiles keep the relief that their triangles have lost, in two fetches") {
    Stage stage;
    stage.field = make_field(61, 46, 120, 90, 30, [](int x, int z) { return 0.5 + 0.02 * std::sin(x + 0.5 * z); });
    write_file(stage.scratch.path / "map.raw", bytes_of(stage.field.values));
    write_png(stage.scratch.path / "white.png", make_image(2, 2, [](int, int) { return Texel{255}; }));
    const std::string flags = "--layer white.png --tint ffffff --sun 90,20 ";
    stage.bake("fine", flags + "--max-error 0.01");
    stage.bake("baked", flags + "--hlod --max-error 1");
    stage.bake("layers", flags + "--hlod --max-error 1 --far-ground layers");
    const Image8 fine = stage.shoot_gles({"fine"});
    CHECK(difference(level_picture(stage.folder_of("baked"), 2, "far_ground", 900), fine).mean < 3);
    CHECK(difference(level_picture(stage.folder_of("layers"), 2, "terrain", 900), fine).mean > 10);
    CHECK(read_manifest(stage.folder_of("baked")).materials.at(1).texture_fetches == 2);
}

TEST_CASE("the horizon map shades what rays cast on the heightmap find in shadow, for any sun") {
    const ScratchFolder scratch;
    const Heightfield field = make_field(241, 121, 720, 540, 160, [](int column, int row) {
        return 0.5 + 0.45 * fractal(column / 40.0, row / 40.0, 7, 3);
    });
    BuildSettings settings = settings_for(field, scratch.path);
    settings.max_error_m = 1;
    settings.shading.gradient = {{{1, 1, 1}}, {{1, 1, 1}}};
    settings.shading.maps = {BakedMap::horizon};
    build(settings);
    Drawing drawing = load_drawing(settings.output_dir);
    // So that only the horizon takes light away.
    for (ChunkMesh& chunk : drawing.chunks) {
        std::ranges::fill(chunk.normals, Float3{0, 1, 0});
    }
    for (const Double2 degrees : {Double2{0, 12}, {50, 20}, {110, 8}, {175, 15}, {270, 10}, {351, 18}}) {
        const Double3 sun = sun_direction(degrees);
        drawing.uniforms["u_sun_direction"] = to_float3(sun);
        const Image8 picture = draw(std::span(&drawing, 1), {from_above({0, 720}, {0, 540}), 240, 180});
        int shaded = 0;
        int wrong = 0;
        for (int i = 0; i < 48 * 36; ++i) {
            const auto [y, x] = std::div(i, 48);
            const bool is_lit = texel_at(picture, 5 * x + 2, 5 * y + 2)[0] > 255 * (0.3 + 0.35 * sun[1]);
            shaded += is_lit ? 0 : 1;
            wrong += is_lit != sees_sun(field, {15 * (x + 0.5), 15 * (y + 0.5)}, sun) ? 1 : 0;
        }
        INFO(degrees[0], ", ", degrees[1]);
        CHECK(shaded > 48 * 36 / 5);
        // The map has a direction each 20 degrees, so a sun half way between two is its worst case.
        CHECK(wrong < 48 * 36 * (degrees[0] == 0 ? 0.05 : 0.06));
    }
}

TEST_CASE("with a horizon map, a frame's shadows are without the ground") {
    const Stage stage;
    const auto shadow_triangles = [&](const std::string& flags) {
        stage.bake("lit", "--engine godot4 --lighting engine-diffuse" + flags);
        return check_of(stage.folder_of("lit")).frames.engines.at(0).parts.at(0).cost.shadow_triangles;
    };
    CHECK(shadow_triangles("") > 100);
    CHECK(shadow_triangles(" --bake horizon") == 0);
}

} // namespace terrabake::tests
