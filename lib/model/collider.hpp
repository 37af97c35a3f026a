#pragma once

// What stops bodies at a model, in its own space and at a scale of 1.

#include "model/source.hpp"
#include "terrabake/landscape.hpp"

namespace terrabake {

/// All but `mesh` are convex and closed.
enum class ColliderShape : std::uint8_t { cylinder, box, hull, mesh };

inline constexpr auto collider_shape_names = std::to_array({"cylinder", "box", "hull", "mesh"});

/// A hull then has at most 124 triangles, and Unity takes 255.
constexpr int most_hull_points = 64;

/// An engine makes both its shape and its faces for navigation from this.
struct Collider {
    ColliderShape shape = ColliderShape::mesh;
    std::vector<Float3> points{};
    std::vector<std::uint32_t> triangles{}; ///< three indices each, anticlockwise from outside
};

/// None if nothing is to stop bodies. Throws a bad-input error if the model lacks what the settings ask for.
[[nodiscard]] std::vector<Collider> colliders_of(const ScatterSettings& settings, const ModelSource& model);

} // namespace terrabake
