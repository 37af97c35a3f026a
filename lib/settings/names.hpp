#pragma once

// The settings' choices as flags and documents spell them, each in the order of its enum.

#include <array>

namespace terrabake {

inline constexpr std::array baked_map_names{"normals", "ridges", "colour", "occlusion", "horizon", "heights"};
inline constexpr std::array blend_names{"height", "linear"};
inline constexpr std::array byte_order_names{"little", "big"};
inline constexpr std::array channel_names{"r", "g", "b", "a"};
inline constexpr std::array colour_map_mode_names{"tint", "replace"};
inline constexpr std::array effort_names{"fast", "default", "best"};
inline constexpr std::array encoding_names{"terrain-rgb", "terrarium", "rg16"};
/// For messages, like the next.
inline constexpr std::array engine_titles{"OpenGL ES", "Godot 3", "Godot 4", "Unity", "three.js"};
inline constexpr std::array target_phrases{"at full precision", "in half floats", "as Godot 3 imports it",
                                           "as Godot 4 imports it", "as Unity imports it"};

inline constexpr std::array engine_names{"gles", "godot3", "godot4", "unity", "three"};
inline constexpr std::array far_ground_names{"baked", "layers"};
inline constexpr std::array layer_mode_names{"packed", "colour"};
inline constexpr std::array lighting_names{"lambert", "unlit", "baked-vertex", "baked-map", "engine", "engine-diffuse"};
inline constexpr std::array normal_convention_names{"auto", "opengl", "directx"};
inline constexpr std::array scatter_collision_names{"box", "hull", "model", "none"};
inline constexpr std::array splat_mode_names{"sum", "base", "masks"};
inline constexpr std::array splat_uv_names{"unit", "centred"};
inline constexpr std::array target_names{"float", "half", "godot3", "godot4", "unity"};
inline constexpr std::array tile_edges_names{"shared", "unshared"};
inline constexpr std::array uv2_names{"detail", "lightmap", "none"};
inline constexpr std::array voids_names{"error", "fill", "hole"};

[[nodiscard]] const char* name_in(const auto& names, auto choice) {
    return names.at(static_cast<std::size_t>(choice));
}

} // namespace terrabake
