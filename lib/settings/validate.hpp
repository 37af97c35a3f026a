#pragma once

#include "settings/features.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

// Far beyond any terrain at both ends, and far from overflowing a float32 when lengths are multiplied or divided.
constexpr double shortest_m = 1e-6;
constexpr double longest_m = 1e8;

/// Throws a bad-input error that names the flag of the first setting out of range. Reads no file.
void validate(const BuildSettings& settings);
void validate(const CheckSettings& settings);
void validate(const HeightmapSettings& heightmap, std::optional<double> max_error_m);
void validate_threads(std::optional<int> threads);

/// The material, the shading, and what the engines can do of them.
void validate_look(const BuildSettings& settings);

void validate_landscape(const BuildSettings& settings);
void validate_rule(const char* flag, const Rule& rule);

void require(bool holds, const char* message);

/// Passes a value that is unset, and refuses NaN.
void require_range(const char* flag, std::optional<double> value, double least, double most);

} // namespace terrabake
