#include "bake/pages.hpp"

#include "bake/far_ground.hpp"
#include "base/parallel.hpp"
#include "base/small_png.hpp"
#include "manifest/layout.hpp"
#include "material/layer_sets.hpp"

namespace terrabake {
namespace {

std::string page_name(const std::string& map, PageId page) {
    return fmt::format("{}_{}_{}_{}.{}", map, page.level, page.id.x, page.id.z, map == viewer_map_name ? "jpg" : "png");
}

} // namespace

ArchiveFiles page_files(const BuildPlan& plan, const std::string& map, PageId page, const Image8& image) {
    if (!is_page_read(plan, map, page.level)) {
        return {};
    }
    if (map == set_weights_name && has_layer_sets(plan.inputs.material)) {
        const LayerSets sets = encode_sets(image);
        return {{tile_folder + page_name(map, page), encode_small_png(sets.weights)},
                {tile_folder + page_name(set_layers_name, page), encode_small_png(sets.layers)}};
    }
    return {
        {tile_folder + page_name(map, page), map == viewer_map_name ? encode_jpeg(image) : encode_small_png(image)}};
}

Image8 bake_region_map(const BuildPlan& plan, const TerrainTexture& map, ChunkId region, ArchiveFiles& files,
                       ArchiveFiles& own_files) {
    const Double2 terrain_m = size_m(terrain_of(plan));
    PlacedMap source{map.map, rim_grid(map.map.shape, terrain_m)};
    const std::optional<Paging> paging = paging_of(plan.maps, map.name);
    for (int level = paging ? paging->finest_level : INT_MAX; level <= plan.regions.level; ++level) {
        const TileLevel& own = plan.tile_levels[level];
        const PlacedMap finer = std::exchange(source, mip_level(source, own, paging.value().coarser_pixels, terrain_m));
        const std::vector<ChunkId> ids = ids_with_mesh(own.grid, ids_in(plan.regions, region, own.grid, level));
        std::vector<ArchiveFiles> pages(ids.size());
        parallel_for(static_cast<int>(ids.size()), [&](int i) {
            pages[i] =
                page_files(plan, map.name, {level, ids[i]}, page_image(*paging, finer, source, own, {level, ids[i]}));
        });
        for (ArchiveFiles& page : pages) {
            (level == plan.regions.level ? own_files : files).merge(page);
        }
    }
    const std::optional<SampleWindow> part =
        texels_under(plan.grid, ids_in(plan.regions, region, plan.grid), source.grid, sides_of(source.map.shape));
    return part ? source.map.read(*part) : Image8();
}

void describe_pages(const BuildPlan& plan, Manifest::Tile& tile) {
    const Paging& paging = plan.maps.paging.value();
    const PageId page = page_of(paging, plan.tile_levels, tile.level, tile.id);
    // The root's are the material's own textures.
    if (page.level + 1 == std::ssize(plan.tile_levels)) {
        return;
    }
    const int pixels = page_pixels(paging, page.level);
    tile.map_pixels = {pixels, pixels};
    for (const std::string& map : plan.maps.paged) {
        if (const std::string sampler = sampler_of({map, {}});
            ground_shader_at(plan, tile.level).samplers.contains(sampler)) {
            tile.maps[sampler] = tile_folder + page_name(map, page);
        }
    }
}

std::string viewer_page_uri(const BuildPlan& plan, int level, ChunkId id) {
    return page_name(viewer_map_name, page_of(plan.maps.paging.value(), plan.tile_levels, level, id));
}

} // namespace terrabake
