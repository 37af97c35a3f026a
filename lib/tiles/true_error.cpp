#include "tiles/true_error.hpp"

#include "base/parallel.hpp"
#include "mesh/grid.hpp"

#include <bit>
#include <mutex>

namespace terrabake {
namespace {

// A sample this close to a triangle is under it.
constexpr double hair_cells = 1e-9;

/// A triangle among the samples. Its corners are a column, a value and a row, in the order of their rows.
struct PlacedTriangle {
    std::array<Double3, 3> corners{};
    double per_column = 0;
    double per_row = 0;
    Double3
        columns_per_row{}; ///< along the edges from the first corner to the last and to the second, and between those
    SampleWindow window{{0, -1}, {0, -1}};
};

SampleSpan samples_within(double low, double high, int samples) {
    return {static_cast<int>(std::clamp(low + (1 - hair_cells), 0.0, 1.0 * samples)),
            static_cast<int>(std::clamp(high + (1 + hair_cells), 0.0, 1.0 * samples)) - 1};
}

PlacedTriangle facet_of(const Heightfield& shape, const std::array<Double3, 3>& triangle_m) {
    PlacedTriangle facet;
    std::ranges::transform(triangle_m, facet.corners.begin(), [&](const Double3& at) {
        return Double3{at[0] / spacing_x_m(shape), (at[1] - shape.offset_m) / shape.unit_m, at[2] / spacing_z_m(shape)};
    });
    std::ranges::sort(facet.corners, {}, [](const Double3& corner) { return std::pair(corner[2], corner[0]); });
    const auto& [a, b, c] = facet.corners;
    if (const double area = (b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]); area != 0) {
        facet.per_column = ((b[1] - a[1]) * (c[2] - a[2]) - (c[1] - a[1]) * (b[2] - a[2])) / area;
        facet.per_row = ((c[1] - a[1]) * (b[0] - a[0]) - (b[1] - a[1]) * (c[0] - a[0])) / area;
        const auto lean = [](const Double3& from, const Double3& to) {
            return to[2] > from[2] ? (to[0] - from[0]) / (to[2] - from[2]) : 0;
        };
        facet.columns_per_row = {lean(a, c), lean(a, b), lean(b, c)};
        facet.window = {samples_within(std::min({a[0], b[0], c[0]}), std::max({a[0], b[0], c[0]}), shape.columns),
                        samples_within(a[2], c[2], shape.rows)};
    }
    return facet;
}

bool is_empty(const SampleWindow& window) {
    return count(window.columns) <= 0 || count(window.rows) <= 0;
}

/// Roughly, the most that a run of samples is off a line that starts `start` above the first. This is the inner loop.
/// It compares the floats' bits, which are in the same order, since compilers vectorise only that.
template <typename Value>
float furthest_off(const Value* values, int length, float start, float slope) {
    const auto first = static_cast<float>(values[0]);
    std::int32_t most = 0;
    for (int i = 0; i < length; ++i) {
        const float off = start + static_cast<float>(i) * slope - (static_cast<float>(values[i]) - first);
        most = std::max(most, std::bit_cast<std::int32_t>(off) & INT32_MAX);
    }
    return std::bit_cast<float>(most);
}

/// The columns of a row that lie under the facet.
SampleSpan columns_under(const PlacedTriangle& facet, int row, int columns) {
    const auto& [a, b, c] = facet.corners;
    const double at = std::clamp(1.0 * row, a[2], c[2]);
    const auto& [long_lean, upper_lean, lower_lean] = facet.columns_per_row;
    const double first = a[0] + (at - a[2]) * long_lean;
    const double second = b[0] + (at - b[2]) * (at < b[2] ? upper_lean : lower_lean);
    const SampleSpan span = samples_within(std::min(first, second), std::max(first, second), columns);
    return {std::max(span.first, facet.window.columns.first), std::min(span.last, facet.window.columns.last)};
}

/// Among the rows that the field holds. The error is in the field's own units.
template <typename Value>
WorstSample worst_in(const Heightfield& field, const std::vector<Value>& values, const PlacedTriangle& facet) {
    const SampleSpan held = held_window(field).rows;
    const Double3& a = facet.corners[0];
    WorstSample worst;
    for (int row = std::max(facet.window.rows.first, held.first); row <= std::min(facet.window.rows.last, held.last);
         ++row) {
        const SampleSpan columns = columns_under(facet, row, field.columns);
        if (count(columns) <= 0) {
            continue;
        }
        const std::size_t first = held_index(field.inset, field.columns, columns.first, row);
        const double start = a[1] + (row - a[2]) * facet.per_row + (columns.first - a[0]) * facet.per_column;
        const double rough = furthest_off(&values[first], count(columns), static_cast<float>(start - values[first]),
                                          static_cast<float>(facet.per_column));
        const double noise = 1e-6 * (rough + std::abs(facet.per_column) * count(columns));
        for (int i = 0; rough + noise > worst.error_m && i < count(columns); ++i) {
            const double error = std::abs(start + i * facet.per_column - values[first + i]);
            if (error > worst.error_m && (field.holes.empty() || field.holes[first + i] == 0)) {
                worst = {error, columns.first + i, row};
            }
        }
    }
    return worst;
}

} // namespace

std::vector<WorstSample> worst_samples(const HeightSource& heights,
                                       std::span<const std::array<Double3, 3>> triangles_m) {
    std::vector<PlacedTriangle> facets;
    facets.reserve(triangles_m.size());
    SampleWindow all{{heights.shape.columns, -1}, {heights.shape.rows, -1}};
    for (const std::array<Double3, 3>& triangle_m : triangles_m) {
        if (const SampleWindow own = facets.emplace_back(facet_of(heights.shape, triangle_m)).window; !is_empty(own)) {
            all = {{std::min(all.columns.first, own.columns.first), std::max(all.columns.last, own.columns.last)},
                   {std::min(all.rows.first, own.rows.first), std::max(all.rows.last, own.rows.last)}};
        }
    }
    std::vector<WorstSample> worst(facets.size());
    if (is_empty(all)) {
        return worst;
    }
    const int rows_a_band = 1 + static_cast<int>(samples_a_read / count(all.columns));
    std::mutex mutex;
    parallel_for((count(all.rows) + rows_a_band - 1) / rows_a_band, [&](int band) {
        const int first = all.rows.first + band * rows_a_band;
        const SampleSpan rows{first, std::min(first + rows_a_band - 1, all.rows.last)};
        const Heightfield field = heights.read({all.columns, rows});
        std::vector<std::pair<std::size_t, WorstSample>> found;
        for (std::size_t i = 0; i < facets.size(); ++i) {
            const PlacedTriangle& facet = facets[i];
            if (facet.window.rows.first <= rows.last && facet.window.rows.last >= rows.first) {
                found.emplace_back(i, field.floats.empty() ? worst_in(field, field.values, facet)
                                                           : worst_in(field, field.floats, facet));
            }
        }
        const std::scoped_lock lock(mutex);
        for (const auto& [i, sample] : found) {
            // A tie goes to the first row, whichever band ends first.
            if (std::pair(sample.error_m, -sample.row) > std::pair(worst[i].error_m, -worst[i].row)) {
                worst[i] = sample;
            }
        }
    });
    for (WorstSample& sample : worst) {
        sample.error_m *= std::abs(heights.shape.unit_m);
    }
    return worst;
}

} // namespace terrabake
