#pragma once

// scatter/modelN.glb. docs/formats.md describes it.

#include "model/source.hpp"

namespace terrabake {

/// A node with one mesh and no transform.
struct ModelNode {
    std::string name;
    ModelMesh mesh;
    Float2 range_m{}; ///< every vertex has it as its second UV, which tells the shader between which distances to draw
};

/// Plain glTF 2.0 that requires no extension. It links to its images: `uris` has one for each texture, and the
/// materials keep their names.
[[nodiscard]] Bytes write_model_file(std::span<const ModelNode> nodes, std::span<const ModelMaterial> materials,
                                     std::span<const ModelTexture> textures, std::span<const std::string> uris,
                                     const std::string& copyright);

} // namespace terrabake
