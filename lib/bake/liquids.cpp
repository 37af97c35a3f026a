#include "bake/liquids.hpp"

#include "base/parallel.hpp"
#include "liquid/sheets.hpp"
#include "mesh/lattice.hpp"
#include "paths/ribbons.hpp"
#include "precision/checksum.hpp"

namespace terrabake {
namespace {

std::string liquid_file(const std::string& material) {
    return material + ".glb";
}

void add_encoded(const BuildPlan& plan, const LiquidSource& liquid, std::span<const ChunkMesh> meshes,
                 std::vector<EncodedSheet>& sheets) {
    for (const ChunkMesh& mesh : meshes) {
        sheets.push_back({liquid.look.name, encode_chunk(mesh, plan.meshing.encoding, plan.meshing.float_colours)});
    }
}

RibbonPlace ribbon_place(const ChunkGrid& grid, ChunkId id, double bound_m, bool is_far) {
    return {area_under(grid, only_id(id)), origin_m(grid, id), bound_m, is_far};
}

bool has_rivers(const BuildPlan& plan, const LiquidSource& liquid) {
    return liquid.look.kind == LookKind::water && !plan.settings.landscape.rivers.empty();
}

/// `suffix` follows the material's name in that of each mesh.
void add_road_decals(const BuildPlan& plan, const RibbonPlace& place, const EncodedChunk& ground,
                     const std::string& suffix, std::vector<EncodedSheet>& sheets) {
    const std::vector<PathSettings>& roads = plan.settings.landscape.roads;
    if (plan.inputs.road_textures.empty() ||
        facets_in(plan.inputs.works, with_margin(place.area, place.bound_m)).empty()) {
        return;
    }
    const ChunkMesh mesh = decode_chunk(ground);
    for (int table = 0; table < std::ssize(roads); ++table) {
        if (ChunkMesh decal =
                roads[table].texture.empty() ? ChunkMesh() : road_decal(plan.inputs.works, table, place, mesh);
            !decal.indices.empty()) {
            decal.name = road_material(table) + suffix;
            sheets.push_back({road_material(table), encode_chunk(decal, plan.meshing.encoding)});
        }
    }
}

} // namespace

std::vector<LiquidSource> liquid_sources(const BuildPlan& plan, const Sources& sources) {
    const Interval heights_m = plan.inputs.material.heights_m;
    // Rounded up, so that an edit seldom changes how far the sheets look for shadows.
    const double relief_m = 2 * floor_power_of_two(std::max(heights_m.high - heights_m.low, 1.0));
    std::vector<LiquidSource> liquids;
    liquids.reserve(plan.liquids.size());
    for (const Windowed<Raster<float>>& levels_m : sources.liquid_levels_m) {
        liquids.push_back({sources.heights, levels_m, plan.liquids[liquids.size()], plan.settings.shading, relief_m,
                           plan.uvs.mapping, plan.meshing.effort});
    }
    return liquids;
}

std::vector<EncodedSheet> encoded_tile_sheets(const BuildPlan& plan, const Sources& sources, int level,
                                              const FinishedMesh& ground) {
    const TileLevel& own = plan.tile_levels[level];
    const RibbonPlace place = ribbon_place(own.grid, ground.id, own.bound_m, level > 0);
    const std::string suffix = fmt::format("_{}_{}_{}", level, ground.id.x, ground.id.z);
    std::vector<EncodedSheet> sheets;
    for (const LiquidSource& liquid : liquid_sources(plan, sources)) {
        std::vector<ChunkMesh> meshes = tile_sheets(liquid, plan.tile_levels, level, ground.id);
        if (has_rivers(plan, liquid)) {
            const ChunkMesh far = level > 0 ? decode_chunk(ground.encoded) : ChunkMesh();
            add_river_water(meshes, "water" + suffix + "_river", plan.inputs.works, liquid, place,
                            level > 0 ? &far : nullptr);
        }
        add_encoded(plan, liquid, meshes, sheets);
    }
    add_road_decals(plan, place, ground.encoded, suffix, sheets);
    return sheets;
}

Manifest::Sheet describe_sheet(const EncodedSheet& sheet, const std::string& file) {
    ChunkMesh mesh = decode_surface(sheet.mesh, sheet.mesh.bytes);
    mesh.origin_m = sheet.mesh.origin_m;
    return {sheet.mesh.name,
            sheet.material,
            file,
            mesh.origin_m,
            bounds_of(mesh.positions, mesh.origin_m),
            static_cast<int>(mesh.indices.size() / 3),
            checksum_text(checksum_of(in_world_m(mesh, Storage::float32), mesh.indices))};
}

void add_plain_sheets(RegionWork& work, std::span<const FinishedMesh> finest) {
    const BuildPlan& plan = work.plan;
    for (std::size_t index = 0; const LiquidSource& liquid : liquid_sources(plan, work.sources)) {
        const ChunkGrid& grid = plan.liquid_grids[index++];
        const TexelGrid corners{{}, {grid.x.cuts_m[1], grid.z.cuts_m[1]}};
        const std::optional<SampleWindow> own =
            texels_under(plan.grid, work.chunk_ids, corners, {count(grid.x), count(grid.z)});
        const std::vector<ChunkId> ids = own ? ids_with_mesh(grid, *own) : std::vector<ChunkId>();
        std::vector<std::vector<EncodedSheet>> sheets(ids.size());
        parallel_for(static_cast<int>(ids.size()), [&](int i) {
            std::vector<ChunkMesh> meshes = chunk_sheets(liquid, grid, ids[i], shore_margin_m(plan.settings));
            if (has_rivers(plan, liquid)) {
                add_river_water(meshes, fmt::format("water_{}_{}_river", ids[i].x, ids[i].z), plan.inputs.works, liquid,
                                ribbon_place(grid, ids[i], 0, false), nullptr);
            }
            add_encoded(plan, liquid, meshes, sheets[i]);
        });
        for (std::vector<EncodedSheet>& of_chunk : sheets) {
            std::ranges::move(of_chunk, std::back_inserter(work.finest_sheets));
        }
    }
    RegionRecord& record = work.baked.record;
    std::vector<EncodedSheet> all = work.finest_sheets;
    for (const FinishedMesh& chunk : finest) {
        add_road_decals(plan, ribbon_place(plan.grid, chunk.id, 0, false), chunk.encoded,
                        fmt::format("_{}_{}", chunk.id.x, chunk.id.z), all);
    }
    for (const EncodedSheet& sheet : all) {
        record.sheet_entries.push_back(describe_sheet(sheet, liquid_file(sheet.material)));
        CachedSheet& cached = record.sheets.emplace_back(CachedSheet{sheet.mesh});
        cached.blob = add_blob(work, std::exchange(cached.encoded.bytes, {}));
    }
}

void write_liquid_files(Bake& bake) {
    std::map<std::string, std::vector<const CachedSheet*>> files;
    for (std::size_t i = 0; i < bake.gathered.sheets.size(); ++i) {
        const std::size_t liquids = bake.manifest.liquids.size();
        files[(i < liquids ? bake.manifest.liquids[i] : bake.manifest.scenery[i - liquids]).file].push_back(
            &bake.gathered.sheets[i]);
    }
    for (const auto& [file, sheets] : files) {
        const auto sheet_at = [&all = sheets](std::size_t i) { return std::pair(all[i]->encoded, all[i]->blob); };
        put_glb_of_blobs(bake.draft, file, sheets.size(), sheet_at, {});
    }
}

} // namespace terrabake
