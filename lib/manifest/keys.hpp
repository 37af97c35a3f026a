#pragma once

// The manifest's keys, in the order that they are written. Only this folder includes this.

#include "base/json_fields.hpp"
#include "manifest/manifest.hpp"
#include "settings/names.hpp"

namespace terrabake {

constexpr const char* manifest_format = "terrabake-manifest";
constexpr int manifest_version = 4;
constexpr int paths_version = 1;

// clang-format off
constexpr auto names_of(Blend /*choice*/) { return blend_names; }
constexpr auto names_of(Channel /*choice*/) { return channel_names; }
constexpr auto names_of(ColliderShape /*choice*/) { return collider_shape_names; }
constexpr auto names_of(Effort /*choice*/) { return effort_names; }
constexpr auto names_of(Encoding /*choice*/) { return encoding_names; }
constexpr auto names_of(Engine /*choice*/) { return engine_names; }
constexpr auto names_of(Lighting /*choice*/) { return lighting_names; }
constexpr auto names_of(Manifest::Wrap /*choice*/) { return std::array{"clamp", "repeat"}; }
constexpr auto names_of(PathKind /*choice*/) { return path_kind_names; }
constexpr auto names_of(Target /*choice*/) { return target_names; }
constexpr auto names_of(TileEdges /*choice*/) { return tile_edges_names; }
constexpr auto names_of(Uv2 /*choice*/) { return uv2_names; }
constexpr auto names_of(Voids /*choice*/) { return voids_names; }
// clang-format on

void fields(auto& io, Box& it) {
    io("min", it.min);
    io("max", it.max);
}

void fields(auto& io, Provenance& it) {
    io("settings", it.settings);
    io("overrides", it.overrides);
    io.maybe("heights", it.heights);
}

void fields(auto& io, HeightmapInfo& it) {
    std::optional byte_order = it.byte_order.empty() ? std::nullopt : std::optional(it.byte_order);
    std::array samples{it.columns, it.rows};
    io("file_format", it.format);
    io("type", it.type);
    io("byte_order", byte_order);
    io("tiles", it.tiles);
    io("samples", samples);
    io("size_m", it.size_m);
    io("values", it.values);
    io("heights_m", it.heights_m);
    io("bits_used", it.bits_used);
    io("step_m", it.step_m);
    io("voids", it.voids);
    io("hole_samples", it.hole_samples);
    io("smoothed_by_m", it.smoothed_by_m);
    io.maybe("crs", it.crs);
    io.maybe("crs_name", it.crs_name);
    io.maybe("origin", it.origin);
    io.maybe("whole_samples", it.whole_samples);
    io.maybe("world_origin_m", it.world_origin_m);
    std::tie(it.byte_order, it.columns, it.rows) = std::tuple(byte_order.value_or(""), samples[0], samples[1]);
}

/// Those that `check` needs to read the heightmap as the build did.
void reading_fields(auto& io, HeightmapSettings& it) {
    io("height_m", it.height_m);
    io("height_offset_m", it.height_offset_m);
    io("flip_rows", it.flip_rows);
    io("raw_header_bytes", it.raw_header_bytes);
    io("channel", it.channel);
    io("encoding", it.encoding);
    io("tile_edges", it.tile_edges);
    io("flip_tiles", it.flip_tiles);
    io("voids", it.voids);
    io("smooth", it.smooth);
    io.maybe("raw_channels", it.raw_channels);
    io.maybe("exaggerate", it.exaggerate);
    io.maybe("crop_m", it.crop_m);
    if (it.crop_m) {
        io.maybe("whole_size_x_m", it.size_x_m);
        io.maybe("whole_size_z_m", it.size_z_m);
    }
}

void fields(auto& io, Manifest::Settings& it) {
    io("samples", it.samples);
    io("size_m", it.size_m);
    reading_fields(io, it.heightmap);
    io("chunk_size_m", it.chunk_size_m);
    io("max_error_m", it.max_error_m);
    io("mask_error_m", it.mask_error_m);
    io("max_triangles", it.max_triangles);
    io("effort", it.effort);
    io("lods", it.lods);
    io("lod_factor", it.lod_factor);
    io("detail_size_m", it.detail_size_m);
    io("uv2", it.uv2);
    io("collision", it.collision);
    io("split", it.split);
    io("compress", it.compress);
    io.maybe("pixel_error", it.pixel_error);
    io.maybe("collision_distance_m", it.collision_distance_m);
    io.newer("sun_degrees", it.sun_degrees);
    io.maybe("region_level", it.region_level);
    io.newer("archive", it.archive);
}

void fields(auto& io, Manifest::Limits& it) {
    io("target", it.target);
    io("max_position_error_m", it.max_position_error_m);
    io("max_seam_gap_m", it.max_seam_gap_m);
    io("max_texel_error", it.max_texel_error);
    io("max_error_m", it.max_error_m);
    io("max_triangles", it.max_triangles);
    io.maybe("max_draw_calls", it.max_draw_calls);
    io.maybe("max_frame_triangles", it.max_frame_triangles);
    io.maybe("max_gpu_memory_mb", it.max_gpu_memory_mb);
    io.maybe("max_fetches", it.max_fetches);
    io.maybe("view_distance_m", it.view_distance_m);
    io.maybe("camera_height_m", it.camera_height_m);
    io.maybe("shadow_distance_m", it.shadow_distance_m);
    io.maybe("shadow_cascades", it.shadow_cascades);
}

void fields(auto& io, Manifest::Level& it) {
    io("file", it.file);
    io("triangles", it.triangles);
    io("vertices", it.vertices);
    io.measured("max_error_m", it.max_error_m);
    io.derived("one_pixel_distance_m", it.max_error_m * view_focal_px);
    io("bound_m", it.bound_m);
}

void fields(auto& io, Manifest::Mesh& it) {
    io("file", it.file);
    io("triangles", it.triangles);
    io("vertices", it.vertices);
    io.measured("max_error_m", it.errors_m[0]);
    io.derived("one_pixel_distance_m", it.errors_m[0] * view_focal_px);
    io.measured("half_nearest_error_m", it.errors_m[1]);
    io.measured("half_truncated_error_m", it.errors_m[2]);
    io.measured("godot4_error_m", it.errors_m[3]);
    io("checksum", it.checksum);
    io("switch_distance_m", it.switch_distance_m);
}

void fields(auto& io, Manifest::Tufts& it) {
    io("file", it.file);
    io("offset", it.offset);
    io("count", it.count);
    io("crc32", it.crc);
    io.maybe("cells", it.cells);
}

void fields(auto& io, Manifest::Chunk& it) {
    io("name", it.name);
    io("x", it.id.x);
    io("z", it.id.z);
    io("origin_m", it.origin_m);
    io("bounds_m", it.bounds_m);
    io("levels", it.levels);
    io.maybe("grass", it.grass);
    io.maybe("material", it.material);
}

void fields(auto& io, Manifest::TileSheet& it) {
    io("material", it.material);
    io("triangles", it.triangles);
    io("vertices", it.vertices);
    io("bounds_m", it.bounds_m);
}

void fields(auto& io, Manifest::Tile& it) {
    io("name", it.name);
    io("level", it.level);
    io("x", it.id.x);
    io("z", it.id.z);
    io("file", it.file);
    io("bytes", it.bytes);
    io("bounds_m", it.bounds_m);
    io("triangles", it.triangles);
    io("vertices", it.vertices);
    io("float32_vertices", it.float32_vertices);
    io("max_error_m", it.max_error_m);
    io("geometric_error_m", it.geometric_error_m);
    io("checksum", it.checksum);
    io.maybe("material", it.material);
    io.maybe("maps", it.maps);
    io.maybe("map_pixels", it.map_pixels);
    io.maybe("sheets", it.sheets);
    io.maybe("children", it.children);
}

void fields(auto& io, Manifest::Node& it) {
    io("bounds_m", it.bounds_m);
    io.maybe("chunk", it.chunk);
    io.maybe("children", it.children);
}

void fields(auto& io, Manifest::Sheet& it) {
    io("name", it.name);
    io("material", it.material);
    io("file", it.file);
    io("origin_m", it.origin_m);
    io("bounds_m", it.bounds_m);
    io("triangles", it.triangles);
    io("checksum", it.checksum);
}

void fields(auto& io, Manifest::Map& it) {
    io("texture", it.texture);
    io("channel", it.channel);
}

void fields(auto& io, Manifest::Layer& it) {
    io("name", it.name);
    io("texture", it.texture);
    io("channel", it.channel);
    io("tint", it.tint);
    io("tile_size_m", it.tile_size_m);
    io("height_gain", it.height_gain);
    io("height_bias", it.height_bias);
    io.maybe("height", it.height);
    io.maybe("roughness", it.roughness);
    io.maybe("normal", it.normal);
}

void fields(auto& io, Manifest::Texture& it) {
    io("file", it.file);
    io("uniform", it.uniform);
    io("size", it.size);
    io("wrap", it.wrap);
    io.newer("mipmaps", it.mipmaps);
    io.maybe("anisotropy", it.anisotropy);
    io.maybe("nearest", it.nearest);
    io.maybe("compressed", it.compressed);
    io.maybe("astc_file", it.astc_file);
    io.maybe("slices", it.slices);
}

void fields(auto& io, Manifest::Palette& it) {
    io("name", it.name);
    io.maybe("shift", it.shift);
    if (!it.shift) {
        io("tints", it.tints);
    }
}

void fields(auto& io, UvPath& it) {
    io("is_layer", it.is_layer);
    io("set", it.set);
    io("texels", it.texels);
    io("scale", it.scale);
    io("offset", it.offset);
    io("tile_size_m", it.tile_size_m);
    io("is_baked", it.is_baked);
    io("scrolls", it.scrolls);
}

void fields(auto& io, Manifest::Material& it) {
    io("name", it.name);
    if (it.name == "terrain") {
        io("layers", it.layers);
        io("textures", it.textures);
        io("uniforms", it.uniforms);
        io("palettes", it.palettes);
        io("vertex_weights", it.vertex_weights);
        io("blend", it.blend);
        io("stochastic", it.stochastic);
        io("lighting", it.lighting);
        io.object("splat_uv", [&](auto& uv) {
            uv("per_m", it.uvs.mapping.splat_per_m);
            uv("offset", it.uvs.mapping.splat_offset);
        });
        io.object("detail_uv", [&](auto& uv) {
            uv("size_m", it.uvs.mapping.detail_size_m);
            uv("anchor_m", it.uvs.mapping.detail_anchor_m);
            uv("islands", it.uvs.islands);
        });
        io("engines", it.engines);
        io.newer("texture_fetches", it.texture_fetches);
    } else {
        io("textures", it.textures);
        io("uniforms", it.uniforms);
        io("texture_fetches", it.texture_fetches);
        io("blends", it.blends);
        io("two_sided", it.two_sided);
        io.maybe("palettes", it.palettes);
    }
    io.maybe("lookups", it.uvs.paths);
}

void fields(auto& io, Manifest::RuntimeGrass& it) {
    io("density", it.density);
    io("clump_size_m", it.clump_size_m);
    io.maybe("sun", it.sun);
}

void fields(auto& io, Manifest::Grass& it) {
    io("mesh", it.mesh);
    io("instances", it.instances);
    io("box_m", it.box_m);
    io("tallest_m", it.tallest_m);
    io("thinning_m", it.thinning_m);
    io("fading_m", it.fading_m);
    io("far_m", it.far_m);
    io.maybe("cells", it.cells);
    io.maybe("runtime", it.runtime);
}

void likeness_fields(auto& io, Likeness& it) {
    io.newer("side_cover", it.side_cover);
    io.newer("top_cover", it.top_cover);
    io.newer("colour_error", it.colour_error);
}

void fields(auto& io, Manifest::ScatterImpostor& it) {
    io("from_m", it.from_m);
    likeness_fields(io, it.likeness);
}

void fields(auto& io, ModelLevel& it) {
    io("triangles", it.triangles);
    io("draw_calls", it.draws);
    io.newer("from_m", it.from_m);
    io.newer("to_m", it.to_m);
    likeness_fields(io, it.likeness);
}

void fields(auto& io, Collider& it) {
    io("shape", it.shape);
    io("points", it.points);
    io("triangles", it.triangles);
}

void fields(auto& io, Manifest::ScatterBlock& it) {
    io("file", it.file);
    io("place", it.place);
    io("count", it.count);
}

void fields(auto& io, Manifest::Scatter& it) {
    io("name", it.name);
    io("model", it.model);
    io("instances", it.instances);
    io("distance_m", it.rules.distance_m);
    io("scale", it.scale);
    io("height_m", it.height_m);
    io("reach_m", it.reach_m);
    io.maybe("collision_radius_m", it.collision_radius_m);
    io.maybe("colliders", it.colliders);
    io("gpu_bytes", it.gpu_bytes);
    io("levels", it.rules.levels);
    io.maybe("impostor", it.impostor);
    io.newer("step_m", it.rules.step_m);
    io.newer("mesh_shadows", it.rules.mesh_shadows);
    io.newer("shadow_m", it.rules.shadow_m);
    io.newer("thinning_m", it.rules.thinning_m);
    io.newer("far_levels", it.rules.far_levels);
    io.newer("block_m", it.rules.block_m);
    io.newer("block_grid", it.rules.block_grid);
    io.maybe("archive_blocks", it.archive_blocks);
    io.long_list("blocks", it.blocks);
}

void fields(auto& io, Manifest::Bridge& it) {
    io("from_m", it.from_m);
    io("to_m", it.to_m);
}

void fields(auto& io, Manifest::Path& it) {
    io("name", it.name);
    io("kind", it.kind);
    io("table", it.table);
    io("width_m", it.width_m);
    io("points_m", it.points_m);
    io("bridges", it.bridges);
}

void fields(auto& io, Manifest::Heights& it) {
    io("file", it.file);
    io("height_m", it.height_m);
    io("height_offset_m", it.height_offset_m);
}

void fields(auto& io, Manifest::LayerMap& it) {
    io("size", it.size);
    io("block_texels", it.block_texels);
}

void fields(auto& io, Manifest::Actors& it) {
    io("count", it.count);
    io("radius_m", it.radius_m);
    io("start_m", it.start_m);
    io("span_m", it.span_m);
}

void fields(auto& io, Manifest& it) {
    io.derived("format", std::string(manifest_format));
    io.derived("version", manifest_version);
    io("settings", it.settings);
    io.maybe("built_from", it.built_from);
    io("heightmap", it.heightmap);
    io("budgets", it.budgets);
    io.object("grid", [&](auto& grid) {
        grid("chunks_x", it.grid[0]);
        grid("chunks_z", it.grid[1]);
    });
    io.derived("bounds_m", it.quadtree.empty() ? Box() : it.quadtree[0].bounds_m);
    io.derived("view",
               std::map<std::string, int>{{"height_px", view_height_px}, {"fov_y_degrees", view_fov_y_degrees}});
    io("levels", it.levels);
    io("materials", it.materials);
    io.long_list("chunks", it.chunks);
    io.long_list("quadtree", it.quadtree);
    // These two are left out where they are empty. Their reader takes the entries while it parses.
    it.tiles.empty() ? void() : io.long_list("tiles", it.tiles);
    io("files", it.files);
    it.liquids.empty() ? void() : io.long_list("liquids", it.liquids);
    io.maybe("scenery", it.scenery);
    io.maybe("paths", it.paths);
    io.maybe("heights", it.heights);
    io.maybe("grass", it.grass);
    io.maybe("actors", it.actors);
    io.maybe("layer_map", it.layer_map);
    io.maybe("scatter", it.scatter);
    io.maybe("camera_places_m", it.camera_places_m);
    io.maybe("import_settings", it.import_settings);
}

} // namespace terrabake
