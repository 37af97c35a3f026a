#include "model/quadrics.hpp"

#include <Imath/ImathMatrix.h>

namespace terrabake {
namespace {

void add_squared(Quadric& sum, const Imath::V4d& function, double weight) {
    for (int row = 0, index = 0; row < 4; ++row) {
        for (int column = row; column < 4; ++column) {
            sum[index++] += weight * function[row] * function[column];
        }
    }
}

/// That has this gradient, and this value at that point.
Imath::V4d linear_function(const Imath::V3d& gradient, const Imath::V3d& point, double value = 0) {
    return {gradient.x, gradient.y, gradient.z, value - gradient.dot(point)};
}

/// What each corner of a face brings to its wedge, but for the limits of its values.
Wedge wedge_of_face(const ModelSource& model, const FaceMesh& mesh, const ModelFace& face, const ModelPiece& piece,
                    double exposure) {
    const Imath::V3d& first = mesh.points[face.points[0]];
    const Imath::V3d plane = area_vector(mesh.points, face);
    const double size_m = model_size_m(model);
    const Imath::V3d inverse = plane / std::max(2 * plane.length2(), 1e-30);
    const Imath::V3d to_second = (mesh.points[face.points[2]] - first).cross(inverse);
    const Imath::V3d to_third = inverse.cross(mesh.points[face.points[1]] - first);
    Wedge wedge;
    double uv2_per_m2 = 0.1 / (size_m * size_m);
    for (std::size_t k = 0; k < wedge.values.size(); ++k) {
        const double value = face.values[0][k];
        const Imath::V3d gradient = to_second * (face.values[1][k] - value) + to_third * (face.values[2][k] - value);
        wedge.values[k].function = linear_function(gradient, first, value);
        uv2_per_m2 += k < 2 ? gradient.length2() / 2 : 0;
    }
    // A texture that slides moves the outline of a cut-out, but only the pattern on a solid.
    const bool is_outline = piece.is_card && model.materials[face.material].opacity == Opacity::cut_out;
    const double outline_per_m = is_outline ? 1 / std::sqrt(piece.area_m2) : 0.1 / size_m;
    const double shown_m2 = std::max(plane.length() * exposure, 1e-30);
    wedge.weights = {shown_m2 * outline_per_m / uv2_per_m2, shown_m2 * 0.005 * size_m};
    return wedge;
}

bool have_one_wedge(const FaceMesh& mesh, int corner, int other) {
    const ModelFace& a = mesh.faces[corner / 3];
    const ModelFace& b = mesh.faces[other / 3];
    return a.material == b.material && std::ranges::equal(a.values[corner % 3], b.values[other % 3],
                                                          [](float x, float y) { return std::abs(x - y) < 2e-4F; });
}

void gather_wedges(MeshQuadrics& quadrics, const ModelSource& model, const FaceMesh& mesh,
                   std::span<const ModelPiece> pieces, std::span<const double> exposures) {
    std::vector<std::vector<int>> first_corners(mesh.points.size());
    for (int index = 0; index < std::ssize(mesh.faces); ++index) {
        const ModelFace& face = mesh.faces[index];
        Wedge wedge = wedge_of_face(model, mesh, face, pieces[face.piece], exposures[index]);
        for (int k = 0; k < 3; ++k) {
            for (std::size_t which = 0; which < wedge.values.size(); ++which) {
                wedge.values[which].low = wedge.values[which].high = face.values[k][which];
            }
            std::vector<int>& known = first_corners[face.points[k]];
            const auto same =
                std::ranges::find_if(known, [&](int corner) { return have_one_wedge(mesh, corner, 3 * index + k); });
            if (same == known.end()) {
                known.push_back(3 * index + k);
                quadrics.wedge_of_corners.push_back(static_cast<int>(quadrics.wedges.size()));
                quadrics.wedges.push_back(wedge);
            } else {
                const int number = quadrics.wedge_of_corners[*same];
                quadrics.wedge_of_corners.push_back(number);
                add_disagreement(quadrics.of_points[face.points[k]], quadrics.wedges[number], wedge);
                merge_wedge(quadrics.wedges[number], wedge);
            }
        }
    }
}

/// From 0 to 1: how plainly a line shows along a side, where the mesh ends or its paint changes.
double line_strength(const ModelSource& model, const FaceMesh& mesh, const MeshQuadrics& quadrics, int side,
                     int opposite) {
    if (opposite < 0) {
        return 1;
    }
    const auto wedge = [&](int corner, int step) {
        return quadrics.wedge_of_corners[corner / 3 * 3 + (corner + step) % 3];
    };
    if (wedge(side, 0) == wedge(opposite, 1) && wedge(side, 1) == wedge(opposite, 0)) {
        return 0;
    }
    const Imath::V3f a = paint_at(model, mesh.faces[side / 3], {0.33F, 0.33F}).colour;
    const Imath::V3f b = paint_at(model, mesh.faces[opposite / 3], {0.33F, 0.33F}).colour;
    return 0.02 + 0.3 * (a - b).length() / (a.length() + b.length() + 0.01);
}

} // namespace

MeshQuadrics quadrics_of(const ModelSource& model, const FaceMesh& mesh, std::span<const ModelPiece> pieces,
                         std::span<const double> exposures) {
    MeshQuadrics quadrics{std::vector<Quadric>(mesh.points.size()), {}, {}};
    gather_wedges(quadrics, model, mesh, pieces, exposures);
    const std::vector<int> opposites = opposite_sides(mesh);
    for (int side = 0; side < std::ssize(opposites); ++side) {
        const ModelFace& face = mesh.faces[side / 3];
        const std::array ends{face.points[side % 3], face.points[(side + 1) % 3]};
        const Imath::V3d along = mesh.points[ends[1]] - mesh.points[ends[0]];
        const Imath::V3d plane = area_vector(mesh.points, face);
        const Imath::V3d normal = plane.normalized();
        const int opposite = opposites[side];
        // An edge is on the outline from as many directions as it bends by.
        const double bend =
            opposite < 0 ? 2 : (area_vector(mesh.points, mesh.faces[opposite / 3]).normalized() - normal).length();
        const double shown_m = along.length() * exposures[side / 3];
        const double on_plane =
            shown_m * bend / (opposite < 0 ? 4 : 2) + plane.length() * exposures[side / 3] / model_size_m(model);
        const double on_line =
            shown_m * std::max(line_strength(model, mesh, quadrics, side, opposite), bend > 1.9 ? 0.5 : 0) / 2;
        for (const int end : ends) {
            Quadric& quadric = quadrics.of_points[end];
            add_squared(quadric, linear_function(normal, mesh.points[end]), on_plane);
            add_squared(quadric, linear_function(along.cross(normal).normalized(), mesh.points[end]), on_line);
            // A slight pull to where the point was settles it where planes leave it free, as along a spike.
            for (const Imath::V3d& axis : {Imath::V3d(1, 0, 0), Imath::V3d(0, 1, 0), Imath::V3d(0, 0, 1)}) {
                add_squared(quadric, linear_function(axis, mesh.points[end]), 1e-4 * (on_plane + on_line) + 1e-12);
            }
        }
    }
    return quadrics;
}

void add_quadric(Quadric& sum, const Quadric& more) {
    for (std::size_t index = 0; index < sum.size(); ++index) {
        sum[index] += more[index];
    }
}

void add_disagreement(Quadric& sum, const Wedge& a, const Wedge& b) {
    for (std::size_t k = 0; k < a.values.size(); ++k) {
        if (a.values[k].function != b.values[k].function) {
            const int kind = k < 2 ? 0 : 1;
            add_squared(sum, a.values[k].function - b.values[k].function,
                        a.weights[kind] * b.weights[kind] / (a.weights[kind] + b.weights[kind]));
        }
    }
}

void merge_wedge(Wedge& kept, const Wedge& other) {
    kept.weights = {kept.weights[0] + other.weights[0], kept.weights[1] + other.weights[1]};
    for (std::size_t k = 0; k < kept.values.size(); ++k) {
        const int kind = k < 2 ? 0 : 1;
        LinearValue& value = kept.values[k];
        value.function += (other.values[k].function - value.function) * (other.weights[kind] / kept.weights[kind]);
        value.low = std::min(value.low, other.values[k].low);
        value.high = std::max(value.high, other.values[k].high);
    }
}

CornerValues wedge_values(const Wedge& wedge, const Imath::V3d& point) {
    CornerValues values{};
    std::ranges::transform(wedge.values, values.begin(), [&](const LinearValue& value) {
        return static_cast<float>(std::clamp<double>(value.function.dot(Imath::V4d(point)), value.low, value.high));
    });
    return values;
}

double quadric_cost(const Quadric& quadric, const Imath::V3d& point) {
    const Imath::V4d place(point);
    double cost = 0;
    for (int row = 0, index = 0; row < 4; ++row) {
        for (int column = row; column < 4; ++column) {
            cost += (row == column ? 1 : 2) * quadric[index++] * place[row] * place[column];
        }
    }
    return cost;
}

Imath::V3d cheapest_point(const Quadric& quadric) {
    const Quadric& q = quadric;
    const Imath::M33d square(q[0], q[1], q[2], q[1], q[4], q[5], q[2], q[5], q[7]);
    return -Imath::V3d(q[3], q[6], q[8]) * square.inverse();
}

} // namespace terrabake
