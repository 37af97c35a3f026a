#include "mesh/triangulation.hpp"

#include <cassert>

namespace terrabake {
namespace {

void link(Triangulation& mesh, int edge, int other) {
    if (edge != no_edge) {
        mesh.twin[edge] = other;
    }
    if (other != no_edge) {
        mesh.twin[other] = edge;
    }
}

void set_corners(Triangulation& mesh, int edge, int a, int b, int c) {
    mesh.start[edge] = a;
    mesh.start[next(edge)] = b;
    mesh.start[previous(edge)] = c;
    mesh.edge_from[a] = edge;
    mesh.edge_from[b] = next(edge);
    mesh.edge_from[c] = previous(edge);
}

int add_triangle(Triangulation& mesh, int a, int b, int c) {
    const int edge = static_cast<int>(mesh.start.size());
    for (int slot = 0; slot < 4; ++slot) {
        mesh.start.push_back(0);
        mesh.twin.push_back(no_edge);
    }
    set_corners(mesh, edge, a, b, c);
    return edge;
}

void remove_triangle(Triangulation& mesh, int edge) {
    mesh.start[first_edge(triangle_of(edge))] = -1;
}

bool in_circle(const Point& a, const Point& b, const Point& c, const Point& p) {
    const double ax = double{a.x_m} - p.x_m;
    const double az = double{a.z_m} - p.z_m;
    const double bx = double{b.x_m} - p.x_m;
    const double bz = double{b.z_m} - p.z_m;
    const double cx = double{c.x_m} - p.x_m;
    const double cz = double{c.z_m} - p.z_m;
    return (ax * ax + az * az) * (bx * cz - bz * cx) + (bx * bx + bz * bz) * (cx * az - cz * ax) +
               (cx * cx + cz * cz) * (ax * bz - az * bx) >
           0;
}

/// `edge` faces a new point across its triangle. Each flip gives that point one more edge, so this ends even where
/// rounding decides the circle test; the exact area tests keep the mesh sound.
void legalize(Triangulation& mesh, int edge,
              bool forced = false) { // NOLINT(misc-no-recursion): as deep as the point's degree
    const int other = mesh.twin[edge];
    if (other == no_edge || (!forced && is_fixed(mesh, edge))) {
        return;
    }
    const auto [a, b, added, across] = quad_around(mesh, edge);
    if (forced ||
        (in_circle(a, b, added, across) && doubled_area(a, across, added) > 0 && doubled_area(across, b, added) > 0)) {
        flip(mesh, edge);
        legalize(mesh, edge);
        legalize(mesh, other);
    }
}

} // namespace

Triangulation make_rectangle(const std::array<Point, 4>& corners) {
    Triangulation mesh;
    mesh.points.assign(corners.begin(), corners.end());
    mesh.edge_from.resize(4);
    const int diagonal = add_triangle(mesh, 2, 0, 1);
    link(mesh, diagonal, add_triangle(mesh, 0, 2, 3));
    return mesh;
}

int locate(const Triangulation& mesh, int triangle, const Point& point) {
    // Trying the edges in a changing order gets the walk out of the cycles that a fixed order can fall into.
    for (std::uint32_t shuffle = 0;; shuffle = shuffle * 1664525U + 1013904223U) {
        int edge = first_edge(triangle) + static_cast<int>((shuffle >> 16U) % 3);
        int found = edge;
        for (int side = 0; side < 3 && found != no_edge; ++side, edge = next(edge)) {
            const double area = doubled_area(start_of(mesh, edge), start_of(mesh, next(edge)), point);
            if (area < 0) {
                assert(mesh.twin[edge] != no_edge && "the point is within the outline");
                triangle = triangle_of(mesh.twin[edge]);
                found = no_edge;
            } else if (area == 0) {
                found = edge;
            }
        }
        if (found != no_edge) {
            return found;
        }
    }
}

int split(Triangulation& mesh, int edge, const Point& point) {
    assert(!is_removed(mesh, triangle_of(edge)));
    const int added = static_cast<int>(mesh.points.size());
    mesh.points.push_back(point);
    mesh.edge_from.push_back(no_edge);
    const int a = mesh.start[edge];
    const int b = mesh.start[next(edge)];
    const int c = mesh.start[previous(edge)];
    set_corners(mesh, edge, a, b, added);
    const int second = add_triangle(mesh, b, c, added);
    const int third = add_triangle(mesh, c, a, added);
    link(mesh, second, mesh.twin[next(edge)]);
    link(mesh, third, mesh.twin[previous(edge)]);
    link(mesh, next(second), previous(third));
    link(mesh, next(edge), previous(second));
    link(mesh, next(third), previous(edge));
    return added;
}

int insert(Triangulation& mesh, int edge, const Point& point) {
    const bool on_edge = doubled_area(start_of(mesh, edge), start_of(mesh, next(edge)), point) == 0;
    const int added = split(mesh, edge, point);
    const int second = first_edge(triangle_slots(mesh) - 2);
    const int third = first_edge(triangle_slots(mesh) - 1);
    if (on_edge && mesh.twin[edge] == no_edge) {
        mesh.twin[previous(second)] = mesh.twin[next(third)] = no_edge;
        remove_triangle(mesh, edge);
    } else {
        legalize(mesh, edge, on_edge);
    }
    legalize(mesh, second);
    legalize(mesh, third);
    return added;
}

void flip(Triangulation& mesh, int edge) {
    assert(mesh.twin[edge] != no_edge);
    const int other = mesh.twin[edge];
    const int a = mesh.start[edge];
    const int b = mesh.start[other];
    const int c = mesh.start[previous(edge)];
    const int d = mesh.start[previous(other)];
    const int bc = mesh.twin[next(edge)];
    const int ad = mesh.twin[next(other)];
    const int db = mesh.twin[previous(other)];
    // Both edges go on facing c, which is what `legalize` needs.
    set_corners(mesh, edge, a, d, c);
    set_corners(mesh, other, d, b, c);
    link(mesh, edge, ad);
    link(mesh, other, db);
    link(mesh, next(other), bc);
    link(mesh, next(edge), previous(other));
}

void collapse(Triangulation& mesh, int edge) {
    assert(mesh.start[edge] >= mesh.fixed_points && mesh.twin[edge] != no_edge);
    const int other = mesh.twin[edge];
    const int gone = mesh.start[edge];
    const int kept = mesh.start[other];
    const int left = mesh.twin[previous(edge)]; // from the removed point, so neither is on the border
    const int right = mesh.twin[next(other)];   // to the removed point
    for_each_spoke(mesh, gone, [&](int spoke) { mesh.start[spoke] = kept; });
    link(mesh, left, mesh.twin[next(edge)]);
    link(mesh, right, mesh.twin[previous(other)]);
    mesh.edge_from[gone] = no_edge;
    mesh.edge_from[kept] = left;
    mesh.edge_from[mesh.start[next(left)]] = next(left);
    mesh.edge_from[mesh.start[right]] = right;
    remove_triangle(mesh, edge);
    remove_triangle(mesh, other);
}

bool is_sound(const Triangulation& mesh) {
    for (int edge = 0; edge < first_edge(triangle_slots(mesh)); ++edge) {
        if (edge % 4 == 3 || is_removed(mesh, triangle_of(edge))) {
            continue;
        }
        const int twin = mesh.twin[edge];
        const int leaving = mesh.edge_from[mesh.start[edge]];
        const bool paired = twin == no_edge || (mesh.twin[twin] == edge && mesh.start[twin] == mesh.start[next(edge)]);
        if (!paired || leaving == no_edge || mesh.start[leaving] != mesh.start[edge] ||
            doubled_area(start_of(mesh, edge), start_of(mesh, next(edge)), start_of(mesh, previous(edge))) <= 0) {
            return false;
        }
    }
    return true;
}

} // namespace terrabake
