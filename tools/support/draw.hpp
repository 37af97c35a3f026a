#pragma once

// Draws an output folder with its own shader, through OpenGL ES 2 with no display.

#include "mesh/attributes.hpp"
#include "shader/shader.hpp"

namespace terrabake::support {

/// Chunks under one shader.
struct Drawing {
    std::vector<ChunkMesh> chunks;
    ShaderPair shader;
    Image16 splat{};  ///< empty without layers
    Image16 layers{}; ///< empty without layers
    bool wireframe = false;
    bool splat_repeats = false;
};

using Matrix = std::array<float, 16>;

struct View {
    Matrix view_projection{};
    int width = 0;
    int height = 0;
    Float3 sun{0, 1, 0}; ///< towards the sun, of unit length
    Float3 sky{};
};

[[nodiscard]] Drawing load_drawing(const std::filesystem::path& folder, const std::string& glb = "terrain.glb");

/// Straight down on a rectangle of the plan, with +X to the right and +Z down the picture.
[[nodiscard]] Matrix from_above(Interval x_m, Interval z_m);

[[nodiscard]] Matrix in_perspective(const Float3& eye_m, const Float3& target_m, float fov_y_degrees, float aspect);

/// RGB. Each drawing is blended over those before it. Throws with the compiler's log if a shader is refused.
[[nodiscard]] Image8 draw(std::span<const Drawing> drawings, const View& view);

} // namespace terrabake::support
