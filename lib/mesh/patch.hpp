#pragma once

#include "mesh/grid.hpp"
#include "mesh/tolerance.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace terrabake {

/// The samples in and just around one chunk, with heights in the chunk's own frame.
struct Patch {
    int columns = 0;
    int rows = 0;
    std::vector<float>
        low_m; ///< the mesh must pass between `low_m` and `high_m`; both are padded by a row, for vector loads
    std::vector<float> high_m;
    std::vector<float> target_m;
    std::vector<float> bound_m;
    std::vector<std::uint8_t> flat;
    float noise_m = 0;    ///< every band is narrowed by at least this, for float32's rounding
    int first_column = 0; ///< in the heightfield
    int first_row = 0;
    double first_x_m = 0; ///< local place of sample (0, 0)
    double first_z_m = 0;
    double spacing_x_m = 0;
    double spacing_z_m = 0;
    double columns_per_m = 0;
    double rows_per_m = 0;
    Interval extent_x_m; ///< of the chunk
    Interval extent_z_m;
    double plan_step_m = 0;
    Double3 origin_m{};
    bool has_flat = false;
    /// The origin is so far above or below that half floats are too coarse for the bound all over the chunk.
    bool float32_heights = false;
    double max_bleed_cells = 0;
    UvLimit uv;
    Paints paints;
    const Heightfield* field = nullptr; ///< for normals, which reach beyond the patch
    const Works* works = nullptr;       ///< null unless some are near
    double facet_slack = 1;
};

/// A vertex: its local position as it will be written, and its place among the patch's samples.
struct Point {
    double column = 0;
    double row = 0;
    float x_m = 0;
    float y_m = 0;
    float z_m = 0;
};

[[nodiscard]] Patch make_patch(const Heightfield& field, const ChunkGrid& grid, ChunkId id, const Tolerance& tolerance);

/// Only the bands of every `stride`th sample each way, which is all that a scan reads.
[[nodiscard]] Patch thin_patch(const Patch& patch, int stride);

/// `x_m` and `z_m` must be multiples of the plan step.
[[nodiscard]] inline Point make_point(const Patch& patch, double x_m, double y_m, double z_m) {
    return {(x_m - patch.first_x_m) * patch.columns_per_m, (z_m - patch.first_z_m) * patch.rows_per_m,
            static_cast<float>(x_m), static_cast<float>(y_m), static_cast<float>(z_m)};
}

/// On one of the chunk's sides, in the order of `sides_of`. `along_m` is local, and `height_m` is in the world.
[[nodiscard]] inline Point point_on_side(const Patch& patch, std::size_t side, double along_m, double height_m) {
    const std::array across_m{patch.extent_z_m.low, patch.extent_z_m.high, patch.extent_x_m.low, patch.extent_x_m.high};
    const double y_m = height_m - patch.origin_m[1];
    return side < 2 ? make_point(patch, along_m, y_m, across_m[side]) : make_point(patch, across_m[side], y_m, along_m);
}

/// On the sample as closely as float32 allows.
[[nodiscard]] Point exact_point(const Patch& patch, int sample);

/// The distance to the nearest border; negative outside the chunk.
[[nodiscard]] inline double depth_inside_m(const Patch& patch, const Point& point) {
    return std::min(std::min(point.x_m - patch.extent_x_m.low, patch.extent_x_m.high - point.x_m),
                    std::min(point.z_m - patch.extent_z_m.low, patch.extent_z_m.high - point.z_m));
}

[[nodiscard]] inline int nearest_sample(const Patch& patch, double column, double row) {
    const auto nearest = [](double position, int count) {
        return std::min(static_cast<int>(2 * position + 1) / 2, count - 1);
    };
    return nearest(row, patch.rows) * patch.columns + nearest(column, patch.columns);
}

[[nodiscard]] inline bool fits_island(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    return fits_island(patch.uv, patch.origin_m[0], {a.x_m, b.x_m, c.x_m}) &&
           fits_island(patch.uv, patch.origin_m[2], {a.z_m, b.z_m, c.z_m});
}

/// The texel under a triangle that is furthest over the limit on its vertex colours, if any is, as local x and z.
[[nodiscard]] std::optional<Double2> badly_painted(const Patch& patch, const Point& a, const Point& b, const Point& c);

/// One of the patch's arrays, blended at a point.
template <typename Value>
[[nodiscard]] double blend(const Patch& patch, const std::vector<Value>& values, const Point& point) {
    return bilinear(between(point.column, patch.columns), between(point.row, patch.rows),
                    [&](int column, int row) { return values[row * patch.columns + column]; });
}

} // namespace terrabake
