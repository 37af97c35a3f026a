#include "gltf/encode.hpp"

#include "mesh/lattice.hpp"

#include <meshoptimizer.h>

#include <cstring>
#include <mutex>

namespace terrabake {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's buffers are little-endian");

Stream append(Bytes& bytes, Stream stream, ByteView data) {
    stream.offset = bytes.size();
    stream.size = data.size();
    bytes.resize((stream.offset + stream.size + 3) / 4 * 4);
    std::memcpy(&bytes[stream.offset], data.data(), data.size());
    return stream;
}

Bytes compress_vertices(const void* data, const Stream& stream) {
    Bytes packed(meshopt_encodeVertexBufferBound(stream.count, stream.stride));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), data, stream.count, stream.stride));
    return packed;
}

/// Each value as a signed 24-bit multiple of one power of two for its component, which is the exponential filter's
/// layout. Empty if that would change any value.
template <std::size_t Width>
std::vector<std::uint32_t> as_multiples(const std::vector<std::array<float, Width>>& values) {
    std::vector<std::uint32_t> words(values.size() * Width);
    for (std::size_t component = 0; component < Width; ++component) {
        int exponent = 0;
        double per_step = 1;
        for (const auto& value : values) {
            for (; round_to(value[component] * per_step, 1) != value[component] * per_step && exponent > -64;
                 --exponent) {
                per_step *= 2;
            }
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double multiple = values[i][component] * per_step;
            if (std::abs(multiple) >= 0x1p23 || round_to(multiple, 1) != multiple) {
                return {};
            }
            words[i * Width + component] = static_cast<std::uint32_t>(exponent) << 24U |
                                           (static_cast<std::uint32_t>(static_cast<int>(multiple)) & 0xFFFFFFU);
        }
    }
    return words;
}

template <typename Value>
Stream append_attribute(Bytes& bytes, const std::vector<Value>& values, bool compress) {
    Stream stream{values.size(), sizeof(Value)};
    if (!compress) {
        return append(bytes, stream, bytes_of(values));
    }
    const Bytes floats = compress_vertices(values.data(), stream);
    const std::vector<std::uint32_t> words = as_multiples(values);
    const Bytes multiples = words.empty() ? floats : compress_vertices(words.data(), stream);
    stream.exponential = multiples.size() < floats.size();
    return append(bytes, stream, bytes_of(stream.exponential ? multiples : floats));
}

Stream append_colours(Bytes& bytes, const std::vector<Rgba8>& colours, bool compress, bool as_floats) {
    if (as_floats) {
        std::vector<std::array<float, 4>> shares(colours.size());
        for (std::size_t i = 0; i < 4 * colours.size(); ++i) {
            shares[i / 4][i % 4] = static_cast<float>(colours[i / 4][i % 4]) / 255;
        }
        return append_attribute(bytes, shares, compress);
    }
    const Stream stream{colours.size(), sizeof(Rgba8)};
    const Bytes packed = compress ? compress_vertices(colours.data(), stream) : Bytes();
    return append(bytes, stream, compress ? bytes_of(packed) : bytes_of(colours));
}

Stream append_indices(Bytes& bytes, const ChunkMesh& mesh, bool compress) {
    // The index 65535 restarts a strip, so glTF forbids it.
    const bool narrow = mesh.positions.size() <= 65535;
    const Stream stream{mesh.indices.size(), narrow ? 2U : 4U};
    if (compress) {
        Bytes packed(meshopt_encodeIndexBufferBound(stream.count, mesh.positions.size()));
        packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), mesh.indices.data(), stream.count));
        return append(bytes, stream, bytes_of(packed));
    }
    if (narrow) {
        return append(bytes, stream, bytes_of(std::vector<std::uint16_t>(mesh.indices.begin(), mesh.indices.end())));
    }
    return append(bytes, stream, bytes_of(mesh.indices));
}

} // namespace

void round_for_compression(ChunkMesh& mesh, std::array<int, 2> splat_texels) {
    // A normal turns by 0.05 degrees at most.
    for (Float3& normal : mesh.normals) {
        for (float& value : normal) {
            value = static_cast<float>(round_to(value, 0x1p-10));
        }
    }
    // The splat UV moves by 1/32 of a texel at most.
    const double step = floor_power_of_two(1.0 / 16 / std::max({splat_texels[0], splat_texels[1], 1024}));
    for (Float2& uv : mesh.splat_uvs) {
        uv = {static_cast<float>(round_to(uv[0], step)), static_cast<float>(round_to(uv[1], step))};
    }
}

EncodedChunk encode_chunk(const ChunkMesh& mesh, bool compress, bool float_colours) {
    // EXT_meshopt_compression is defined on these versions, whatever the library's defaults are.
    static std::once_flag versions;
    std::call_once(versions, [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
    });
    EncodedChunk chunk{mesh.name, mesh.origin_m, bounds_of(mesh.positions), {}, {}, compress, {}};
    if (!compress) {
        chunk.bytes.reserve(mesh.positions.size() * 2 * (sizeof(Float3) + sizeof(Float2)) + mesh.indices.size() * 2 +
                            2);
    }
    chunk.attributes = {{"POSITION", append_attribute(chunk.bytes, mesh.positions, compress)},
                        {"NORMAL", append_attribute(chunk.bytes, mesh.normals, compress)},
                        {"TEXCOORD_0", append_attribute(chunk.bytes, mesh.splat_uvs, compress)}};
    if (!mesh.uv2s.empty()) {
        chunk.attributes.emplace_back("TEXCOORD_1", append_attribute(chunk.bytes, mesh.uv2s, compress));
    }
    if (!mesh.colours.empty()) {
        chunk.attributes.emplace_back("COLOR_0", append_colours(chunk.bytes, mesh.colours, compress, float_colours));
    }
    chunk.indices = append_indices(chunk.bytes, mesh, compress);
    return chunk;
}

void add_instances(EncodedChunk& chunk, const std::string& attribute, ByteView values, std::size_t count) {
    chunk.attributes.emplace_back(attribute, append(chunk.bytes, {count, values.size() / count}, values));
}

ChunkMesh decode_surface(const EncodedChunk& chunk, const Bytes& bytes) {
    const Stream& vertices = chunk.attributes.front().second;
    const Stream& indices = chunk.indices;
    ChunkMesh mesh;
    mesh.positions.resize(vertices.count);
    mesh.indices.resize(indices.count);
    if (!chunk.compressed) {
        std::memcpy(mesh.positions.data(), &bytes[vertices.offset], vertices.size);
        for (std::size_t i = 0; i < indices.count; ++i) {
            std::memcpy(&mesh.indices[i], &bytes[indices.offset + i * indices.stride], indices.stride);
        }
        return mesh;
    }
    meshopt_decodeVertexBuffer(mesh.positions.data(), vertices.count, vertices.stride, &bytes[vertices.offset],
                               vertices.size);
    meshopt_decodeIndexBuffer(mesh.indices.data(), indices.count, &bytes[indices.offset], indices.size);
    if (vertices.exponential) {
        meshopt_decodeFilterExp(mesh.positions.data(), vertices.count, vertices.stride);
    }
    return mesh;
}

} // namespace terrabake
