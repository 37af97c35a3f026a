#pragma once

// The files that the engines' scripts read for themselves.

#include "bake/levels.hpp"

namespace terrabake {

/// `file` ends in .bytes. Godot 4 gets it once more, as a resource. From any thread.
void put_script_data(Bake& bake, const std::string& file, ByteView bytes);

/// For Godot 4 without tiles, which takes the ground that it answers from and collides with from this. From any thread.
void put_ground_data(Bake& bake, const FinishedChunk& finest);

/// If there are two layers or more.
void bake_layer_map(Bake& bake);

} // namespace terrabake
