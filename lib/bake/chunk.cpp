#include "bake/chunk.hpp"

#include "gltf/encode.hpp"
#include "mesh/cap.hpp"
#include "mesh/cliffs.hpp"
#include "mesh/islands.hpp"
#include "precision/checksum.hpp"
#include "tiles/far_ground.hpp"

namespace terrabake {
namespace {

constexpr int most_retries = 8;

ChunkMesh mesh_at(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline, double tightening) {
    const Heightfield& field = reference.field;
    const ChunkGrid& grid = reference.grid;
    const Tolerance tolerance = loosened(reference.tolerance, tightening);
    const Effort effort = meshing.effort;
    ChunkMesh mesh = add_attributes(
        meshing.max_triangles ? simplify_capped_chunk(field, grid, outline, tolerance, effort, *meshing.max_triangles)
                              : simplify_chunk(field, grid, outline, tolerance, effort),
        field, grid, outline.id, reference.uvs.mapping, effort);
    if (meshing.uv2 == Uv2::detail) {
        mesh.uv2s = detail_uvs(reference.uvs.mapping, mesh.origin_m, mesh.positions);
    } else if (meshing.uv2 == Uv2::lightmap) {
        mesh.uv2s = lightmap_uvs(mesh.positions);
    }
    if (is_limited(tolerance.uv)) {
        split_islands(mesh, reference.uvs.mapping, tolerance.uv.reach);
    }
    if (any_paint(tolerance.paints)) {
        mesh.colours = vertex_colours(field, tolerance.paints, mesh);
    }
    if (meshing.compress) {
        order_for_compression(mesh);
    }
    return mesh;
}

BakedChunk bake_at(const Meshing& meshing, const Reference& reference, const ChunkOutline& outline, double tightening) {
    ChunkMesh mesh = mesh_at(meshing, reference, outline, tightening);
    if (meshing.compress) {
        round_for_compression(mesh, meshing.splat_uv_step);
    }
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

/// Those of its rim are shared with its neighbours, and no other mesh of it would be rid of them.
bool has_float32_inside(const ChunkMesh& mesh) {
    const Box box = bounds_of(mesh.positions);
    return std::ranges::any_of(mesh.positions, [&](const Float3& at) {
        return at[0] > box.min[0] && at[0] < box.max[0] && at[2] > box.min[2] && at[2] < box.max[2] &&
               stored(at, Storage::half_truncated) != at;
    });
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

BakedChunk bake_far_tile(Meshing meshing, const Reference& reference, const ChunkOutline& outline,
                         const Heightfield& field, double size_m) {
    // The tiles of a reduced map are few, and fill much of every view.
    if (&reference.field != &field && meshing.effort == Effort::standard) {
        meshing.effort = Effort::best;
    }
    BakedChunk baked{mesh_at(meshing, reference, outline, 1), {}};
    ChunkMesh& mesh = baked.mesh;
    // Its error is measured, not promised, so it can buy the room that a vertex needs to reach a half float.
    for (double looser = 1.125; looser < 2 && has_float32_inside(mesh); looser *= looser) {
        mesh = mesh_at(meshing, reference, outline, looser);
    }
    widen_normals(mesh, reference.field, normal_reach_m(size_m));
    if (meshing.compress) {
        round_for_compression(mesh, meshing.splat_uv_step);
    }
    baked.figures.float32_vertices = float32_vertices(mesh);
    baked.figures.error.max_m = largest_error_m(field, in_world_m(mesh, Storage::float32), mesh.indices);
    return baked;
}

void make_tile(BakedChunk& baked, std::string name, const SkirtPlans& skirts) {
    ChunkMesh& mesh = baked.mesh;
    mesh.name = std::move(name);
    add_skirts(mesh, skirts);
    baked.figures.tile = {
        checksum_of(in_world_m(mesh, Storage::float32), mesh.indices),
        std::ranges::any_of(mesh.normals, [](const Float3& normal) { return normal[1] < cliff_normal_y.high; })};
}

} // namespace terrabake
