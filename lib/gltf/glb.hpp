#pragma once

#include "base/spool.hpp"
#include "gltf/encode.hpp"

#include <nlohmann/json_fwd.hpp>

#include <functional>

namespace terrabake {

constexpr const char* meshopt_extension = "EXT_meshopt_compression";
constexpr const char* packed_extension = "TERRABAKE_packed";

/// glTF's numbers, in the order of `Component`.
inline constexpr auto component_types = std::to_array({5121, 5123, 5125, 5126, 5120});

/// Throws a write error that points to --split if a GLB named `name` cannot be this long.
void check_glb_size(const std::filesystem::path& name, std::uint64_t bytes);

/// Of any document, whose buffer is a multiple of four bytes.
[[nodiscard]] Bytes glb_of(std::string json, ByteView buffer);

/// The base colour of the glTF's own material. With neither a JPEG nor its address, that is `plain`.
struct ViewerColour {
    ByteView jpeg{};
    std::string uri{};
    bool repeats = false;
    Double3 plain{0.5, 0.5, 0.5}; ///< in linear light
    bool two_sided = false;
};

/// The document for a buffer that holds the bytes of each chunk and then the JPEG. `extras` are for each chunk's node.
[[nodiscard]] std::string glb_json(std::span<const EncodedChunk> chunks, std::span<const nlohmann::json> extras,
                                   const ViewerColour& colour);

/// The chunks of one file, which need not be in memory together. They are all plain, or all meshopt.
struct GlbChunks {
    std::size_t count = 0;
    /// The chunk without its bytes, and how many those are.
    std::function<std::pair<EncodedChunk, std::uint64_t>(std::size_t index)> describe;
    Content bytes; ///< of all, in order
};

/// A node, with a translation only, and a mesh for each chunk. `take` gets the file, whose JSON waits in the spool if
/// it is long. The result is the offset from which the chunks' own bytes follow each other.
std::uint64_t make_glb(const std::filesystem::path& name, const GlbChunks& chunks, const ViewerColour& colour,
                       Spool& spool, const std::function<void(const Content&)>& take);

std::uint64_t make_glb(const std::filesystem::path& name, std::span<const EncodedChunk> chunks,
                       const ViewerColour& colour, const std::function<void(const Content&)>& take);

} // namespace terrabake
