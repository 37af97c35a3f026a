#pragma once

// The fields of a build's inputs, for its key and for a shard's file. A source counts by its shape alone.

#include "bake/inputs.hpp"
#include "output/fields.hpp"

namespace terrabake {

TERRABAKE_FIELDS(Heightfield, columns, rows, values, size_x, size_z, unit, offset, step, floats, holes, inset)
TERRABAKE_FIELDS(Raster<float>, width, height, channels, values, inset)
TERRABAKE_FIELDS(Texture, name, image, repeats, anisotropy, nearest, slices, is_exact)
TERRABAKE_FIELDS(MapPlace, texture, channel)
TERRABAKE_FIELDS(Layer, name, tint, tile_size, texture, channel, gain, bias, height, roughness, normal, mean)
TERRABAKE_FIELDS(GradientStep, colour, heights)
TERRABAKE_FIELDS(Material, layers, textures, gradient, splat_uv, heights, warnings, hook, set_sources, size, far_ground,
                 beyond)
TERRABAKE_FIELDS(Provenance, settings, overrides, heights)
TERRABAKE_FIELDS(ModelTexture, image, repeats, nearest)
TERRABAKE_FIELDS(ModelMap, texture, transform)
TERRABAKE_FIELDS(ModelMaterial, name, colour, emission, roughness, metallic, normal_scale, colour_map, normal_map,
                 surface_map, occlusion_map, emission_map, opacity, two_sided, unlit)
TERRABAKE_FIELDS(ModelPart, material, positions, normals, uvs, colours, indices)
TERRABAKE_FIELDS(CollisionMesh, positions, indices, convex)
TERRABAKE_FIELDS(ModelSource, materials, textures, levels, colliders, bounds, width, copyright, warnings)
TERRABAKE_FIELDS(Place, at, y, turn, scale, up)
TERRABAKE_FIELDS(ScatterInputs, name, model, places)
TERRABAKE_FIELDS(TuftShape, positions, uvs, indices)
TERRABAKE_FIELDS(Station, at, right, gap, in_river, own_water, phase, repeats)
TERRABAKE_FIELDS(Course, kind, table, width, depth, bank, layer, textured, stations)
TERRABAKE_FIELDS(Facet, corners, course, step, role, only_cuts, tolerance)
TERRABAKE_FIELDS(Works, courses, facets, cell, cells, starts, members, origin)
TERRABAKE_FIELDS(Sources, heights, weights, detail_mask, colour_map, scatter_masks, liquid_levels, shore, grass_mask)
TERRABAKE_FIELDS(Inputs, sources, info, material, holes, beds, liquid_patterns, provenance, tuft, blades, scatter,
                 road_textures, works, surround)

template <typename Archive, typename Grid>
void save(Archive& archive, const Windowed<Grid>& source) {
    archive(source.shape, source.read != nullptr);
}

/// One that was given gives only its shape, until the reader of the shards' files gives it its windows.
template <typename Archive, typename Grid>
void load(Archive& archive, Windowed<Grid>& source) {
    bool is_given = false;
    archive(source.shape, is_given);
    if (is_given) {
        source.read = [shape = source.shape](const SampleWindow& /*window*/) { return shape; };
    }
}

} // namespace terrabake
