#pragma once

// The size of a terrain in the game that players download.

#include "manifest/manifest.hpp"

namespace terrabake {

/// Of the files that this engine's game holds, but for the manifest. Those that Godot imports are estimated.
[[nodiscard]] double shipped_bytes(Engine engine, const std::filesystem::path& folder, const Manifest& manifest);

} // namespace terrabake
