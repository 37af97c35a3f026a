#include "precision/vertical_error.hpp"

#include <cfloat>

namespace terrabake {
namespace {

// In cells: a sample this close to a triangle is under it.
constexpr double hair = 1e-9;

/// Columns and rows count from the first sample around the chunk.
struct Corner {
    double column;
    double row;
    double height_m;
};

struct Sample {
    double height_m;
    double error_m = -HUGE_VAL; ///< negative until a triangle covers the sample
};

struct ErrorMap {
    SampleSpan columns;
    SampleSpan rows;
    int width;
    std::vector<Sample> samples;
};

void draw(Corner a, Corner b, Corner c, ErrorMap& map) {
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
    if (right < left || bottom < top) {
        return;
    }
    const double outside = -hair * (right - left + bottom - top + 2);
    const double a_rise = (a.height_m - c.height_m) / area;
    const double b_rise = (b.height_m - c.height_m) / area;
    // One loop with no test in it: most boxes hold a handful of samples, and every branch would be a surprise.
    int column = left;
    int row = top;
    for (int remaining = (right - left + 1) * (bottom - top + 1); remaining > 0; --remaining) {
        const double across = column - c.column;
        const double down = row - c.row;
        const double wa = (c.row - b.row) * across - (c.column - b.column) * down;
        const double wb = (a.row - c.row) * across - (a.column - c.column) * down;
        const double shortfall = std::min(std::min(wa, wb), area - wa - wb) - outside;
        Sample& sample = map.samples[static_cast<std::size_t>(row) * map.width + column];
        const double error_m = std::abs(c.height_m + wa * a_rise + wb * b_rise - sample.height_m);
        // Negative, and never zero, for a sample outside.
        sample.error_m = std::max(sample.error_m, std::copysign(error_m + DBL_MIN, shortfall));
        const int wraps = static_cast<int>(column == right);
        column += 1 - wraps * (right - left + 1);
        row += wraps;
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
    map.samples.resize(static_cast<std::size_t>(map.width) * (rows.last - rows.first + 1));
    auto sample = map.samples.begin();
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column, ++sample) {
            sample->height_m = height_m(field, column, row);
        }
    }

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
        draw(corners[indices[i]], corners[indices[i + 1]], corners[indices[i + 2]], map);
    }

    sample = map.samples.begin();
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = columns.first; column <= columns.last; ++column, ++sample) {
            const double error = sample->error_m - DBL_MIN;
            const double mask = tolerance.mask != nullptr ? mask_at(field, *tolerance.mask, column, row) : 0;
            result.max_m = std::max(result.max_m, error);
            result.max_under_mask_m = std::max(result.max_under_mask_m, mask == 1 ? error : 0);
            result.over_bound = result.over_bound || error > bound_m(tolerance, mask);
            if (error >= 0 && owns(grid.x, id.x, column * spacing_x) && owns(grid.z, id.z, row * spacing_z)) {
                result.squares_m2 += error * error;
                ++result.samples;
            }
        }
    }
    return result;
}

} // namespace terrabake
