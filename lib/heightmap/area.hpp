#pragma once

// From a rectangle of the ground to the samples and texels over it.

#include "heightmap/heightfield.hpp"

#include <cmath>

namespace terrabake {

/// In world metres. It may reach beyond the terrain.
struct Area {
    Interval x_m;
    Interval z_m;
};

[[nodiscard]] inline Double2 size_m(const Heightfield& field) {
    return {field.size_x_m, field.size_z_m};
}

[[nodiscard]] inline Area with_margin(const Area& area, double margin_m) {
    return {{area.x_m.low - margin_m, area.x_m.high + margin_m}, {area.z_m.low - margin_m, area.z_m.high + margin_m}};
}

[[nodiscard]] inline bool contains(const Area& outer, const Area& inner) {
    return inner.x_m.low >= outer.x_m.low && inner.x_m.high <= outer.x_m.high && inner.z_m.low >= outer.z_m.low &&
           inner.z_m.high <= outer.z_m.high;
}

[[nodiscard]] inline Area point_at(Double2 at_m) {
    return {{at_m[0], at_m[0]}, {at_m[1], at_m[1]}};
}

[[nodiscard]] inline bool touch(const Area& a, const Area& b) {
    return a.x_m.low <= b.x_m.high && b.x_m.low <= a.x_m.high && a.z_m.low <= b.z_m.high && b.z_m.low <= a.z_m.high;
}

[[nodiscard]] inline Area joined(const Area& a, const Area& b) {
    return {{std::min(a.x_m.low, b.x_m.low), std::max(a.x_m.high, b.x_m.high)},
            {std::min(a.z_m.low, b.z_m.low), std::max(a.z_m.high, b.z_m.high)}};
}

/// Columns and rows.
[[nodiscard]] inline std::array<int, 2> sides_of(const Heightfield& field) {
    return {field.columns, field.rows};
}

template <typename Value>
[[nodiscard]] std::array<int, 2> sides_of(const Raster<Value>& map) {
    return {map.width, map.height};
}

/// All that a blend within the area reads of a grid with these sides, whose outer texel centres lie on the rim of a
/// terrain of `terrain_m`, and `reach` more.
[[nodiscard]] inline SampleWindow window_over(const Area& area, Double2 terrain_m, std::array<int, 2> sides,
                                              int reach = 0) {
    const auto span = [&](Interval range_m, int axis) {
        const double last = sides[axis] - 1;
        const auto texels = [&](double at_m) { return std::clamp(at_m / terrain_m[axis] * last, 0.0, last); };
        return SampleSpan{static_cast<int>(texels(range_m.low)), static_cast<int>(std::ceil(texels(range_m.high)))};
    };
    // One more, for a place that is rounded the other way.
    return with_margin({span(area.x_m, 0), span(area.z_m, 1)}, reach + 1, sides[0], sides[1]);
}

/// Between the centres of the window's outer texels, in the same kind of grid.
[[nodiscard]] inline Area area_of(const SampleWindow& window, Double2 terrain_m, std::array<int, 2> sides) {
    const auto range_m = [&](SampleSpan span, int axis) {
        const double texel_m = terrain_m[axis] / std::max(sides[axis] - 1, 1);
        return Interval{span.first * texel_m, span.last * texel_m};
    };
    return {range_m(window.columns, 0), range_m(window.rows, 1)};
}

/// Empty if the source is.
template <typename Grid>
[[nodiscard]] Grid read_over(const Windowed<Grid>& source, const Area& area, Double2 terrain_m, int reach = 0) {
    return source.read ? source.read(window_over(area, terrain_m, sides_of(source.shape), reach)) : Grid();
}

/// The same source, with that much of it read once and kept in memory.
template <typename Grid>
[[nodiscard]] Windowed<Grid> with_area_kept(Windowed<Grid> source, const Area& area, Double2 terrain_m, int reach) {
    if (source.read) {
        source.read = [kept = std::make_shared<const Grid>(read_over(source, area, terrain_m, reach)),
                       read = source.read](const SampleWindow& window) {
            const auto holds = [](SampleSpan held, SampleSpan wanted) {
                return wanted.first >= held.first && wanted.last <= held.last;
            };
            const SampleWindow held = held_window(*kept);
            return holds(held.columns, window.columns) && holds(held.rows, window.rows) ? window_from(*kept, window)
                                                                                        : read(window);
        };
    }
    return source;
}

} // namespace terrabake
