#pragma once

// The description of one material's shader. Its code keeps to what GLSL ES 1.00, Godot's language and HLSL share: no
// mod, and every vector in full. It has no pow, and no branch but to cut out a texture of grass. Only a model's and
// one with texture arrays go beyond that, to ES 3. Its colours are the textures' own sRGB values. `textureBias` and
// `textureArray` stand for GLSL's `texture` with a bias, since HLSL has other words for those.

#include "material/material.hpp"
#include "precision/texel_error.hpp"
#include "shader/template.hpp"

#include <memory>

namespace terrabake {

/// What it is drawn on. A prop is the user's own mesh, and a model is one that is scattered.
enum class Geometry { chunk, prop, tuft, model };

/// The last four are an instance's. A tuft has its root, its rank and turn, and its height, lean, tint and light. A
/// model has the four bytes that thin it.
enum class Attribute { position, normal, splat_uv, detail_uv, colour, tuft_root, tuft_form, tuft_look, instance_far };

/// What an engine works out for the vertex stage: `u_chunk_origin` and `u_eye` in the terrain's own space, and `hour`,
/// which runs from 0 to 1.
enum class Global { chunk_origin, eye, hour };

enum class ShaderStage { vertex, fragment };

struct Varying {
    int width = 1;
    bool high_precision = false;
};

struct Uniform {
    Rgb value{};
    std::set<ShaderStage> stages{};
};

struct ShaderTexture {
    std::string file;
    bool repeats = false;
    bool nearest = false;
    bool anisotropic = false;
    std::set<ShaderStage> stages{};
    bool is_array = false;
};

struct Fetch {
    ShaderStage stage = ShaderStage::fragment;
    std::optional<UvPath> path; ///< unset where no budget holds its UV
};

/// What the fragment stage has worked out, each as the name of a value, or empty.
struct MaterialSurface {
    std::string colour{};   ///< which light multiplies
    std::string emission{}; ///< which it does not
    std::string opacity{};  ///< empty unless the material blends
    std::string normal{};
    std::string sun{};       ///< in the place of a normal, its product with the sun's direction
    std::string shade{};     ///< baked light
    std::string sheen{};     ///< how much of the sky it takes on at grazing angles
    std::string roughness{}; ///< from 0 to 1; empty unless a map gives it
    std::string metallic{};  ///< likewise; empty for none
    std::string occlusion{}; ///< the fraction of the sky that it sees, if that is baked
    std::string mirror{};    ///< in the place of a sheen, how much of the sky it reflects by its normal
    std::string glint{};     ///< and how much of the sun
    std::string sunlit{};    ///< the fraction of the sun that the hills leave; empty without a horizon
};

struct Shader {
    std::string name;
    Geometry geometry = Geometry::chunk;
    bool two_sided = false;
    bool derivatives = false;
    bool liquid = false;      ///< or a flame or cloud
    bool takes_light = false; ///< and fog, from the engine
    bool is_matte = false;    ///< it takes that light without highlights
    /// Also in an engine whose floats are whole by default. Its UVs stay whole there, which costs nothing.
    bool half_precision = false;

    std::set<Attribute> attributes{};
    std::set<Global> globals{};
    std::map<std::string, Varying> varyings{}; ///< by name, like the next two
    std::map<std::string, Uniform> uniforms{};
    std::map<std::string, ShaderTexture> samplers{};
    std::vector<Fetch> fetches{};

    std::string vertex{};
    std::string position = "a_position"; ///< where the vertex stage leaves the vertex
    std::string hook{};                  ///< the user's functions, which `fragment` calls
    std::string fragment{};
    MaterialSurface surface{};

    /// The same material with its surface left for an engine to light, if that is asked for. It needs no uniform and no
    /// texture that this one lacks.
    std::shared_ptr<const Shader> for_engine{};
};

/// What an engine with lights of its own draws.
[[nodiscard]] inline const Shader& in_engine(const Shader& shader) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller passes a temporary
    return shader.for_engine ? *shader.for_engine : shader;
}

[[nodiscard]] std::string glsl_type(int width);

void use(Shader& shader, std::initializer_list<Attribute> attributes, std::initializer_list<Global> globals = {});

/// Declares it and, unless that was done before, has the vertex stage give it `value`. Returns its name.
std::string add_varying(Shader& shader, const std::string& name, Varying varying, const std::string& value = "");

/// Passes the mesh's normal to the fragment stage, and returns its name there.
std::string add_mesh_normal(Shader& shader);

/// Returns its name.
std::string add_uniform(Shader& shader, const std::string& name, const Rgb& value,
                        ShaderStage stage = ShaderStage::fragment);

/// Declares a fetch whose code the caller writes, and returns the sampler's name.
std::string add_sampler(Shader& shader, const Texture& texture, std::optional<UvPath> path = {},
                        ShaderStage stage = ShaderStage::fragment);

/// Declares a fetch, and returns its code. The path's texels are taken from the texture.
[[nodiscard]] std::string add_fetch(Shader& shader, const Texture& texture, const std::string& uv,
                                    std::optional<UvPath> path = {}, ShaderStage stage = ShaderStage::fragment);

[[nodiscard]] bool needs_es3(const Shader& shader);

/// For each pixel. One in a loop counts once.
[[nodiscard]] int fragment_fetches(const Shader& shader);

/// What the texel-error model needs to know of the fetches.
[[nodiscard]] std::vector<UvPath> uv_paths(const Shader& shader);

} // namespace terrabake
