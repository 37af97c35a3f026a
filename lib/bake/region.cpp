#include "bake/region.hpp"

#include "bake/grass.hpp"
#include "bake/keys.hpp"
#include "bake/liquids.hpp"
#include "bake/meshing.hpp"
#include "bake/pages.hpp"
#include "bake/placing.hpp"
#include "bake/scatter.hpp"
#include "bake/script_data.hpp"
#include "bake/tiles.hpp"
#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "material/relief.hpp"

namespace terrabake {
namespace {

/// Beyond the region, what its grass and its pages read of the weights and the shade. More would only be slower.
double map_margin_m(const BuildPlan& plan) {
    const double region_m = plan.settings.chunk_size_m * (1 << plan.regions.level);
    const double sample_m = std::max(spacing_x_m(terrain_of(plan)), spacing_z_m(terrain_of(plan)));
    return std::max(plan.settings.chunk_size_m / 64 + 4 * sample_m, plan.maps.paging ? region_m / 20 : 0);
}

/// Keeps the region's heights, weights and shade in memory.
void read_region(RegionWork& work) {
    const BuildPlan& plan = work.plan;
    const Area area = with_margin(area_under(plan.grid, work.chunk_ids), map_margin_m(plan));
    work.sources.heights =
        with_area_kept(work.sources.heights, area, size_m(terrain_of(plan)), 2 * curvature_reach_samples);
    work.maps = terrain_maps(plan, work.sources, area);
}

void read_earlier_archives(RegionWork& work) {
    for (const Earlier<RegionRecord>& earlier : work.earlier) {
        const auto listed = earlier.record.files.find(tile_archive(work.plan.regions.level, work.id));
        const auto file =
            listed != earlier.record.files.end() ? file_with(work.run.reusable, listed->second) : std::nullopt;
        if (file) {
            work.earlier_archives[listed->second] = read_archive(*file);
        }
    }
}

std::uint32_t shown_layers(const Image8& weights) {
    std::uint32_t shown = 0;
    for (std::size_t first = 0; first < weights.values.size(); first += weights.channels) {
        for (int layer = 0; layer < weights.channels; ++layer) {
            shown |= weights.values[first + layer] != 0 ? 1U << layer : 0;
        }
    }
    return shown;
}

void bake_maps(RegionWork& work) {
    RegionRecord& record = work.baked.record;
    ArchiveFiles own_pages;
    for (const TerrainTexture& map : work.maps.baked) {
        record.map_parts.push_back(bake_region_map(work.plan, map, work.id, work.baked.files, own_pages));
    }
    if (record.own_tile) {
        record.own_tile->pages = std::move(own_pages);
    }
    const MapSource& weights = work.maps.weights;
    if (const std::optional<SampleWindow> own =
            weights.read ? texels_under(work.plan.grid, work.chunk_ids,
                                        rim_grid(weights.shape, size_m(terrain_of(work.plan))), sides_of(weights.shape))
                         : std::nullopt) {
        record.shown_layers = shown_layers(weights.read(*own));
        if (has_layer_sets(work.plan.inputs.material)) {
            record.dropped = most_dropped_weight(work.plan, work.sources.heights, weights, *own);
        }
    }
    bake_layer_blocks(work);
}

/// Models that are given a height may stand in a chunk that has no mesh.
void place_over_holes(RegionWork& work, std::span<const FinishedMesh> finest) {
    const BuildPlan& plan = work.plan;
    const auto [columns, rows] = work.chunk_ids;
    for (int z = rows.first; z <= rows.last && !plan.footprints.all.empty(); ++z) {
        for (int x = columns.first; x <= columns.last; ++x) {
            if (std::ranges::none_of(finest,
                                     [&](const FinishedMesh& mesh) { return mesh.id.x == x && mesh.id.z == z; })) {
                const Heightfield field = read_over(work.sources.heights, area_under(plan.grid, only_id({x, z})),
                                                    size_m(terrain_of(plan)), curvature_reach_samples);
                place_on_chunk(plan, {x, z}, field, nullptr, work.baked.record.instances);
            }
        }
    }
}

/// What stands on each chunk's finest mesh.
void plant_chunks(RegionWork& work, std::span<const FinishedMesh> finest) {
    const BuildPlan& plan = work.plan;
    if (!plan.grass && plan.species.empty()) {
        return;
    }
    RegionRecord& record = work.baked.record;
    record.habitat = area_under(plan.grid, work.chunk_ids);
    std::mutex mutex;
    const HabitatReader read_habitat = [&, read = habitat_reader(plan, work.sources, work.maps)](const Area& area) {
        {
            const std::scoped_lock lock(mutex);
            record.habitat = joined(record.habitat, area);
        }
        return read(area);
    };
    std::vector<ChunkGrass> grass(finest.size());
    std::vector<std::vector<std::vector<BlockInstance>>> instances(finest.size());
    parallel_for(static_cast<int>(finest.size()), [&](int i) {
        const ChunkId id = finest[i].id;
        const ChunkMesh mesh = decode_surface(finest[i].encoded, finest[i].encoded.bytes);
        const Ground ground = make_ground(mesh.positions, mesh.indices);
        const Area area = plan.grass ? grass_area(*plan.grass, origin_m(plan.grid, id), terrain_of(plan))
                                     : area_under(plan.grid, only_id(id));
        const Habitat habitat = read_habitat(area);
        if (plan.grass) {
            const GrassChunk chunk{index_of(plan.grid, id), origin_m(plan.grid, id), ground, habitat,
                                   read_over(work.maps.shade, area, size_m(habitat.field))};
            grass[i] = timed(work.run.times, "grass", [&] { return bake_grass(plan, id, chunk); });
        }
        const ScatterGround scatter{area_under(plan.grid, only_id(id)), habitat, read_habitat,
                                    work.sources.scatter_masks};
        instances[i] = timed(work.run.times, "scatter", [&] { return scatter_on_chunk(plan, id, scatter, ground); });
    });
    record.instances.resize(plan.species.size());
    place_over_holes(work, finest);
    for (std::size_t i = 0; i < finest.size(); ++i) {
        if (plan.grass) {
            add_grass(work, record.chunks[i], std::move(grass[i]));
        }
        for (std::size_t species = 0; species < plan.species.size(); ++species) {
            std::ranges::copy(instances[i][species], std::back_inserter(record.instances[species]));
        }
    }
}

/// The stages of one region.
BakedRegion bake_region(RegionRun& run, ChunkId id, std::vector<Earlier<RegionRecord>> earlier) {
    const BuildPlan& plan = run.plan;
    ReadLog log;
    RegionWork work{run, plan, id, ids_in(plan.regions, id, plan.grid), logging_reads(plan.inputs.sources, log)};
    work.earlier = std::move(earlier);
    read_earlier_archives(work);
    timed(run.times, "weights and shade", [&] { read_region(work); });
    RegionMeshes meshes = mesh_region(work);
    plan.settings.hlod ? add_tiles(work, meshes) : add_plain_meshes(work, meshes);
    timed(run.times, "figures", [&] { measure_region(work, meshes); });
    plant_chunks(work, meshes.levels.front());
    timed(run.times, "maps", [&] { bake_maps(work); });

    RegionRecord& record = work.baked.record;
    work.baked.files = timed(run.times, "archives", [&] {
        return as_output_files(plan.settings, std::move(work.baked.files), tile_archive(plan.regions.level, id));
    });
    record.files = digests_of(work.baked.files);
    record.chunk_digests =
        plan.settings.hlod ? chunk_digests(work.sources, plan.grid, work.chunk_ids) : std::vector<ChunkDigests>();
    record.key = region_key(plan, id, record.habitat);
    record.reads = log.windows;
    record.reads_digest = digest_of(plan.inputs.sources, record.reads);
    return std::move(work.baked);
}

/// Unset if the region would not come out as it did, or if some of that is gone.
std::optional<BakedRegion> reused_region(const RegionRun& run, ChunkId id, Earlier<RegionRecord>& earlier) {
    const RegionRecord& record = earlier.record;
    if (earlier.build != run.build && (record.key != region_key(run.plan, id, record.habitat) ||
                                       record.reads_digest != digest_of(run.plan.inputs.sources, record.reads))) {
        return std::nullopt;
    }
    std::optional<ArchiveFiles> files = earlier_files(run.reusable, record.files);
    std::vector<Bytes> blobs;
    for (const Digest& digest : record.blobs) {
        if (std::optional<Bytes> blob = read_blob(run.reusable, digest)) {
            blobs.push_back(std::move(*blob));
        }
    }
    if (!files || blobs.size() < record.blobs.size()) {
        return std::nullopt;
    }
    return BakedRegion{std::move(earlier.record), std::move(*files), std::move(blobs)};
}

} // namespace

void bake_regions(RegionRun& run, std::span<const int> indices, const RegionSink& take) {
    parallel_for(static_cast<int>(indices.size()), [&](int i) {
        const ChunkId id = region_at(run.plan.regions, indices[i]);
        std::vector<Earlier<RegionRecord>> earlier = earlier_records<RegionRecord>(run.reusable, region_name(id));
        for (Earlier<RegionRecord>& one : earlier) {
            if (const std::optional<BakedRegion> reused = reused_region(run, id, one)) {
                count_meshes(run.counter, mesh_count(run.plan, id));
                take(id, *reused, bytes_of(one.bytes));
                return;
            }
        }
        const BakedRegion baked = bake_region(run, id, std::move(earlier));
        take(id, baked, bytes_of(record_bytes(baked.record)));
    });
}

int mesh_count(const BuildPlan& plan, ChunkId region) {
    const auto in_grid = [&](const ChunkGrid& grid, int level) {
        return static_cast<int>(ids_with_mesh(grid, ids_in(plan.regions, region, grid, level)).size());
    };
    int meshes = in_grid(plan.grid, 0) * plan.settings.lods;
    for (int level = 1; plan.settings.hlod && level <= plan.regions.level; ++level) {
        meshes += in_grid(plan.tile_levels[level].grid, level);
    }
    return meshes;
}

Digest add_blob(RegionWork& work, Bytes bytes) {
    const Digest digest = digest_of(bytes_of(bytes));
    work.baked.record.blobs.push_back(digest);
    work.baked.blobs.push_back(std::move(bytes));
    return digest;
}

} // namespace terrabake
