#pragma once

// What a model's materials give at a place on a face, before any light.

#include "model/faces.hpp"

namespace terrabake {

/// These two are the same on any machine.
[[nodiscard]] float linear_of_srgb(std::uint8_t value);
/// From 0 to 1.
[[nodiscard]] double srgb_of_linear(double value);

/// The fractions of a face's second and third corner.
using FacePlace = Float2;

struct FacePaint {
    Imath::V3f colour{0}; ///< linear, with what glows
    float glow = 0;       ///< the fraction of the colour that needs no light
    float roughness = 1;
    float metallic = 0;
};

[[nodiscard]] FacePaint paint_at(const ModelSource& model, const ModelFace& face, FacePlace place);

/// From 0 to 1. It is 0 or 1 for a cut-out.
[[nodiscard]] float opacity_at(const ModelSource& model, const ModelFace& face, FacePlace place);

} // namespace terrabake
