#pragma once

// From the images of a material to the textures that are shipped.

#include "model/draft.hpp"

namespace terrabake {

/// All that a texture depends on but its image.
struct TextureRecipe {
    TexelKind kind = TexelKind::data;
    double cutoff = 0; ///< of a cut-out, from 0 to 1; 0 for any other
    double occlusion_strength = 1;
    std::array<bool, 2> mirrored{};
    bool repeats = true;
    bool nearest = false;

    bool operator==(const TextureRecipe&) const = default;
};

struct MadeTexture {
    std::weak_ptr<const OpenImage> image;
    TextureRecipe recipe;
    int texture = 0;
};

struct TextureMaker {
    std::vector<ModelTexture>& textures; ///< no two of which are equal
    int longest_side = 0;
    std::vector<MadeTexture> made{}; ///< so that materials with one atlas share the work
};

/// The draft's factors, and a map for each of its images.
[[nodiscard]] ModelMaterial with_textures(const MaterialDraft& draft, TextureMaker& maker);

} // namespace terrabake
