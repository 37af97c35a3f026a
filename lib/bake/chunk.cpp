#include "bake/chunk.hpp"

#include "gltf/encode.hpp"
#include "mesh/cap.hpp"
#include "mesh/cliffs.hpp"
#include "mesh/facets.hpp"
#include "mesh/islands.hpp"
#include "precision/checksum.hpp"
#include "tiles/far_ground.hpp"

namespace terrabake {
namespace {

constexpr int most_retries = 8;

/// Adds what the settings ask for beyond normals and the splat UV.
void add_optional_attributes(ChunkMesh& mesh, const Meshing& meshing, const Heightfield& field,
                             const Tolerance& tolerance, const UvMapping& mapping) {
    if (meshing.uv2 == Uv2::detail) {
        mesh.uv2s = detail_uvs(mapping, mesh.origin_m, mesh.positions);
    } else if (meshing.uv2 == Uv2::lightmap) {
        mesh.uv2s = lightmap_uvs(mesh.positions);
    }
    if (is_limited(tolerance.uv)) {
        split_islands(mesh, mapping, tolerance.uv.reach);
    }
    if (any_paint(tolerance.paints)) {
        mesh.colours = vertex_colours(field, tolerance.paints, mesh);
    }
    if (meshing.encoding != MeshEncoding::plain) {
        order_for_compression(mesh);
    }
    if (meshing.encoding == MeshEncoding::meshopt) {
        round_for_compression(mesh, meshing.splat_uv_step);
    }
}

BakedChunk bake_at(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline, double tightening) {
    const Heightfield& field = reference.field;
    const ChunkGrid& grid = reference.grid;
    const Tolerance tolerance = loosened(reference.tolerance, tightening);
    const Effort effort = meshing.effort;
    ChunkMesh mesh = add_attributes(
        meshing.max_triangles ? simplify_capped_chunk(field, grid, outline, tolerance, effort, *meshing.max_triangles)
                              : simplify_chunk(field, grid, outline, tolerance, effort),
        field, grid, outline.id, reference.uvs.mapping, effort);
    if (tolerance.works != nullptr) {
        level_normals(mesh, *tolerance.works);
    }
    add_optional_attributes(mesh, meshing, field, tolerance, reference.uvs.mapping);
    ChunkFigures figures = measure_chunk(reference, outline.id, mesh);
    return {std::move(mesh), std::move(figures)};
}

/// Each above 1 when its budget is missed.
struct Overrun {
    double height = 0;
    double position = 0;
};

Overrun overrun_of(const Meshing& meshing, const Reference& reference, const ChunkFigures& figures) {
    Overrun overrun;
    if (reference.target == Target::half) {
        for (const StorageReport& storage : figures.storage) {
            overrun.height = std::max(overrun.height, storage.max_error_m);
            overrun.position =
                std::max(overrun.position,
                         storage.position_error_m / std::max(meshing.max_position_error_m.value_or(HUGE_VAL), 1e-12));
        }
    }
    overrun.height = meshing.bound_after_conversion
                         ? figures.unorm16_error_m.value_or(overrun.height) / reference.tolerance.max_error_m
                         : 0;
    return overrun;
}

void make_tile(BakedChunk& baked, std::string name, const SkirtPlans& skirts) {
    ChunkMesh& mesh = baked.mesh;
    mesh.name = std::move(name);
    add_skirts(mesh, skirts);
    baked.figures.tile = {
        checksum_of(in_world_m(mesh, Storage::float32), mesh.indices),
        std::ranges::any_of(mesh.normals, [](const Float3& normal) { return normal[1] < cliff_normal_y.high; })};
}

} // namespace

BakedChunk bake_chunk(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline) {
    const auto badness = [&](const BakedChunk& chunk) {
        const Overrun overrun = overrun_of(meshing, reference, chunk.figures);
        return std::pair(chunk.figures.error.over_bound, std::max({overrun.height, overrun.position, 1.0}));
    };
    BakedChunk best = bake_at(meshing, reference, outline, 1);
    double tightening = 1;
    double overrun = overrun_of(meshing, reference, best.figures).height;
    for (int retry = 0; retry < most_retries && badness(best).second > 1; ++retry) {
        // Room for what the conversion adds. Even the least step gives another mesh, which may need no float32 vertex.
        tightening *= std::clamp(0.995 / std::max(overrun, 1.0), 0.85, 0.99);
        BakedChunk next = bake_at(meshing, reference, outline, tightening);
        overrun = overrun_of(meshing, reference, next.figures).height;
        if (badness(next) < badness(best)) {
            best = std::move(next);
        }
    }
    return best;
}

BakedChunk bake_chunk_tile(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline,
                           const SkirtPlans& skirts) {
    BakedChunk baked = bake_chunk(meshing, reference, outline);
    make_tile(baked, tile_name(0, outline.id), skirts);
    return baked;
}

BakedChunk bake_far_tile(const Meshing& meshing, const FarReference& reference, std::span<const TileLevel> levels,
                         int level, ChunkId id, const SkirtPlans& skirts) {
    assert(level >= 1 && level < std::ssize(levels) && !meshing.max_triangles);
    const TileLevel& own = levels[level];
    const Tolerance tolerance = tolerance_of(own, reference.finest);
    FarSurface ground = mesh_far_ground(reference.heights, own, id, tolerance, meshing.effort);
    BakedChunk baked{
        add_attributes(std::move(ground.surface), ground.field, own.grid, id, reference.mapping, meshing.effort), {}};
    widen_normals(baked.mesh, ground.field, own);
    add_optional_attributes(baked.mesh, meshing, ground.field, tolerance, reference.mapping);
    baked.figures.float32_vertices = float32_vertices(baked.mesh);
    baked.figures.error.max_m = ground.error_m;
    make_tile(baked, tile_name(level, id), skirts);
    return baked;
}

} // namespace terrabake
