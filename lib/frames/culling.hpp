#pragma once

// The volumes that the engines cull against: the camera's, and that of each shadow map. All are about the eye.

#include "base/geometry.hpp"
#include "terrabake/look.hpp"
#include "terrabake/report.hpp"

namespace terrabake {

constexpr double tan_half_fov_y = 1 / std::numbers::sqrt3;

struct Plane {
    Double3 inward{};
    double offset_m = 0;
};

/// What lies within all of its planes.
using Frustum = std::vector<Plane>;

/// A box or a sphere; the other has no size.
struct CullBounds {
    Double3 centre_m{};
    Double3 half_m{};
    double radius_m = 0;
};

struct SunShadows {
    Double3 towards_sun{};
    double distance_m = 0;
    int cascades = 0;
};

[[nodiscard]] Frustum view_frustum(const Double3& ahead, double view_distance_m);

/// One for each shadow map that the engine draws.
[[nodiscard]] std::vector<Frustum> shadow_frustums(Engine engine, const Double3& ahead, double view_distance_m,
                                                   const SunShadows& shadows);

/// Plane by plane, as the engines do, which keeps a few volumes that lie just outside a corner.
[[nodiscard]] bool meets(const Frustum& frustum, const CullBounds& bounds);

} // namespace terrabake
