#pragma once

// What a region was made from is found by watching what it reads, so no margin has to be known twice. If those windows
// hold the same as they did, it would read the same again, and come out the same.

#include "bake/inputs.hpp"
#include "base/digest.hpp"

#include <mutex>

namespace terrabake {

/// Calls `visit` with each source that was given, always in one order.
void for_each_source(auto& sources, const auto& visit) {
    const auto given = [&](auto& source) {
        if (source.read) {
            visit(source);
        }
    };
    given(sources.heights);
    given(sources.painted_weights);
    given(sources.detail_mask);
    given(sources.colour_map);
    std::ranges::for_each(sources.scatter_masks, given);
    std::ranges::for_each(sources.liquid_levels_m, given);
    given(sources.shore_m);
    given(sources.grass_mask);
}

/// Calls `visit(values, how many of them a sample has)` with each vector of a grid. Some may be empty.
void for_each_array(auto& grid, const auto& visit) {
    if constexpr (requires { grid.holes; }) {
        visit(grid.values, 1);
        visit(grid.floats, 1);
        visit(grid.holes, 1);
    } else {
        visit(grid.values, grid.channels);
    }
}

/// For each source that was given, the least window around all that was read of it.
using ReadWindows = std::vector<std::optional<SampleWindow>>;

struct ReadLog {
    ReadWindows windows{};
    std::mutex mutex{};
};

/// The same sources, which note in the log what is read. It must outlive them.
[[nodiscard]] Sources logging_reads(Sources sources, ReadLog& log);

/// Of what the sources hold in those windows, which must be from sources of the same shapes.
[[nodiscard]] Digest digest_of(const Sources& sources, const ReadWindows& windows);

/// Adds what a source holds in a window, which is read a band at a time.
template <typename Grid>
void add_window(Hasher& hasher, const Windowed<Grid>& source, const SampleWindow& window) {
    const int rows_a_band = 1 + (1 << 18) / count(window.columns);
    for (int row = window.rows.first; row <= window.rows.last; row += rows_a_band) {
        const Grid band = source.read({window.columns, {row, std::min(row + rows_a_band - 1, window.rows.last)}});
        for_each_array(band, [&](const auto& values, int /*channels*/) { hasher.add(bytes_of(values)); });
    }
}

} // namespace terrabake
