#include "manifest/upgrade.hpp"

#include "scatter/thinning.hpp"

namespace terrabake {
namespace {

/// Version 1 may lack `lookups`. These are the ones that the ground's shader then made.
std::vector<UvPath> implied_ground_paths(const Manifest::Material& ground, Uv2 uv2) {
    const UvMapping& mapping = ground.uvs.mapping;
    std::vector<UvPath> paths;
    for (const Manifest::Texture& texture : ground.textures) {
        const bool baked =
            texture.uniform == "u_shade" || texture.uniform == "u_normals" || texture.uniform == "u_ridges";
        if (baked || texture.uniform == "u_splat") {
            paths.emplace_back(baked ? baked_path(mapping) : UvPath()).texels = texture.size;
        }
    }
    for (const Manifest::Layer& layer : ground.layers) {
        const bool by_uv2 = uv2 == Uv2::detail && layer.tile_size_m == mapping.detail_size_m;
        paths.emplace_back(layer_path(by_uv2, layer.tile_size_m, ground.stochastic ? 1 : 0)).texels =
            ground.textures.at(layer.texture).size;
    }
    return with_nominal_paths(paths, uv2, mapping);
}

} // namespace

void upgrade_version_1(const nlohmann::json& stored, Manifest& manifest) {
    for (std::size_t index = 0; index < manifest.materials.size(); ++index) {
        Manifest::Material& material = manifest.materials[index];
        std::vector<UvPath>& paths = material.uvs.paths;
        if (!paths.empty()) {
            continue;
        }
        if (index == 0) {
            paths = implied_ground_paths(material, manifest.settings.uv2);
        }
        for (const nlohmann::json& scroll : stored.at("materials").at(index).value("scrolls", nlohmann::json())) {
            paths.emplace_back(scrolling_path(scroll.at("tile_size_m"), scroll.at("shift"))).texels = scroll.at("size");
        }
    }
}

void upgrade_scatter(Manifest& manifest) {
    constexpr std::array fractions{0.0, 1.0 / 8, 1.0 / 3, 1.0};
    for (Manifest::Scatter& entry : manifest.scatter) {
        BatchRules& rules = entry.rules;
        const double unscaled_m = rules.distance_m / mix(entry.scale[0], entry.scale[1], 0.5);
        for (std::size_t level = 0; level + 1 < fractions.size(); ++level) {
            rules.levels.at(level).from_m = fractions[level] * unscaled_m;
            rules.levels.at(level).to_m = fractions[level + 1] * unscaled_m;
        }
        rules.step_m = rules.distance_m / 32;
        rules.thinning_m = no_thinning_m;
        rules.block_m = 4 * rules.distance_m;
        rules.block_grid = block_grid_over(manifest.settings.size_m, rules.block_m);
    }
}

} // namespace terrabake
