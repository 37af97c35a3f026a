#pragma once

// One instance of grass. docs/formats.md describes the file; a change needs a new version.

#include "gltf/encode.hpp"
#include "settings/looks.hpp"

namespace terrabake {

constexpr std::array<char, 8> grass_header{'T', 'B', 'G', 'R', 1, 0, 0, 0};

/// Each number is a fraction of its type's range.
struct Tuft {
    std::array<std::uint16_t, 3> root{}; ///< in a box about the chunk's origin
    std::uint8_t rank = 0;               ///< the root of how far into its chunk's list it comes, rounded up
    std::uint8_t turn = 0;               ///< the way that it leans, from +X towards +Z
    std::uint8_t height = 0;
    std::uint8_t lean = 0;
    std::uint8_t tint = 0;
    std::uint8_t light = 0; ///< or x and z of the ground's normal, as eighths plus 7, in four bits each
};
static_assert(sizeof(Tuft) == 12);

/// From the chunk's origin.
[[nodiscard]] inline Double3 root_m(const Tuft& tuft, const Double3& box_m) {
    const auto along = [&](int axis) { return (tuft.root[axis] / 65535.0 - 0.5) * box_m[axis]; };
    return {along(0), along(1), along(2)};
}

/// A fan of blades, each one triangle, that is 1 tall. The first UV is a number from 0 to 1 for each blade.
[[nodiscard]] ChunkMesh tuft_mesh(int blades);

/// The tuft's mesh, with the attributes of EXT_mesh_gpu_instancing.
[[nodiscard]] EncodedChunk instanced_chunk(ChunkMesh mesh, const std::string& name, const Double3& origin_m,
                                           std::span<const Tuft> tufts, const Double3& box_m,
                                           const GrassSettings& grass);

} // namespace terrabake
