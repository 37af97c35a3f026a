#include "bake/upper_tiles.hpp"

#include "bake/liquids.hpp"
#include "bake/pages.hpp"
#include "bake/script_data.hpp"
#include "bake/tiles.hpp"
#include "base/parallel.hpp"
#include "liquid/sheets.hpp"
#include "manifest/layout.hpp"
#include "paths/ribbons.hpp"

namespace terrabake {
namespace {

using EarlierUppers = std::vector<Earlier<UpperRecord>>;

/// By their index in their level's grid.
using SpooledTiles = std::map<int, SpooledTile>;

/// A map on its way up the tree.
struct RisingMap {
    std::string name;
    Paging paging;
    PlacedMap finer; ///< the mip level below, or the map itself while the pages have not started
    MapParts* whole; ///< which takes the root's page
};

/// Of one member of the digests of the chunks that those samples lie in.
Digest digest_over(const Bake& bake, const SampleWindow& samples, Digest ChunkDigests::*member) {
    const ChunkGrid& grid = bake.plan.grid;
    const Area area = area_of(samples, size_m(terrain_of(bake.plan)), sides_of(terrain_of(bake.plan)));
    const ChunkId first = id_at(grid, area.x_m.low, area.z_m.low);
    const ChunkId last = id_at(grid, area.x_m.high, area.z_m.high);
    Hasher hasher;
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            hasher.add(bytes_of(bake.gathered.chunk_digests[index_of(grid, ChunkId{x, z})].*member));
        }
    }
    return hasher.digest();
}

Digest sheets_key(const Bake& bake, int level, const FinishedMesh& ground) {
    const ChunkId id = ground.id;
    std::vector digests{bake.plan.key};
    if (const Works& works = bake.plan.inputs.works; !works.facets.empty()) {
        // Ribbons lie on the tile's own mesh.
        digests.push_back(ground.key);
        digests.push_back(
            works_digest(works, ribbon_reach(area_under(bake.plan.tile_levels[level].grid, only_id(id)))));
    }
    for (const LiquidSource& liquid : liquid_sources(bake.plan, bake.plan.inputs.sources)) {
        const SampleWindow samples = sheet_window(liquid, bake.plan.tile_levels[level].grid, id);
        digests.push_back(digest_over(bake, samples, &ChunkDigests::heights));
        digests.push_back(digest_over(bake, samples, &ChunkDigests::liquid_levels));
    }
    return digest_of(bytes_of(digests));
}

/// The record with its ground and its sheets.
UpperRecord mesh_upper_tile(Bake& bake, const FarSources& sources, int level, ChunkId id) {
    const BuildPlan& plan = bake.plan;
    const EarlierUppers earlier = earlier_records<UpperRecord>(bake.draft.reusable, tile_name(level, id));
    const FinishedMesh ground = mesh_far_tile(plan, sources, level, id, [&](const Digest& key) {
        const auto found = std::ranges::find(earlier, key, [](const auto& one) { return one.record.ground.key; });
        return found == earlier.end() ? std::nullopt
                                      : std::optional(FinishedMesh{id, key, found->record.tile.meshes.ground,
                                                                   found->record.ground.figures});
    });
    UpperRecord record{{ground.key, ground.figures}, sheets_key(bake, level, ground)};
    const auto same =
        std::ranges::find(earlier, record.sheets_key, [](const auto& one) { return one.record.sheets_key; });
    record.tile = pending_tile(plan, level, ground,
                               same != earlier.end() ? same->record.tile.meshes.sheets
                                                     : encoded_tile_sheets(plan, plan.inputs.sources, level, ground));
    const std::scoped_lock lock(bake.draft.mutex);
    bake.draft.work.meshed_chunks += ground.is_new ? 1 : 0;
    return record;
}

std::vector<RisingMap> rising_maps(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const Double2 terrain_m = size_m(terrain_of(plan));
    std::vector<RisingMap> maps;
    for (auto& [name, parts] : bake.gathered.maps) {
        if (const std::optional<Paging> paging = paging_of(plan.maps, name)) {
            const TexelGrid grid = paging->finest_level > plan.regions.level
                                       ? rim_grid(parts.shape, terrain_m)
                                       : mip_grid(plan.tile_levels[plan.regions.level], paging->coarser_pixels);
            maps.push_back(
                {name, *paging, {source_of(std::exchange(parts, {}), bake.draft.blobs.spool), grid}, &parts});
        }
    }
    return maps;
}

/// One level of the tree while its tiles get their pages and their files.
struct UpperLevel {
    int level = 0;
    std::span<const RisingMap> maps; ///< that have pages here
    const SpooledTiles& below;
    std::vector<MapParts> mips{}; ///< for each of the maps
    SpooledTiles tiles{};
    std::mutex mutex{}; ///< over those two, the maps' `whole` and the gathered tiles
};

/// By the name of the map. Also adds the tile's part of each mip level.
std::map<std::string, Image8> page_images(Bake& bake, UpperLevel& upper, ChunkId id) {
    const BuildPlan& plan = bake.plan;
    const TileLevel& level = plan.tile_levels[upper.level];
    std::map<std::string, Image8> pages;
    for (std::size_t i = 0; i < upper.maps.size(); ++i) {
        const auto& [name, paging, finer, whole] = upper.maps[i];
        const PlacedMap mip = mip_level(finer, level, paging.coarser_pixels, size_m(terrain_of(plan)));
        Image8 page = page_image(paging, finer, mip, level, {upper.level, id});
        const std::optional<SampleWindow> own =
            texels_under(level.grid, only_id(id), mip.grid, sides_of(mip.map.shape));
        const Image8 part = own ? mip.map.read(*own) : Image8();
        const std::scoped_lock lock(upper.mutex);
        add_part(upper.mips[i], bake.draft.blobs.spool, part);
        if (upper.level + 1 == std::ssize(plan.tile_levels) && name != viewer_map_name) {
            add_part(*whole, bake.draft.blobs.spool, page);
        } else {
            pages[name] = std::move(page);
        }
    }
    return pages;
}

void add_pages(const BuildPlan& plan, UpperRecord& record, const std::map<std::string, Image8>& images,
               const EarlierUppers& earlier) {
    Hasher hasher;
    for (const auto& [name, image] : images) {
        hasher.add(bytes_of(name));
        const bool is_read = is_page_read(plan, name, record.tile.entry.level);
        hasher.add(bytes_of(
            std::array{image.width, image.channels, is_read ? 1 : 0, has_layer_sets(plan.inputs.material) ? 1 : 0}));
        hasher.add(bytes_of(image.values));
    }
    record.pages_key = hasher.digest();
    const auto same =
        std::ranges::find(earlier, record.pages_key, [](const auto& one) { return one.record.pages_key; });
    if (same != earlier.end()) {
        record.tile.pages = same->record.tile.pages;
        return;
    }
    for (const auto& [name, image] : images) {
        record.tile.pages.merge(page_files(plan, name, {record.tile.entry.level, record.tile.entry.id}, image));
    }
}

/// Their files as the output has them. Adds the size of each one's own to `bytes`.
ArchiveFiles files_of(const BuildPlan& plan, std::span<const PendingTile> tiles, const PendingTile* parent,
                      std::vector<std::int64_t>& bytes) {
    ArchiveFiles files;
    for (const PendingTile& tile : tiles) {
        bytes.push_back(std::ssize(files[tile.entry.file] = tile_file_bytes(plan, tile, parent)));
        files.insert(tile.pages.begin(), tile.pages.end());
    }
    return as_output_files(plan.settings, std::move(files),
                           parent != nullptr ? tile_archive(parent->entry.level, parent->entry.id) : root_archive());
}

void put_files(Draft& draft, const ArchiveFiles& files) {
    for (const auto& [name, bytes] : files) {
        put_file(draft, name, bytes_of(bytes));
    }
}

void write_children(Bake& bake, UpperLevel& upper, UpperRecord& record, const EarlierUppers& earlier) {
    const BuildPlan& plan = bake.plan;
    const ChunkGrid& own = plan.tile_levels[upper.level].grid;
    const ChunkGrid& grid = plan.tile_levels[upper.level - 1].grid;
    std::vector<PendingTile> children;
    std::vector digests{plan.key, record.ground.key};
    for (const ChunkId id : ids_with_mesh(
             grid, ids_in({upper.level, count(own.x), count(own.z)}, record.tile.entry.id, grid, upper.level - 1))) {
        const SpooledTile& child = upper.below.at(index_of(grid, id));
        read_record(bake.draft.blobs.spool.read(child.record), children.emplace_back());
        digests.push_back(child.digest);
    }
    record.children_key = digest_of(bytes_of(digests));
    std::optional<ArchiveFiles> files;
    for (const Earlier<UpperRecord>& one : earlier) {
        if (!files && one.record.children_key == record.children_key) {
            files = earlier_files(bake.draft.reusable, one.record.files);
            record.children_bytes = files ? one.record.children_bytes : std::vector<std::int64_t>();
        }
    }
    if (!files) {
        files = files_of(plan, children, &record.tile, record.children_bytes);
    }
    put_files(bake.draft, *files);
    record.files = digests_of(*files);
    const std::scoped_lock lock(upper.mutex);
    for (std::size_t i = 0; i < children.size(); ++i) {
        bake.gathered.tiles.emplace_back(std::move(children[i].entry)).bytes = record.children_bytes[i];
    }
}

void finish_upper_tile(Bake& bake, UpperLevel& upper, int index, const MeshedTiles& meshed) {
    Spool& spool = bake.draft.blobs.spool;
    const ChunkId id = chunk_at(bake.plan.tile_levels[upper.level].grid, index);
    const std::string name = tile_name(upper.level, id);
    // A tile that is all hole has no page, but its neighbours' pages reach into it.
    const std::map<std::string, Image8> pages = page_images(bake, upper, id);
    if (!meshed.contains(name)) {
        return;
    }
    UpperRecord record;
    read_record(spool.read(meshed.at(name)), record);
    const EarlierUppers earlier = earlier_records<UpperRecord>(bake.draft.reusable, name);
    add_pages(bake.plan, record, pages, earlier);
    write_children(bake, upper, record, earlier);
    put_record(bake.draft, name, name, bytes_of(record_bytes(record)));
    const Bytes tile = record_bytes(record.tile);
    const std::scoped_lock lock(upper.mutex);
    upper.tiles[index] = {spool.add(bytes_of(tile)), digest_of(bytes_of(tile))};
}

void write_root(Bake& bake, const SpooledTile& spooled) {
    PendingTile root;
    read_record(bake.draft.blobs.spool.read(spooled.record), root);
    std::vector<std::int64_t> bytes;
    put_files(bake.draft, files_of(bake.plan, std::span(&root, 1), nullptr, bytes));
    bake.gathered.tiles.emplace_back(std::move(root.entry)).bytes = bytes.front();
}

} // namespace

int upper_tile_count(const BuildPlan& plan) {
    int tiles = 0;
    for (auto level = plan.regions.level + 1; level < std::ssize(plan.tile_levels); ++level) {
        const std::vector<bool>& all_hole = plan.tile_levels[level].grid.all_hole;
        tiles += static_cast<int>(std::count(all_hole.begin(), all_hole.end(), false));
    }
    return tiles;
}

MeshedTiles mesh_upper_tiles(Bake& bake, MeshCounter& counter) {
    const BuildPlan& plan = bake.plan;
    Spool& spool = bake.draft.blobs.spool;
    std::array<MapSource, 2> paints;
    for (const auto& [name, parts] : bake.gathered.maps) {
        for (std::size_t i = 0; i < paints.size(); ++i) {
            paints[i] = name == far_paint_names[i] ? source_of(parts, spool) : paints[i];
        }
    }
    const FarSources sources{plan.inputs.sources.heights, paints[0], paints[1], [&](const SampleWindow& samples) {
                                 return digest_over(bake, samples, &ChunkDigests::heights);
                             }};
    std::vector<PageId> tiles;
    MeshedTiles records;
    for (auto level = static_cast<int>(plan.tile_levels.size()) - 1; level > plan.regions.level; --level) {
        for (const ChunkId id : ids_with_mesh(plan.tile_levels[level].grid, every_id(plan.tile_levels[level].grid))) {
            tiles.push_back({level, id});
            records[tile_name(level, id)] = {};
        }
    }
    // All levels at once and the largest tiles first, since the upper levels have too few to keep the threads busy.
    parallel_for(static_cast<int>(tiles.size()), [&](int i) {
        const auto [level, id] = tiles[i];
        records.at(tile_name(level, id)) = spool.add(bytes_of(record_bytes(mesh_upper_tile(bake, sources, level, id))));
        count_meshes(counter, 1);
    });
    return records;
}

void write_upper_tiles(Bake& bake, const MeshedTiles& meshed) {
    const BuildPlan& plan = bake.plan;
    std::vector<RisingMap> maps = rising_maps(bake);
    SpooledTiles below = std::move(bake.gathered.region_tiles);
    for (int level = plan.regions.level + 1; level < std::ssize(plan.tile_levels); ++level) {
        const bool has_pages = plan.maps.paging && level >= plan.maps.paging->finest_level;
        UpperLevel upper{level, std::span(maps).first(has_pages ? maps.size() : 0), below};
        upper.mips.resize(upper.maps.size());
        parallel_for(chunk_count(plan.tile_levels[level].grid),
                     [&](int index) { finish_upper_tile(bake, upper, index, meshed); });
        for (std::size_t i = 0; i < upper.mips.size(); ++i) {
            maps[i].finer = {source_of(std::move(upper.mips[i]), bake.draft.blobs.spool),
                             mip_grid(plan.tile_levels[level], maps[i].paging.coarser_pixels)};
        }
        below = std::move(upper.tiles);
    }
    write_root(bake, below.at(0));
}

} // namespace terrabake
