#include "support/audit.hpp"

#include <map>

namespace terrabake::support {
namespace {

using Store = float (*)(float);

float as_is(float value) {
    return value;
}

Double3 world_m(const ChunkMesh& chunk, std::size_t vertex, Store store = as_is) {
    const auto [x, y, z] = chunk.positions.at(vertex);
    return {chunk.origin_m[0] + store(x), chunk.origin_m[1] + store(y), chunk.origin_m[2] + store(z)};
}

/// Twice the area on the plan, positive for a triangle that faces +Y.
double upward_area(const Double3& a, const Double3& b, const Double3& c) {
    return (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
}

double plan_distance_m(const Double3& a, const Double3& b) {
    return std::hypot(a[0] - b[0], a[2] - b[2]);
}

template <typename Visit>
void for_each_triangle(std::span<const ChunkMesh> chunks, const Visit& visit) {
    for (const ChunkMesh& chunk : chunks) {
        for (std::size_t i = 0; i < chunk.indices.size(); i += 3) {
            visit(std::array{world_m(chunk, chunk.indices[i]), world_m(chunk, chunk.indices[i + 1]),
                             world_m(chunk, chunk.indices[i + 2])});
        }
    }
}

void cover_samples(const Heightfield& field, const std::array<Double3, 3>& corners, std::vector<double>& errors_m) {
    const auto& [a, b, c] = corners;
    const double area = upward_area(a, b, c);
    const auto span_of = [&](int axis, double spacing_m, int count) {
        const auto [low, high] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
        return SampleSpan{std::max(0, static_cast<int>(std::ceil(low / spacing_m - 1e-3))),
                          std::min(count - 1, static_cast<int>(std::floor(high / spacing_m + 1e-3)))};
    };
    const SampleSpan columns = span_of(0, spacing_x_m(field), field.columns);
    const SampleSpan rows = span_of(2, spacing_z_m(field), field.rows);
    // A sample this close to a triangle is under it; further, its height there would be an extrapolation.
    const double hair_m = 1e-12 * (field.size_x_m + field.size_z_m);
    const Double3 margins{hair_m * plan_distance_m(b, c), hair_m * plan_distance_m(c, a),
                          hair_m * plan_distance_m(a, b)};
    for (int row = rows.first; area != 0 && row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column) {
            const Double3 sample{column * spacing_x_m(field), height_m(field, column, row), row * spacing_z_m(field)};
            const Double3 parts{upward_area(sample, b, c), upward_area(a, sample, c), upward_area(a, b, sample)};
            const double sign = std::copysign(1.0, area);
            if (parts[0] * sign >= -margins[0] && parts[1] * sign >= -margins[1] && parts[2] * sign >= -margins[2]) {
                const double error = a[1] + (parts[1] * (b[1] - a[1]) + parts[2] * (c[1] - a[1])) / area - sample[1];
                double& worst = errors_m[static_cast<std::size_t>(row) * field.columns + column];
                worst = std::abs(worst) > std::abs(error) ? worst : error;
            }
        }
    }
}

double overshoot_m(const Heightfield& field, const Double3& point) {
    const int column = std::min(static_cast<int>(point[0] / spacing_x_m(field)), field.columns - 2);
    const int row = std::min(static_cast<int>(point[2] / spacing_z_m(field)), field.rows - 2);
    const auto [low, high] = std::minmax({height_m(field, column, row), height_m(field, column + 1, row),
                                          height_m(field, column, row + 1), height_m(field, column + 1, row + 1)});
    return std::max(point[1] - high, low - point[1]);
}

struct Copy {
    const ChunkMesh* chunk;
    std::size_t vertex;
};

void compare_copies(Copy a, Copy b, MeshAudit& audit) {
    for (const auto& [store, gap_m] : {std::pair<Store, double*>{as_is, &audit.gap_float32_m},
                                       {half_nearest, &audit.gap_nearest_m},
                                       {half_truncated, &audit.gap_truncated_m}}) {
        const Double3 here = world_m(*a.chunk, a.vertex, store);
        const Double3 there = world_m(*b.chunk, b.vertex, store);
        *gap_m = std::max(*gap_m, std::hypot(here[0] - there[0], here[1] - there[1], here[2] - there[2]));
    }
    for (int axis = 0; axis < 3; ++axis) {
        audit.normal_step = std::max<double>(
            audit.normal_step, std::abs(a.chunk->normals[a.vertex][axis] - b.chunk->normals[b.vertex][axis]));
    }
}

std::int64_t count_unpaired_edges(std::span<const ChunkMesh> chunks) {
    using Edge = std::array<double, 4>;
    std::vector<Edge> edges;
    Double2 far_m{};
    for_each_triangle(chunks, [&](const std::array<Double3, 3>& corners) {
        for (int i = 0; i < 3; ++i) {
            edges.push_back({corners[i][0], corners[i][2], corners[(i + 1) % 3][0], corners[(i + 1) % 3][2]});
            far_m = {std::max(far_m[0], corners[i][0]), std::max(far_m[1], corners[i][2])};
        }
    });
    std::ranges::sort(edges);
    return std::ranges::count_if(edges, [&](const Edge& edge) {
        const auto on_rim = [&](int axis) {
            return edge[axis] == edge[axis + 2] && (edge[axis] == 0 || edge[axis] == far_m[axis]);
        };
        const auto twins = std::equal_range(edges.begin(), edges.end(), Edge{edge[2], edge[3], edge[0], edge[1]});
        return twins.second - twins.first != (on_rim(0) || on_rim(1) ? 0 : 1);
    });
}

double half_spacing(float value) {
    return std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10);
}

} // namespace

float half_nearest(float value) {
    const double rounded = std::nearbyint(value / half_spacing(value)) * half_spacing(value);
    return std::abs(rounded) > 65504 ? std::copysign(HUGE_VALF, value) : static_cast<float>(rounded);
}

float half_truncated(float value) {
    const double cut = std::trunc(value / half_spacing(value)) * half_spacing(value);
    if (std::abs(cut) < 0x1p-14) {
        return 0;
    }
    return std::abs(cut) > 65504 ? std::copysign(HUGE_VALF, value) : static_cast<float>(cut);
}

HeightAudit audit_heights(const Heightfield& field, std::span<const ChunkMesh> chunks,
                          std::span<const Double3> corners_m) {
    HeightAudit audit{std::vector<double>(sample_count(field), NAN)};
    for_each_triangle(chunks, [&](const std::array<Double3, 3>& corners) {
        cover_samples(field, corners, audit.errors_m);
        for (const Double3& corner : corners) {
            const auto is_there = [&](const Double3& at_m) {
                return plan_distance_m(at_m, corner) < spacing_x_m(field) && std::abs(at_m[1] - corner[1]) < 0.15;
            };
            if (std::ranges::none_of(corners_m, is_there)) {
                audit.overshoot_m = std::max(audit.overshoot_m, overshoot_m(field, corner));
            }
        }
    });
    double squares = 0;
    for (const double error : audit.errors_m) {
        if (std::isnan(error)) {
            ++audit.uncovered_samples;
        } else {
            audit.max_error_m = std::max(audit.max_error_m, std::abs(error));
            squares += error * error;
        }
    }
    audit.rms_error_m = std::sqrt(squares / static_cast<double>(std::ssize(audit.errors_m) - audit.uncovered_samples));
    return audit;
}

MeshAudit audit_mesh(std::span<const ChunkMesh> chunks) {
    MeshAudit audit;
    for_each_triangle(chunks, [&](const std::array<Double3, 3>& corners) {
        const auto& [a, b, c] = corners;
        const double area = upward_area(a, b, c);
        const double longest = std::max({plan_distance_m(a, b), plan_distance_m(b, c), plan_distance_m(c, a)});
        ++audit.triangles;
        audit.unsound_triangles += area > 0 ? 0 : 1;
        audit.slivers += area < 0.1 * longest * longest ? 1 : 0;
        audit.area_m2 += area / 2;
    });
    audit.unpaired_edges = count_unpaired_edges(chunks);

    std::map<Double2, std::vector<Copy>> places;
    for (const ChunkMesh& chunk : chunks) {
        for (std::size_t vertex = 0; vertex < chunk.positions.size(); ++vertex) {
            const Double3 point = world_m(chunk, vertex);
            std::vector<Copy>& copies = places[{point[0], point[2]}];
            for (const Copy earlier : copies) {
                compare_copies(earlier, {&chunk, vertex}, audit);
            }
            copies.push_back({&chunk, vertex});
            ++audit.vertices;
            audit.float32_vertices += world_m(chunk, vertex, half_truncated) == point ? 0 : 1;
        }
    }
    return audit;
}

} // namespace terrabake::support
