#pragma once

// Godot exports every file that it can load, whether or not a game does.

#include "engine/emit.hpp"

namespace terrabake {

/// Godot's importer loads the image that a mesh names, and logs errors if that is to be skipped. So for Godot 4, the
/// viewers' image lies in a folder that it is told to ignore.
constexpr const char* ignored_viewer_file = "viewer/viewer.jpg";

/// The import settings that keep a file out of an export. None unless the output is for Godot 4, and not for Godot 3.
[[nodiscard]] std::optional<std::string> godot_skip_settings(const Manifest& manifest);

/// Adds the import settings that keep out of an export what is there for viewers, for other engines and for `check`.
/// `files` must have those of every engine.
void skip_unread_in_godot(Files& files, const Manifest& manifest);

} // namespace terrabake
