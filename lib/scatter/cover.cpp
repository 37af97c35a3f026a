#include "scatter/cover.hpp"

namespace terrabake {
namespace {

constexpr int most_cover_steps = 128; ///< along a chunk

/// Fewer levels than a byte has, which nobody sees and which halves the file.
std::uint8_t coarse_byte(double fraction, int steps) {
    return static_cast<std::uint8_t>(255 * std::lrint(steps * std::clamp(fraction, 0.0, 1.0)) / steps);
}

/// At each texel, and at one more all round, where the heightmap stands in for the neighbours' meshes.
Image8 flooded_texels(const GrassField& grass_field, const GrassChunk& chunk, int steps) {
    const Heightfield& field = chunk.habitat.field;
    const Double3& origin = chunk.origin_m;
    Image8 flooded = make_raster<std::uint8_t>(steps + 3, steps + 3, 1);
    for (int row = -1; row <= steps + 1 && !chunk.habitat.floods.empty(); ++row) {
        for (int column = -1; column <= steps + 1; ++column) {
            const double x_m =
                std::clamp(origin[0] + (1.0 * column / steps - 0.5) * grass_field.box_m[0], 0.0, field.size_x_m);
            const double z_m =
                std::clamp(origin[2] + (1.0 * row / steps - 0.5) * grass_field.box_m[2], 0.0, field.size_z_m);
            // Most ground has no sheet over it, and need not be looked up in the mesh.
            if (!is_flooded(chunk.habitat, {x_m, -HUGE_VAL, z_m})) {
                continue;
            }
            const std::optional own_m = ground_at(chunk.ground, x_m - origin[0], z_m - origin[2]);
            const double y_m = own_m ? origin[1] + *own_m : surface_m(field, x_m, z_m);
            texel_of(flooded, column + 1, row + 1)[0] = is_flooded(chunk.habitat, {x_m, y_m, z_m}) ? 1 : 0;
        }
    }
    return flooded;
}

/// A game blends four texels, so all around a wet one must be bare.
bool is_beside_flood(const Image8& flooded, int column, int row) {
    for (int i = 0; i < 9; ++i) {
        if (texel_of(flooded, column + i % 3, row + i / 3)[0] != 0) {
            return true;
        }
    }
    return false;
}

/// Whether a game would blend this texel into any place that a placed model, a road, a river or a pad takes.
bool is_beside_model(const GrassField& grass_field, const GrassChunk& chunk, int steps, int column, int row) {
    const Heightfield& field = chunk.habitat.field;
    const double step_m = grass_field.box_m[0] / steps;
    const double x_m = std::clamp(chunk.origin_m[0] + (column - steps / 2.0) * step_m, 0.0, field.size_x_m);
    const double z_m = std::clamp(chunk.origin_m[2] + (row - steps / 2.0) * step_m, 0.0, field.size_z_m);
    Clearance clearance = tuft_clearance(grass_field.grass);
    clearance.radius_m += std::numbers::sqrt2 * step_m;
    return is_taken(chunk.habitat, {x_m, surface_m(field, x_m, z_m), z_m}, clearance);
}

std::vector<GrassCell> count_cells(const GrassField& grass_field, const Image8& map, const Ground& ground,
                                   double origin_y_m, int side) {
    const int steps = map.width - 1;
    const int probes = std::max(steps / side, 8);
    const double probe_m = grass_field.box_m[0] / side / probes;
    const double tufts_a_probe = grass_field.grass.density.value() * probe_m * probe_m;
    std::vector<GrassCell> cells(static_cast<std::size_t>(side) * side);
    for (int row = 0; row < side * probes; ++row) {
        for (int column = 0; column < side * probes; ++column) {
            const Double2 fraction{(column + 0.5) / (side * probes), (row + 0.5) / (side * probes)};
            const double cover = texel_between(map, fraction[0] * steps, fraction[1] * steps, 0) / 255;
            const std::optional height_m = cover > 0 ? ground_at(ground, (fraction[0] - 0.5) * grass_field.box_m[0],
                                                                 (fraction[1] - 0.5) * grass_field.box_m[2])
                                                     : std::nullopt;
            if (height_m) {
                add_to_cell(cells[row / probes * side + column / probes], cover * tufts_a_probe,
                            origin_y_m + *height_m);
            }
        }
    }
    for (GrassCell& cell : cells) {
        cell = cell.tufts < 0.5 ? GrassCell() : GrassCell{std::round(cell.tufts), cell.heights_m};
    }
    return cells;
}

} // namespace

ChunkCover cover_of(const GrassField& grass_field, const GrassChunk& chunk, int cells_a_side, bool with_light) {
    const Area around = with_margin(point_at({chunk.origin_m[0], chunk.origin_m[2]}),
                                    grass_field.box_m[0] / 2 + tuft_clearance(grass_field.grass).radius_m);
    // On a map of few samples, coarse texels would leave a field bare around each hut.
    const bool has_models =
        !footprints_in(chunk.habitat.footprints, around).empty() || !facets_in(chunk.habitat.works, around).empty();
    const Raster<float> fine =
        cover_and_light(grass_field, chunk, {has_models ? most_cover_steps - 1.0 : 0, most_cover_steps - 1});
    const int side = fine.width;
    const Image8 flooded = flooded_texels(grass_field, chunk, side - 1);
    Image8 map = make_raster<std::uint8_t>(side, with_light ? 2 * side : side, 1);
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const std::span texel = texel_of(fine, column, row);
            const bool is_bare = is_beside_flood(flooded, column, row) ||
                                 (has_models && is_beside_model(grass_field, chunk, side - 1, column, row));
            texel_of(map, column, row)[0] = is_bare ? 0 : coarse_byte(texel[0], 15);
            if (with_light) {
                texel_of(map, column, side + row)[0] = coarse_byte(texel[1], 31);
            }
        }
    }
    std::vector<GrassCell> cells = count_cells(grass_field, map, chunk.ground, chunk.origin_m[1], cells_a_side);
    return {std::move(map), std::move(cells)};
}

} // namespace terrabake
