#include "bake/tiles.hpp"

#include "bake/liquids.hpp"
#include "bake/pages.hpp"
#include "bake/textures.hpp"
#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "mesh/cliffs.hpp"

namespace terrabake {
namespace {

Box world_bounds_m(const EncodedChunk& mesh) {
    return {moved_by(mesh.origin_m, mesh.local_bounds_m.min), moved_by(mesh.origin_m, mesh.local_bounds_m.max)};
}

int triangles_in(const EncodedChunk& mesh) {
    return static_cast<int>(mesh.indices.count / 3);
}

int vertices_in(const EncodedChunk& mesh) {
    return static_cast<int>(mesh.attributes.front().count);
}

} // namespace

PendingTile pending_tile(const BuildPlan& plan, int level, const FinishedMesh& ground,
                         std::vector<EncodedSheet> sheets) {
    const EncodedChunk& mesh = ground.encoded;
    const ChunkFigures& figures = ground.figures;
    const bool is_cliff = plan.settings.material.triplanar && figures.tile.is_steep;
    const bool is_far = level >= plan.maps.far_level;
    // However gentle it is, far ground must not come nearer than where the near ground has faded into it.
    const double error_m = std::max(figures.error.max_m, is_far ? plan.tile_levels[plan.maps.far_level].bound_m : 0);
    Manifest::Tile entry{.name = mesh.name,
                         .level = level,
                         .id = ground.id,
                         .file = tile_file(mesh.name),
                         .bounds_m = world_bounds_m(mesh),
                         .triangles = triangles_in(mesh),
                         .vertices = vertices_in(mesh),
                         .float32_vertices = figures.float32_vertices,
                         .max_error_m = figures.error.max_m,
                         .geometric_error_m = level == 0 ? 0 : geometric_error_m(plan.tile_levels[level], error_m),
                         .checksum = checksum_text(figures.tile.checksum),
                         .material = is_far     ? std::optional(far_material)
                                     : is_cliff ? std::optional(cliff_material)
                                                : std::nullopt};
    for (const auto& [material, sheet] : sheets) {
        entry.sheets.push_back({material, triangles_in(sheet), vertices_in(sheet), world_bounds_m(sheet)});
        entry.bounds_m = joined(entry.bounds_m, entry.sheets.back().bounds_m);
    }
    if (plan.maps.paging) {
        describe_pages(plan, entry);
    }
    return {{mesh, std::move(sheets)}, std::move(entry)};
}

Bytes tile_file_bytes(const BuildPlan& plan, const PendingTile& tile, const PendingTile* parent) {
    ViewerColour colour = linked_viewer_colour(plan);
    if (plan.maps.paging && !colour.uri.empty()) {
        colour.uri = viewer_page_uri(plan, tile.entry.level, tile.entry.id);
    }
    return write_tile_file(tile.meshes, parent != nullptr ? &parent->meshes : nullptr, colour);
}

void add_tiles(RegionWork& work, const RegionMeshes& meshes) {
    const BuildPlan& plan = work.plan;
    RegionRecord& record = work.baked.record;
    std::vector<std::pair<int, const FinishedMesh*>> grounds;
    std::map<std::string, std::size_t> places;
    for (int level = 0; level <= plan.regions.level; ++level) {
        for (const FinishedMesh& ground : meshes.levels[level]) {
            places[ground.encoded.name] = grounds.size();
            grounds.emplace_back(level, &ground);
        }
    }
    if (grounds.empty()) {
        return;
    }
    std::vector<PendingTile> tiles(grounds.size());
    parallel_for(static_cast<int>(tiles.size()), [&](int i) {
        const int level = grounds[i].first;
        const FinishedMesh& ground = *grounds[i].second;
        tiles[i] = pending_tile(plan, level, ground, timed(work.run.times, "water and lava", [&] {
                                    return encoded_tile_sheets(plan, work.sources, level, ground);
                                }));
    });
    for (std::size_t i = 0; i < record.chunks.size(); ++i) {
        tiles[i].entry.material = record.chunks[i].material;
        for (const EncodedSheet& sheet : tiles[i].meshes.sheets) {
            if (!is_road_material(sheet.material)) {
                record.sheet_entries.push_back(describe_sheet(sheet, tiles[i].entry.file));
                work.finest_sheets.push_back(sheet);
            }
        }
    }
    // The last is the region's own.
    std::vector<Bytes> files(tiles.size() - 1);
    parallel_for(static_cast<int>(files.size()), [&](int i) {
        const Manifest::Tile& entry = tiles[i].entry;
        const std::string parent = tile_name(entry.level + 1, parent_of(entry.id, plan.tile_levels[entry.level + 1]));
        files[i] = timed(work.run.times, "tiles' files",
                         [&] { return tile_file_bytes(plan, tiles[i], &tiles[places.at(parent)]); });
    });
    for (std::size_t i = 0; i < files.size(); ++i) {
        record.tiles.emplace_back(std::move(tiles[i].entry)).bytes = std::ssize(files[i]);
        work.baked.files[record.tiles.back().file] = std::move(files[i]);
    }
    record.own_tile = std::move(tiles.back());
}

void describe_tile_tree(Bake& bake) {
    const std::vector<TileLevel>& levels = bake.plan.tile_levels;
    std::vector<Manifest::Tile>& tiles = bake.manifest.tiles = std::move(bake.gathered.tiles);
    const auto order = [](const Manifest::Tile& tile) { return std::tuple(-tile.level, tile.id.z, tile.id.x); };
    std::ranges::sort(tiles, {}, order);
    for (const TileLevel& level : levels) {
        bake.report.tile_levels.push_back({level.size_m, level.bound_m});
    }
    // From the chunks up, so that a tile has its descendants' bounds before its parent takes them.
    for (auto place = static_cast<int>(tiles.size()) - 1; place >= 0; --place) {
        const Manifest::Tile& tile = tiles[place];
        TileLevelReport& sum = bake.report.tile_levels[tile.level];
        sum.max_error_m = std::max(sum.max_error_m, tile.max_error_m);
        sum.bound_m = kept_bound_m(levels[tile.level], sum.max_error_m);
        sum.tiles += 1;
        sum.triangles += tile.triangles;
        sum.float32_vertices += tile.float32_vertices;
        sum.bytes += tile.bytes;
        if (place > 0) {
            const ChunkId above = parent_of(tile.id, levels[tile.level + 1]);
            Manifest::Tile& parent =
                *std::ranges::lower_bound(tiles, std::tuple(-tile.level - 1, above.z, above.x), {}, order);
            parent.children.insert(parent.children.begin(), place);
            parent.bounds_m = joined(parent.bounds_m, tile.bounds_m);
        }
    }
}

} // namespace terrabake
