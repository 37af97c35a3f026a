#pragma once

// From a tangent-space normal map, as texture sets have them, to the two channels that a shader reads.

#include "base/image.hpp"
#include "terrabake/look.hpp"

namespace terrabake {

/// The x and y of unit normals, as OpenGL has them. Throws a bad-input error for an image of another kind.
[[nodiscard]] Image8 normals_of(const Image16& image, const LayerSettings& found, std::vector<std::string>& warnings);

} // namespace terrabake
