#pragma once

#include "engine/emit.hpp"

namespace terrabake {

/// What terrain.js needs with --hlod: the scripts that stream, and lists that they can read in the manifest's place.
void add_streaming(Files& files, const Manifest& manifest, const std::string& folder);

} // namespace terrabake
