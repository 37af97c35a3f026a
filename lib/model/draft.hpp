#pragma once

// A material on its way from the file to the model, with its images open and its triangles at hand.

#include "model/gltf_material.hpp"
#include "model/texels.hpp"

namespace terrabake {

struct OpenImage {
    Image8 rgba;
    TexelRange range = texel_range(rgba);
};

struct MaterialDraft {
    GltfMaterial stated;
    std::array<std::shared_ptr<const OpenImage>, map_slots> images{}; ///< for each map that `stated` has
    std::vector<ModelPart*> parts{};                                  ///< of all levels
};

inline void drop_map(MaterialDraft& draft, int slot) {
    draft.stated.maps[slot].reset();
    draft.images[slot].reset();
}

inline void replace_image(MaterialDraft& draft, int slot, Image8 rgba) {
    draft.images[slot] = std::make_shared<const OpenImage>(OpenImage{std::move(rgba)});
}

/// The texel that a place along a side falls in. The place counts texels, and may lie beyond the image.
[[nodiscard]] inline int wrapped_texel(double place, int side, Wrap wrap) {
    const double texel = std::floor(place);
    if (wrap == Wrap::clamp) {
        return static_cast<int>(std::clamp(texel, 0.0, side - 1.0));
    }
    const int period = wrap == Wrap::mirror ? 2 * side : side;
    const int within = (static_cast<int>(std::fmod(texel, period)) + period) % period;
    return within < side ? within : period - 1 - within;
}

/// The nearest to a UV that has been transformed.
[[nodiscard]] inline std::span<const std::uint8_t> texel_at_uv(const Image8& image, const GltfMap& map, Double2 uv) {
    return texel_of(image, wrapped_texel(uv[0] * image.width, image.width, map.wrap[0]),
                    wrapped_texel(uv[1] * image.height, image.height, map.wrap[1]));
}

// The steps, in their order.

/// From specular-glossiness to metal-roughness.
void convert_specular(MaterialDraft& draft);

/// By the alpha that its triangles really show. A cut-out's `cutoff` is then one of the map's own alpha. False if
/// nothing of it shows.
[[nodiscard]] bool settle_opacity(MaterialDraft& draft);

/// If each triangle has one colour, its maps become a small palette with a block of texels for each of those colours,
/// which neither shrinking nor compression can mix.
void rebuild_palette(MaterialDraft& draft, int longest_side);

} // namespace terrabake
