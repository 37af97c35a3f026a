#pragma once

// The scripts of Godot 4 that answer questions about the ground, give it collision, and draw the models on it.

#include "engine/emit.hpp"

namespace terrabake {

constexpr const char* scatter_list_file = "scatter/list.res";

void add_godot_ground(Files& files, const Manifest& manifest, const std::string& folder);

} // namespace terrabake
