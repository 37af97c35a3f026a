#include "heightmap/tiles.hpp"

#include "base/fail.hpp"
#include "formats/raw_guess.hpp"
#include "heightmap/formats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace terrabake {
namespace {

struct Tiles {
    TileSet names;
    std::vector<Samples> samples;
};

/// A flat tile cannot tell its own byte order, so the first that can decides for all.
std::string settle_raw_layout(HeightmapSettings& settings, const TileSet& set) {
    for (const std::filesystem::path& file : set.files) {
        HeightmapSettings one = settings;
        one.file = file;
        try {
            if (const RawGuess guess = is_raw(one) ? guess_raw_layout(one) : RawGuess(); guess.clear) {
                settings.raw_type = guess.layout.type;
                settings.byte_order = guess.layout.order;
                return guess.remark;
            }
        } catch (const Error&) {
            // Reading the tile says so again, unless another has settled the matter by then.
        }
    }
    return "";
}

/// How the touching edges of neighbours compare.
struct Edges {
    double pairs = 0;
    double equal = 0;
    double equal_inside = 0; ///< between an edge and the line behind it, which is what chance gives
    double jump = 0;         ///< summed differences, like the next
    double jump_inside = 0;
    std::string first_difference;
};

void compare_edge(const Tiles& tiles, std::size_t a, std::size_t b, bool side_by_side, Edges& edges) {
    const Samples& before = tiles.samples[a];
    const Samples& after = tiles.samples[b];
    const auto names = [&] {
        return fmt::format("{} and {}", tiles.names.files[a].string(), tiles.names.files[b].string());
    };
    const int length = side_by_side ? before.rows : before.columns;
    if (length != (side_by_side ? after.rows : after.columns) || before.info.type != after.info.type ||
        before.info.byte_order != after.info.byte_order || before.floats.empty() != after.floats.empty() ||
        before.unit_m != after.unit_m) {
        bad_input("{} do not fit: {} x {} of {} beside {} x {} of {}; export all tiles the same way", names(),
                  before.columns, before.rows, before.info.type, after.columns, after.rows, after.info.type);
    }
    const auto at = [&](const Samples& tile, int along, int depth) {
        return value_of(tile, side_by_side ? static_cast<std::size_t>(along) * tile.columns + depth
                                           : static_cast<std::size_t>(depth) * tile.columns + along);
    };
    const int last = (side_by_side ? before.columns : before.rows) - 1;
    for (int i = 0; i < length; ++i) {
        const float edge = at(before, i, last);
        const float facing = at(after, i, 0);
        const float behind = at(before, i, std::max(last - 1, 0));
        const bool equal = edge == facing || (std::isnan(edge) && std::isnan(facing));
        edges.pairs += 1;
        edges.equal += equal ? 1 : 0;
        edges.equal_inside += edge == behind ? 1 : 0;
        if (std::isfinite(edge + facing + behind)) {
            edges.jump += std::abs(double{edge} - facing);
            edges.jump_inside += std::abs(double{edge} - behind);
        }
        if (!equal && edges.first_difference.empty()) {
            edges.first_difference = fmt::format("{} disagree at {} {} of their edge ({} and {})", names(),
                                                 side_by_side ? "row" : "column", i, edge, facing);
        }
    }
}

bool share_edges(const Tiles& tiles, const HeightmapSettings& settings, std::vector<std::string>& warnings) {
    Edges edges;
    const std::size_t across = tiles.names.across;
    for (std::size_t i = 0; i < tiles.samples.size(); ++i) {
        if ((i + 1) % across != 0) {
            compare_edge(tiles, i, i + 1, true, edges);
        }
        if (i + across < tiles.samples.size()) {
            compare_edge(tiles, i, i + across, false, edges);
        }
    }
    // Tools that share edges make tiles of 2^n + 1 samples, and the others 2^n. Where the values speak, they come
    // first.
    const Samples& first = tiles.samples.front();
    const int side = across > 1 ? first.columns : first.rows;
    const bool by_values = edges.equal - edges.equal_inside > (edges.pairs - edges.equal_inside) / 3;
    const bool by_size =
        edges.equal == edges.pairs ? side % 2 == 1 : side > 2 && std::has_single_bit(static_cast<unsigned>(side - 1));
    const bool shared = settings.tile_edges ? settings.tile_edges == TileEdges::shared : by_values || by_size;
    if (shared && !edges.first_difference.empty()) {
        bad_input("{}; export them with one height range, or give --tile-edges unshared, or --flip-tiles if their rows "
                  "are numbered upwards",
                  edges.first_difference);
    }
    if (!shared && edges.jump > 8 * edges.jump_inside + edges.pairs * first.grain) {
        warnings.emplace_back("the ground jumps where the tiles meet; check that they have one height range, that {x} "
                              "and {y} are not swapped, and whether they need --flip-tiles");
    }
    return shared;
}

template <typename Value>
std::vector<Value> joined(Tiles& tiles, std::vector<Value> Samples::*values, const Samples& whole, int overlap) {
    std::vector<Value> all;
    all.reserve((tiles.samples.front().*values).empty() ? 0 : sample_count(whole));
    const std::size_t across = tiles.names.across;
    for (std::size_t first = 0; first < tiles.samples.size() && all.capacity() > 0; first += across) {
        for (int row = first > 0 ? overlap : 0; row < tiles.samples[first].rows; ++row) {
            for (std::size_t i = first; i < first + across; ++i) {
                const auto start = (tiles.samples[i].*values).begin() + std::ptrdiff_t{row} * tiles.samples[i].columns;
                all.insert(all.end(), start + (i > first ? overlap : 0), start + tiles.samples[i].columns);
            }
        }
        for (std::size_t i = first; i < first + across; ++i) {
            tiles.samples[i].*values = std::vector<Value>();
        }
    }
    return all;
}

} // namespace

Samples read_tiles(const HeightmapSettings& settings) {
    Tiles tiles{find_tiles(settings), {}};
    const std::int64_t across = tiles.names.across;
    const std::int64_t down = std::ssize(tiles.names.files) / across;
    HeightmapSettings one = settings;
    const std::string remark = settle_raw_layout(one, tiles.names);
    for (const std::filesystem::path& file : tiles.names.files) {
        one.file = file;
        const Samples& tile = tiles.samples.emplace_back(read_file_samples(one));
        check_sample_limits(settings.file, across * (tile.columns - 1) + 1, down * (tile.rows - 1) + 1);
    }
    const Samples& first = tiles.samples.front();
    Samples whole{.meaning = first.meaning,
                  .full_scale = first.full_scale,
                  .unit_m = first.unit_m,
                  .grain = first.grain,
                  .cell_m = tiles.samples[down / 2 * across].cell_m,
                  .info = first.info,
                  .unit_doubt = first.unit_doubt};
    whole.info.tiles = static_cast<int>(tiles.samples.size());
    if (!remark.empty()) {
        whole.info.warnings.push_back("the tiles are " + remark);
    }
    const int overlap = share_edges(tiles, settings, whole.info.warnings) ? 1 : 0;
    std::int64_t columns = overlap;
    std::int64_t rows = overlap;
    for (std::int64_t i = 0; i < std::ssize(tiles.samples); ++i) {
        columns += i < across ? tiles.samples[i].columns - overlap : 0;
        rows += i % across == 0 ? tiles.samples[i].rows - overlap : 0;
    }
    check_sample_limits(settings.file, columns, rows);
    whole.columns = static_cast<int>(columns);
    whole.rows = static_cast<int>(rows);
    whole.place = {{}, {columns, rows}, {0, 0, whole.columns, whole.rows}, {}};
    whole.integers = joined(tiles, &Samples::integers, whole, overlap);
    whole.floats = joined(tiles, &Samples::floats, whole, overlap);
    return whole;
}

} // namespace terrabake
