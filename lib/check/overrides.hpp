#pragma once

// A build may have had flags over its project, as for a quick draft. They cannot take away what the project promises.

#include "manifest/manifest.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

/// Adds a failure if the output misses the project's own bound, or lacks one of its engines, and a warning that names
/// the flags. Only the manifest is read.
void hold_to_project(const BuildSettings& project, const Manifest& manifest, CheckReport& report);

} // namespace terrabake
