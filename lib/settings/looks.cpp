#include "settings/looks.hpp"

#include "settings/values.hpp"

namespace terrabake {
namespace {

Look prop_look(LookKind kind) {
    const bool flame = kind == LookKind::flame;
    Look look{{}, kind, flame ? "flame" : "clouds"};
    look.colour = value_of<Rgb>("", flame ? "f04800" : "ffffff");
    look.crest_colour = value_of<Rgb>("", flame ? "fff070" : "b4c0d4");
    look.bed_colour = look.foam_colour = value_of<Rgb>("", "ffc060");
    look.tile_size_m = flame ? 1 : 0.5;
    look.speed_m_s = flame ? 0.8 : 0.012;
    look.distortion = flame ? 0.3 : 0.1;
    look.rim = look.highlights = 0;
    look.flow = !flame;
    return look;
}

} // namespace

std::vector<Look> looks_of(const LandscapeSettings& settings) {
    std::vector<Look> looks{{settings.water, LookKind::water, "water"}, {settings.lava, LookKind::lava, "lava"}};
    std::erase_if(
        looks, [&](const Look& look) { return look.kind == LookKind::water ? !has_water(settings) : !is_asked(look); });
    for (const Prop prop : settings.props) {
        if (prop != Prop::terrain) {
            looks.push_back(prop_look(prop == Prop::flame ? LookKind::flame : LookKind::clouds));
        }
    }
    return looks;
}

Wind wind_of(const WeatherSettings& settings) {
    const auto [x, y, z] = sun_direction({*settings.wind_degrees, 0});
    return {{-x, -z}, *settings.wind_speed_m_s};
}

ActorFrame actor_frame(const ActorSettings& settings, Double2 terrain_size_m) {
    const double radius_m = *settings.radius_m;
    return {radius_m, -8 * radius_m, std::ranges::max(terrain_size_m) + 16 * radius_m};
}

} // namespace terrabake
