#include "bake/keys.hpp"

#include "bake/input_fields.hpp"
#include "bake/placing.hpp"
#include "mesh/facets.hpp"
#include "paths/ribbons.hpp"

#include <cereal/types/set.hpp>

#include <ostream>

namespace terrabake {

TERRABAKE_FIELDS(BorderVertex, along, height)
TERRABAKE_FIELDS(SkirtPlan, across, lowest, shift)
TERRABAKE_FIELDS(ColourRecipe, sharpness, replaces, anchor, tiles, layers_alone)
TERRABAKE_FIELDS(Clearance, radius, height, grows_under)
TERRABAKE_FIELDS(ModelOutlines, plan, sole, heights)
TERRABAKE_FIELDS(UvReach, any, exact)
TERRABAKE_FIELDS(UvLimit, reach, size, anchor)
TERRABAKE_FIELDS(UvMapping, per_m, offset, size, anchor)
TERRABAKE_FIELDS(UvPath, is_layer, set, texels, scale, offset, tile_size, is_baked, scrolls)
TERRABAKE_FIELDS(OwnUvs, mapping, islands, paths)

namespace {

struct Key {
    Hasher hasher;
    std::ostream stream{&hasher};
    cereal::BinaryOutputArchive add{stream};
};

Digest key_of(const auto&... values) {
    Key key;
    key.add(values...);
    return key.hasher.digest();
}

void add_window(Key& key, const auto& grid, const SampleWindow& window) {
    for_each_array(grid, [&](const auto& values, int channels) {
        key.add(values.empty());
        for (int row = window.rows.first; !values.empty() && row <= window.rows.last; ++row) {
            const std::size_t first = held_index(grid.inset, sides_of(grid)[0], window.columns.first, row);
            key.hasher.add(bytes_of(std::span(values).subspan(
                first * channels, static_cast<std::size_t>(count(window.columns)) * channels)));
        }
    });
}

/// The texels of a map that lie over a window of samples.
void add_map(Key& key, const Image8* map, const Heightfield& field, const SampleWindow& samples) {
    key.add(map != nullptr);
    if (map != nullptr) {
        key.add(map->width, map->height, map->channels);
        add_window(key, *map,
                   window_over(area_of(samples, size_m(field), sides_of(field)), size_m(field), sides_of(*map)));
    }
}

void add_shape(Key& key, const Heightfield& field) {
    key.add(field.columns, field.rows, field.size_x_m, field.size_z_m, field.unit_m, field.offset_m,
            field.source_step_m);
}

/// Of the chunks or tiles in a window and `reach` around it.
void add_origins(Key& key, const ChunkGrid& grid, const SampleWindow& ids, int reach) {
    key.add(origins_y_m(grid, {ids.columns.first - reach, ids.rows.first - reach},
                        {ids.columns.last + reach, ids.rows.last + reach}));
}

/// How far beyond an area a model or a sheet of it may look for works.
double works_margin_m(const BuildPlan& plan) {
    double margin_m = 0;
    for (const Species& species : plan.species) {
        margin_m = std::max(margin_m, species.clearance.radius_m);
    }
    for (const ChunkGrid& grid : plan.liquid_grids) {
        margin_m = std::max(margin_m, grid.x.cuts_m[1] - plan.settings.chunk_size_m);
    }
    return margin_m;
}

/// An image then counts by what is read of it, and a path by where it is built.
Flags without_files(Flags settings) {
    std::erase_if(settings, [](const auto& flag) { return flag.first.ends_with("-points"); });
    return with_paths(settings, [](const std::filesystem::path& /*file*/) { return ""; });
}

} // namespace

Digest build_key(const Inputs& inputs) {
    ReadWindows whole;
    for_each_source(inputs.sources, [&](const auto& source) { whole.emplace_back(held_window(source.shape)); });
    return key_of(inputs, digest_of(inputs.sources, whole));
}

Digest chunk_settings_key(const Provenance& provenance, bool float_colours) {
    return key_of(without_files(flags_affecting(Affects::chunks, provenance.settings)), float_colours);
}

Digest plan_key(const BuildPlan& plan) {
    const Inputs& inputs = plan.inputs;
    Key key;
    key.add(without_files(inputs.provenance.settings), inputs.sources, inputs.has_holes, inputs.material.layers,
            inputs.material.heights_m, plan.maps.recipes, plan.maps.far_level, plan.maps.paged,
            has_layer_sets(inputs.material), plan.uvs, plan.side_paths, plan.grass ? plan.grass->box_m : Double3{});
    for (const Shader& shader : plan.shaders) {
        key.add(uv_paths(shader));
    }
    // Skirts allow for the half floats of the root.
    key.add(plan.tile_levels.empty() ? Interval() : plan.tile_levels.back().grid.ranges_m.front());
    // These follow from the models' sizes.
    for (const Species& species : plan.species) {
        key.add(species.spacing_m, species.block_m, species.clearance);
    }
    key.add(plan.footprints.models);
    return key.hasher.digest();
}

Digest region_key(const BuildPlan& plan, ChunkId region, const Area& habitat) {
    Key key;
    key.add(plan.key, region.x, region.z);
    for (const PlacedModel* placed : placed_around(plan, habitat)) {
        key.add(placed->model, placed->place);
    }
    const Area own = area_under(plan.grid, ids_in(plan.regions, region, plan.grid));
    // Under a cap, the chunks around it are meshed too.
    const double margin_m = plan.settings.max_triangles ? 3 * plan.settings.chunk_size_m : 0;
    key.add(works_digest(plan.inputs.works,
                         ribbon_reach(with_margin(joined(own, habitat), margin_m + works_margin_m(plan)))));
    // Under a cap, borders go by the chunks two away, and those by their neighbours.
    add_origins(key, plan.grid, ids_in(plan.regions, region, plan.grid), plan.settings.max_triangles ? 3 : 1);
    for (int level = 1; plan.settings.hlod && level <= plan.regions.level; ++level) {
        const ChunkGrid& grid = plan.tile_levels[level].grid;
        add_origins(key, grid, ids_in(plan.regions, region, grid, level), 1);
    }
    return key.hasher.digest();
}

Digest chunk_key(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline) {
    Key key;
    key.add(meshing.settings_key, reference.uvs, outline.id.x, outline.id.z);
    for (const UvPath& path : reference.side_paths) {
        key.add(path);
    }
    for (const Border* side : outline.sides) {
        key.add(*side);
    }
    add_origins(key, reference.grid, only_id(outline.id), 1);

    const Heightfield& field = reference.field;
    const SampleWindow window =
        with_margin(samples_around(field, reference.grid, outline.id), chunk_margin_samples, field.columns, field.rows);
    add_shape(key, field);
    add_window(key, field, window);

    // The relief of the whole terrain matters only under a cap.
    const auto& [bound_m, flat_step_m, mask, mask_factor, bleed, uv, relief_m, paints, works, slack] =
        reference.tolerance;
    if (const Area area = area_under(reference.grid, only_id(outline.id)); works_near(works, field, area) != nullptr) {
        key.add(works_digest(*works, with_margin(area, works_reach_m(field))));
    }
    key.add(bound_m, flat_step_m, mask_factor, bleed, uv, meshing.max_triangles ? relief_m : 0);
    add_map(key, mask, field, window);
    for (const Paint& paint : paints) {
        key.add(paint.max_error);
        add_map(key, paint.map, field, window);
    }
    return key.hasher.digest();
}

Digest far_ground_key(const Meshing& meshing, const FarReference& reference, const TileLevel& level, ChunkId id,
                      const Digest& heights) {
    Key key;
    key.add(meshing.settings_key, reference.mapping, level.size_m, id.x, id.z, heights, reference.finest.flat_step_m);
    add_shape(key, reference.heights.shape);
    add_origins(key, level.grid, only_id(id), 1);
    for (const Paint& paint : reference.finest.paints) {
        key.add(paint.max_error, paint.map != nullptr ? *paint.map : Image8());
    }
    return key.hasher.digest();
}

Digest with_skirts(const Digest& ground_key, const SkirtPlans& skirts) {
    return key_of(ground_key, skirts);
}

std::vector<ChunkDigests> chunk_digests(const Sources& sources, const ChunkGrid& grid, const SampleWindow& ids) {
    std::vector<ChunkDigests> digests;
    for (int z = ids.rows.first; z <= ids.rows.last; ++z) {
        for (int x = ids.columns.first; x <= ids.columns.last; ++x) {
            const SampleWindow samples = samples_around(sources.heights.shape, grid, {x, z});
            Hasher heights;
            Hasher liquids;
            add_window(heights, sources.heights, samples);
            for (const Windowed<Raster<float>>& levels_m : sources.liquid_levels_m) {
                add_window(liquids, levels_m, samples);
            }
            digests.push_back({heights.digest(), liquids.digest()});
        }
    }
    return digests;
}

} // namespace terrabake
