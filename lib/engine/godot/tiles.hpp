#pragma once

// What Godot 4 needs to stream the tiles of --hlod.

#include "engine/emit.hpp"

namespace terrabake {

/// The scripts, which go in `folder`, and the tiles' import settings.
void add_godot_tiles(Files& files, const Manifest& manifest, const std::string& folder);

/// Only what grass.gd reads. The whole manifest of a large world would take it more memory than the tiles.
[[nodiscard]] Json grass_manifest_json(const Manifest& manifest);

} // namespace terrabake
