#include "settings/sections.hpp"

namespace terrabake {

void add_shading_options(const Section& add, ShadingSettings& shading) {
    add.choice(
        {"lighting", "", "Baked light has shadows; the engine's two take the game's lights and fog", R"("baked-map")"},
        lighting_names, shading.lighting);
    add.custom(
        {"sun", "AZIMUTH,ELEVATION", "Degrees clockwise from the top of the map, and up", "[315, 40]"}, Form::numbers,
        [&](Text flag, Text text) {
            shading.sun_degrees = fixed_numbers<double, 2>(flag, text, "two angles in degrees, like 315,40");
        },
        [&] { return fmt::format("{}", fmt::join(shading.sun_degrees, ",")); });
    add.plain({"max-shade-error", "E", "Furthest that baked-vertex light may be off"}, shading.max_shade_error, 0.1)
        .within(0.02, 1);
    add.plain({"flat-shading", "", "Light each triangle by its own slope"}, shading.flat);
    add.plain({"specular", "F", "Strength of the sun's highlight", "0.3"}, shading.specular).within(0, 4);
    add.plain({"rim", "F", "Strength of the sky's light at grazing angles", "0.2"}, shading.rim).within(0, 4);
    add.plain({"fog", "M", "The distance at which fog hides half", "1500"}, shading.fog_m).within(0.1, 1e6);
    add.plain({"sky-colour", "RRGGBB", "Of fog and rim light"}, shading.sky_colour, Rgb{0.74F, 0.84F, 0.92F})
        .within(0, 1);
    add.list(
        {"gradient", "RRGGBB[@M],...", "Colours from the lowest ground to the highest", R"(["a0c0ff@0", "ffffff@80"])"},
        Form::texts, shading.gradient);
    add.choices(
        {"bake", "",
         "Maps of the whole terrain. With horizon, hills shade all from any sun; heights is the shaped heightmap",
         R"(["normals", "ridges"])"},
        baked_map_names, shading.maps);
    add.plain({"shader-hook", "FILE", "A GLSL function that changes the surface before it is lit", R"("snow.glsl")"},
              shading.hook);
    add.plain({"follow-sun", "", "Let a light of the game's be the sun of lambert"}, shading.follow_sun);
}

} // namespace terrabake
