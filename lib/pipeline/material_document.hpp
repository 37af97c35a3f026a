#pragma once

// The material's part of manifest.json.

#include "pipeline/json.hpp"
#include "shader/bundle.hpp"

namespace terrabake {

[[nodiscard]] Json material_json(const BuildSettings& settings, const Material& material, const UvMapping& mapping,
                                 const ShaderBody& body);

} // namespace terrabake
