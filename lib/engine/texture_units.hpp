#pragma once

// A shader's textures and its engine's own share the GPU's texture units.

#include "shader/shader.hpp"

namespace terrabake {

/// One for each engine in which some shader would have too few.
[[nodiscard]] std::vector<std::string> texture_unit_warnings(std::span<const Shader> shaders,
                                                             const std::set<Engine>& engines);

} // namespace terrabake
