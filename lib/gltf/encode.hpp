#pragma once

#include "base/file.hpp"
#include "mesh/attributes.hpp"

namespace terrabake {

enum class Component { u8_normalized, u16, u32, f32, i8_normalized };

/// What meshopt's decoder does to the values last.
enum class Filter { none, exponential, octahedral };

/// One accessor's data within a chunk's bytes.
struct Stream {
    std::string name; ///< of the attribute, as glTF has it; empty for the indices
    Component component = Component::f32;
    std::size_t width = 1; ///< components in an element
    std::size_t count = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
    Filter filter = Filter::none;
};

/// The bytes of an element, once decoded.
[[nodiscard]] inline std::size_t stride_of(const Stream& stream) {
    // glTF pads an element to four bytes.
    if (stream.component == Component::i8_normalized) {
        return 4;
    }
    return stream.width * (stream.component == Component::u8_normalized ? 1
                           : stream.component == Component::u16         ? 2
                                                                        : 4);
}

/// A chunk as it lies in a GLB's buffer.
struct EncodedChunk {
    std::string name;
    Double3 origin_m{};
    Box local_bounds_m;
    std::vector<Stream> attributes; ///< the positions first
    std::vector<Stream> instance_attributes;
    Stream indices;
    bool compressed = false;
    Bytes bytes; ///< a multiple of four
    std::optional<GroundCounts> ground{};
};

/// Drops the bits of splat UVs that nobody can see and that would not compress.
void round_for_compression(ChunkMesh& mesh, double splat_uv_step);

/// Gives the triangles and vertices the order that compresses best, at a small cost to the GPU's vertex cache.
void order_for_compression(ChunkMesh& mesh);

/// Decoding gives back exactly the mesh's values, but for compressed normals, which turn by up to a
/// degree. Indices take 16 bits where they fit. `float_colours` is for Godot 3, which reads a byte of 255 as 255.0.
[[nodiscard]] EncodedChunk encode_chunk(const ChunkMesh& mesh, bool compress, bool float_colours = false);

/// For EXT_mesh_gpu_instancing, to a chunk that is not compressed.
void add_instances(EncodedChunk& chunk, const std::string& attribute, ByteView floats, std::size_t width);

/// Only the positions and the indices, without any skirts. `bytes` stand in for the chunk's own.
[[nodiscard]] ChunkMesh decode_surface(const EncodedChunk& chunk, const Bytes& bytes);

} // namespace terrabake
