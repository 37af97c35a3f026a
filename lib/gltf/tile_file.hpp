#pragma once

// The file of one tile, open or packed. docs/formats.md describes both.

#include "gltf/glb.hpp"

namespace terrabake {

/// Water, lava, or a road's texture.
struct EncodedSheet {
    std::string material;
    EncodedChunk mesh;
};

/// All its meshes have one encoding.
struct EncodedTile {
    EncodedChunk ground;
    std::vector<EncodedSheet> sheets{};
};

/// With the ground's and the roads' morph targets to `parent`, which is null for the root. It is packed if its meshes
/// are.
[[nodiscard]] Bytes write_tile_file(const EncodedTile& tile, const EncodedTile* parent, const ViewerColour& colour);

// These throw `std::invalid_argument` or a JSON exception for a malformed file; see `rethrow_for_file`.

/// Exactly what was written, without the morph targets.
[[nodiscard]] EncodedTile read_tile_file(ByteView file);

/// Those of the ground; empty for the root.
[[nodiscard]] MorphTargets read_morph_targets(ByteView file);

/// A packed tile as plain glTF, without its morph targets. Unset for any other GLB.
[[nodiscard]] std::optional<Bytes> unpacked_tile_file(ByteView file);

} // namespace terrabake
