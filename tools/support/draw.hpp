#pragma once

// Draws an output folder with its own shader, through OpenGL ES 2 with no display.

#include "mesh/attributes.hpp"
#include <map>

namespace terrabake::support {

struct ShaderPair {
    std::string vertex;
    std::string fragment;
};

struct Sampler {
    Image8 image;
    bool repeats = false;
};

/// Chunks under one shader.
struct Drawing {
    std::vector<ChunkMesh> chunks;
    ShaderPair shader;
    std::map<std::string, Sampler> samplers{}; ///< by the uniform's name, like the next
    std::map<std::string, Float3> uniforms{};
    bool wireframe = false;
};

using Matrix = std::array<float, 16>;

struct View {
    Matrix view_projection{};
    int width = 0;
    int height = 0;
    Float3 eye_m{};
    Float3 sky{};
};

/// With the manifest's textures and uniforms. `shader` is the name of both stages in shaders/gles.
[[nodiscard]] Drawing load_drawing(const std::filesystem::path& folder, const std::string& glb = "terrain.glb",
                                   const std::string& shader = "terrain");

/// Moves the tints by this share of the way to the palette's.
void use_palette(Drawing& drawing, const std::filesystem::path& folder, const std::string& name, float share = 1);

/// Throws with the compiler's log if a shader is refused.
void compile(std::span<const ShaderPair> shaders);

/// Straight down on a rectangle of the plan, with +X to the right and +Z down the picture.
[[nodiscard]] Matrix from_above(Interval x_m, Interval z_m);

[[nodiscard]] Matrix in_perspective(const Float3& eye_m, const Float3& target_m, float fov_y_degrees, float aspect);

/// RGB. Each drawing is blended over those before it. Throws with the compiler's log if a shader is refused.
[[nodiscard]] Image8 draw(std::span<const Drawing> drawings, const View& view);

} // namespace terrabake::support
