#pragma once

// Whatever moves does so a whole number of times in an hour, so that time may wrap.

#include "settings/looks.hpp"
#include "shader/template.hpp"

namespace terrabake {

constexpr double hour_s = 3600;

/// The nearest whole numbers of repeats in an hour. What moves at all makes at least one.
[[nodiscard]] Double2 turns_an_hour(const Double2& repeats_per_s);

/// The fields that make grass and trees move with the same gusts. `WIND` is a push downwind of up to `push`, in a gale.
[[nodiscard]] Entry gust_texts(const Wind& wind, double push);

/// From 0 in still air towards 1 in a gale.
[[nodiscard]] inline double wind_strength(const Wind& wind) {
    return wind.speed_m_s / (wind.speed_m_s + 4);
}

/// About the clouds and liquids that this gives a speed which is plainly not the one asked for.
[[nodiscard]] std::vector<std::string> motion_warnings(const LandscapeSettings& settings);

} // namespace terrabake
