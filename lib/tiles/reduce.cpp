#include "tiles/reduce.hpp"

#include "base/parallel.hpp"

namespace terrabake {
namespace {

constexpr int rows_a_job = 32;

/// How far the heightmap lies below and above the reduced surface, within one cell of that.
struct Residual {
    float low_m = 0;
    float high_m = 0;
    bool has_ground = false;
};

void include(Residual& all, const Residual& one) {
    all = {std::min(all.low_m, one.low_m), std::max(all.high_m, one.high_m), all.has_ground || one.has_ground};
}

/// Some rows of the reduced map, before any sample has been moved.
struct Strip {
    SampleSpan rows;
    int columns = 0;
    std::vector<double> heights_m{};
    std::vector<Residual> cells{}; ///< each under its first corner
};

std::size_t index_in(const Strip& strip, int column, int row) {
    return static_cast<std::size_t>(row - strip.rows.first) * strip.columns + column;
}

Strip measure_strip(const Heightfield& field, const Heightfield& reduced, SampleSpan rows) {
    Strip strip{rows, reduced.columns};
    for (int row = rows.first; row <= rows.last; ++row) {
        for (int column = 0; column < reduced.columns; ++column) {
            strip.heights_m.push_back(surface_m(field, column * spacing_x_m(reduced), row * spacing_z_m(reduced)));
        }
    }
    strip.cells.resize(strip.heights_m.size());
    const Double2 scale{(reduced.columns - 1.0) / (field.columns - 1), (reduced.rows - 1.0) / (field.rows - 1)};
    const int last_row = std::min(static_cast<int>(rows.last / scale[1]) + 1, field.rows - 1);
    for (auto row = static_cast<int>(rows.first / scale[1]); row <= last_row; ++row) {
        const Between z = between(row * scale[1], reduced.rows);
        for (int column = 0; z.index >= rows.first && z.index < rows.last && column < field.columns; ++column) {
            if (!is_hole(field, column, row)) {
                const Between x = between(column * scale[0], reduced.columns);
                const auto over_m = static_cast<float>(height_m(field, column, row) - bilinear(x, z, [&](int c, int r) {
                                                           return strip.heights_m[index_in(strip, c, r)];
                                                       }));
                include(strip.cells[index_in(strip, x.index, z.index)], {over_m, over_m, true});
            }
        }
    }
    return strip;
}

/// Each sample goes to the middle of what the cells around it need.
void fill_row(ReducedMap& map, const Strip& strip, int row, double bound_m) {
    for (int column = 0; column < strip.columns; ++column) {
        Residual around;
        for (const int r : {std::max(row - 1, 0), row}) {
            for (const int c : {std::max(column - 1, 0), column}) {
                include(around, strip.cells[index_in(strip, c, r)]);
            }
        }
        const std::size_t i = static_cast<std::size_t>(row) * strip.columns + column;
        map.field.floats[i] =
            static_cast<float>(strip.heights_m[index_in(strip, column, row)] + (around.low_m + around.high_m) / 2);
        const double taken = (around.high_m - around.low_m) / 2 / bound_m / (1 - tightest_share);
        map.tightening.values[i] = static_cast<std::uint8_t>(std::ceil(255 * std::min(taken, 1.0)));
        if (!map.field.holes.empty()) {
            map.field.holes[i] = around.has_ground ? 0 : 1;
        }
    }
}

} // namespace

ReducedMap reduce_map(const Heightfield& field, std::array<int, 2> samples, double bound_m) {
    const int columns = samples[0];
    const int rows = samples[1];
    ReducedMap map{{columns, rows, {}, field.size_x_m, field.size_z_m, 1, 0, field.source_step_m},
                   make_raster<std::uint8_t>(columns, rows, 1)};
    map.field.floats.resize(sample_count(map.field));
    map.field.holes.resize(field.holes.empty() ? 0 : sample_count(map.field));
    parallel_for((rows + rows_a_job - 1) / rows_a_job, [&](int job) {
        const int first = job * rows_a_job;
        const int end = std::min(first + rows_a_job, rows);
        const Strip strip = measure_strip(field, map.field, {std::max(first - 1, 0), std::min(end, rows - 1)});
        for (int row = first; row < end; ++row) {
            fill_row(map, strip, row, bound_m);
        }
    });
    return map;
}

} // namespace terrabake
