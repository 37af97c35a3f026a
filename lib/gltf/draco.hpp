#pragma once

// KHR_draco_mesh_compression.

#include "gltf/buffers.hpp"

#include <map>

namespace terrabake {

struct DracoMesh {
    /// By the accessor that each stands for, and as `read_accessor` would give it.
    std::map<std::size_t, std::vector<double>> attributes;
    std::vector<double> indices; ///< of a list of triangles
};

/// Unset if the primitive is not compressed. Throws as `read_accessor` does.
[[nodiscard]] std::optional<DracoMesh> decode_draco(const GltfFile& file, const nlohmann::json& primitive);

} // namespace terrabake
