#pragma once

// What each node of an artist's file is for, by the names that Blender, Godot, Unity and Unreal go by.

#include "gltf/nodes.hpp"

namespace terrabake {

enum class Collides {
    no,
    as_mesh,
    as_hull,
    as_hulls, ///< one for each loose piece
};

struct NodeRole {
    PlacedNode node;
    bool drawn = true;
    std::optional<int> level{}; ///< from 0 and without gaps; unset for a node of every level
    Collides collides = Collides::no;
};

/// Of the nodes with a mesh that is drawn or collides. Throws as `read_accessor` does.
[[nodiscard]] std::vector<NodeRole> node_roles(const GltfFile& file);

} // namespace terrabake
