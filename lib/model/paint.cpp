#include "model/paint.hpp"

namespace terrabake {
namespace {

const std::array<float, 256> linear_by_srgb = [] {
    std::array<float, 256> table{};
    for (int value = 0; value < 256; ++value) {
        const double linear = value <= 10 ? value / 255.0 / 12.92 : std::pow((value / 255.0 + 0.055) / 1.055, 2.4);
        // Rounded, so that the last bit of a power cannot reach the output.
        table[value] = static_cast<float>(std::round(linear * (1 << 20)) / (1 << 20));
    }
    return table;
}();

inline float value_on_face(const ModelFace& face, FacePlace place, int which) {
    const float first = face.values[0][which];
    return first + (face.values[1][which] - first) * place[0] + (face.values[2][which] - first) * place[1];
}

/// Of a texture's width or height, within 0 to 1.
inline double wrapped_fraction(double at, bool repeats) {
    if (!repeats || !(std::abs(at) < 1e9)) {
        return at > 0 ? std::min(at, 1.0) : 0;
    }
    const double rest = at - static_cast<int>(at);
    return rest < 0 ? rest + 1 : rest;
}

inline Rgba8 map_texel(const ModelSource& model, const ModelMap& map, const ModelFace& face, FacePlace place) {
    const ModelTexture& texture = model.textures[map.texture];
    const Image8& image = texture.image;
    const double u = value_on_face(face, place, 0);
    const double v = value_on_face(face, place, 1);
    const auto& to = map.transform;
    const double x = wrapped_fraction(to[0] * u + to[1] * v + to[2], texture.repeats) * image.width;
    const double y = wrapped_fraction(to[3] * u + to[4] * v + to[5], texture.repeats) * image.height;
    const auto at = [&](int column, int row) {
        return &image.values[(static_cast<std::size_t>(row) * image.width + column) * image.channels];
    };
    // The texels of a large texture are smaller than the pixels that are drawn here, so blending them changes nothing.
    if (texture.nearest || std::min(image.width, image.height) >= 128) {
        const std::uint8_t* texel =
            at(std::min(static_cast<int>(x), image.width - 1), std::min(static_cast<int>(y), image.height - 1));
        return {texel[0], texel[1], texel[2], image.channels == 4 ? texel[3] : std::uint8_t{255}};
    }
    const auto around = [&](double along, int size) {
        const int next = (static_cast<int>(2 * along) + 1) / 2;
        const int last = size - 1;
        return std::array{next > 0 ? next - 1 : (texture.repeats ? last : 0),
                          next < size ? next : (texture.repeats ? 0 : last),
                          static_cast<int>((along + 0.5 - next) * 256)};
    };
    const auto [left, right, across] = around(x, image.width);
    const auto [top, bottom, down] = around(y, image.height);
    const std::array texels{at(left, top), at(right, top), at(left, bottom), at(right, bottom)};
    Rgba8 blend{0, 0, 0, 255};
    for (int channel = 0; channel < image.channels; ++channel) {
        const int upper = texels[0][channel] * (256 - across) + texels[1][channel] * across;
        const int lower = texels[2][channel] * (256 - across) + texels[3][channel] * across;
        blend[channel] = static_cast<std::uint8_t>((upper * (256 - down) + lower * down + 32768) >> 16);
    }
    return blend;
}

inline Imath::V3f map_colour(const ModelSource& model, const std::optional<ModelMap>& map, const ModelFace& face,
                             FacePlace place) {
    if (!map) {
        return Imath::V3f(1);
    }
    const Rgba8 texel = map_texel(model, *map, face, place);
    return {linear_by_srgb[texel[0]], linear_by_srgb[texel[1]], linear_by_srgb[texel[2]]};
}

} // namespace

float linear_of_srgb(std::uint8_t value) {
    return linear_by_srgb[value];
}

double srgb_of_linear(double value) {
    int below = 0;
    for (int step = 128; step > 0; step /= 2) {
        below += linear_by_srgb[below + step] < value ? step : 0;
    }
    below = std::min(below, 254);
    const double fraction = (value - linear_by_srgb[below]) / (linear_by_srgb[below + 1] - linear_by_srgb[below]);
    return (below + std::clamp(fraction, 0.0, 1.0)) / 255;
}

FacePaint paint_at(const ModelSource& model, const ModelFace& face, FacePlace place) {
    const ModelMaterial& material = model.materials[face.material];
    FacePaint paint{map_colour(model, material.colour_map, face, place), material.unlit ? 1.0F : 0.0F,
                    static_cast<float>(material.roughness), static_cast<float>(material.metallic)};
    for (int channel = 0; channel < 3; ++channel) {
        paint.colour[channel] *= material.colour[channel] * value_on_face(face, place, 2 + channel);
    }
    if (material.surface_map) {
        const Rgba8 texel = map_texel(model, *material.surface_map, face, place);
        paint.roughness *= static_cast<float>(texel[1]) / 255;
        paint.metallic *= static_cast<float>(texel[2]) / 255;
    }
    if (!material.unlit && material.emission != Float3{}) {
        const Imath::V3f glow = map_colour(model, material.emission_map, face, place) *
                                Imath::V3f(material.emission[0], material.emission[1], material.emission[2]);
        paint.colour += glow;
        paint.glow = glow.dot(Imath::V3f(1)) / std::max(paint.colour.dot(Imath::V3f(1)), 1e-9F);
    }
    return paint;
}

float opacity_at(const ModelSource& model, const ModelFace& face, FacePlace place) {
    const ModelMaterial& material = model.materials[face.material];
    if (material.opacity == Opacity::opaque) {
        return 1;
    }
    const int alpha = material.colour_map ? map_texel(model, *material.colour_map, face, place)[3] : 255;
    if (material.opacity == Opacity::cut_out) {
        return alpha >= 128 ? 1 : 0;
    }
    return static_cast<float>(alpha) / 255 * material.colour[3] * value_on_face(face, place, 5);
}

} // namespace terrabake
