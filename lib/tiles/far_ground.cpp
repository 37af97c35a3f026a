#include "tiles/far_ground.hpp"

namespace terrabake {
namespace {

// In cells: a sample this close to a triangle is under it.
constexpr double hair_cells = 1e-9;

/// Corners are a column, a height and a row.
double triangle_error_m(const Heightfield& field, const std::array<Double3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const double area = (b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]);
    if (area == 0) {
        return 0;
    }
    const double per_column = ((b[1] - a[1]) * (c[2] - a[2]) - (c[1] - a[1]) * (b[2] - a[2])) / area;
    const double per_row = ((c[1] - a[1]) * (b[0] - a[0]) - (b[1] - a[1]) * (c[0] - a[0])) / area;
    const auto within = [](Interval span, int samples) {
        return SampleSpan{static_cast<int>(std::clamp(std::ceil(span.low - hair_cells), 0.0, 1.0 * samples)),
                          static_cast<int>(std::clamp(std::floor(span.high + hair_cells), -1.0, samples - 1.0))};
    };
    const Interval extent{std::min({a[2], b[2], c[2]}), std::max({a[2], b[2], c[2]})};
    const SampleSpan rows = within(extent, field.rows);
    double largest = 0;
    for (int row = rows.first; row <= rows.last; ++row) {
        const double at = std::clamp(1.0 * row, extent.low, extent.high);
        Interval crossed{HUGE_VAL, -HUGE_VAL};
        for (int edge = 0; edge < 3; ++edge) {
            const Double3& from = corners[edge];
            const Double3& to = corners[(edge + 1) % 3];
            if (from[2] != to[2] && (at - from[2]) * (at - to[2]) <= 0) {
                const double column = mix(from[0], to[0], (at - from[2]) / (to[2] - from[2]));
                crossed = {std::min(crossed.low, column), std::max(crossed.high, column)};
            }
        }
        const SampleSpan columns = within(crossed, field.columns);
        const double start_m = a[1] + (row - a[2]) * per_row - a[0] * per_column;
        for (int column = columns.first; column <= columns.last; ++column) {
            if (!is_hole(field, column, row)) {
                largest = std::max(largest, std::abs(start_m + column * per_column - height_m(field, column, row)));
            }
        }
    }
    return largest;
}

} // namespace

void widen_normals(ChunkMesh& mesh, const Heightfield& field, double reach_m) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const double x_m = mesh.origin_m[0] + mesh.positions[i][0];
        const double z_m = mesh.origin_m[2] + mesh.positions[i][2];
        const Interval xs{std::max(x_m - reach_m, 0.0), std::min(x_m + reach_m, field.size_x_m)};
        const Interval zs{std::max(z_m - reach_m, 0.0), std::min(z_m + reach_m, field.size_z_m)};
        const double x = (surface_m(field, xs.low, z_m) - surface_m(field, xs.high, z_m)) / (xs.high - xs.low);
        const double z = (surface_m(field, x_m, zs.low) - surface_m(field, x_m, zs.high)) / (zs.high - zs.low);
        const double y = 1 / std::sqrt(x * x + 1 + z * z);
        mesh.normals[i] = to_float3({x * y, y, z * y});
    }
}

double largest_error_m(const Heightfield& field, std::span<const Double3> world_m,
                       std::span<const std::uint32_t> indices) {
    const auto corner = [&](std::size_t i) {
        const auto [x, y, z] = world_m[indices[i]];
        return Double3{x / spacing_x_m(field), y, z / spacing_z_m(field)};
    };
    double largest = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        largest = std::max(largest, triangle_error_m(field, {corner(i), corner(i + 1), corner(i + 2)}));
    }
    return largest;
}

} // namespace terrabake
