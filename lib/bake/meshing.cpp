#include "bake/meshing.hpp"

#include "bake/describe.hpp"
#include "bake/keys.hpp"
#include "bake/liquids.hpp"
#include "bake/script_data.hpp"
#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "mesh/borders.hpp"
#include "mesh/cliffs.hpp"
#include "tiles/far_ground.hpp"

#include <deque>

namespace terrabake {
namespace {

/// From the earlier build's file of a tile, which may lie in its region's archive.
std::optional<EncodedChunk> earlier_tile_ground(const RegionWork& work, const RegionRecord& earlier,
                                                const std::string& name) {
    if (earlier.own_tile && earlier.own_tile->entry.name == name) {
        return earlier.own_tile->meshes.ground;
    }
    const std::string file = tile_file(name);
    if (earlier.files.contains(file)) {
        const std::optional<Bytes> bytes = read_blob(work.run.reusable, earlier.files.at(file));
        return bytes ? std::optional(read_tile_file(bytes_of(*bytes)).ground) : std::nullopt;
    }
    for (const auto& [archive, digest] : earlier.files) {
        if (const auto read = work.earlier_archives.find(digest); read != work.earlier_archives.end()) {
            return read_tile_file(bytes_of(read->second.at(file))).ground;
        }
    }
    return std::nullopt;
}

std::optional<EncodedChunk> earlier_chunk(const RegionWork& work, const CachedMesh& cached) {
    std::optional<Bytes> bytes = read_blob(work.run.reusable, cached.blob);
    if (!bytes) {
        return std::nullopt;
    }
    EncodedChunk chunk = cached.encoded;
    chunk.bytes = std::move(*bytes);
    return chunk;
}

MeshCache cache_of(const RegionWork& work, int level, ChunkId id) {
    return [&work, level, id](const Digest& key) -> std::optional<FinishedMesh> {
        for (const Earlier<RegionRecord>& earlier : work.earlier) {
            const auto cached = std::ranges::find(earlier.record.meshes, key, &CachedMesh::key);
            if (cached == earlier.record.meshes.end()) {
                continue;
            }
            if (std::optional<EncodedChunk> encoded =
                    work.plan.settings.hlod ? earlier_tile_ground(work, earlier.record, tile_name(level, id))
                                            : earlier_chunk(work, *cached)) {
                return FinishedMesh{id, key, std::move(*encoded), cached->figures};
            }
        }
        return std::nullopt;
    };
}

FinishedMesh cached_or_baked(const Meshing& meshing, const MeshCache& cache, ChunkId id, const Digest& key,
                             const std::function<BakedChunk()>& bake) {
    if (std::optional<FinishedMesh> cached = cache(key)) {
        return std::move(*cached);
    }
    BakedChunk baked = bake();
    return {id, key, encode_chunk(baked.mesh, meshing.encoding, meshing.float_colours), std::move(baked.figures), true};
}

FinishedMesh mesh_chunk(const RegionWork& work, Reference reference, const ChunkOutline& outline) {
    const BuildPlan& plan = work.plan;
    const Meshing& meshing = plan.meshing;
    const MeshCache cache = cache_of(work, 0, outline.id);
    FinishedMesh mesh;
    if (plan.settings.hlod) {
        reference.uvs.mapping = mapping_of(plan, 0, outline.id);
        const SkirtPlans skirts = plan_skirts(work.sources.heights, plan.tile_levels, 0, outline.id, plan.inputs.works);
        mesh = cached_or_baked(meshing, cache, outline.id, with_skirts(chunk_key(meshing, reference, outline), skirts),
                               [&] { return bake_chunk_tile(meshing, reference, outline, skirts); });
    } else {
        mesh = cached_or_baked(meshing, cache, outline.id, chunk_key(meshing, reference, outline),
                               [&] { return bake_chunk(meshing, reference, outline); });
    }
    if (!mesh.is_new) {
        ChunkMesh surface = decode_surface(mesh.encoded, mesh.encoded.bytes);
        surface.origin_m = mesh.encoded.origin_m;
        mesh.figures.rim = rim_of(surface);
    }
    return mesh;
}

/// Under a cap, planning the borders takes a trial mesh of each chunk in and around the region.
int uncapped_triangles(RegionWork& work, const Reference& reference, const ChunkOutline& outline) {
    RegionRun& run = work.run;
    const Digest key = chunk_key(work.plan.meshing, reference, outline);
    std::unique_lock lock(run.mutex);
    if (!run.uncapped_triangles.contains(key)) {
        lock.unlock();
        const int triangles = triangle_count(
            simplify_chunk(reference.field, reference.grid, outline, reference.tolerance, work.plan.meshing.effort));
        lock.lock();
        run.uncapped_triangles[key] = triangles;
    }
    return work.baked.record.uncapped_triangles[key] = run.uncapped_triangles.at(key);
}

Borders region_borders(RegionWork& work, const Reference& reference, std::span<const FinishedMesh> chunks) {
    for (const std::scoped_lock lock(work.run.mutex); const Earlier<RegionRecord>& earlier : work.earlier) {
        work.run.uncapped_triangles.insert(earlier.record.uncapped_triangles.begin(),
                                           earlier.record.uncapped_triangles.end());
    }
    std::vector<int> indices(chunks.size());
    std::ranges::transform(chunks, indices.begin(),
                           [&](const FinishedMesh& chunk) { return index_of(reference.grid, chunk.id); });
    const Meshing& meshing = work.plan.meshing;
    return plan_borders(reference.field, reference.grid, reference.tolerance, meshing.effort, indices,
                        meshing.max_triangles,
                        [&](const ChunkOutline& outline) { return uncapped_triangles(work, reference, outline); });
}

Reference at_lod(Reference reference, const BuildSettings& settings, int lod) {
    for (int step = 0; step < lod; ++step) {
        reference.tolerance = loosened(reference.tolerance, settings.lod_factor);
    }
    return reference;
}

/// Each with only its id.
std::vector<std::vector<FinishedMesh>> meshes_to_make(const RegionWork& work) {
    const BuildPlan& plan = work.plan;
    std::vector<std::vector<FinishedMesh>> levels(plan.settings.hlod ? plan.regions.level + 1 : plan.settings.lods);
    for (int level = 0; level < std::ssize(levels); ++level) {
        const ChunkGrid& grid = plan.settings.hlod ? plan.tile_levels[level].grid : plan.grid;
        for (const ChunkId id :
             ids_with_mesh(grid, ids_in(plan.regions, work.id, grid, plan.settings.hlod ? level : 0))) {
            levels[level].push_back({id});
        }
    }
    return levels;
}

void describe_chunks(RegionWork& work, const RegionMeshes& meshes) {
    const BuildPlan& plan = work.plan;
    for (std::size_t i = 0; i < meshes.levels.front().size(); ++i) {
        const ChunkId id = meshes.levels.front()[i].id;
        Manifest::Chunk& chunk = work.baked.record.chunks.emplace_back(describe_chunk(plan, id));
        if (plan.settings.material.triplanar && has_cliff(meshes.windows.field, plan.grid, id)) {
            chunk.material = cliff_material;
        }
        for (int lod = 0; lod < plan.settings.lods; ++lod) {
            const ChunkFigures& figures = meshes.levels[lod][i].figures;
            chunk.bounds_m = lod == 0 ? figures.bounds_m : joined(chunk.bounds_m, figures.bounds_m);
            chunk.levels.push_back(
                {plan.settings.hlod ? tile_file(chunk.name) : mesh_file(plan.settings.split, id, lod),
                 figures.triangles,
                 figures.vertices,
                 {figures.storage[0].max_error_m, figures.storage[1].max_error_m, figures.storage[2].max_error_m,
                  figures.unorm16_error_m.value_or(NAN)},
                 checksum_text(figures.checksum)});
        }
    }
}

/// A cap counts too where the edges of holes may need more triangles than it allows.
bool has_precision_budgets(const BuildPlan& plan) {
    const Budgets& budgets = plan.settings.budgets;
    return budgets.target || budgets.max_position_error_m || budgets.max_seam_gap_m || budgets.max_texel_error ||
           (plan.settings.max_triangles && plan.inputs.has_holes);
}

RegionCheck held_to_budgets(const RegionWork& work, const RegionMeshes& meshes) {
    std::deque<ChunkMesh> decoded;
    std::vector<RegionMesh> all;
    for (int lod = 0; lod < work.plan.settings.lods; ++lod) {
        for (std::size_t i = 0; i < meshes.levels[lod].size(); ++i) {
            all.push_back({&decoded.emplace_back(decode_chunk(meshes.levels[lod][i].encoded)),
                           work.baked.record.chunks[i].material.value_or(work.plan.shaders.front().name), lod});
        }
    }
    for (const auto& [material, mesh] : work.finest_sheets) {
        all.push_back({&decoded.emplace_back(decode_chunk(mesh)), material});
    }
    return check_region(work.run.manifest, all, work.sources.heights);
}

} // namespace

UvMapping mapping_of(const BuildPlan& plan, int level, ChunkId id) {
    const std::optional<Paging>& paging = plan.maps.paging;
    return paging ? onto_page(plan.uvs.mapping, plan.tile_levels, page_of(*paging, plan.tile_levels, level, id))
                  : plan.uvs.mapping;
}

FinishedMesh mesh_far_tile(const BuildPlan& plan, const FarSources& sources, int level, ChunkId id,
                           const MeshCache& cache) {
    const TileLevel& own = plan.tile_levels[level];
    const SampleWindow samples = far_tile_window(terrain_of(plan), own, id);
    const MeshWindows windows{terrain_of(plan), {}, read_paints(plan, sources.weights, sources.shade, samples)};
    const FarReference reference{sources.heights, reference_of(plan, windows).tolerance, mapping_of(plan, level, id)};
    const SkirtPlans skirts = plan_skirts(sources.heights, plan.tile_levels, level, id, plan.inputs.works);
    const Digest key =
        with_skirts(far_ground_key(plan.meshing, reference, own, id, sources.digest_of_heights(samples)), skirts);
    return cached_or_baked(plan.meshing, cache, id, key,
                           [&] { return bake_far_tile(plan.meshing, reference, plan.tile_levels, level, id, skirts); });
}

RegionMeshes mesh_region(RegionWork& work) {
    const BuildPlan& plan = work.plan;
    RegionMeshes meshes{read_mesh_windows(plan, work.sources, work.maps, work.chunk_ids), meshes_to_make(work)};
    const Reference finest = reference_of(plan, meshes.windows);
    const Borders borders =
        timed(work.run.times, "borders", [&] { return region_borders(work, finest, meshes.levels.front()); });
    const FarSources far{work.sources.heights, work.maps.weights, work.maps.shade, [&](const SampleWindow& samples) {
                             Hasher hasher;
                             add_window(hasher, work.sources.heights, samples);
                             return hasher.digest();
                         }};
    // All levels at once and the largest tiles first, since the upper levels have too few to keep the threads busy.
    std::vector<std::pair<int, FinishedMesh*>> jobs;
    for (auto level = static_cast<int>(meshes.levels.size()) - 1; level >= 0; --level) {
        for (FinishedMesh& mesh : meshes.levels[level]) {
            jobs.emplace_back(level, &mesh);
        }
    }
    parallel_for(static_cast<int>(jobs.size()), [&](int job) {
        const int level = jobs[job].first;
        const ChunkId id = jobs[job].second->id;
        const bool is_far = plan.settings.hlod && level > 0;
        *jobs[job].second = timed(work.run.times, is_far ? "tiles above the chunks" : "chunks", [&] {
            return is_far ? mesh_far_tile(plan, far, level, id, cache_of(work, level, id))
                          : mesh_chunk(work, at_lod(finest, plan.settings, level), outline_of(plan.grid, borders, id));
        });
        count_meshes(work.run.counter, 1);
    });
    for (const std::vector<FinishedMesh>& level : meshes.levels) {
        for (const FinishedMesh& mesh : level) {
            work.baked.record.meshes.push_back({mesh.key, mesh.figures});
            work.baked.record.meshes.back().figures.rim = {};
            work.baked.meshed += mesh.is_new ? 1 : 0;
        }
    }
    describe_chunks(work, meshes);
    return meshes;
}

void add_plain_meshes(RegionWork& work, const RegionMeshes& meshes) {
    auto cached = work.baked.record.meshes.begin();
    for (const std::vector<FinishedMesh>& level : meshes.levels) {
        for (const FinishedMesh& mesh : level) {
            cached->encoded = mesh.encoded;
            cached->blob = add_blob(work, std::exchange(cached->encoded.bytes, {}));
            ++cached;
        }
    }
    add_ground_data(work, meshes.levels.front());
    timed(work.run.times, "water and lava", [&] { add_plain_sheets(work, meshes.levels.front()); });
}

void measure_region(RegionWork& work, const RegionMeshes& meshes) {
    const BuildPlan& plan = work.plan;
    RegionRecord& record = work.baked.record;
    for (int lod = 0; lod < plan.settings.lods; ++lod) {
        std::vector<MeasuredChunk> chunks;
        for (const FinishedMesh& mesh : meshes.levels[lod]) {
            chunks.push_back({mesh.id, &mesh.figures});
        }
        const Reference reference = at_lod(reference_of(plan, meshes.windows), plan.settings, lod);
        record.lods.push_back(measure_chunks(reference, work.chunk_ids, chunks));
        record.rims.push_back(outer_rims(work.chunk_ids, chunks));
    }
    if (has_precision_budgets(plan)) {
        record.check = held_to_budgets(work, meshes);
    }
}

} // namespace terrabake
