#pragma once

#include "terrabake/settings.hpp"

namespace terrabake {

[[nodiscard]] inline double max_error_m(const BuildSettings& settings) {
    return settings.max_error_m.value_or(0.1);
}

[[nodiscard]] inline double mask_error_m(const BuildSettings& settings) {
    return settings.mask_error_m.value_or(max_error_m(settings) / 4);
}

/// Throws a bad-input error that names the flag of the first setting out of range. Reads no file.
void validate(const BuildSettings& settings);

} // namespace terrabake
