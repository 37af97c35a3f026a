#pragma once

#include "material/material.hpp"
#include "mesh/attributes.hpp"
#include "shader/template.hpp"

namespace terrabake {

[[nodiscard]] inline std::string tint_uniform(std::size_t layer) {
    return "u_tint" + std::to_string(layer + 1);
}

/// The fields that say how the layers are tiled, fetched, weighed and tinted.
void add_blend(Fields& fields, const BuildSettings& settings, const Material& material, const UvMapping& mapping);

} // namespace terrabake
