#pragma once

// Draws an output folder with its own shader, through OpenGL ES 2 with no display.

#include "scatter/tuft.hpp"

#include <map>

namespace terrabake::support {

struct ShaderPair {
    std::string vertex;
    std::string fragment;
};

struct Sampler {
    Image8 image;
    bool repeats = false;
    bool mipmaps = true;
    int slices = 0; ///< of an array
};

/// Chunks under one shader.
struct Drawing {
    std::vector<ChunkMesh> chunks;
    ShaderPair shader;
    std::map<std::string, Sampler> samplers{}; ///< by the uniform's name, like the next
    std::map<std::string, Float3> uniforms{};
    bool wireframe = false;
    bool two_sided = false;
    std::string material{};
    std::vector<std::vector<Tuft>> tufts{}; ///< for each chunk its instances, or empty
};

using Matrix = std::array<float, 16>;

struct View {
    Matrix view_projection{};
    int width = 0;
    int height = 0;
    Float3 eye_m{};
    Float3 sky{};
    float time_s = 0;
};

/// With the manifest's textures and uniforms. `shader` is the name of both stages in shaders/gles. Chunks that name
/// a material of their own are left to `load_landscape`.
[[nodiscard]] Drawing load_drawing(const std::filesystem::path& folder, const std::string& glb = "terrain.glb",
                                   const std::string& shader = "terrain");

/// One of the manifest's materials, with its meshes if the output has any.
[[nodiscard]] Drawing load_material(const std::filesystem::path& folder, const std::string& name, bool es3 = false,
                                    const std::string& glb = "terrain.glb");

/// The cliffs, the grass and the liquids, as far as there are any.
[[nodiscard]] std::vector<Drawing> load_landscape(const std::filesystem::path& folder, bool es3 = false,
                                                  const std::string& glb = "terrain.glb");

/// With the bundle's own encoder. Each actor is its x and z, and those of the start of its trail.
void set_actors(Drawing& drawing, const std::filesystem::path& folder, std::span<const std::array<double, 4>> actors);

/// Moves the tints, or the shift of water or grass, by this share of the way to the palette's.
void use_palette(Drawing& drawing, const std::filesystem::path& folder, const std::string& name, float share = 1);

/// Throws with the compiler's log if a shader is refused.
void compile(std::span<const ShaderPair> shaders);

/// Straight down on a rectangle of the plan, with +X to the right and +Z down the picture.
[[nodiscard]] Matrix from_above(Interval x_m, Interval z_m);

[[nodiscard]] Matrix in_perspective(const Float3& eye_m, const Float3& target_m, float fov_y_degrees, float aspect);

/// RGB. Each drawing is blended over those before it. Throws with the compiler's log if a shader is refused.
[[nodiscard]] Image8 draw(std::span<const Drawing> drawings, const View& view);

} // namespace terrabake::support
