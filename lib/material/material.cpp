#include "material/material.hpp"

#include <fmt/format.h>

namespace terrabake {

const Texture* find_texture(const Material& material, std::string_view name) {
    const auto found = std::ranges::find(material.textures, name, &Texture::name);
    return found != material.textures.end() ? &*found : nullptr;
}

std::vector<std::pair<std::string, std::vector<Rgb>>> palettes_of(const Material& material,
                                                                  const MaterialSettings& settings) {
    std::vector<Rgb> own(material.layers.size());
    std::ranges::transform(material.layers, own.begin(), &Layer::tint);
    std::vector<std::pair<std::string, std::vector<Rgb>>> palettes{{"default", own}};
    for (const Palette& palette : settings.palettes) {
        std::vector<Rgb>& tints = palettes.emplace_back(palette.name, own).second;
        for (std::size_t i = 0; i < tints.size(); ++i) {
            tints[i] = palette.tints[i].value_or(own[i]);
        }
    }
    return palettes;
}

Rgb palette_shift(const Material& material, std::span<const Rgb> tints, std::optional<std::size_t> layer) {
    Rgb shift{};
    for (std::size_t channel = 0; channel < shift.size(); ++channel) {
        std::vector<float> changes;
        for (std::size_t i = 0; i < tints.size(); ++i) {
            // A channel that is all but black says nothing about the light.
            if (const float own = material.layers[i].tint[channel]; layer.value_or(i) == i && own > 0.02F) {
                changes.push_back(tints[i][channel] / own - 1);
            }
        }
        shift[channel] = changes.empty() ? 0 : std::clamp(0.0F, std::ranges::min(changes), std::ranges::max(changes));
    }
    return shift;
}

std::vector<GradientStep> make_gradient(const std::vector<GradientStop>& stops, bool is_coloured, Interval heights_m) {
    // Flat terrain is put a fifth of the way up, on the grass.
    const Interval span_m = heights_m.high > heights_m.low ? heights_m : Interval{heights_m.low - 1, heights_m.low + 4};
    const auto at = [&](double fraction) { return mix(span_m.low, span_m.high, fraction); };
    if (stops.empty() && !is_coloured) {
        return {{{0.76F, 0.7F, 0.5F}, {at(0), at(0)}},
                {{0.33F, 0.48F, 0.22F}, {at(0), at(0.12)}},
                {{0.52F, 0.46F, 0.4F}, {at(0.3), at(0.65)}},
                {{0.95F, 0.95F, 0.95F}, {at(0.75), at(0.92)}}};
    }
    std::vector<GradientStep> steps;
    for (const GradientStop& stop : stops) {
        const double height_m = stop.height_m.value_or(at(1.0 * std::ssize(steps) / (std::ssize(stops) - 1)));
        steps.push_back({stop.colour, {steps.empty() ? height_m : steps.back().heights_m.high, height_m}});
    }
    return steps;
}

std::vector<std::string> material_warnings(const Material& material, std::uint32_t shown_layers) {
    std::vector<std::string> warnings = material.warnings;
    for (std::size_t layer = 0; layer < material.layers.size(); ++layer) {
        if ((shown_layers >> layer & 1U) == 0) {
            warnings.push_back(
                fmt::format("layer {} ({}) has no weight anywhere; paint it, or give it a --rule that holds "
                            "on this ground, which is from {:.0f} to {:.0f} m high",
                            layer + 1, material.layers[layer].name, std::round(material.heights_m.low) + 0.0,
                            material.heights_m.high));
        }
    }
    for (const Texture& texture : material.textures) {
        if (constexpr int most_on_phones = 4096;
            std::max(texture.image.width, texture.image.height / std::max(texture.slices, 1)) > most_on_phones) {
            warnings.push_back(
                fmt::format("{0} is {1} x {2}, and many phones cannot load a texture over {3} pixels a side; "
                            "give --max-texture-size {3} for those devices",
                            file_of(texture), texture.image.width, texture.image.height, most_on_phones));
        }
        if (texture.repeats && !has_power_of_two_sides(texture)) {
            warnings.push_back(fmt::format(
                "{} is {} x {}, and OpenGL ES 2 and WebGL 1 repeat only powers of two; resize its source for those "
                "devices{}",
                file_of(texture), texture.image.width, texture.image.height,
                texture.name.starts_with("splat") ? ", or give --splat-uv unit" : ""));
        }
    }
    return warnings;
}

} // namespace terrabake
