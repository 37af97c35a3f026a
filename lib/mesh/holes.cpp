#include "mesh/holes.hpp"

#include "mesh/lattice.hpp"

namespace terrabake {
namespace {

bool is_hole_cell(const Heightfield& field, int column, int row) {
    return any_hole(field, {column, column + 1}, {row, row + 1});
}

} // namespace

bool any_hole(const Heightfield& field, SampleSpan columns, SampleSpan rows) {
    for (int row = std::max(rows.first, 0); row <= std::min(rows.last, field.rows - 1); ++row) {
        for (int column = std::max(columns.first, 0); column <= std::min(columns.last, field.columns - 1); ++column) {
            if (is_hole(field, column, row)) {
                return true;
            }
        }
    }
    return false;
}

bool is_near_hole(const Heightfield& field, Double2 at_m, double radius_m) {
    const auto span = [&](double middle_m, double spacing_m, int samples) {
        return SampleSpan{static_cast<int>(std::max(std::floor((middle_m - radius_m) / spacing_m), 0.0)),
                          static_cast<int>(std::min(std::ceil((middle_m + radius_m) / spacing_m), samples - 1.0))};
    };
    return any_hole(field, span(at_m[0], spacing_x_m(field), field.columns),
                    span(at_m[1], spacing_z_m(field), field.rows));
}

bool borders_hole(const Heightfield& field, int column, int row) {
    return !field.holes.empty() && !is_hole(field, column, row) &&
           any_hole(field, {column - 1, column + 1}, {row - 1, row + 1});
}

bool is_all_hole(const Heightfield& field, const ChunkGrid& grid, ChunkId id) {
    // A cell that reaches in by no more than rounding leaves no triangle.
    const auto cells = [&](const ChunkAxis& axis, int chunk, double spacing_m, int samples) {
        return SampleSpan{between((axis.cuts_m[chunk] + 2 * grid.plan_step_m) / spacing_m, samples).index,
                          between((axis.cuts_m[chunk + 1] - 2 * grid.plan_step_m) / spacing_m, samples).index};
    };
    const SampleSpan columns = cells(grid.x, id.x, spacing_x_m(field), field.columns);
    const SampleSpan rows = cells(grid.z, id.z, spacing_z_m(field), field.rows);
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            if (!is_hole_cell(field, column, row)) {
                return false;
            }
        }
    }
    return !field.holes.empty();
}

void outline_holes(Triangulation& mesh, const Patch& patch) {
    int last = 0;
    for (int sample = 0; !patch.field->holes.empty() && sample < patch.columns * patch.rows; ++sample) {
        if (!borders_hole(*patch.field, patch.first_column + sample % patch.columns,
                          patch.first_row + sample / patch.columns)) {
            continue;
        }
        // Exactly on the sample, since a half float beside it might leave the sample over the hole.
        Point point = exact_point(patch, sample);
        const auto half = static_cast<float>(round_to_half(point.y_m));
        point.y_m = half >= patch.low_m[sample] && half <= patch.high_m[sample] ? half : point.y_m;
        // A cell's side has no other vertex in the circle over it, so the Delaunay mesh has it for an edge.
        if (depth_inside_m(patch, point) > patch.plan_step_m) {
            last = insert(mesh, locate(mesh, triangle_of(mesh.edge_from[last]), point), point);
            mesh.has_holes = true;
        }
    }
}

bool in_hole(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    return !patch.field->holes.empty() &&
           is_hole_cell(*patch.field,
                        patch.first_column + between((a.column + b.column + c.column) / 3, patch.columns).index,
                        patch.first_row + between((a.row + b.row + c.row) / 3, patch.rows).index);
}

} // namespace terrabake
