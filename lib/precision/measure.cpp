#include "precision/measure.hpp"

namespace terrabake {
namespace {

void raise(double& worst, double value) {
    worst = std::max(worst, value);
}

double uv_error_texels(const Float2& written, const Double2& ideal, std::array<int, 2> texels, Storage storage) {
    return std::max(std::abs(stored(written[0], storage) - ideal[0]) * texels[0],
                    std::abs(stored(written[1], storage) - ideal[1]) * texels[1]);
}

double distance_m(const Float3& a, const Float3& b) {
    const Double3 step{double{a[0]} - b[0], double{a[1]} - b[1], double{a[2]} - b[2]};
    return std::sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
}

void measure_vertex(const Reference& reference, const ChunkMesh& mesh, std::size_t vertex, ChunkFigures& figures) {
    const Float3& position = mesh.positions[vertex];
    const Double2 splat = splat_uv(reference.mapping, mesh.origin_m, position);
    const Double2 detail = detail_uv(reference.mapping, mesh.origin_m, position);
    // What truncation leaves alone, rounding does too.
    const bool moves = stored(position, Storage::half_truncated) != position;
    figures.float32_vertices += moves ? 1 : 0;
    for (std::size_t i = 0; i < all_storages.size(); ++i) {
        const Storage storage = all_storages[i];
        StorageReport& report = figures.storage[i];
        raise(report.position_error_m, moves ? distance_m(position, stored(position, storage)) : 0);
        raise(report.splat_uv_error_texels,
              uv_error_texels(mesh.splat_uvs[vertex], splat, reference.splat_texels, storage));
        raise(report.detail_uv_error_texels,
              uv_error_texels(mesh.detail_uvs[vertex], detail, reference.detail_texels, storage));
    }
}

void raise(StorageReport& worst, const StorageReport& chunk) {
    raise(worst.max_error_m, chunk.max_error_m);
    raise(worst.position_error_m, chunk.position_error_m);
    raise(worst.splat_uv_error_texels, chunk.splat_uv_error_texels);
    raise(worst.detail_uv_error_texels, chunk.detail_uv_error_texels);
}

/// To the neighbours that come later, so that each pair is measured once.
double widest_gap_m(const ChunkGrid& grid, std::span<const ChunkFigures> chunks, ChunkId id, Storage storage) {
    double gap = 0;
    for (const ChunkId next : {ChunkId{id.x + 1, id.z}, {id.x - 1, id.z + 1}, {id.x, id.z + 1}, {id.x + 1, id.z + 1}}) {
        if (next.x >= 0 && next.x < count(grid.x) && next.z < count(grid.z)) {
            raise(gap, seam_gap_m(chunks[index_of(grid, id)].rim, chunks[index_of(grid, next)].rim, storage));
        }
    }
    return gap;
}

} // namespace

ChunkFigures measure_chunk(const Reference& reference, ChunkId id, const ChunkMesh& mesh) {
    const auto error_with = [&](std::span<const Float3> positions) {
        return measure_vertical_error(reference.field, reference.grid, id, reference.tolerance, positions,
                                      mesh.indices);
    };
    ChunkFigures figures;
    figures.triangles = static_cast<int>(mesh.indices.size() / 3);
    figures.vertices = static_cast<int>(mesh.positions.size());
    figures.bounds_m = bounds_of(mesh.positions, mesh.origin_m);
    figures.error = error_with(mesh.positions);
    figures.rim = rim_of(mesh);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        measure_vertex(reference, mesh, vertex, figures);
    }
    for (std::size_t i = 0; i < all_storages.size(); ++i) {
        figures.storage[i].max_error_m = figures.error.max_m;
        if (figures.storage[i].position_error_m > 0) {
            std::vector<Float3> moved = mesh.positions;
            for (Float3& position : moved) {
                position = stored(position, all_storages[i]);
            }
            figures.storage[i].max_error_m = error_with(moved).max_m;
        }
    }
    return figures;
}

LevelReport measure_level(const Reference& reference, std::span<const ChunkFigures> chunks) {
    LevelReport level;
    level.bound_m = reference.tolerance.max_error_m;
    const std::array reports{&level.float32, &level.half_nearest, &level.half_truncated};
    VerticalError sum;
    for (int index = 0; index < chunk_count(reference.grid); ++index) {
        const ChunkFigures& chunk = chunks[index];
        const ChunkId id = chunk_at(reference.grid, index);
        level.triangles += chunk.triangles;
        level.vertices += chunk.vertices;
        level.float32_vertices += chunk.float32_vertices;
        sum.squares_m2 += chunk.error.squares_m2;
        sum.samples += chunk.error.samples;
        raise(sum.max_under_mask_m, chunk.error.max_under_mask_m);
        if (chunk.error.over_bound) {
            level.missed_chunks.push_back({chunk_name(id), chunk.error.max_m});
        }
        for (std::size_t i = 0; i < all_storages.size(); ++i) {
            raise(*reports[i], chunk.storage[i]);
            raise(reports[i]->seam_gap_m, widest_gap_m(reference.grid, chunks, id, all_storages[i]));
        }
    }
    level.rms_error_m = std::sqrt(sum.squares_m2 / static_cast<double>(sum.samples));
    if (reference.tolerance.mask != nullptr) {
        level.mask_error_m = sum.max_under_mask_m;
    }
    return level;
}

} // namespace terrabake
