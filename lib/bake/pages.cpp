#include "bake/pages.hpp"

#include "base/parallel.hpp"
#include "manifest/layout.hpp"
#include "material/complete.hpp"

namespace terrabake {
namespace {

// A glTF viewer keeps a copy for each tile.
constexpr int viewer_page_pixels = 128;

std::string page_name(const std::string& map, PageId page, const char* extension) {
    return fmt::format("{}_{}_{}_{}.{}", map, page.level, page.id.x, page.id.z, extension);
}

bool is_root(const BuildPlan& plan, PageId page) {
    return page.level + 1 == std::ssize(plan.tile_levels);
}

void put_level_of_pages(Bake& bake, int level) {
    const BuildPlan& plan = bake.plan;
    const Material& material = plan.inputs.material;
    const ChunkGrid& grid = plan.tile_levels[level].grid;
    ColourRecipe recipe =
        make_recipe(plan.inputs.field, material, plan.settings.material, plan.uvs.mapping.detail_anchor_m,
                    plan.tile_levels[level].size_m / viewer_page_pixels);
    for (const PagedMap& map : plan.pages.maps) {
        recipe.colour_map = map.whole.name == colour_map_name ? &map.whole : recipe.colour_map;
    }
    const std::vector<int> indices = chunks_with_mesh(grid);
    parallel_for(static_cast<int>(indices.size()), [&](int i) {
        const PageId page{level, chunk_at(grid, indices[i])};
        if (is_coloured(material)) {
            const UvMapping mapping = onto_page(plan.uvs.mapping, plan.tile_levels, page);
            put_file(bake.draft, tile_folder + page_name("viewer", page, "jpg"),
                     bytes_of(viewer_page(recipe, mapping, viewer_page_pixels)));
        }
        for (const PagedMap& map : std::span(plan.pages.maps).first(is_root(plan, page) ? 0 : plan.pages.maps.size())) {
            put_png(bake.draft, tile_folder + page_name(map.whole.name, page, "png"),
                    page_image(plan.pages, map, plan.tile_levels, page), encode_small_png);
        }
    });
}

} // namespace

void describe_pages(const BuildPlan& plan, Manifest::Tile& tile) {
    const PageId page = page_of(plan.pages, plan.tile_levels, tile.level, tile.id);
    if (is_root(plan, page)) {
        return;
    }
    const int pixels = page_pixels(plan.pages, page.level);
    tile.map_pixels = {pixels, pixels};
    for (const PagedMap& map : plan.pages.maps) {
        tile.maps[sampler_of(map.whole)] = tile_folder + page_name(map.whole.name, page, "png");
    }
}

void put_pages(Bake& bake) {
    for (int level = bake.plan.pages.finest_level; level < std::ssize(bake.plan.tile_levels); ++level) {
        put_level_of_pages(bake, level);
    }
}

std::string viewer_page_uri(const BuildPlan& plan, int level, ChunkId id) {
    return is_coloured(plan.inputs.material)
               ? page_name("viewer", page_of(plan.pages, plan.tile_levels, level, id), "jpg")
               : "";
}

} // namespace terrabake
