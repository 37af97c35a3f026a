#include "liquid/sheets.hpp"

#include "heightmap/area.hpp"
#include "liquid/colours.hpp"
#include "mesh/borders.hpp"
#include "mesh/lattice.hpp"
#include "tiles/reduce.hpp"

#include <fmt/format.h>

#include <set>

namespace terrabake {
namespace {

constexpr double near_colour_error = 0.08;
constexpr double far_colour_error = 0.16;

// The most cells across a tile above the chunks. A mask gets more, since a sheet may stand out over its dam by one.
constexpr int far_cells = 128;
constexpr int far_cells_under_mask = 256;

// How far a tile's sheet runs on beyond its mask, over a bank so low that coarse ground may dip under the level.
constexpr int bank_cells = 6;

// The same over a plain at the level. Coarse ground hardly dips there, and a sheet just under it would flicker through.
constexpr int plain_cells = 2;
constexpr double highest_plain_m = 0.125;

/// The cells around a chunk or a tile that the mesher reads, and all that can change those.
int margin_cells(const Look& look) {
    return chunk_margin_samples + (look.mask.empty() ? 0 : bank_cells);
}

Heightfield far_shape(const LiquidSource& liquid, double tile_size_m) {
    return reduced_shape(liquid.heights.shape, tile_size_m,
                         liquid.look.mask.empty() ? far_cells : far_cells_under_mask);
}

/// How the sheets of one chunk or tile are made.
struct SheetRules {
    Heightfield shape; ///< of the grid that they are meshed on
    double margin_m = 0;
    double max_colour_error = 0;
    bool runs_on = false; ///< under dry land, wherever that saves triangles
};

enum class Cover : std::uint8_t {
    needed,
    harmless, ///< the ground hides a sheet here
    barred,
};

/// Spreads what is needed over the cells whose ground is above the level, but within the margin of it.
void cover_banks(Raster<Cover>& cover, const FloodCells& cells, float level_m, double margin_m) {
    const int width = count(held_window(cells).columns);
    const int height = count(held_window(cells).rows);
    std::vector<int> banks;
    for (int i = 0; i < width * height; ++i) {
        const FloodCell& cell = cells.values[i];
        if (cover.values[i] == Cover::barred && std::isinf(cell.level_m) && cell.lowest_m >= level_m - 1e-3 &&
            cell.lowest_m < level_m + margin_m) {
            banks.push_back(i);
        }
    }
    const auto is_needed = [&](int x, int z) {
        return x >= 0 && z >= 0 && x < width && z < height && cover.values[z * width + x] == Cover::needed;
    };
    for (int step = 0; step < bank_cells; ++step) {
        if (step == plain_cells) {
            const double plain_m = level_m + std::min(highest_plain_m, margin_m / 8);
            std::erase_if(banks, [&](int i) { return cells.values[i].lowest_m < plain_m; });
        }
        const auto reached = std::partition(banks.begin(), banks.end(), [&](int i) {
            const int x = i % width;
            const int z = i / width;
            return !is_needed(x - 1, z) && !is_needed(x + 1, z) && !is_needed(x, z - 1) && !is_needed(x, z + 1);
        });
        std::for_each(reached, banks.end(), [&](int i) { cover.values[i] = Cover::needed; });
        banks.erase(reached, banks.end());
    }
}

/// What each cell asks of the sheet at one level of the liquid.
Raster<Cover> cover_of(const FloodCells& cells, float level_m, const SheetRules& rules) {
    Raster<Cover> cover = make_raster<Cover>(cells.width, cells.height, 1, held_window(cells));
    std::ranges::transform(cells.values, cover.values.begin(), [&](const FloodCell& cell) {
        const bool is_hidden = rules.runs_on && !cell.has_hole && cell.lowest_m >= level_m + rules.margin_m;
        return cell.level_m == level_m ? Cover::needed : is_hidden ? Cover::harmless : Cover::barred;
    });
    if (rules.runs_on) {
        cover_banks(cover, cells, level_m, rules.margin_m);
    }
    return cover;
}

/// Flat ground, whose holes take the barred cells and none that is needed.
Heightfield flat_ground(const Heightfield& shape, const SampleWindow& window, const Raster<Cover>& cover) {
    Heightfield ground{shape.columns,  shape.rows,     std::vector<std::uint16_t>(count(window)),
                       shape.size_x_m, shape.size_z_m, 1};
    ground.inset = inset_of(window, shape.columns, shape.rows);
    if (std::ranges::find(cover.values, Cover::barred) == cover.values.end()) {
        return ground;
    }
    ground.holes.reserve(count(window));
    for (int row = window.rows.first; row <= window.rows.last; ++row) {
        for (int column = window.columns.first; column <= window.columns.last; ++column) {
            bool needed = false;
            bool barred = false;
            for_cells_around(cover, column, row, [&](Cover cell) {
                needed = needed || cell == Cover::needed;
                barred = barred || cell == Cover::barred;
            });
            ground.holes.push_back(barred && !needed ? 1 : 0);
        }
    }
    return ground;
}

/// Whether a triangle, whose corners are columns and rows, lies over any cell that is needed.
bool is_needed(const Raster<Cover>& cover, const std::array<Double2, 3>& corners) {
    // To touch a cell is not to lie over it.
    constexpr double hair_cells = 1e-3;
    const auto cells_under = [](Interval span, int all) {
        return SampleSpan{std::max(static_cast<int>(span.low + hair_cells), 0),
                          std::min(static_cast<int>(span.high - hair_cells), all - 1)};
    };
    const auto [top, bottom] = std::minmax({corners[0][1], corners[1][1], corners[2][1]});
    const SampleSpan rows = cells_under({top, bottom}, cover.height);
    for (int row = rows.first; row <= rows.last; ++row) {
        Interval across{HUGE_VAL, -HUGE_VAL};
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const Double2& from = corners[edge];
            const Double2& to = corners[(edge + 1) % 3];
            const auto [low, high] = std::minmax(from[1], to[1]);
            for (const double side : {row, row + 1}) {
                if (low < high && low <= row + 1 && high >= row) {
                    const double at = mix(from[0], to[0], (std::clamp(side, low, high) - from[1]) / (to[1] - from[1]));
                    across = {std::min(across.low, at), std::max(across.high, at)};
                }
            }
        }
        const SampleSpan columns = across.low <= across.high ? cells_under(across, cover.width) : SampleSpan{0, -1};
        for (int column = columns.first; column <= columns.last; ++column) {
            if (texel_of(cover, column, row)[0] == Cover::needed) {
                return true;
            }
        }
    }
    return false;
}

/// The surface without the triangles that the ground wholly hides.
Surface needed_part(const Surface& whole, const Double3& origin_m, const Heightfield& shape,
                    const Raster<Cover>& cover) {
    Surface part;
    std::vector<std::uint32_t> places(whole.positions.size(), UINT32_MAX);
    for (std::size_t first = 0; first < whole.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) {
            const Double3 at_m = moved_by(origin_m, whole.positions[whole.indices[first + i]]);
            return Double2{at_m[0] / spacing_x_m(shape), at_m[2] / spacing_z_m(shape)};
        };
        if (!is_needed(cover, {corner(0), corner(1), corner(2)})) {
            continue;
        }
        for (const std::uint32_t vertex : std::span(whole.indices).subspan(first, 3)) {
            if (places[vertex] == UINT32_MAX) {
                places[vertex] = static_cast<std::uint32_t>(part.positions.size());
                part.positions.push_back(whole.positions[vertex]);
            }
            part.indices.push_back(places[vertex]);
        }
    }
    return part;
}

/// The mesher keeps the edge of a hole on its samples. Here that is under the shore, where a part of a cell does not
/// matter, and the chunk's own sides are the only places that must stay.
void snap_to_halves(ChunkMesh& mesh, const Heightfield& shape, const ChunkGrid& alone) {
    const auto snap = [&](float& local_m, const ChunkAxis& axis, double spacing_m) {
        const auto off = [&](int cut) { return std::abs(axis.centres_m[0] + local_m - axis.cuts_m[cut]); };
        if (std::min(off(0), off(1)) > alone.plan_step_m && half_step(local_m) <= 0.51 * spacing_m) {
            local_m = static_cast<float>(round_to_half(local_m));
        }
    };
    for (auto& [x, y, z] : mesh.positions) {
        snap(x, alone.x, spacing_x_m(shape));
        snap(z, alone.z, spacing_z_m(shape));
        y = 0;
    }
}

/// A grid of just that chunk, with its origin at a height of 0.
ChunkGrid grid_of_one(const ChunkGrid& grid, ChunkId id) {
    const auto own = [](const ChunkAxis& axis, int chunk) {
        return ChunkAxis{{axis.cuts_m[chunk], axis.cuts_m[chunk + 1]}, {axis.centres_m[chunk]}};
    };
    return {own(grid.x, id.x), own(grid.z, id.z), {0}, grid.plan_step_m, {false}, {{}}};
}

/// The liquid's levels in the cells between these samples.
std::set<float> levels_in(const FloodCells& cells, const SampleWindow& samples) {
    std::set<float> levels_m;
    float last_m = HUGE_VALF;
    for (int row = samples.rows.first; row < samples.rows.last; ++row) {
        for (int column = samples.columns.first; column < samples.columns.last; ++column) {
            if (const float level_m = texel_of(cells, column, row)[0].level_m;
                level_m != last_m && !std::isinf(level_m)) {
                levels_m.insert(last_m = level_m);
            }
        }
    }
    return levels_m;
}

std::vector<ChunkMesh> mesh_sheets(const LiquidSource& liquid, const ChunkGrid& grid, ChunkId id,
                                   const SheetRules& rules, const std::string& name) {
    const Heightfield& shape = rules.shape;
    const Look& look = liquid.look;
    if (!is_asked(look)) {
        return {};
    }
    const SampleWindow own = samples_around(shape, grid, id);
    const SampleWindow window = with_margin(own, margin_cells(look), shape.columns, shape.rows);
    const FloodReach reach{rules.margin_m, std::max(look.depth_m.value(), look.foam_depth_m.value())};
    const FloodCells cells =
        read_flood_cells(liquid.heights, liquid.levels_m, !look.mask.empty(), shape, window, reach);
    const bool has_banks = rules.runs_on && !look.mask.empty();
    const std::set<float> levels_m =
        levels_in(cells, with_margin(own, has_banks ? bank_cells : 0, shape.columns, shape.rows));
    if (levels_m.empty()) {
        return {};
    }
    const SheetColours colours = colour_sheets(liquid, shape, window, cells, reach);
    Tolerance tolerance = make_tolerance(1, nullptr, 1);
    tolerance.paints = {
        {{&colours.weights, rules.max_colour_error, &colours.seen},
         {colours.alpha.values.empty() ? nullptr : &colours.alpha, rules.max_colour_error, &colours.seen}}};
    const ChunkGrid alone = grid_of_one(grid, id);
    std::vector<ChunkMesh> sheets;
    for (const float level_m : levels_m) {
        const Raster<Cover> cover = cover_of(cells, level_m, rules);
        const Heightfield ground = flat_ground(shape, window, cover);
        const Borders borders = plan_borders(ground, alone, tolerance, liquid.effort, std::array{0});
        Surface surface = simplify_chunk(ground, alone, outline_of(alone, borders, {}), tolerance, liquid.effort);
        if (rules.runs_on) {
            surface = needed_part(surface, origin_m(alone, {}), shape, cover);
        }
        if (surface.indices.empty()) {
            continue;
        }
        ChunkMesh sheet = add_attributes(std::move(surface), ground, alone, {}, liquid.mapping, liquid.effort);
        sheet.name = sheets.empty() ? name : fmt::format("{}_{}", name, sheets.size() + 1);
        sheet.colours = vertex_colours(ground, tolerance.paints, sheet);
        sheet.origin_m[1] = level_m;
        snap_to_halves(sheet, shape, alone);
        sheets.push_back(std::move(sheet));
    }
    return sheets;
}

} // namespace

SampleWindow sheet_window(const LiquidSource& liquid, const ChunkGrid& grid, ChunkId id) {
    const Heightfield& shape = liquid.heights.shape;
    // A chunk's origin is at the middle of its full size, even where the terrain ends within it.
    const Heightfield coarsest = far_shape(liquid, 2 * (grid.x.centres_m[0] - grid.x.cuts_m[0]));
    const int cell_samples =
        1 + std::max((shape.columns - 2) / (coarsest.columns - 1), (shape.rows - 2) / (coarsest.rows - 1));
    const auto wider = [&](const SampleWindow& window, int cells) {
        return with_margin(window, cells * cell_samples, shape.columns, shape.rows);
    };
    const SampleWindow window = wider(samples_around(shape, grid, id), margin_cells(liquid.look) + 2);
    return takes_shade(liquid) ? wider(shading_window(liquid, window), 2) : window;
}

std::vector<ChunkMesh> chunk_sheets(const LiquidSource& liquid, const ChunkGrid& grid, ChunkId id, double margin_m) {
    assert(is_liquid(liquid.look) && margin_m > 0);
    return mesh_sheets(liquid, grid, id, {liquid.heights.shape, margin_m, near_colour_error},
                       fmt::format("{}_{}_{}", liquid.look.name, id.x, id.z));
}

std::vector<ChunkMesh> tile_sheets(const LiquidSource& liquid, std::span<const TileLevel> levels, int level,
                                   ChunkId id) {
    assert(is_liquid(liquid.look) && level >= 0 && level < std::ssize(levels));
    const Look& look = liquid.look;
    const TileLevel& own = levels[level];
    const double margin_m = level + 1 < std::ssize(levels) ? morph_bound_m(own, levels[level + 1]) : own.bound_m;
    // Most tiles are dry, and need not be read to know it.
    if (look.level_m && own.grid.ranges_m[index_of(own.grid, id)].low >= *look.level_m + margin_m) {
        return {};
    }
    return mesh_sheets(liquid, own.grid, id,
                       {level == 0 ? liquid.heights.shape : far_shape(liquid, own.size_m), margin_m,
                        level == 0 ? near_colour_error : far_colour_error, true},
                       fmt::format("{}_{}_{}_{}", look.name, level, id.x, id.z));
}

} // namespace terrabake
