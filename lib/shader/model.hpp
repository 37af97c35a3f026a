#pragma once

// The shaders of a scattered model: one for each of its materials, and one for its impostor.

#include "model/impostor.hpp"
#include "settings/looks.hpp"
#include "shader/shader.hpp"

namespace terrabake {

/// What a model's shaders share.
struct ModelLook {
    const ModelSource& source;
    std::span<const Texture> textures; ///< one for each of the source's, and then the impostor's colours and normals
    Wind wind;
    double sway = 0;     ///< 0 for none
    double square_m = 0; ///< the room that one has where they stand thickest, at a scale of 1
};

/// These give the surface, before any light.
[[nodiscard]] Shader model_surface(const std::string& name, const ModelMaterial& material, bool has_colours,
                                   const ModelLook& look);
[[nodiscard]] Shader impostor_surface(const std::string& name, const Impostor& impostor, const ModelLook& look);

} // namespace terrabake
