#pragma once

// From the primitives of a file to the parts of a model.

#include "gltf/scene.hpp"
#include "model/source.hpp"

namespace terrabake {

/// In the space of the scene, with only the vertices that it uses. It has normals, and flat ones where it had none.
[[nodiscard]] ModelPart placed_part(const Part& part, int material);

/// To the mesh's part of the same material, or as a new one.
void add_to_mesh(ModelMesh& mesh, const ModelPart& part);

/// With a vertex of its own for each corner.
[[nodiscard]] ModelPart unwelded(const ModelPart& part);

/// With one vertex for all that are equal, in the order that the triangles first use them.
[[nodiscard]] ModelPart welded(const ModelPart& part);

/// One, or with `by_piece` one for each group of triangles that touch.
[[nodiscard]] std::vector<CollisionMesh> collision_meshes(const ModelPart& part, bool convex, bool by_piece);

[[nodiscard]] Box bounds_of_mesh(const ModelMesh& mesh);

} // namespace terrabake
