#include "bake/bake.hpp"

#include "bake/verdict.hpp"
#include "manifest/layout.hpp"

namespace terrabake {
namespace {

/// What the seams to the regions that follow need of one.
struct RegionEdges {
    std::vector<OuterRims> outer_rims; ///< for the report's figures
    std::vector<MeshRim> mesh_rims;    ///< for the budgets
};

struct Gathering {
    Bake& bake;
    std::vector<LevelFigures> lods;
    std::map<int, RegionEdges> edges{}; ///< by the region's index, for the last row or so
    std::vector<MeshRim> sheet_rims{};  ///< without --hlod, where a liquid's chunk may span several regions
    std::vector<std::pair<Manifest::Sheet, CachedSheet>> sheets{};
};

void add_failures(Bake& bake, std::vector<Failure> failures) {
    std::ranges::move(failures, std::back_inserter(bake.gathered.failures));
}

/// Among the four regions around this one's first corner.
void measure_seams_to_earlier(Gathering& gathering, ChunkId id, RegionRecord& record) {
    Bake& bake = gathering.bake;
    const int columns = bake.plan.regions.columns;
    const int index = id.z * columns + id.x;
    RegionEdges& own = gathering.edges[index] = {std::move(record.rims), {}};
    for (MeshRim& rim : record.check.rims) {
        (rim.liquid.empty() || bake.plan.settings.hlod ? own.mesh_rims : gathering.sheet_rims)
            .push_back(std::move(rim));
    }
    const auto against = [&](int other, int own_side) {
        for (std::size_t lod = 0; lod < own.outer_rims.size(); ++lod) {
            add_seams(gathering.lods[lod], gathering.edges.at(other).outer_rims[lod][own_side + 1],
                      own.outer_rims[lod][own_side], bake.plan.inputs.has_holes);
        }
    };
    if (id.z > 0) {
        against(index - columns, 0);
    }
    if (id.x > 0) {
        against(index - 1, 2);
    }
    std::vector<MeshRim> rims;
    for (int z = std::max(id.z - 1, 0); z <= id.z; ++z) {
        for (int x = std::max(id.x - 1, 0); x <= id.x; ++x) {
            std::ranges::copy(gathering.edges.at(z * columns + x).mesh_rims, std::back_inserter(rims));
        }
    }
    add_failures(bake, check_seams(bake.manifest, rims));
    gathering.edges.erase(index - columns - 1);
}

void gather_chunks(Bake& bake, RegionRecord& record) {
    const BuildPlan& plan = bake.plan;
    Gathered& gathered = bake.gathered;
    for (std::size_t i = 0; i < record.chunks.size(); ++i) {
        const int index = index_of(plan.grid, record.chunks[i].id);
        bake.manifest.chunks[index] = std::move(record.chunks[i]);
        for (std::size_t lod = 0; lod < gathered.chunk_meshes.size(); ++lod) {
            gathered.chunk_meshes[lod][index] =
                bake.draft.blobs.spool.add(bytes_of(record_bytes(record.meshes[lod * record.chunks.size() + i])));
        }
        if (!record.tufts.empty()) {
            gathered.tufts[index] = record.tufts[i];
        }
    }
}

void gather_region(Gathering& gathering, ChunkId id, RegionRecord record) {
    Bake& bake = gathering.bake;
    Gathered& gathered = bake.gathered;
    Spool& spool = bake.draft.blobs.spool;
    for (std::size_t lod = 0; lod < record.lods.size(); ++lod) {
        add_figures(gathering.lods[lod], record.lods[lod]);
    }
    add_failures(bake, std::move(record.check.failures));
    measure_seams_to_earlier(gathering, id, record);
    gather_chunks(bake, record);
    std::ranges::move(record.tiles, std::back_inserter(gathered.tiles));
    if (record.own_tile) {
        const Bytes tile = record_bytes(*record.own_tile);
        gathered.region_tiles[index_of(bake.plan.tile_levels[bake.plan.regions.level].grid, id)] = {
            spool.add(bytes_of(tile)), digest_of(bytes_of(tile))};
    }
    record.sheets.resize(record.sheet_entries.size());
    for (std::size_t i = 0; i < record.sheets.size(); ++i) {
        gathering.sheets.emplace_back(std::move(record.sheet_entries[i]), std::move(record.sheets[i]));
    }
    for (std::size_t model = 0; model < record.instances.size(); ++model) {
        for (const auto& [block, instance] : record.instances[model]) {
            gathered.instances[model][block].push_back(instance);
        }
    }
    gathered.shown_layers |= record.shown_layers;
    if (MaterialReport& material = bake.report.material;
        record.dropped.fraction > material.dropped_weight.value_or(1)) {
        material.dropped_weight = record.dropped.fraction;
        material.dropped_at_m = record.dropped.at_m;
    }
}

/// Water, lava and then roads' textures, and each row by row.
void list_sheets(Gathering& gathering) {
    Bake& bake = gathering.bake;
    std::ranges::stable_sort(gathering.sheets, {}, [](const auto& sheet) {
        return std::tuple(is_road_material(sheet.first.material), sheet.first.material != "water",
                          sheet.first.origin_m[2], sheet.first.origin_m[0]);
    });
    for (auto& [entry, sheet] : gathering.sheets) {
        const bool is_road = is_road_material(entry.material);
        bake.report.liquid_triangles += is_road ? 0 : entry.triangles;
        (is_road ? bake.manifest.scenery : bake.manifest.liquids).push_back(std::move(entry));
        if (!bake.plan.settings.hlod) {
            bake.gathered.sheets.push_back(std::move(sheet));
        }
    }
}

} // namespace

void start_gathering(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const BuildSettings& settings = plan.settings;
    Gathered& gathered = bake.gathered;
    for (const TerrainTexture& map : terrain_maps(plan, plan.inputs.sources).baked) {
        gathered.maps.emplace_back(map.name, MapParts());
    }
    gathered.chunk_digests.resize(settings.hlod ? chunk_count(plan.grid) : 0);
    gathered.chunk_meshes.resize(settings.hlod ? 0 : settings.lods, std::vector<Extent>(chunk_count(plan.grid)));
    gathered.instances.resize(plan.species.size());
}

void gather_for_upper_tiles(Bake& bake, ChunkId id, const RegionRecord& record) {
    const BuildPlan& plan = bake.plan;
    const std::scoped_lock lock(bake.draft.mutex);
    copy_overlap(record.chunk_digests, ids_in(plan.regions, id, plan.grid), bake.gathered.chunk_digests,
                 every_id(plan.grid));
    for (std::size_t map = 0; map < record.map_parts.size(); ++map) {
        add_part(bake.gathered.maps[map].second, bake.draft.blobs.spool, record.map_parts[map]);
    }
}

void gather_regions(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const BuildSettings& settings = plan.settings;
    Gathering gathering{bake, std::vector<LevelFigures>(settings.lods)};
    for (int index = 0; index < count(plan.regions); ++index) {
        const ChunkId id = region_at(plan.regions, index);
        RegionRecord record;
        read_record(blob_of(bake.draft.blobs, bake.draft.cache.records.at(region_name(id))), record);
        gather_region(gathering, id, std::move(record));
    }
    add_failures(bake, check_seams(bake.manifest, gathering.sheet_rims));
    list_sheets(gathering);
    for (int lod = 0; lod < settings.lods; ++lod) {
        const LevelReport& measured = bake.report.levels.emplace_back(level_report(gathering.lods[lod]));
        enforce_bound(settings, measured, lod);
        bake.manifest.levels.push_back({settings.split ? std::nullopt : std::optional(level_file(lod)),
                                        measured.triangles, measured.vertices, measured.float32.max_error_m,
                                        measured.bound_m});
    }
}

} // namespace terrabake
