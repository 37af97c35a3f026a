#pragma once

// An export as a dedicated server swaps every imported mesh for an empty one, so the scripts of Godot 4 take the finest
// ground from files of their own. Tiles need none, since they are not imported.

#include "gltf/encode.hpp"

namespace terrabake {

[[nodiscard]] inline std::string godot_ground_file(const std::string& chunk_name) {
    return "ground/" + chunk_name + ".res";
}

/// The resource that ground.gd reads, of a chunk that is not compressed. `bytes` stand in for the chunk's own.
[[nodiscard]] std::string godot_ground(const EncodedChunk& chunk, const Bytes& bytes);

} // namespace terrabake
