#pragma once

#include "shader/body.hpp"

namespace terrabake {

/// The terrain's first, and then one for each part of the landscape that is asked for.
[[nodiscard]] std::vector<ShaderBody> make_bodies(const BuildSettings& settings, const Heightfield& field,
                                                  const ChunkGrid& grid, const Material& material,
                                                  const UvMapping& mapping);

} // namespace terrabake
