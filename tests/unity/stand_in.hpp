#pragma once

// Unity cannot be run in a test. This does to the data what glTFast and Unity's texture importer are known to do, and
// takes the HLSL through glslang and SPIRV-Cross to GLES.

#include "support/draw.hpp"

namespace terrabake::tests {

/// `folder` is the output that the drawing came from. The picture should stay the same.
void put_in_unity(support::Drawing& drawing, support::View& view, const std::filesystem::path& folder);

} // namespace terrabake::tests
