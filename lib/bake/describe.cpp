#include "bake/describe.hpp"

#include "bake/script_data.hpp"
#include "manifest/quadtree.hpp"
#include "material/shrink.hpp"
#include "settings/looks.hpp"

namespace terrabake {
namespace {

std::optional<Manifest::Map> describe_map(const std::optional<MapPlace>& place, std::size_t channels = 1) {
    return place ? std::optional(Manifest::Map{place->texture, channels_of(*place, channels)}) : std::nullopt;
}

void describe_ground(const BuildPlan& plan, Manifest::Material& entry) {
    const BuildSettings& settings = plan.settings;
    for (Layer layer : plan.inputs.material.layers) {
        if (has_layer_sets(plan.inputs.material)) {
            // The arrays are the first two textures.
            const auto moved = [](std::optional<MapPlace>& place, MapPlace to) {
                place = place ? std::optional(to) : place;
            };
            layer.texture = 0;
            layer.channel.reset();
            moved(layer.height, {0, 3});
            moved(layer.roughness, {1, 2});
            moved(layer.normal, {1, 0});
        }
        entry.layers.push_back({layer.name, layer.texture, channels_of(layer), layer.tint, layer.tile_size_m,
                                layer.gain, layer.bias, describe_map(layer.height), describe_map(layer.roughness),
                                describe_map(layer.normal, 2)});
    }
    for (const auto& [name, tints] : palettes_of(plan.inputs.material, settings.material)) {
        entry.palettes.push_back({name, tints});
    }
    entry.uvs = plan.uvs;
    entry.vertex_weights = settings.material.vertex_weights;
    entry.blend = settings.material.blend;
    entry.stochastic = settings.material.stochastic;
    entry.lighting = settings.shading.lighting;
    entry.engines.assign(settings.engines.begin(), settings.engines.end());
}

/// Compression would mix the colours of a model's palette, and save next to nothing.
bool is_palette(const Texture& texture) {
    constexpr std::size_t most_texels = std::size_t{64} * 64;
    return texture.name.starts_with("model") && (texture.nearest || texel_count(texture.image) <= most_texels);
}

Manifest::Texture describe_texture(const BuildPlan& plan, const Texture& texture, bool sampled) {
    Manifest::Texture entry{file_of(texture),
                            sampled ? std::optional(sampler_of(texture)) : std::nullopt,
                            {texture.image.width, texture.image.height},
                            texture.repeats ? Manifest::Wrap::repeat : Manifest::Wrap::clamp,
                            has_power_of_two_sides(texture)};
    if (texture.anisotropy > 1) {
        entry.anisotropy = texture.anisotropy;
    }
    if (texture.nearest) {
        entry.nearest = true;
    }
    if (texture.slices > 0) {
        entry.slices = texture.slices;
    }
    // Only a tiny one, which could not be shrunk to fit. A single row is the same when padded.
    const bool would_shift = needs_whole_blocks(plan.settings) &&
                             std::ranges::any_of(entry.size, [](int side) { return side > 1 && side < block_texels; });
    // The actors' places are written at run time, and must be exact.
    if (const std::set<Engine>& engines = plan.settings.engines; plan.settings.textures.compress &&
                                                                 texture.name != "actors" && !texture.is_exact &&
                                                                 !would_shift && !is_palette(texture)) {
        entry.compressed = true;
        if (any_engine(engines, &EngineTraits::reads_astc)) {
            entry.astc_file = astc_file_of(texture);
        }
    }
    return entry;
}

Manifest::Material describe_material(const BuildPlan& plan, const Shader& shader) {
    const Material& material = plan.inputs.material;
    const bool is_ground = &shader == &plan.shaders.front();
    Manifest::Material entry{.name = shader.name,
                             .uvs = {.paths = uv_paths(shader)},
                             .texture_fetches = fragment_fetches(shader),
                             .blends = !shader.surface.opacity.empty(),
                             .two_sided = shader.two_sided};
    // The terrain's lists every texture, with those that are only for the user's own shader.
    for (const Texture& texture : material.textures) {
        if (const bool sampled = shader.samplers.contains(sampler_of(texture)); sampled || is_ground) {
            entry.textures.push_back(describe_texture(plan, texture, sampled));
        }
    }
    for (const auto& [name, uniform] : shader.uniforms) {
        entry.uniforms[name] = uniform.value;
    }
    if (is_ground) {
        describe_ground(plan, entry);
    } else if (shader.uniforms.contains("u_palette_shift")) {
        const auto layer = shader.geometry == Geometry::tuft
                               ? std::optional<std::size_t>(plan.settings.landscape.grass.layers.front() - 1)
                               : std::nullopt;
        for (const auto& [name, tints] : palettes_of(material, plan.settings.material)) {
            entry.palettes.push_back({.name = name, .shift = palette_shift(material, tints, layer)});
        }
    }
    return entry;
}

} // namespace

Manifest::Chunk describe_chunk(const BuildPlan& plan, ChunkId id) {
    const Double3 origin = origin_m(plan.grid, id);
    // A narrow last chunk may have its origin beyond the rim.
    const Double3 within_m{std::min(origin[0], terrain_of(plan).size_x_m), origin[1],
                           std::min(origin[2], terrain_of(plan).size_z_m)};
    return {plan.settings.hlod ? tile_name(0, id) : chunk_name(id), id, origin, {within_m, within_m}};
}

Manifest describe_plan(const BuildPlan& plan) {
    const BuildSettings& settings = plan.settings;
    const Heightfield& field = terrain_of(plan);
    Manifest manifest;
    manifest.settings = {
        .samples = {field.columns, field.rows},
        .size_m = {field.size_x_m, field.size_z_m},
        .heightmap = settings.heightmap,
        .chunk_size_m = settings.chunk_size_m,
        .max_error_m = max_error_m(settings),
        .mask_error_m = settings.detail_mask.empty() ? std::nullopt : std::optional(mask_error_m(settings)),
        .max_triangles = settings.max_triangles,
        .effort = settings.effort,
        .lods = settings.lods,
        .lod_factor = settings.lod_factor,
        .detail_size_m = settings.detail_size_m,
        .uv2 = settings.uv2,
        .collision = settings.collision,
        .split = settings.split,
        .compress = settings.compress,
        .pixel_error = settings.hlod ? std::optional(settings.pixel_error) : std::nullopt,
        .collision_distance_m = collision_distance_m(
            settings,
            std::ranges::any_of(plan.models, [](const PlannedModel& model) { return !model.entry.colliders.empty(); })),
        .sun_degrees = settings.shading.sun_degrees};
    if (settings.hlod) {
        manifest.settings.region_level = plan.regions.level;
        manifest.settings.archive = settings.archive;
    }
    manifest.built_from = {plan.inputs.provenance.settings, {}};
    manifest.heightmap = plan.inputs.info;
    manifest.budgets = {settings.budgets, converted_bound_m(settings), settings.max_triangles};
    manifest.budgets.target = target_of(settings.budgets);
    manifest.grid = {count(plan.grid.x), count(plan.grid.z)};
    for (const Shader& shader : plan.shaders) {
        manifest.materials.push_back(describe_material(plan, shader));
    }
    manifest.chunks.reserve(chunk_count(plan.grid));
    for (int index = 0; index < chunk_count(plan.grid); ++index) {
        manifest.chunks.push_back(describe_chunk(plan, chunk_at(plan.grid, index)));
    }
    manifest.layer_map = describe_layer_map(plan);
    if (const ActorSettings& actors = settings.landscape.actors; actors.count) {
        const ActorFrame frame = actor_frame(actors, manifest.settings.size_m);
        manifest.actors = {*actors.count, frame.radius_m, frame.start_m, frame.span_m};
    }
    return manifest;
}

void describe_tree(Manifest& manifest) {
    for (Manifest::Chunk& chunk : manifest.chunks) {
        for (std::size_t level = 1; level < chunk.levels.size(); ++level) {
            // It is the chunk's nearest corner that must be far enough.
            const double far_m = chunk.levels[level].errors_m[0] * view_focal_px +
                                 distance_m(chunk.bounds_m.min, chunk.bounds_m.max) / 2;
            chunk.levels[level].switch_distance_m =
                std::max(std::ceil(far_m), chunk.levels[level - 1].switch_distance_m + 1);
        }
    }
    manifest.quadtree = make_quadtree(manifest.grid, manifest.chunks);
}

} // namespace terrabake
