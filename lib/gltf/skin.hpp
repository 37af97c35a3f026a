#pragma once

// A skinned mesh in the pose that its file stores. All here throw as `read_accessor` does.

#include "gltf/nodes.hpp"
#include "gltf/primitive.hpp"
#include "gltf/scene.hpp"

namespace terrabake {

/// For each joint of a skin, from the mesh's space to the world.
[[nodiscard]] std::vector<Imath::M44d> joint_transforms(const GltfFile& file, std::size_t skin);

/// Moves its positions and normals into the world. The transform of the mesh's own node has no part in that.
void pose(Part& part, const Primitive& primitive, std::span<const Imath::M44d> joints);

} // namespace terrabake
