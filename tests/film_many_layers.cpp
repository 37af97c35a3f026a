// Ground whose blocks each have their own layers, in the engines.

#include "film.hpp"

namespace terrabake::tests {

void film_many_layers(Film& film) {
    const std::string engine = fmt::format(" --engine gles,{}", engine_of(film.renderer));
    const std::string paint = paint_patches(film);
    std::string plain;
    std::string patterned;
    for (int layer = 0; layer < patch_count; ++layer) {
        plain += fmt::format(" --layer patch{}.png", layer);
        patterned += fmt::format(" --layer {}.png --tile-size {}{}", layer % 8, layer % 3 == 0 ? 19 : 12,
                                 layer % 2 == 0 ? " --normal-map normal.png" : "");
    }
    film.bake("patches", plain + paint + " --layer-mode colour --lighting unlit --compress-textures" + engine);
    film.claims.emplace_back(
        [shot = film.add({.terrain = "patches", .moved = true})](const std::vector<Sight>& sights) {
            for (int layer = 0; layer < patch_count; ++layer) {
                const auto [x_m, z_m] = patch_middle_m(layer);
                const Texel found = texel_at(sights[shot].picture, static_cast<int>(x_m * pixels_per_m),
                                             static_cast<int>(z_m * pixels_per_m));
                for (int channel = 0; channel < 3; ++channel) {
                    CHECK_MESSAGE(std::abs(found[channel] - patch_colour(layer)[channel]) <= 6, "layer ", layer + 1);
                }
            }
        });
    std::string palette = " --palette dusk=ff8040";
    for (int layer = 1; layer < patch_count; ++layer) {
        palette += layer == 12 ? ",4080ff" : ",auto";
    }
    film.bake("cliffs",
              patterned + paint + palette + " --triplanar --height 70 --stochastic --far-tile-size 47" + engine);
    film.take({.terrain = "cliffs", .moved = true, .palette = "dusk"});
}

} // namespace terrabake::tests
