#pragma once

// Which of an output's files go into a game. Godot's import settings and the predicted download both follow this.

#include "manifest/manifest.hpp"

namespace terrabake {

/// A Godot export holds what it imports in forms of its own.
enum class Shipped { no, as_it_is, as_godot_texture, as_godot_mesh };

/// `name` is that of a file in the output folder, and not of an archive's entry.
[[nodiscard]] Shipped shipped_in(Engine engine, const std::string& name, const Manifest& manifest);

} // namespace terrabake
