#pragma once

// The one body of shading code, cut down to what a material uses.

#include "material/material.hpp"
#include "mesh/attributes.hpp"
#include "shader/template.hpp"

namespace terrabake {

struct Uniform {
    std::string name;
    Rgb value{};
};

struct ShaderBody {
    Fields fields; ///< with both stages as VERTEX and FRAGMENT, and lists of what a wrapper must declare
    std::vector<Uniform> uniforms;
    int texture_fetches = 0;
};

[[nodiscard]] ShaderBody make_body(const BuildSettings& settings, const Heightfield& field, const Material& material,
                                   const UvMapping& mapping);

} // namespace terrabake
