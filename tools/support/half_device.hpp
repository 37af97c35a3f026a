#pragma once

// Makes software GLES behave like a phone that holds attributes and varyings in half floats.

#include "precision/storage.hpp"
#include "support/draw.hpp"

namespace terrabake::support {

/// Converts the attributes, and rounds the varyings as the fragment shader reads them, which Mesa leaves in float32.
/// The shaders are otherwise the same, as GLSL ES 3.00.
[[nodiscard]] Drawing on_half_device(Drawing drawing, Storage storage);

/// Gives it the UV2 that terrabake is there to avoid: world x and z over the size of a repeat.
[[nodiscard]] Drawing with_world_uvs(Drawing drawing, double detail_size_m);

/// Throws if `text` lacks `from`, so that a change to the shaders cannot go unnoticed.
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

} // namespace terrabake::support
