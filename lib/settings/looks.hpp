#pragma once

// What follows from the landscape's settings, once they are resolved.

#include "base/geometry.hpp"
#include "terrabake/landscape.hpp"

namespace terrabake {

/// The first two are the liquids. All four are one shader.
enum class LookKind { water, lava, flame, clouds };

inline constexpr auto prop_names = std::to_array({"terrain", "flame", "clouds"});
inline constexpr auto water_style_names = std::to_array({"stylised", "natural"});
inline constexpr auto grass_placement_names = std::to_array({"baked", "runtime"});
inline constexpr auto grass_tint_names = std::to_array({"layer", "ground"});

/// On a user's mesh, the tile size and the speed are in units of its UV.
struct Look : LiquidSettings {
    LookKind kind = LookKind::water;
    std::string name;
};

[[nodiscard]] inline bool is_liquid(const Look& look) {
    return look.kind <= LookKind::lava;
}

[[nodiscard]] inline bool is_asked(const LiquidSettings& liquid) {
    return liquid.level_m || !liquid.mask.empty();
}

/// A river has water even where no level or mask is given.
[[nodiscard]] inline bool has_water(const LandscapeSettings& settings) {
    return is_asked(settings.water) || !settings.rivers.empty();
}

[[nodiscard]] inline bool is_natural(const LiquidSettings& liquid) {
    return liquid.style == WaterStyle::natural;
}

/// Those that are asked for, in the order of `LookKind`.
[[nodiscard]] std::vector<Look> looks_of(const LandscapeSettings& settings);

[[nodiscard]] inline bool is_runtime(const GrassSettings& grass) {
    return grass.placement == GrassPlacement::runtime;
}

[[nodiscard]] inline bool takes_ground_colour(const GrassSettings& grass) {
    return grass.tint ? grass.tint == GrassTint::ground
                      : is_runtime(grass) && !grass.colour && !grass.tip_colour && grass.texture.empty();
}

/// What an instance's height is a fraction of.
[[nodiscard]] inline double tallest_m(const GrassSettings& grass) {
    return 1.6 * *grass.height_m;
}

/// Up to here all of it is drawn, and beyond it widens.
[[nodiscard]] inline double near_m(const GrassSettings& grass) {
    return *grass.distance_m / 5;
}

/// At a distance d, the fraction `(thinning_m / d * min((distance_m - d) / fading_m, 1))²` of a chunk's instances
/// shows.
[[nodiscard]] inline double thinning_m(const GrassSettings& grass) {
    return 1.25 * near_m(grass);
}

[[nodiscard]] inline double fading_m(const GrassSettings& grass) {
    return 0.3 * *grass.distance_m;
}

struct Wind {
    std::array<double, 2> towards{}; ///< x and z, of unit length
    double speed_m_s = 0;
};

[[nodiscard]] Wind wind_of(const WeatherSettings& settings);

/// The square of the plan that the actors' 16 bits span. Its corner is out of reach, so a zero is no actor.
struct ActorFrame {
    double radius_m = 0;
    double start_m = 0;
    double span_m = 0;
};

constexpr int actor_slots = 20;

[[nodiscard]] ActorFrame actor_frame(const ActorSettings& settings, Double2 terrain_size_m);

[[nodiscard]] inline bool has_weather(const WeatherSettings& weather) {
    return weather.cloud_shadows || weather.fog_noise;
}

} // namespace terrabake
