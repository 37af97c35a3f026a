#pragma once

#include "heightmap/heightfield.hpp"
#include "io/image.hpp"
#include "terrabake/settings.hpp"

#include <string>

namespace terrabake {

struct Layer {
    std::string name;
    Tint tint{};
};

/// Without layers there are no textures, and the terrain is coloured by height.
struct Material {
    std::vector<Layer> layers; ///< in channel order
    Image8 packed;
    Image8 splat;
    SplatUv splat_uv = SplatUv::unit;
    Interval heights_m;
};

/// `slot` is the layer's place in the order: it picks the ground colour that a gray image gets.
[[nodiscard]] Tint default_tint(const Image16& image, const Image8& gray, int slot);

/// What is likely to surprise the user once the material is drawn.
[[nodiscard]] std::vector<std::string> material_warnings(const Material& material);

} // namespace terrabake
