// Terrains that are sculpted in Terrain3D.

#include "scattered.hpp"
#include "terrain3d_files.hpp"

#include "formats/terrain3d/setup.hpp"
#include "heightmap/terrain3d.hpp"
#include "manifest/manifest.hpp"
#include "sample/sample.hpp"
#include "settings/project.hpp"

namespace terrabake::tests {
namespace {

constexpr std::string_view sculpted_scene = R"([gd_scene load_steps=9 format=4 uid="uid://a"]

[ext_resource type="Texture2D" uid="uid://b" path="res://art/rock.png" id="1_a"]
[ext_resource type="Texture2D" path="res://art/lawn.png" id="2_b"]
[ext_resource type="PackedScene" path="res://art/boulder.glb" id="3_c"]
[ext_resource type="PackedScene" path="res://art/hut.tscn" id="4_d"]
[ext_resource type="Terrain3DTextureAsset" path="res://art/own.tres" id="5_e"]

[sub_resource type="Terrain3DMaterial" id="m"]
_shader_parameters = {
&"auto_shader": null,
"auto_base_texture": 0,
"auto_overlay_texture": 1,
"auto_height_reduction": 0.0,
"auto_slope": 2.0,
"noise1_offset": Vector2(0.5, -inf)
}
auto_shader_enabled = true
dual_scaling_enabled = true

; A remark.
[sub_resource type="Terrain3DTextureAsset" id="t0"]
name = "A \"hard\" one [1]"
albedo_texture = ExtResource("1_a")

[sub_resource type="Terrain3DTextureAsset" id="t1"]
name = "Grass"
id = 1
albedo_color = Color(0.2, 1, 0.4, 1)
albedo_texture = ExtResource("2_b")
uv_scale = 0.25

[sub_resource type="Terrain3DMeshAsset" id="m0"]
name = "Hut"
scene_file = ExtResource("4_d")

[sub_resource type="Terrain3DMeshAsset" id="m1"]
name = "Boulder"
id = 1
scene_file = ExtResource("3_c")

[sub_resource type="Terrain3DAssets" id="a"]
mesh_list = Array[Terrain3DMeshAsset]([SubResource("m0"), SubResource("m1")])
texture_list = Array[Terrain3DTextureAsset]([SubResource("t0"), SubResource("t1"), ExtResource("5_e")])

[node name="Level" type="Node3D" groups=["a", "b"]]

[node name="Other" type="Terrain3D" parent="."]
data_directory = "res://art"

[node name="Terrain3D" type="Terrain3D" parent="."]
data_directory = "res://world/data"
material = SubResource("m")
assets = SubResource("a")
vertex_spacing = 2.0
)";

constexpr std::string_view texture_of_its_own = R"([gd_resource type="Terrain3DTextureAsset" format=4]

[sub_resource type="Image" id="i"]
data = {
"data": PackedByteArray("/wAAAP8AAAD/////"),
"format": "RGB8",
"height": 2,
"mipmaps": false,
"width": 2
}

[sub_resource type="ImageTexture" id="t"]
image = SubResource("i")

[resource]
id = 2
albedo_texture = SubResource("t")
)";

/// Level, but for a slope of 60 degrees from x = 40 to 60.
double sculpted_m(double x_m, double z_m) {
    return 0.02 * z_m + std::numbers::sqrt3 * std::clamp(x_m - 40, 0.0, 20.0);
}

std::uint32_t sculpted_control(double x_m, double z_m) {
    return (x_m > -64 ? automatic_bit | painted_with(2) : painted_with(0, 2, z_m < 0 ? 200 : 60)) |
           (std::hypot(x_m + 30, z_m + 30) < 7 ? hole_bit : 0);
}

/// A Godot project whose regions lie around the origin, without the one at x > 0 and z > 0.
struct Sculpted : ScratchFolder {
    fs::path data = path / "game/world/data";

    Sculpted() {
        for (const std::array location : {std::array{-1, -1}, {-1, 0}, {0, -1}}) {
            save_region(data, region_at(location));
        }
        fs::create_directories(path / "game/art");
        write_text(path / "game/project.godot", "");
        write_text(path / "game/level.tscn", sculpted_scene);
        write_text(path / "game/broken.tscn", "<<<<<<< HEAD");
        write_text(path / "game/empty.tscn", "");
        write_text(path / "game/art/own.tres", texture_of_its_own);
        fs::copy(boulder_file, path / "game/art");
        write_png(path / "game/art/rock.png", make_image(8, 8, [](int x, int y) {
                      return Texel{120, 110, 9 * y, 30 * x};
                  }));
        write_png(path / "game/art/lawn.png", make_image(8, 8, [](int x, int /*y*/) { return Texel{200 + x}; }));
    }

    static SavedRegion region_at(std::array<int, 2> location) {
        const auto colour = [](double x_m, double /*z_m*/) {
            return x_m < -100 ? Rgba8{255, 0, 0, 20} : Rgba8{255, 255, 255, 128};
        };
        SavedRegion region{location, 64, 2, sculpted_m, sculpted_control, colour};
        region.has_halves = location[1] == 0;
        region.is_compressed = location[0] != 0;
        if (location == std::array{-1, 0}) {
            // The second is twice as large, is turned by 90 degrees, and then leans by 36.87 towards +z.
            region.instances = {{0, {1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 0, 5}},
                                {1, {0, 0, 2, 1.2F, 1.6F, 0, -1.6F, 1.2F, 0, 28, 7.5F, 40}}};
        }
        return region;
    }

    /// What `init` printed.
    std::string bake(const std::string& flags = "") const { // NOLINT(modernize-use-nodiscard)
        const Outcome made = run(path, "init game/world/data -o level.toml --preset mobile" + flags);
        REQUIRE_MESSAGE(made.status == 0, made.err);
        rebuild();
        return made.out;
    }

    void rebuild() const {
        const Outcome built = run(path, "build level.toml --depfile level.d");
        REQUIRE_MESSAGE(built.status == 0, built.err);
        CHECK(built.err == "");
    }

    [[nodiscard]] Json sampled(double x_m, double z_m) const {
        write_text(path / "place.csv", fmt::format("{},{}\n", x_m, z_m));
        const Outcome outcome =
            run_process({{"/bin/sh", "-c", "\"$0\" sample level.toml --json <place.csv", PROGRAM}, path});
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return Json::parse(outcome.out).at("samples").at(0);
    }
};

} // namespace

TEST_CASE_FIXTURE(Sculpted,
                  "a Terrain3D terrain is baked where it stood, with its heights, holes, paint and instances") {
    const std::string printed = bake();
    for (const auto& [x_m, z_m, layer] :
         {std::tuple{-100.0, -20.0, 3}, {-100, 20, 1}, {-20, 101, 2}, {50, -77, 1}, {99, -5, 2}}) {
        const Json found = sampled(x_m, z_m);
        INFO(found.dump());
        CHECK(std::abs(found.at("height").get<double>() - sculpted_m(x_m, z_m)) <= 0.1);
        CHECK(found.at("layer") == layer);
    }
    CHECK(sampled(-30, -30).at("found") == "hole");
    CHECK(sampled(30, 30).at("found") == "hole");
    CHECK(sampled(-129, 0).at("found") == "outside");
    CHECK(read_text(path / "level/shaders/godot4/terrain.tscn").find("0, 0, 1, -128, 0, -128 )") != std::string::npos);
    CHECK(run(path, "check level.toml").status == 0);
    CHECK(run(path, "check level --heightmap game/world/data").status == 0);

    const BuildSettings settings = read_project(path / "level.toml");
    const std::vector<LayerSettings>& layers = settings.material.layers;
    REQUIRE(layers.size() == 3);
    CHECK((layers[0].tile_size_m == 20 && layers[0].height_map == "alpha" && layers[1].tile_size_m == 8));
    CHECK(layers[1].tint == Rgb{0.2F, 1, 0.4F});
    CHECK(texel_at(read_image(layers[2].file), 1, 0) == Texel{0, 255, 0});
    CHECK(settings.material.layer_mode == LayerMode::colour);
    CHECK(settings.landscape.grass.layers == std::vector{2});
    const Image8 colours = read_image(path / "level/textures/colour_map.png");
    CHECK(texel_at(colours, 5, 9) == Texel{255, 0, 0});
    CHECK(texel_at(colours, 50, 9) == Texel{255, 255, 255});

    for (const char* phrase :
         {"1 instances of mesh 0, \"Hut\": hut.tscn is a Godot scene", "Dual scaling", "painted wetness"}) {
        CHECK_MESSAGE(printed.find(phrase) != std::string::npos, printed);
    }
    REQUIRE(run(path, "build level.toml -o open --archive=false").status == 0);
    const std::vector<Standing> boulders = standing_in(path / "open");
    REQUIRE(boulders.size() == 1);
    CHECK(distance_m(boulders[0].at_m, {28, 7.5, 168}) < 0.01);
    CHECK(distance_m(boulders[0].up, {0, 0.8, 0.6}) < 0.01);
    CHECK(std::abs(boulders[0].turn_degrees - 90) < 0.01);
    CHECK(boulders[0].scale == doctest::Approx(2));
}

TEST_CASE_FIXTURE(Sculpted, "a build follows the sculptor: a new region, other paint, and the material") {
    bake(" --road auto --road-points=-120,-100;-10,-100");
    for (const char* input : {"terrain3d-01_00.res", "level.tscn"}) {
        CHECK(read_text(path / "level.d").find(input) != std::string::npos);
    }
    SavedRegion west = region_at({-2, 0});
    west.control = [](double, double) { return painted_with(1); };
    save_region(data, west);
    CHECK(run(path, "check level.toml").status == 1);
    rebuild();
    CHECK(sampled(-200, 50).at("layer") == 2);
    CHECK(std::abs(sampled(50, -77).at("height").get<double>() - sculpted_m(50, -77)) <= 0.1);
    CHECK(read_manifest(path / "level").paths.at(0).points_m.at(0)[0] == 256 - 120);

    std::string scene(sculpted_scene);
    write_text(path / "game/level.tscn", scene + "\n[node name=\"Lamp\" type=\"OmniLight3D\" parent=\".\"]\n");
    CHECK(run(path, "check level.toml").status == 0);
    write_text(path / "game/level.tscn", scene.replace(scene.find("auto_slope\": 2"), 14, "auto_slope\": 0"));
    CHECK(run(path, "check level.toml").status == 1);
    rebuild();
    CHECK(sampled(50, -77).at("layer") == 2);

    west.control = [](double, double) { return painted_with(7); };
    save_region(data, west);
    CHECK(run(path, "build level.toml").err.find("texture 7 is painted, but there is no layer 8") != std::string::npos);
}

TEST_CASE_FIXTURE(Sculpted, "init says what it lacks of a Terrain3D terrain, and never bakes into its data folder") {
    fs::remove(path / "game/art/lawn.png");
    std::string scene(sculpted_scene);
    write_text(path / "game/level.tscn", scene.replace(scene.find("\"Grass\""), 7, "\"Grassy rock\""));
    const Outcome outcome = run(data.parent_path(), "init data --preset mobile");
    for (const char* phrase : {"The albedo of texture 1", "lawn.png", "Grass: no texture is named as grass"}) {
        CHECK_MESSAGE(outcome.out.find(phrase) != std::string::npos, outcome.out, outcome.err);
    }
    const Snapshot before = snapshot(data);
    CHECK(run(data.parent_path(), "build data.toml").status == 0);
    CHECK((snapshot(data) == before));
    CHECK_FALSE(read_manifest(data.parent_path() / "data_baked").grass);

    fs::remove(path / "game/level.tscn");
    CHECK(bake().find("no list of textures was found") != std::string::npos);
    CHECK(std::abs(sampled(50, -77).at("height").get<double>() - sculpted_m(50, -77)) <= 0.1);
}

TEST_CASE_FIXTURE(Sculpted, "a region that is damaged, too large, newer or of another terrain is refused by its name") {
    const auto refused = [&](const std::string& bytes, const char* phrase) {
        write_text(data / "terrain3d_00_00.res", bytes);
        check_refusal(run(path, "build game/world/data -o out"), 2, {"terrain3d_00_00.res", phrase});
    };
    const std::string sound = region_bytes({});
    refused(sound.substr(0, sound.size() / 2), "it ends too soon");
    refused("version https://git-lfs.github.com/spec/v1\n", "it does not start as a resource");
    refused(sound.substr(0, 12) + "\xFF\xFF\xFF\x7F" + sound.substr(16), "over the limit of 300");
    refused(region_bytes({.version = 1.1}), "upgrade terrabake");
    refused(region_bytes({.godot_format = 7}), "upgrade terrabake");
    refused(region_bytes({.stated_side = 1 << 16}), "over the limit of 2048");
    refused(region_bytes({.stated_side = 128}), "not of its size");
    refused(region_bytes({.side = 32}), "of another terrain");
    fs::remove(data / "terrain3d_00_00.res");
    check_refusal(run(path, "build game/world/data -o out --exaggerate 2"), 2, {"--exaggerate"});
    check_refusal(run(path, "build game/level.tscn -o out"), 2, {"Data Directory"});
    check_refusal(run(path, "build game/world/data -o out --holes game/world/data"), 2, {"no other map"});
    check_refusal(
        run(path, "build game/world/data -o out --scatter game/art/boulder.glb --scatter-places game/world/data"), 2,
        {"--scatter-mesh"});
    write_text(path / "game/level.tscn", std::string(sculpted_scene) + "=======\nmaterial = [\n");
    check_refusal(run(path, "build game/world/data -o out"), 2, {"level.tscn:", "damaged"});
}

TEST_CASE_FIXTURE(Sculpted, "any damage to a region or a scene gives bad input or a terrain, and nothing else") {
    SavedRegion small = region_at({-1, 0});
    small.side = 4;
    int refusals = 0;
    for (int seed = 0; seed < 1500; ++seed) {
        small.is_compressed = seed % 6 == 0;
        const bool is_scene = seed % 3 == 1;
        std::string bytes = is_scene ? std::string(sculpted_scene) : region_bytes(small);
        for (int change = 0; change <= seed % 4; ++change) {
            bytes[static_cast<std::size_t>(hashed(seed, change, 1) * static_cast<double>(bytes.size()))] =
                static_cast<char>(seed % 5 == 0 ? 255 : static_cast<int>(256 * hashed(seed, change, 2)));
        }
        write_text(is_scene ? path / "game/level.tscn" : path / "one.res", bytes);
        try {
            is_scene ? void(read_terrain3d_setup(data))
                     : void(read_terrain3d_region(path / "one.res", {true, true, true}));
        } catch (const Error& error) {
            refusals += error.kind() == ErrorKind::bad_input ? 1 : -10'000;
        }
    }
    CHECK(refusals > 500);
}

} // namespace terrabake::tests
