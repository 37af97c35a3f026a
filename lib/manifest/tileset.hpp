#pragma once

// The tile tree as OGC 3D Tiles 1.1. docs/formats.md describes the keys.

#include "manifest/archive.hpp"
#include "manifest/manifest.hpp"

namespace terrabake {

/// Writes tileset.json, and the subtrees that keep it small. With --archive, those are in archives.
void write_tileset(const Manifest& manifest, const FileSink& sink);

} // namespace terrabake
