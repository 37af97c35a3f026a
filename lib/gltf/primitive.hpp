#pragma once

// The vertices and triangles of one primitive, however they are stored. All here throw as `read_accessor` does.

#include "gltf/draco.hpp"

namespace terrabake {

struct Primitive {
    const GltfFile& file;
    const nlohmann::json& json;
    std::vector<double> morph_weights; ///< its node's, or else its mesh's
    std::optional<DracoMesh> draco = decode_draco(file, json);
};

/// Neither points nor lines.
[[nodiscard]] bool has_triangles(const nlohmann::json& primitive);

/// The numbers of an attribute with its morph targets added, all finite. Empty if it has none of that name.
[[nodiscard]] std::vector<double> read_attribute(const Primitive& primitive, const std::string& name,
                                                 std::size_t width);

/// As a list. `mirrored` turns each over.
[[nodiscard]] std::vector<std::uint32_t> read_triangles(const Primitive& primitive, std::size_t vertices,
                                                        bool mirrored);

} // namespace terrabake
