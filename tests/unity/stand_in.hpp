#pragma once

// Unity cannot be run in a test. This does to the data what glTFast and Unity's texture importer are known to do, and
// takes the HLSL through glslang and SPIRV-Cross to GLES.

#include "support/draw.hpp"

namespace terrabake::tests {

/// Negates x, flips v, and turns the images upside down.
void flip_as_imported(support::Drawing& drawing);

/// `depth_normals` asks for that pass of URP.
[[nodiscard]] support::ShaderPair unity_shader(const std::filesystem::path& folder, std::string material,
                                               bool depth_normals = false);

/// `folder` is the output that the drawings came from. The picture should stay the same. Grass keeps its own shader,
/// since there is no stand-in for Unity's instancing.
void put_in_unity(std::span<support::Drawing> drawings, support::View& view, const std::filesystem::path& folder);

} // namespace terrabake::tests
