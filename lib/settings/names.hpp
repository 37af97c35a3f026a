#pragma once

// The settings' choices as flags and documents spell them, each in the order of its enum.

#include <array>

namespace terrabake {

inline constexpr auto baked_map_names =
    std::to_array({"normals", "ridges", "colour", "occlusion", "horizon", "heights"});
inline constexpr auto blend_names = std::to_array({"height", "linear"});
inline constexpr auto byte_order_names = std::to_array({"little", "big"});
inline constexpr auto channel_names = std::to_array({"r", "g", "b", "a"});
inline constexpr auto colour_map_mode_names = std::to_array({"tint", "replace"});
inline constexpr auto effort_names = std::to_array({"fast", "default", "best"});
inline constexpr auto encoding_names = std::to_array({"terrain-rgb", "terrarium", "rg16"});
/// For messages, like the next.
inline constexpr auto engine_titles = std::to_array({"OpenGL ES", "Godot 3", "Godot 4", "Unity", "three.js"});
inline constexpr auto target_phrases = std::to_array(
    {"at full precision", "in half floats", "as Godot 3 imports it", "as Godot 4 imports it", "as Unity imports it"});

inline constexpr auto engine_names = std::to_array({"gles", "godot3", "godot4", "unity", "three"});
inline constexpr auto far_ground_names = std::to_array({"baked", "layers"});
inline constexpr auto layer_mode_names = std::to_array({"packed", "colour"});
inline constexpr auto lighting_names =
    std::to_array({"lambert", "unlit", "baked-vertex", "baked-map", "engine", "engine-diffuse"});
inline constexpr auto normal_convention_names = std::to_array({"auto", "opengl", "directx"});
inline constexpr auto scatter_collision_names = std::to_array({"box", "hull", "model", "none"});
inline constexpr auto splat_mode_names = std::to_array({"sum", "base", "masks"});
inline constexpr auto splat_uv_names = std::to_array({"unit", "centred"});
inline constexpr auto target_names = std::to_array({"float", "half", "godot3", "godot4", "unity"});
inline constexpr auto tile_edges_names = std::to_array({"shared", "unshared"});
inline constexpr auto uv2_names = std::to_array({"detail", "lightmap", "none"});
inline constexpr auto voids_names = std::to_array({"error", "fill", "hole"});

[[nodiscard]] const char* name_in(const auto& names, auto choice) {
    return names.at(static_cast<std::size_t>(choice));
}

} // namespace terrabake
