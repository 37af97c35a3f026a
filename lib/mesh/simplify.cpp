#include "mesh/simplify.hpp"

#include "mesh/decimate.hpp"
#include "mesh/refine.hpp"

namespace terrabake {
namespace {

Triangulation triangulate_outline(const Patch& patch, const ChunkOutline& outline) {
    const std::array across_m{patch.extent_z_m.low, patch.extent_z_m.high, patch.extent_x_m.low, patch.extent_x_m.high};
    const auto point_on = [&](int side, const BorderVertex& vertex) {
        const double y_m = vertex.height_m - patch.origin_m[1];
        return side < 2 ? make_point(patch, vertex.along_m, y_m, across_m[side])
                        : make_point(patch, across_m[side], y_m, vertex.along_m);
    };
    const Border& near = *outline.sides[0];
    const Border& far = *outline.sides[1];
    Triangulation mesh = make_rectangle(
        {point_on(0, near.front()), point_on(0, near.back()), point_on(1, far.back()), point_on(1, far.front())});
    int last = 0;
    for (int side = 0; side < 4; ++side) {
        const Border& border = *outline.sides[side];
        for (std::size_t i = 1; i + 1 < border.size(); ++i) {
            const Point point = point_on(side, border[i]);
            last = insert(mesh, locate(mesh, triangle_of(mesh.edge_from[last]), point), point);
        }
    }
    mesh.border_points = static_cast<int>(mesh.points.size());
    return mesh;
}

Surface to_surface(const Triangulation& mesh) {
    Surface surface;
    std::vector<std::uint32_t> number(mesh.points.size());
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
        if (mesh.edge_from[i] != no_edge) {
            number[i] = static_cast<std::uint32_t>(surface.positions.size());
            surface.positions.push_back({mesh.points[i].x_m, mesh.points[i].y_m, mesh.points[i].z_m});
        }
    }
    surface.indices.reserve(6 * surface.positions.size());
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        if (!is_removed(mesh, triangle)) {
            // Positive area on the (x, z) plan is clockwise from above, and glTF's front is anticlockwise.
            for (const int corner : {0, 2, 1}) {
                surface.indices.push_back(number[mesh.start[first_edge(triangle) + corner]]);
            }
        }
    }
    return surface;
}

} // namespace

Surface simplify_chunk(const Heightfield& field, const ChunkGrid& grid, const ChunkOutline& outline,
                       const Tolerance& tolerance, Effort effort) {
    Patch patch = make_patch(field, grid, outline.id, tolerance);
    Triangulation mesh = triangulate_outline(patch, outline);
    refine(mesh, patch);
    if (effort != Effort::fast) {
        decimate(mesh, patch, effort);
    }
    return to_surface(mesh);
}

} // namespace terrabake
