#pragma once

// A game's project folder with baked terrains in it, and the engines that draw them.

#include "fixtures.hpp"
#include "pictures.hpp"

#include "support/draw.hpp"

namespace terrabake::tests {

/// `hlsl` is the shader for Unity, run on GLES. Those after it load a scene.
/// `godot3` is the system's, and `godot4` has the Compatibility renderer.
enum class Renderer {
    gles2,
    gles3,
    hlsl,
    godot3_gles2,
    godot3_gles3,
    godot36_gles2,
    godot36_gles3,
    godot4,
    godot4_mobile,
    godot4_forward,
    three
};

/// Every picture looks straight down, by default on the whole terrain.
constexpr Double2 stage_size_m{120, 90};
constexpr int pixels_per_m = 2;

/// What a game has around the terrain, in the terrain's own space. Only the renderers that load a scene have it.
struct Scenery {
    Double2 sun_degrees{315, 40};
    double sun = 0; ///< 1 lights white to white, like the next
    double ambient = 0;
    bool shadows = false;
    std::optional<Double3> lamp_m{};
    std::optional<Double3> slab_m{}; ///< unseen and 40 m square, for its shadow
    std::optional<double> fog_m{};   ///< at which pure blue hides nearly all
    bool red_sky = false;
    bool tone_mapping = false;
    std::optional<Rgb> standard{}; ///< the colour of the engine's standard material, to put on the chunks
    double roughness = 1;          ///< of that
};

struct Shot {
    std::string terrain;
    double eye_height_m = 120;
    bool moved = false;    ///< the terrain and the camera are turned and carried away together
    std::string palette{}; ///< blended with the default one, three parts to one
    Double2 centre_m{60, 45};
    double depth_m = 90; ///< from the picture's top to its bottom
    double time_s = 0;
    std::vector<std::array<double, 4>> actors{}; ///< x and z, and those of the trail's start
    std::string material{};                      ///< a prop's, to put on the chunks
    std::optional<Scenery> scenery{};
};

struct Sight {
    Image8 picture;
    std::optional<double> ground_m{}; ///< where a ray down from the camera hits a physics body
    int bodies = 0;
};

/// Its inputs are map.raw, 0.png to 7.png (layers in colour), normal.png and gray.png (their maps), a.png and b.png
/// (RGBA splat maps). No two are alike, and none is its own mirror image. There is also hook.glsl.
struct Stage {
    ScratchFolder scratch;
    Heightfield field = make_field(61, 46, stage_size_m[0], stage_size_m[1], 30, hills);

    Stage();

    [[nodiscard]] fs::path folder_of(const std::string& terrain) const;

    [[nodiscard]] Outcome try_bake(const std::string& terrain, const std::string& flags) const;
    void bake(const std::string& terrain, const std::string& flags) const;

    /// The GLES renderers neither move the terrain nor choose a level.
    [[nodiscard]] std::vector<Sight> shoot(Renderer renderer, const std::vector<Shot>& shots) const;
    [[nodiscard]] Image8 shoot_gles(const Shot& shot, const std::string& glb = "terrain.glb",
                                    Renderer renderer = Renderer::gles2) const;
};

[[nodiscard]] View stage_view(double eye_height_m);

/// Godot 4's Compatibility renderer takes every material to linear light by a cubic, and back by a curve without the
/// straight foot of sRGB. That darkens the darkest tones by up to seven steps.
[[nodiscard]] Image8 as_shown_by(Renderer renderer, Image8 picture);

/// Puts what describes map.raw before the flags, which may give it another height.
[[nodiscard]] std::string with_stage_flags(const std::string& flags);

/// "--layer 0.png --layer 1.png", and so on.
[[nodiscard]] std::string layer_flags(int count);

/// The stage in 5 x 4 patches with crooked, soft borders, each of one layer.
constexpr int patch_count = 20;
[[nodiscard]] Double2 patch_middle_m(int layer);
[[nodiscard]] Texel patch_colour(int layer);

/// Writes patch0.png and so on, each all of its colour, and the splat maps. Returns the flags for those maps.
[[nodiscard]] std::string paint_patches(const Stage& stage);

/// The value of --engine.
[[nodiscard]] const char* engine_of(Renderer renderer);

/// GODOT4 names an editor, and GODOT36 the folder with the server and the runner of 3.6. Without the one that it needs,
/// the test says that it skipped.
[[nodiscard]] bool is_installed(Renderer renderer);

/// The editor, which needs no display.
[[nodiscard]] std::string godot_editor(Renderer renderer);

/// Adds the tests' scripts to the folder, imports it, and exports it as `pack` with one of the presets that are
/// among them. Godot must log no error.
void export_game(Renderer renderer, const fs::path& project, const fs::path& pack, const char* preset = "pack");

/// What the program printed. Godot exits with 0 after most failures, and hangs after some.
[[nodiscard]] std::string run_engine(const fs::path& project, const std::vector<std::string>& command);

} // namespace terrabake::tests
