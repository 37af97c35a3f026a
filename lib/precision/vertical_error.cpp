#include "precision/vertical_error.hpp"

namespace terrabake {
namespace {

// In cells: a sample this close to a triangle is under it.
constexpr double hair = 1e-6;

/// Columns and rows count from the first sample around the chunk.
struct Corner {
    double column;
    double row;
    double height_m;
};

struct ErrorMap {
    SampleSpan columns;
    SampleSpan rows;
    int width;
    std::vector<double> error_m; ///< negative where no triangle is
};

void draw(const Heightfield& field, const Corner& a, const Corner& b, const Corner& c, ErrorMap& map) {
    const double area = (b.row - a.row) * (c.column - a.column) - (b.column - a.column) * (c.row - a.row);
    // Conversion to half floats can flatten a triangle or turn it over; its neighbours then cover its samples.
    if (!(area > 0)) {
        return;
    }
    const auto first = [](double p, double q, double r) {
        return std::max(0, static_cast<int>(std::min(p, std::min(q, r)) + (1 - hair)));
    };
    const auto last = [](double p, double q, double r, SampleSpan span) {
        return std::min(span.last - span.first, static_cast<int>(std::max(p, std::max(q, r)) + hair));
    };
    const int left = first(a.column, b.column, c.column);
    const int right = last(a.column, b.column, c.column, map.columns);
    const int top = first(a.row, b.row, c.row);
    const int bottom = last(a.row, b.row, c.row, map.rows);
    const double outside = -hair * (right - left + bottom - top + 2);
    const double per_area = 1 / area;
    for (int row = top; row <= bottom; ++row) {
        for (int column = left; column <= right; ++column) {
            const auto weight = [&](const Corner& from, const Corner& to) {
                return (to.row - from.row) * (column - from.column) - (to.column - from.column) * (row - from.row);
            };
            const double wa = weight(b, c);
            const double wb = weight(c, a);
            const double wc = area - wa - wb;
            const double mesh_m = (wa * a.height_m + wb * b.height_m + wc * c.height_m) * per_area;
            const double error_m = std::abs(mesh_m - height_m(field, map.columns.first + column, map.rows.first + row));
            double& worst = map.error_m[static_cast<std::size_t>(row) * map.width + column];
            // Adding a penalty, where a test would be mispredicted at every edge.
            worst = std::max(worst, error_m - 1e30 * static_cast<double>(std::min(wa, std::min(wb, wc)) < outside));
        }
    }
}

/// Whether a sample is this chunk's to count, of those that it shares with the next one.
bool owns(const ChunkAxis& axis, int chunk, double position_m) {
    return position_m >= axis.cuts_m[chunk] && (position_m < axis.cuts_m[chunk + 1] || chunk + 1 == count(axis));
}

} // namespace

VerticalError measure_vertical_error(const Heightfield& field, const ChunkGrid& grid, ChunkId id,
                                     const Tolerance& tolerance, std::span<const Float3> positions,
                                     std::span<const std::uint32_t> indices) {
    const double spacing_x = spacing_x_m(field);
    const double spacing_z = spacing_z_m(field);
    const SampleSpan columns = samples_around(grid.x, id.x, spacing_x, field.columns);
    const SampleSpan rows = samples_around(grid.z, id.z, spacing_z, field.rows);
    ErrorMap map{columns, rows, columns.last - columns.first + 1, {}};
    map.error_m.assign(static_cast<std::size_t>(map.width) * (rows.last - rows.first + 1), -1);

    VerticalError result;
    const Double3 origin = origin_m(grid, id);
    std::vector<Corner> corners;
    corners.reserve(positions.size());
    for (const auto& [x, y, z] : positions) {
        if (!std::isfinite(x + y + z)) {
            return {HUGE_VAL, HUGE_VAL, HUGE_VAL, 1, true};
        }
        corners.push_back(
            {(origin[0] + x) / spacing_x - columns.first, (origin[2] + z) / spacing_z - rows.first, origin[1] + y});
    }
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        draw(field, corners[indices[i]], corners[indices[i + 1]], corners[indices[i + 2]], map);
    }

    auto error = map.error_m.begin();
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column, ++error) {
            const double mask = tolerance.mask != nullptr ? mask_at(field, *tolerance.mask, column, row) : 0;
            result.max_m = std::max(result.max_m, *error);
            result.max_under_mask_m = std::max(result.max_under_mask_m, mask == 1 ? *error : 0);
            result.over_bound = result.over_bound || *error > bound_m(tolerance, mask);
            if (*error >= 0 && owns(grid.x, id.x, column * spacing_x) && owns(grid.z, id.z, row * spacing_z)) {
                result.squares_m2 += *error * *error;
                ++result.samples;
            }
        }
    }
    return result;
}

} // namespace terrabake
