// Khronos's conversion: the metalness at which a dielectric's 4% and the metal add up to the stated specular colour.

#include "model/draft.hpp"
#include "model/paint.hpp"

namespace terrabake {
namespace {

constexpr float dielectric_specular = 0.04F;

struct MetalColour {
    Float3 colour{};
    float metallic = 0;
};

float perceived_brightness(const Float3& rgb) {
    return std::sqrt(0.299F * rgb[0] * rgb[0] + 0.587F * rgb[1] * rgb[1] + 0.114F * rgb[2] * rgb[2]);
}

MetalColour metal_colour_of(const Float3& diffuse, const Float3& specular) {
    const float shine = perceived_brightness(specular);
    if (shine <= dielectric_specular) {
        return {diffuse};
    }
    const float scattered = (1 - std::ranges::max(specular)) / (1 - dielectric_specular);
    const float b = perceived_brightness(diffuse) * scattered + shine - 2 * dielectric_specular;
    const float root = std::sqrt(b * b + 4 * dielectric_specular * (shine - dielectric_specular));
    MetalColour result{.metallic = std::clamp((root - b) / (2 * dielectric_specular), 0.0F, 1.0F)};
    const float metallic = result.metallic;
    for (int i = 0; i < 3; ++i) {
        const float as_dielectric = diffuse[i] * scattered / std::max(1 - metallic, 1e-4F);
        const float as_metal = (specular[i] - dielectric_specular * (1 - metallic)) / std::max(metallic, 1e-4F);
        result.colour[i] = std::clamp(as_dielectric + (as_metal - as_dielectric) * metallic * metallic, 0.0F, 1.0F);
    }
    return result;
}

/// Makes a colour map and a surface map that lie as the specular map does, and have the factors in them.
void convert_specular_maps(MaterialDraft& draft) {
    GltfMaterial& stated = draft.stated;
    const GltfMap map = *stated.maps[surface_slot];
    const Image8 white{1, 1, 4, {255, 255, 255, 255}};
    const Image8& glossy = draft.images[surface_slot]->rgba;
    // A diffuse map that lies otherwise cannot be mixed with it, and stays the colour of a dielectric.
    const bool mixes = !stated.maps[colour_slot] || stated.maps[colour_slot]->transform == map.transform;
    const Image8& diffuse = draft.images[colour_slot] && mixes ? draft.images[colour_slot]->rgba : white;
    Image8 colours =
        make_raster<std::uint8_t>(std::max(glossy.width, diffuse.width), std::max(glossy.height, diffuse.height), 4);
    Image8 surface = colours;
    for (int y = 0; y < colours.height; ++y) {
        for (int x = 0; x < colours.width; ++x) {
            const auto texel = [&](const Image8& image) {
                return texel_of(image, x * image.width / colours.width, y * image.height / colours.height);
            };
            const auto lit = [&](std::span<const std::uint8_t> rgb, const auto& factor) {
                return Float3{linear_of_srgb(rgb[0]) * factor[0], linear_of_srgb(rgb[1]) * factor[1],
                              linear_of_srgb(rgb[2]) * factor[2]};
            };
            const auto [colour, metallic] =
                metal_colour_of(lit(texel(diffuse), stated.factors.colour), lit(texel(glossy), *stated.specular));
            std::ranges::transform(colour, texel_of(colours, x, y).begin(), srgb_step_of);
            texel_of(colours, x, y)[3] = texel(diffuse)[3];
            const long roughness = 255 - std::lround(texel(glossy)[3] * (1 - stated.factors.roughness));
            const long metal = mixes ? std::lround(255 * metallic) : 0;
            std::ranges::copy(Rgba8{255, static_cast<std::uint8_t>(roughness), static_cast<std::uint8_t>(metal), 255},
                              texel_of(surface, x, y).begin());
        }
    }
    replace_image(draft, surface_slot, std::move(surface));
    stated.factors.roughness = stated.factors.metallic = 1;
    if (mixes) {
        stated.maps[colour_slot] = stated.maps[colour_slot].value_or(map);
        replace_image(draft, colour_slot, std::move(colours));
        std::fill_n(stated.factors.colour.begin(), 3, 1.0F);
    }
}

} // namespace

void convert_specular(MaterialDraft& draft) {
    GltfMaterial& stated = draft.stated;
    if (!stated.specular) {
        return;
    }
    const Float3 diffuse{stated.factors.colour[0], stated.factors.colour[1], stated.factors.colour[2]};
    if (stated.maps[surface_slot]) {
        convert_specular_maps(draft);
    } else if (std::ranges::max(diffuse) < dielectric_specular) {
        // Exporters give bark and leaves any specular factor, so that alone makes a metal only of what is black.
        const auto [colour, metallic] = metal_colour_of(diffuse, *stated.specular);
        std::ranges::copy(colour, stated.factors.colour.begin());
        stated.factors.metallic = metallic;
    }
    stated.specular.reset();
}

} // namespace terrabake
