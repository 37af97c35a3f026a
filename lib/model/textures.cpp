#include "model/textures.hpp"

#include "material/shrink.hpp"

#include <numeric>

namespace terrabake {
namespace {

/// Whether any of the triangles looks beyond the image on that axis.
bool leaves_image(const MaterialDraft& draft, const GltfMap& map, int axis) {
    return std::ranges::any_of(draft.parts, [&](const ModelPart* part) {
        return std::ranges::any_of(
            part->uvs, [&](const Float2& uv) { return std::abs(mapped_uv(map.transform, uv)[axis] - 0.5) > 0.501; });
    });
}

TextureRecipe recipe_of(const MaterialDraft& draft, int slot) {
    const GltfMaterial& stated = draft.stated;
    const GltfMap& map = *stated.maps[slot];
    TextureRecipe recipe{.repeats = map.wrap == std::array{Wrap::repeat, Wrap::repeat}, .nearest = map.nearest};
    // A texture has one way to wrap for both axes, and cannot mirror.
    for (int axis = 0; axis < 2; ++axis) {
        const bool wraps = map.wrap[axis] != Wrap::clamp && leaves_image(draft, map, axis);
        recipe.repeats = recipe.repeats || wraps;
        recipe.mirrored[axis] = wraps && map.wrap[axis] == Wrap::mirror;
    }
    if (slot == colour_slot) {
        const bool has_alpha = stated.factors.opacity == Opacity::cut_out ||
                               (stated.factors.opacity == Opacity::blend && draft.images[slot]->range.low[3] < 255);
        recipe.kind = has_alpha ? TexelKind::colour_and_cover : TexelKind::colour;
        recipe.cutoff = stated.cutoff;
    }
    recipe.kind = slot == emission_slot ? TexelKind::colour : recipe.kind;
    recipe.occlusion_strength = slot == occlusion_slot ? stated.occlusion_strength : 1;
    return recipe;
}

/// In a short side each texel may be a colour of its own, so that is multiplied to fit whole blocks.
int fitted_side(int side, int longest) {
    constexpr int short_side = 128;
    if (const int multiple = std::lcm(side, block_texels); side <= short_side && multiple <= longest) {
        return multiple;
    }
    return std::max(std::min(side, longest) / block_texels, 1) * block_texels;
}

ModelTexture make_model_texture(Image8 image, const TextureRecipe& recipe, int longest_side) {
    const bool has_alpha = recipe.kind == TexelKind::colour_and_cover;
    // A float's 0.2 is a hair over the 51 steps that were meant.
    const double cutoff = 255 * recipe.cutoff - 1e-3;
    if (has_alpha) {
        fill_under_clear(image, std::max(static_cast<int>(std::ceil(cutoff)), 1));
    }
    if (recipe.cutoff > 0) {
        alpha_to_cover(image, std::max(cutoff, 1e-3), recipe.nearest);
    }
    for (std::size_t i = 0; recipe.occlusion_strength < 1 && i < image.values.size(); i += 4) {
        image.values[i] = static_cast<std::uint8_t>(std::lround(mix(255, image.values[i], recipe.occlusion_strength)));
    }
    const auto side = [&](int axis, int own) {
        return fitted_side(own, longest_side / (recipe.mirrored[axis] ? 2 : 1));
    };
    image = resized_by_area(image, side(0, image.width), side(1, image.height), recipe.kind);
    for (int axis = 0; axis < 2; ++axis) {
        if (recipe.mirrored[axis]) {
            image = with_mirror_image(image, axis);
        }
    }
    return {has_alpha ? std::move(image) : without_alpha(image), recipe.repeats, recipe.nearest};
}

int texture_for(TextureMaker& maker, const std::shared_ptr<const OpenImage>& image, const TextureRecipe& recipe) {
    for (const MadeTexture& made : maker.made) {
        if (made.image.lock() == image && made.recipe == recipe) {
            return made.texture;
        }
    }
    ModelTexture texture = make_model_texture(image->rgba, recipe, maker.longest_side);
    const auto place = static_cast<int>(std::ranges::find(maker.textures, texture) - maker.textures.begin());
    if (place == std::ssize(maker.textures)) {
        maker.textures.push_back(std::move(texture));
    }
    maker.made.push_back({image, recipe, place});
    return place;
}

} // namespace

ModelMaterial with_textures(const MaterialDraft& draft, TextureMaker& maker) {
    ModelMaterial material = draft.stated.factors;
    for (int slot = 0; slot < map_slots; ++slot) {
        if (!draft.images[slot]) {
            continue;
        }
        const TextureRecipe recipe = recipe_of(draft, slot);
        ModelMap map{texture_for(maker, draft.images[slot], recipe), draft.stated.maps[slot]->transform};
        for (int i = 0; i < 6; ++i) {
            map.transform[i] /= recipe.mirrored[i / 3] ? 2 : 1;
        }
        material.*maps_by_slot[slot] = map;
    }
    return material;
}

} // namespace terrabake
