#include "bake/textures.hpp"

#include "engine/godot/unread.hpp"
#include "manifest/layout.hpp"
#include "material/horizon.hpp"
#include "material/layer_sets.hpp"

namespace terrabake {
namespace {

MapSource gathered_map(Bake& bake, const std::string& name) {
    return source_of(std::ranges::find(bake.gathered.maps, name, &std::pair<std::string, MapParts>::first)->second,
                     bake.draft.blobs.spool);
}

/// So that these columns and rows come first. A centred UV reaches the far part of a texture from below zero.
void roll(Image8& image, std::array<int, 2> texels) {
    const std::ptrdiff_t stride = std::ptrdiff_t{image.width} * image.channels;
    for (auto row = image.values.begin(); row != image.values.end(); row += stride) {
        std::rotate(row, row + texels[0] * image.channels, row + stride);
    }
    std::rotate(image.values.begin(), image.values.begin() + texels[1] * stride, image.values.end());
}

/// Of a texture that has only its shape in the plan.
Image8 baked_image(Bake& bake, const Texture& planned) {
    const Sources& sources = bake.plan.inputs.sources;
    if (planned.name == horizon_name) {
        return bake_horizon(sources.heights, sources.liquid_levels_m, planned.image);
    }
    if (planned.is_exact) {
        LayerSets sets = encode_sets(read_whole(gathered_map(bake, set_weights_name)));
        return std::move(planned.name == set_weights_name ? sets.weights : sets.layers);
    }
    Image8 image = read_whole(gathered_map(bake, planned.name));
    roll(image, planned.repeats ? std::array{image.width / 2, image.height / 2} : std::array{0, 0});
    return image;
}

std::string viewer_file_of(const BuildSettings& settings) {
    return any_engine(settings.engines, &EngineTraits::imports_linked_images) ? ignored_viewer_file : viewer_file;
}

} // namespace

void write_texture(Bake& bake, std::size_t index) {
    const Texture& planned = bake.plan.inputs.material.textures[index];
    const Texture baked{planned.name, planned.image.values.empty() ? baked_image(bake, planned) : Image8()};
    const Texture& texture = planned.image.values.empty() ? baked : planned;
    put_png(bake.draft, file_of(texture), texture.image);
    if (bake.manifest.materials[0].textures[index].astc_file) {
        bake.report.compressed_textures[index] = put_compressed(bake.draft, texture);
    }
}

ViewerColour linked_viewer_colour(const BuildPlan& plan) {
    return {.uri = plan.maps.recipes.contains(viewer_map_name) ? "../" + viewer_file_of(plan.settings) : "",
            .repeats = plan.inputs.material.splat_uv == SplatUv::centred};
}

Bytes bake_viewer_jpeg(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    if (plan.maps.paging || !plan.maps.recipes.contains(viewer_map_name)) {
        return {};
    }
    // From a map with its outer texels on the rim, to one that the splat UV runs over.
    const MapSource map = gathered_map(bake, viewer_map_name);
    const Double2 terrain_m = size_m(terrain_of(plan));
    const std::array sides = sides_of(map.shape);
    const UvMapping& mapping = plan.uvs.mapping;
    TexelGrid grid;
    std::array<int, 2> below_zero{};
    for (int axis = 0; axis < 2; ++axis) {
        const double middle_uv = mapping.splat_offset[axis] + mapping.splat_per_m[axis] * terrain_m[axis] / 2;
        below_zero[axis] = static_cast<int>(std::lround((0.5 - middle_uv) * sides[axis]));
        grid.texel_m[axis] = 1 / (sides[axis] * mapping.splat_per_m[axis]);
        grid.first_m[axis] =
            ((0.5 - below_zero[axis]) / sides[axis] - mapping.splat_offset[axis]) / mapping.splat_per_m[axis];
    }
    Image8 image = resampled({map, rim_grid(map.shape, terrain_m)}, grid, sides, held_window(map.shape));
    roll(image, below_zero);
    Bytes jpeg = encode_jpeg(image);
    if (plan.settings.split) {
        put_file(bake.draft, viewer_file_of(plan.settings), bytes_of(jpeg));
    }
    return jpeg;
}

} // namespace terrabake
