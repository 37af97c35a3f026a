#pragma once

#include "manifest/manifest.hpp"

namespace terrabake {

/// Throws `std::logic_error` for a manifest that is at odds with itself, which its readers could not follow safely.
void validate(const Manifest& manifest);

} // namespace terrabake
