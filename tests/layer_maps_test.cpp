// Where a layer's maps come from, and which channels they reach.

#include "stage.hpp"

#include "settings/project.hpp"

#include <nlohmann/json.hpp>

#include <numbers>

namespace terrabake::tests {
namespace {

/// Of a relief that runs across both axes. `green` is 1 for OpenGL and -1 for DirectX.
Image8 rippled_normals(int green, int seed = 0) {
    return make_image(16, 16, [&](int x, int y) {
        const double slope = 0.4 * std::cos((x + y + seed) * std::numbers::pi / 4);
        const auto byte = [&](double part) {
            return static_cast<int>(127.5 * part / std::sqrt(1 + 2 * slope * slope) + 128.001);
        };
        return Texel{byte(-slope), green > 0 ? byte(slope) : 255 - byte(slope), byte(0.99)};
    });
}

Image8 gray_ramp(int first) {
    return make_image(16, 16, [&](int x, int y) { return Texel{first + x + 3 * y}; });
}

Image8 with_alpha(const Image8& rgb, const Image8& alpha) {
    return make_image(16, 16, [&](int x, int y) {
        Texel texel = texel_at(rgb, x, y);
        texel.push_back(texel_at(alpha, x, y)[0]);
        return texel;
    });
}

struct Library : Stage {
    const Image8 colour = read_image(scratch.path / "0.png");

    Library() {
        save("n.png", rippled_normals(1));
        save("r.png", gray_ramp(100));
        save("h.png", gray_ramp(10));
    }

    void save(const fs::path& name, const Image8& image) const {
        fs::create_directories((scratch.path / name).parent_path());
        write_png(scratch.path / name, image);
    }

    /// The textures and shaders of a bake in which every kind of map shows.
    [[nodiscard]] Snapshot look(const std::string& first_layer) const {
        bake("look", first_layer + " --layer 1.png --layer-mode colour --specular 1");
        Snapshot files = snapshot(folder_of("look") / "textures");
        files.merge(snapshot(folder_of("look") / "shaders"));
        return files;
    }

    [[nodiscard]] nlohmann::json ground(const std::string& terrain) const {
        return nlohmann::json::parse(read_text(folder_of(terrain) / "manifest.json")).at("materials").at(0);
    }

    /// The channels that the manifest names for it.
    [[nodiscard]] Image8 stored_map(const std::string& terrain, int layer, const char* kind) const {
        const nlohmann::json material = ground(terrain);
        const nlohmann::json& place = material.at("layers").at(layer).at(kind);
        const Image8 image =
            read_image(folder_of(terrain) /
                       material.at("textures").at(place.at("texture").get<int>()).at("file").get<std::string>());
        return make_image(image.width, image.height, [&](int x, int y) {
            Texel texel;
            for (const char channel : place.at("channel").get<std::string>()) {
                texel.push_back(texel_at(image, x, y).at(std::string_view("rgba").find(channel)));
            }
            return texel;
        });
    }

    [[nodiscard]] int fetches(const std::string& flags) const {
        bake("counted", flags);
        return nlohmann::json::parse(read_text(folder_of("counted") / "report.json"))
            .at("material")
            .at("texture_fetches");
    }
};

constexpr const char* named_maps = "--layer 0.png --normal-map n.png --roughness-map r.png --height-map h.png";

} // namespace

TEST_CASE_FIXTURE(Library, "every map reaches its channels unchanged, in the fewest textures that hold them") {
    const Image8 normals = rippled_normals(1, 3);
    save("n2.png", normals);
    save("r2.png", gray_ramp(150));
    save("h2.png", gray_ramp(50));
    const std::string both =
        std::string(named_maps) +
        " --layer 1.png --normal-map n2.png --roughness-map r2.png --height-map h2.png --specular 1";
    // Ten channels and fourteen, and the weights.
    for (const auto& [mode, expected] : {std::pair{"packed", 3 + 1}, {"colour", 4 + 1}}) {
        CHECK(fetches(both + " --layer-mode " + mode) == expected);
        CHECK(stored_map("counted", 0, "height") == gray_ramp(10));
        CHECK(stored_map("counted", 1, "height") == gray_ramp(50));
        CHECK(stored_map("counted", 0, "roughness") == gray_ramp(100));
        CHECK(stored_map("counted", 1, "roughness") == gray_ramp(150));
        CHECK(stored_map("counted", 1, "normal") == make_image(16, 16, [&](int x, int y) {
                  return Texel{texel_at(normals, x, y)[0], texel_at(normals, x, y)[1]};
              }));
    }
    CHECK(fetches("--layer 0.png --height-map h.png --layer 1.png --height-map h2.png --layer-mode colour") == 2 + 1);
    CHECK(fetches("--layer 0.png --layer 1.png --normal-map n.png") == 1 + 1);
}

TEST_CASE_FIXTURE(Library, "one material looks the same however it is delivered") {
    const Snapshot named = look(named_maps);
    REQUIRE(named.contains("maps1.png"));
    const Image8 decoy = rippled_normals(1, 2);

    for (const auto& [name, image] : {std::pair{"_Color", colour},
                                      {"_NormalGL", rippled_normals(1)},
                                      {"_NormalDX", decoy},
                                      {"_Roughness", gray_ramp(100)},
                                      {"_Displacement", gray_ramp(10)},
                                      {"_AmbientOcclusion", gray_ramp(0)},
                                      {"", decoy}}) {
        save(fmt::format("ambient/Rock023_1K-PNG{}.png", name), image);
    }
    write_text(scratch.path / "ambient/._Rock023_1K-PNG_Color.png", "left by macOS");
    CHECK(look("--layer ambient/") == named);

    const Image8 arm = make_image(16, 16, [](int x, int y) { return Texel{255, 100 + x + 3 * y, 0}; });
    for (const auto& [name, image] : {std::pair{"diff", colour},
                                      {"nor_dx", rippled_normals(-1)},
                                      {"arm", arm},
                                      {"rough_ao", gray_ramp(0)},
                                      {"disp", gray_ramp(10)}}) {
        save(fmt::format("haven/textures/rough_color_wall_{}_2k.png", name), image);
    }
    CHECK(look("--layer haven") == named);

    save("pairs/rock_alb_ht.png", with_alpha(colour, gray_ramp(10)));
    save("pairs/rock_nrm_rgh.png", with_alpha(rippled_normals(1), gray_ramp(100)));
    CHECK(look("--layer pairs") == named);
    CHECK(look("--layer pairs/rock_alb_ht.png --height-map alpha --normal-map pairs/rock_nrm_rgh.png "
               "--roughness-map alpha") == named);
    // Unless it is asked for, an alpha counts for nothing.
    CHECK(look("--layer pairs/rock_alb_ht.png") == look("--layer 0.png"));

    save("unnamed.png", rippled_normals(-1));
    const std::string unnamed = "--layer 0.png --normal-map unnamed.png --roughness-map r.png --height-map h.png";
    CHECK(look(unnamed + " --normal-convention directx") == named);
    CHECK(look(unnamed + " --normal-convention opengl") != named);
    CHECK(look(unnamed) == named);
    CHECK(try_bake("told", unnamed).err.find("DirectX") != std::string::npos);
}

TEST_CASE_FIXTURE(Library, "short normals are made whole, gloss is turned over, and a map takes its colour's size") {
    const Image8 whole = rippled_normals(1);
    save("set/a_Color.png", colour);
    save("set/a_NormalGL.png", make_image(16, 16, [&](int x, int y) {
             Texel texel = texel_at(whole, x, y);
             for (int& value : texel) {
                 value = static_cast<int>(std::lround(127.5 + (value - 127.5) * (0.4 + 0.03 * x)));
             }
             return texel;
         }));
    save("set/a_Gloss.png", make_image(8, 4, [](int, int) { return Texel{55}; }));
    save("set/a_Height.png", make_image(32, 32, [](int x, int y) { return Texel{10 + x / 2 + 3 * (y / 2)}; }));
    bake("mended", "--layer set --layer 1.png --specular 1");
    const Image8 normals = stored_map("mended", 0, "normal");
    for (std::size_t i = 0; i < normals.values.size(); ++i) {
        CHECK(std::abs(normals.values[i] - whole.values[i / 2 * 3 + i % 2]) <= 2);
    }
    CHECK(stored_map("mended", 0, "roughness") == make_image(16, 16, [](int, int) { return Texel{200}; }));
    CHECK(stored_map("mended", 0, "height") == gray_ramp(10));
}

TEST_CASE_FIXTURE(Library, "each map can be none, a roughness can be a number, and a set does not shine like ice") {
    save("set/a_Color.png", colour);
    save("set/a_NormalGL.png", rippled_normals(1));
    save("set/a_Roughness.png", gray_ramp(30));
    save("set/a_Height.png", gray_ramp(10));
    const std::string none = "--layer set --normal-map none --height-map none ";
    CHECK(look(none + "--roughness-map none") == look("--layer 0.png"));
    const Snapshot even = look(none + "--roughness 0.625");
    CHECK(even == look("--layer 0.png --roughness 0.625"));
    CHECK(even.at("gles/terrain.frag").find("0.625") != std::string::npos);

    write_text(
        scratch.path / "p.toml",
        "[heightmap]\nfile = 'map.raw'\nraw-size = [61, 46]\nraw-type = 'u16'\nbyte-order = 'little'\nsize = 120\n"
        "height = 30\n[[layer]]\nfile = 'set'\nnormal-map = 'none'\nroughness = 0.625\n[shading]\nspecular = 1\n");
    REQUIRE(run(scratch.path, "build p.toml -o project/art/filed").status == 0);
    CHECK(!ground("filed").at("layers").at(0).contains("normal"));

    CHECK(try_bake("dull", "--layer set --specular 1").err.find("like ice") != std::string::npos);
    const Image8 raised = stored_map("dull", 0, "roughness");
    CHECK(std::ranges::min(raised.values) > 0.8 * 255);
    CHECK(raised.values.front() < raised.values.back());
    bake("icy", "--layer set --roughness-map set/a_Roughness.png --specular 1");
    CHECK(stored_map("icy", 0, "roughness") == gray_ramp(30));
}

TEST_CASE_FIXTURE(Library, "all of a shader's textures count against each engine's units") {
    const auto warnings = [&](int layers, const std::string& flags) {
        return try_bake("many", layer_flags(layers) + " --layer-mode colour --splat a.png " + flags).err;
    };
    const std::string maps = "--splat b.png --colour-map 0.png --bake ridges --far-tile-size 40 ";
    // Eight layers, and five textures more. A palette keeps the layers out of an array, which takes one unit.
    const std::string engines = maps + "--lighting engine --engine godot4,unity,three";
    CHECK(warnings(8, engines).find("units") == std::string::npos);
    const std::string lit =
        warnings(8, engines + " --palette dusk=111111,222222,333333,444444,555555,666666,777777,888888");
    CHECK(lit.find("reads 13 textures, and Godot 4") != std::string::npos);
    CHECK(lit.find("reads 13 textures, and Unity") != std::string::npos);
    CHECK(lit.find("three.js") == std::string::npos);
    CHECK(warnings(8, maps + "--engine godot4,unity").find("units") == std::string::npos);
    CHECK(warnings(8, maps).find("OpenGL ES 2 on many phones has units for 8") != std::string::npos);
    CHECK(warnings(4, "--lighting engine --engine gles,godot4,unity,three").find("units") == std::string::npos);
}

TEST_CASE_FIXTURE(Library, "a map that nothing would show is left out, with a warning if it was named") {
    const Outcome outcome = try_bake("unlit", std::string(named_maps) + " --lighting unlit");
    for (const char* kind : {"normal map of 0.png", "roughness map of 0.png", "height map of 0.png"}) {
        CHECK(outcome.err.find(kind) != std::string::npos);
    }
    bake("bare", "--layer 0.png --lighting unlit");
    CHECK(snapshot(folder_of("unlit") / "shaders") == snapshot(folder_of("bare") / "shaders"));
}

TEST_CASE_FIXTURE(Library, "a word in the place of a map may be in any case") {
    check_refusal(try_bake("refused", "--layer 0.png --height-map Alpha"), 2, {"0.png", "alpha"});
    write_text(scratch.path / "words.toml",
               "version = 1\n[heightmap]\nfile = 'h.png'\n[[layer]]\nfile = '0.png'\nnormal-map = 'None'\n"
               "roughness-map = 'ALPHA'\nheight-map = 'Auto'\nweight-map = 'None'\n");
    const LayerSettings layer = read_project(scratch.path / "words.toml").material.layers.at(0);
    CHECK(layer.normal_map == "none");
    CHECK(layer.roughness_map == "alpha");
    CHECK(layer.height_map.empty());
    CHECK(layer.weight_map == scratch.path / "None");
}

TEST_CASE_FIXTURE(Library, "a missing or mismatched map is refused by its name") {
    save("slate.png", make_image(16, 16, [](int x, int) { return Texel{110 + x, 140 + x, 170 + x}; }));
    save("snow.png", make_image(16, 16, [](int x, int y) { return Texel{205 + x, 215, 207 + y}; }));
    save("ice.png", make_image(16, 16, [](int x, int) { return Texel{150 + 2 * x, 175 + 2 * x, 215 + 2 * x}; }));
    save("two/a_Color.png", colour);
    save("two/b_Color.png", colour);
    save("none/a_NormalGL.png", rippled_normals(1));
    for (const auto& [flags, phrases] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {"--layer 0.png --normal-map absent.png", {"absent.png"}},
             {"--layer 0.png --height-map absent.png", {"absent.png"}},
             {"--layer 0.png --normal-map slate.png", {"slate.png", "no normal map"}},
             {"--layer 0.png --roughness 0.5 --roughness-map r.png", {"0.png", "keep one"}},
             {"--layer 0.png --normal-map snow.png", {"snow.png", "no normal map"}},
             {"--layer 0.png --normal-map ice.png", {"ice.png", "no normal map"}},
             {"--layer 0.png --roughness 2", {"--roughness"}},
             {"--layer 0.png --normal-map h.png", {"h.png", "no normal map"}},
             {"--layer 0.png --normal-map 1.png", {"1.png", "no normal map"}},
             {"--layer 0.png --roughness-map n.png", {"n.png", "colour"}},
             {"--layer 0.png --height-map alpha", {"0.png", "alpha"}},
             {"--layer 0.png --roughness-map alpha --specular 1", {"0.png", "--normal-map"}},
             {"--layer 0.png --normal-convention directx", {"0.png", "--normal-map"}},
             {"--layer two", {"a_Color.png", "b_Color.png"}},
             {"--layer none", {"none", "no colour"}}}) {
        const std::string shown = flags;
        INFO(shown);
        check_refusal(try_bake("refused", flags), 2, phrases);
    }
    CHECK_FALSE(fs::exists(folder_of("refused")));
}

TEST_CASE_FIXTURE(Library, "a project follows the images in a layer's folder") {
    save("rock/rock_diff.png", with_alpha(colour, gray_ramp(10)));
    save("rock/rock_nor_gl.png", rippled_normals(1));
    const auto status = [&](const std::string& arguments) { return run(scratch.path, arguments).status; };
    REQUIRE(status("init map.raw --raw-size 61x46 --raw-type u16 --byte-order little --size 120 --height 30 "
                   "--layer rock --height-map alpha --layer 1.png -o project/p.toml") == 0);
    REQUIRE(status("build project/p.toml --depfile p.d") == 0);
    CHECK(read_text(scratch.path / "p.d").find("rock_nor_gl.png") != std::string::npos);
    CHECK(status("check project/p.toml") == 0);
    save("rock/rock_nor_gl.png", rippled_normals(1, 1));
    const Outcome stale = run(scratch.path, "check project/p.toml");
    CHECK(stale.status == 1);
    CHECK((stale.out + stale.err).find("rock has changed") != std::string::npos);
    fs::remove_all(scratch.path / "rock");
    CHECK(status("check project/p.toml") == 1);
}

} // namespace terrabake::tests
