#include "manifest/soundness.hpp"

#include "settings/validate.hpp"

namespace terrabake {
namespace {

void require_sound(bool holds) {
    if (!holds) {
        throw std::invalid_argument("the manifest is at odds with itself");
    }
}

} // namespace

void validate(const Manifest& manifest) {
    const Manifest::Material& ground = manifest.materials.at(0);
    for (const Manifest::Material& material : manifest.materials) {
        require_sound(std::ranges::all_of(material.uvs.paths, [](const UvPath& path) {
            return path.set < computed_set || (path.set <= side_set && path.tile_size_m >= shortest_m);
        }));
    }
    require_sound(
        ground.name == "terrain" && !manifest.quadtree.empty() && ground.uvs.mapping.detail_size_m >= shortest_m &&
        manifest.budgets.target &&
        std::ranges::any_of(manifest.chunks, [](const Manifest::Chunk& chunk) { return !chunk.levels.empty(); }));
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        require_sound((chunk.levels.empty() || chunk.levels.size() == manifest.levels.size()) &&
                      (manifest.grass || !chunk.grass));
        const std::int64_t side = manifest.grass ? manifest.grass->cells.value_or(0) : 0;
        require_sound(!chunk.grass || std::ssize(chunk.grass->cells) == side * side);
        require_sound(!chunk.material ||
                      std::ranges::count(manifest.materials, *chunk.material, &Manifest::Material::name) == 1);
    }
    for (int index = 0; const Manifest::Tile& tile : manifest.tiles) {
        // Children come after their parent, so there is no loop.
        require_sound(std::ranges::all_of(
            tile.children, [&](int child) { return child > index && child < std::ssize(manifest.tiles); }));
        ++index;
    }
    for (const Manifest::Scatter& entry : manifest.scatter) {
        const BatchRules& rules = entry.rules;
        require_sound(!rules.levels.empty() && rules.distance_m >= shortest_m && rules.block_m >= shortest_m &&
                      rules.thinning_m >= shortest_m && rules.far_levels >= 0 && rules.far_levels < 16 &&
                      std::ranges::min(rules.block_grid) > 0 &&
                      1.0 * rules.block_grid[0] * rules.block_grid[1] <= most_scatter_blocks);
        for (const Collider& collider : entry.colliders) {
            require_sound(!collider.triangles.empty() && collider.triangles.size() % 3 == 0 &&
                          std::ranges::max(collider.triangles) < collider.points.size());
        }
    }
    require_sound(!manifest.layer_map ||
                  (manifest.layer_map->block_texels > 0 && std::ranges::min(manifest.layer_map->size) > 0));
    for (const auto& [flag, texts] : manifest.built_from ? manifest.built_from->overrides : Flags()) {
        require_sound(!texts.empty());
    }
}

} // namespace terrabake
