#pragma once

#include "gltf/encode.hpp"

namespace terrabake {

/// Throws a write error that points to --split if a GLB named `name` cannot be this long.
void check_glb_size(const std::filesystem::path& name, std::uint64_t bytes);

/// The base colour of the glTF's own material. With neither a JPEG nor its address, that is plain gray.
struct ViewerColour {
    ByteView jpeg{};
    std::string uri{};
    bool repeats = false;
};

/// A node, with a translation only, and a mesh for each chunk. The chunks are all compressed, or none is.
void write_glb(const std::filesystem::path& path, std::span<const EncodedChunk> chunks,
               const ViewerColour& colour = {});

} // namespace terrabake
