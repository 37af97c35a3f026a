#pragma once

#include "material/material.hpp"
#include "mesh/attributes.hpp"

#include <string>

namespace terrabake {

struct ShaderPair {
    std::string vertex;
    std::string fragment;
};

/// GLSL ES 1.00 with the material's constants in it, and nothing that the material does not use.
[[nodiscard]] ShaderPair gles_shader(const Material& material, const UvMapping& mapping, Uv2 uv2);

} // namespace terrabake
