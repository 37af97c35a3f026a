#include "stage.hpp"

#include "model/texels.hpp"
#include "unity/stand_in.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace terrabake::tests {
namespace {

using Json = nlohmann::json;

constexpr float palette_share = 0.75F;

int byte_of(double share) {
    return static_cast<int>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

/// Its darkest parts are black, so that a packed alpha is zero in places, which importers like to "fix".
Image8 layer_image(int layer) {
    return make_image(16, 16, [&](int x, int y) {
        const double gray = 0.5 + 1.1 * noise(x / 8.0 + 0.3, y / 8.0 + 0.6, 20 + layer, 2);
        return Texel{byte_of(gray * (0.4 + 0.6 * hashed(layer, 0, 1))), byte_of(gray),
                     byte_of(gray * (0.4 + 0.6 * hashed(layer, 1, 1)))};
    });
}

double relief(int x, int y, int which) {
    return noise(x / 8.0 + 0.3, y / 8.0 + 0.6, 30 + which, 2);
}

Image8 splat_image(int map) {
    return make_image(32, 16, [&](int x, int y) {
        Texel texel;
        for (int channel = 0; channel < 4; ++channel) {
            texel.push_back(byte_of(0.15 + 0.9 * noise(x / 11.0 + 0.4, y / 7.0 + 0.7, 40 + 4 * map + channel)));
        }
        texel[0] = std::max(texel[0], 40);
        return texel;
    });
}

/// With what each engine has in another form, and with a name that three.js has taken.
constexpr std::string_view stage_hook = R"glsl(// void main() `${é}` \
const float line_m = 17.0;
float rand(vec2 place) { return mod(atan(place.y, place.x), 0.5) * 0.05 * inversesqrt(4.0); }
void change_surface(highp vec3 at, inout vec3 normal, inout vec3 color, inout float rough, inout vec3 glow) {
    color = mix(color, vec3(0.9) * vec3(vec3(1.0).rg, 0.8), smoothstep(line_m, line_m + 5.0, at.y) * normal.y);
    normal.x += 0.2; /* } */
    rough *= 0.9;
    glow.b = at.x * 0.001 + rand(at.xz - vec2(130.0));
})glsl";

Json scenery_json(const Scenery& scenery) {
    const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
    return {{"towards_sun", sun_direction(scenery.sun_degrees)},
            {"sun", scenery.sun},
            {"ambient", scenery.ambient},
            {"shadows", scenery.shadows},
            {"lamp", or_null(scenery.lamp_m)},
            {"slab", or_null(scenery.slab_m)},
            {"fog", or_null(scenery.fog_m)},
            {"red_sky", scenery.red_sky},
            {"tone_mapping", scenery.tone_mapping},
            {"standard", or_null(scenery.standard)},
            {"roughness", scenery.roughness}};
}

bool is_godot4(Renderer renderer) {
    return std::string_view(engine_of(renderer)) == "godot4";
}

bool is_godot36(Renderer renderer) {
    return renderer == Renderer::godot36_gles2 || renderer == Renderer::godot36_gles3;
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string godot3_program(Renderer renderer, const std::string& name) {
    return is_godot36(renderer) ? variable("GODOT36") + "/" + name : name;
}

std::vector<std::string> godot_player(Renderer renderer) {
    if (!is_godot4(renderer)) {
        const bool gles2 = renderer == Renderer::godot3_gles2 || renderer == Renderer::godot36_gles2;
        return {godot3_program(renderer, "godot3-runner"), "--video-driver", gles2 ? "GLES2" : "GLES3"};
    }
    if (renderer == Renderer::godot4) {
        return {godot_editor(renderer), "--rendering-method", "gl_compatibility", "--rendering-driver", "opengl3_es"};
    }
    return {godot_editor(renderer), "--rendering-method",
            renderer == Renderer::godot4_mobile ? "mobile" : "forward_plus", "--rendering-driver", "vulkan"};
}

/// What Debian's servers log whatever they are given: 3.6 for an empty project, and 3.2.3 for each use of RegEx, by
/// which it cleans the names in any glTF file.
bool is_engine_noise(Renderer renderer, std::string_view line) {
    return !is_godot4(renderer) &&
           line == (is_godot36(renderer) ? "ERROR: VisualServer attempted to free a NULL RID."
                                         : "ERROR: free_static: Condition \"p_ptr == __null\" is true.");
}

/// Draws the shots.json of `home`, and prints "done". Godot starts from a folder that holds nothing but the pack.
std::string run_script(Renderer renderer, const fs::path& project, const fs::path& home) {
    if (renderer == Renderer::three) {
        return run_engine(project, {"node", SOURCE_DIR "/tests/js/shoot.js"});
    }
    fs::create_directories(home / "game");
    export_game(renderer, project, home / "game/game.pck");
    std::vector<std::string> play = godot_player(renderer);
    play.insert(play.begin(), {"xvfb-run", "-a"});
    play.insert(play.end(), {"--main-pack", "game.pck", "-s", "res://shoot.gd", "--audio-driver", "Dummy",
                             "--resolution", "240x180"});
    std::string log = run_engine(home / "game", play);
    INFO(log);
    CHECK(log.find("ERROR") == std::string::npos);
    // Without Vulkan, Godot would fall back on OpenGL.
    CHECK((renderer != Renderer::godot4_mobile || log.find("- Forward Mobile -") != std::string::npos));
    CHECK((renderer != Renderer::godot4_forward || log.find("- Forward+ -") != std::string::npos));
    return log;
}

/// As a game would. Most of a picture's time would otherwise go on tufts that are nowhere near it.
void cull_tufts(Drawing& drawing, const Shot& shot, const fs::path& folder) {
    constexpr double beyond_any_blade_m = 5;
    const double chunk_size_m = Json::parse(read_text(folder / "manifest.json")).at("settings").at("chunk_size_m");
    const double reach_m = chunk_size_m / 2 + beyond_any_blade_m;
    for (auto i = std::ssize(drawing.tufts) - 1; i >= 0; --i) {
        const Double3& origin_m = drawing.chunks[i].origin_m;
        if (std::abs(origin_m[0] - shot.centre_m[0]) > shot.depth_m * 2 / 3 + reach_m ||
            std::abs(origin_m[2] - shot.centre_m[1]) > shot.depth_m / 2 + reach_m) {
            drawing.chunks.erase(drawing.chunks.begin() + i);
            drawing.tufts.erase(drawing.tufts.begin() + i);
        }
    }
}

} // namespace

Stage::Stage() {
    write_file(scratch.path / "map.raw", bytes_of(field.values));
    for (int layer = 0; layer < 8; ++layer) {
        write_png(scratch.path / fmt::format("{}.png", layer), layer_image(layer));
    }
    write_png(scratch.path / "gray.png",
              make_image(16, 16, [](int x, int y) { return Texel{byte_of(0.5 + relief(x, y, 0))}; }));
    write_png(scratch.path / "normal.png", make_image(16, 16, [](int x, int y) {
                  return Texel{byte_of(0.5 + relief(x, y, 1) / 2), byte_of(0.5 + relief(x, y, 2) / 2), 240};
              }));
    write_png(scratch.path / "a.png", splat_image(0));
    write_png(scratch.path / "b.png", splat_image(1));
    write_text(scratch.path / "hook.glsl", stage_hook);
    fs::create_directories(folder_of(""));
}

fs::path Stage::folder_of(const std::string& terrain) const {
    return scratch.path / "project/art" / terrain;
}

Outcome Stage::try_bake(const std::string& terrain, const std::string& flags) const {
    return run(scratch.path, fmt::format("build map.raw -o project/art/{} {}", terrain, with_stage_flags(flags)));
}

void Stage::bake(const std::string& terrain, const std::string& flags) const {
    const Outcome outcome = try_bake(terrain, flags);
    REQUIRE_MESSAGE(outcome.status == 0, flags, ": ", outcome.err);
}

Image8 Stage::shoot_gles(const Shot& shot, const std::string& glb, Renderer renderer) const {
    Drawing drawing =
        load_drawing(folder_of(shot.terrain), glb, renderer == Renderer::gles3 ? "terrain_es3" : "terrain");
    const fs::path folder = folder_of(shot.terrain);
    std::vector drawings = load_landscape(folder, renderer == Renderer::gles3);
    drawings.insert(drawings.begin(), drawing);
    if (!shot.material.empty()) {
        drawings[0] = load_material(folder, shot.material, renderer == Renderer::gles3);
        drawings[0].chunks = drawing.chunks;
    }
    View view = stage_view(shot.eye_height_m);
    const auto [x, z] = shot.centre_m;
    view.view_projection =
        from_above({x - shot.depth_m * 2 / 3, x + shot.depth_m * 2 / 3}, {z - shot.depth_m / 2, z + shot.depth_m / 2});
    view.eye_m = {static_cast<float>(x), view.eye_m[1], static_cast<float>(z)};
    view.time_s = static_cast<float>(shot.time_s);
    for (Drawing& each : drawings) {
        if (!each.tufts.empty()) {
            cull_tufts(each, shot, folder);
        }
        if (!shot.palette.empty()) {
            use_palette(each, folder, shot.palette, palette_share);
        }
        if (!shot.actors.empty()) {
            set_actors(each, folder, shot.actors);
        }
    }
    if (renderer == Renderer::hlsl) {
        put_in_unity(drawings, view, folder);
    }
    return draw(drawings, view);
}

std::vector<Sight> Stage::shoot(Renderer renderer, const std::vector<Shot>& shots) const {
    std::vector<Sight> sights;
    if (renderer < Renderer::godot3_gles2) {
        for (const Shot& shot : shots) {
            sights.push_back({shoot_gles(shot, "terrain.glb", renderer)});
        }
        return sights;
    }
    const fs::path project = scratch.path / "project";
    Json list = Json::array();
    for (const Shot& shot : shots) {
        list.push_back({{"folder", "art/" + shot.terrain},
                        {"eye", shot.eye_height_m},
                        {"moved", shot.moved},
                        {"palette", shot.palette},
                        {"share", palette_share},
                        {"centre", shot.centre_m},
                        {"depth", shot.depth_m},
                        {"time", shot.time_s},
                        {"actors", shot.actors},
                        {"material", shot.material},
                        {"scenery", shot.scenery ? scenery_json(*shot.scenery) : Json()}});
    }
    const fs::path home = renderer == Renderer::three ? project : scratch.path;
    write_text(home / "shots.json", list.dump());
    const std::string log = run_script(renderer, project, home);
    INFO(log);
    REQUIRE(log.find("\ndone\n") != std::string::npos);
    for (const char* complaint : {"SHADER ERROR", "SCRIPT ERROR", "art/"}) {
        CHECK(log.find(complaint) == std::string::npos);
    }
    const Json grounds = Json::parse(read_text(home / "grounds.json"));
    const bool counts_bodies = grounds.is_object();
    for (const Json& ground : counts_bodies ? grounds["heights"] : grounds) {
        sights.push_back({without_alpha(read_image(home / fmt::format("shot{}.png", sights.size()))),
                          ground.is_null() ? std::nullopt : std::optional(ground.get<double>()),
                          counts_bodies ? grounds["bodies"][sights.size()].get<int>() : 0});
    }
    REQUIRE(sights.size() == shots.size());
    return sights;
}

View stage_view(double eye_height_m) {
    const auto [width_m, depth_m] = stage_size_m;
    return {from_above({0, width_m}, {0, depth_m}),
            static_cast<int>(width_m) * pixels_per_m,
            static_cast<int>(depth_m) * pixels_per_m,
            {static_cast<float>(width_m / 2), static_cast<float>(eye_height_m), static_cast<float>(depth_m / 2)}};
}

Image8 as_shown_by(Renderer renderer, Image8 picture) {
    if (renderer != Renderer::godot4) {
        return picture;
    }
    std::array<std::uint8_t, 256> shown{};
    for (int value = 0; value < 256; ++value) {
        const double x = value / 255.0;
        const double light = 0.3053 * x * x * x + 0.6822 * x * x + 0.0125 * x;
        shown[value] = static_cast<std::uint8_t>(byte_of(1.055 * std::pow(light, 1 / 2.4) - 0.055));
    }
    for (std::uint8_t& value : picture.values) {
        value = shown[value];
    }
    return picture;
}

std::string with_stage_flags(const std::string& flags) {
    return fmt::format("--raw-size 61x46 --raw-type u16 --byte-order little --size 120 --chunk-size 50 "
                       "--detail-size 12 {}{}{}",
                       // Mesa's anisotropic filter is very slow, and each engine has its own level of it.
                       flags.find("--anisotropy") == std::string::npos ? "--anisotropy 1 " : "",
                       flags.find("--height ") == std::string::npos ? "--height 30 " : "", flags);
}

std::string layer_flags(int count) {
    std::string flags;
    for (int layer = 0; layer < count; ++layer) {
        flags += fmt::format(" --layer {}.png", layer);
    }
    return flags;
}

Double2 patch_middle_m(int layer) {
    const auto [row, column] = std::div(layer, 5);
    return {24 * (column + 0.3 + 0.4 * hashed(layer, 0, 9)), 22.5 * (row + 0.3 + 0.4 * hashed(layer, 1, 9))};
}

Texel patch_colour(int layer) {
    return {70 + 80 * (layer % 3), 60 + 85 * (layer / 3 % 3), 65 + 80 * (layer / 9)};
}

std::string paint_patches(const Stage& stage) {
    const auto weight = [](int layer, int x_m, int z_m) {
        const auto away_m = [&](int other) {
            return std::hypot(x_m - patch_middle_m(other)[0], z_m - patch_middle_m(other)[1]);
        };
        double nearest_m = HUGE_VAL;
        for (int other = 0; other < patch_count; ++other) {
            nearest_m = std::min(nearest_m, away_m(other));
        }
        return byte_of(1 - (away_m(layer) - nearest_m) / 6);
    };
    std::string flags;
    for (int layer = 0; layer < patch_count; ++layer) {
        write_png(stage.scratch.path / fmt::format("patch{}.png", layer),
                  make_image(16, 16, [&](int, int) { return patch_colour(layer); }));
        if (layer % 4 == 0) {
            flags += fmt::format(" --splat paint{}.png", layer);
            write_png(stage.scratch.path / fmt::format("paint{}.png", layer), make_image(121, 91, [&](int x, int z) {
                          return Texel{weight(layer, x, z), weight(layer + 1, x, z), weight(layer + 2, x, z),
                                       weight(layer + 3, x, z)};
                      }));
        }
    }
    return flags;
}

const char* engine_of(Renderer renderer) {
    return std::array{"gles",   "gles",   "unity",  "godot3", "godot3", "godot3",
                      "godot3", "godot4", "godot4", "godot4", "three"}
        .at(static_cast<int>(renderer));
}

bool is_installed(Renderer renderer) {
    if (is_godot4(renderer) && variable("GODOT4").empty()) {
        MESSAGE("SKIPPED: set GODOT4 to the path of a Godot 4 editor");
        return false;
    }
    if (is_godot36(renderer) && variable("GODOT36").empty()) {
        MESSAGE("SKIPPED: set GODOT36 to the folder with godot3-server and godot3-runner of Godot 3.6");
        return false;
    }
    return true;
}

std::string godot_editor(Renderer renderer) {
    return is_godot4(renderer) ? variable("GODOT4") : godot3_program(renderer, "godot3-server");
}

void export_game(Renderer renderer, const fs::path& project, const fs::path& pack, const char* preset) {
    fs::copy(fs::path(SOURCE_DIR "/tests/godot") / (is_godot4(renderer) ? "4" : "3"), project,
             fs::copy_options::overwrite_existing | fs::copy_options::recursive);
    const std::string log =
        run_engine(project, {godot_editor(renderer), is_godot4(renderer) ? "--headless" : "--no-window", "--path", ".",
                             "--export-pack", preset, pack.string()});
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("ERROR") != std::string::npos && !is_engine_noise(renderer, line)) {
            FAIL_CHECK(line);
        }
    }
    REQUIRE_MESSAGE(fs::exists(pack), log);
}

std::string run_engine(const fs::path& project, const std::vector<std::string>& command) {
    // Godot 3 logs an error in the locale "C".
    Launch launch{
        {"/usr/bin/env", "timeout", "300"}, project, {"HOME=" + project.parent_path().string(), "LANG=en_US.UTF-8"}};
    launch.arguments.insert(launch.arguments.end(), command.begin(), command.end());
    const Outcome outcome = run_process(launch);
    return "\n" + outcome.out + outcome.err;
}

} // namespace terrabake::tests
