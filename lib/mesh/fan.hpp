#pragma once

// What the searches for a better fan share.

#include "mesh/fit.hpp"
#include "mesh/triangulation.hpp"

namespace terrabake {

/// The same sequence in every chunk, so that a mesh depends on nothing else.
struct Jitter {
    std::uint32_t state = 1;
};

/// From -1 to 1.
[[nodiscard]] inline double jitter(Jitter& random) {
    random.state = random.state * 1664525U + 1013904223U;
    return static_cast<std::int32_t>(random.state) * 0x1p-31;
}

/// Adds the rim of a point's fan, less the triangles that it shares with the point `skip`.
inline void add_rim(const Triangulation& mesh, std::vector<RimEdge>& rim, int point, int skip = -1) {
    for_each_spoke(mesh, point, [&](int edge) {
        const int from = mesh.start[next(edge)];
        const int to = mesh.start[previous(edge)];
        if (from != skip && to != skip) {
            rim.push_back({&mesh.points[from], &mesh.points[to]});
        }
    });
}

/// A step may make no sliver, unless there is a worse one at this point already.
[[nodiscard]] inline double least_shape(const Triangulation& mesh, int point) {
    double least = sliver_shape;
    for_each_spoke(mesh, point, [&](int edge) {
        least = std::min(least, shape(mesh.points[point], start_of(mesh, next(edge)), start_of(mesh, previous(edge))));
    });
    return least;
}

} // namespace terrabake
