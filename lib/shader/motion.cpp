#include "shader/motion.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace terrabake {

Double2 turns_an_hour(const Double2& repeats_per_s) {
    const double most = hour_s * std::max(std::abs(repeats_per_s[0]), std::abs(repeats_per_s[1]));
    const double span_s = most > 0 && most < 1 ? hour_s / most : hour_s;
    return {std::round(repeats_per_s[0] * span_s), std::round(repeats_per_s[1] * span_s)};
}

Entry gust_texts(const Wind& wind, double push) {
    constexpr double gust_m = 13;
    constexpr double flutter_m = 3.1;
    const auto [x, z] = wind.towards;
    const double bend = wind_strength(wind) * push;
    return {{"WIND", literals(std::array{x * bend, z * bend})},
            {"GUST", literals(std::array{x / gust_m, z / gust_m})},
            {"FLUTTER", literals(std::array{(0.8 * x - 0.6 * z) / flutter_m, (0.8 * z + 0.6 * x) / flutter_m})},
            {"WAVE_TURNS", literals(turns_an_hour({wind.speed_m_s / gust_m, 0.7 * wind.speed_m_s / flutter_m}))}};
}

std::vector<std::string> motion_warnings(const LandscapeSettings& settings) {
    const Wind wind = wind_of(settings.weather);
    std::vector<std::string> warnings;
    const auto check = [&](const std::string& what, const std::string& size_flag, double size_m, double asked_m_s) {
        const auto [x, z] = turns_an_hour({wind.towards[0] * asked_m_s / size_m, wind.towards[1] * asked_m_s / size_m});
        if (const double given_m_s = std::hypot(x, z) * size_m / hour_s;
            std::abs(given_m_s - asked_m_s) > asked_m_s / 4) {
            warnings.push_back(
                fmt::format("the {} will move {:.3g} m a second, not {:.3g}, since all motion repeats within "
                            "an hour; lower {} to {:.3g} or less",
                            what, given_m_s, asked_m_s, size_flag, asked_m_s * hour_s / 4));
        }
    };
    if (has_weather(settings.weather)) {
        check("clouds", "--cloud-size", *settings.weather.cloud_size_m, wind.speed_m_s);
    }
    for (const Look& look : looks_of(settings)) {
        if (is_liquid(look) && !look.flow) {
            check(look.name, "--" + look.name + "-tile-size", *look.tile_size_m, std::abs(*look.speed_m_s));
        }
    }
    return warnings;
}

} // namespace terrabake
