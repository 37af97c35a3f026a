#pragma once

#include "shader/shader.hpp"

namespace terrabake {

/// The way to the eye is in steps of this, which takes a half float beyond any horizon.
constexpr double view_unit_m = 16;

/// Has the fragment stage work out the way to the eye, unless it does so already. Returns that value's name.
std::string add_view(Shader& shader);

/// Returns the name of the uniform.
std::string add_sun_direction(Shader& shader, const ShadingSettings& shading, ShaderStage stage);

/// Ends a material with the user's hook and the bundle's own sun, weather and fog, after which its surface only emits.
/// Under the engine's light it also gets its `for_engine`. Throws a bad-input error for a hook without its function.
[[nodiscard]] Shader with_lighting(Shader shader, const ShadingSettings& shading, const WeatherSettings& weather,
                                   const Material& material);

} // namespace terrabake
