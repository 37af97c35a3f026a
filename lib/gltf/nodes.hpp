#pragma once

// The tree of a glTF document's nodes. All here throw as those of buffers.hpp do.

#include "base/geometry.hpp"
#include "gltf/buffers.hpp"

#include <Imath/ImathMatrix.h>

namespace terrabake {

struct PlacedNode {
    int index = 0;
    Imath::M44d world{};
};

/// From the node's own space to its parent's.
[[nodiscard]] Imath::M44d transform_of(const nlohmann::json& node);

/// As a `Part` has them.
[[nodiscard]] std::array<Double3, 4> axes_of(const Imath::M44d& world);

void require_moderate(const Imath::M44d& world);

/// The list of nodes under that key, which may be absent.
[[nodiscard]] std::vector<int> nodes_in(const nlohmann::json& object, const char* key);

/// The default scene's, or with no scene every node that has no parent.
[[nodiscard]] std::vector<int> roots_of(const GltfFile& file);

} // namespace terrabake
