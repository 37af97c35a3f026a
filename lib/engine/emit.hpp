#pragma once

// What the engines' emitters share. Each of them stands in its engine's folder, beside the files that it fills in.

#include "engine/bundle.hpp"

namespace terrabake {

using Files = std::vector<BundleFile>;

void emit_gles(Files& files, const Manifest& manifest, std::span<const Shader> shaders);
void emit_godot(Files& files, const Manifest& manifest, std::span<const Shader> shaders, Engine version);
void emit_three(Files& files, const Manifest& manifest, std::span<const Shader> shaders);
void emit_unity(Files& files, const Manifest& manifest, std::span<const Shader> shaders);

/// The text that holds each engine's fragment shader. `tiles` is whether the bake has those of --hlod.
[[nodiscard]] std::string gles_fragment(const Shader& shader);
[[nodiscard]] std::string godot_shader(const Shader& shader, Engine version, bool tiles);
[[nodiscard]] std::string three_fragment(const Shader& shader);
[[nodiscard]] std::string unity_shader(const Shader& material, bool tiles);

/// Where an engine has each attribute, in the order of `Attribute`.
using AttributeSources = std::array<const char*, 9>;

/// Fills in each source, and adds it under its name in `folder`.
void add_templates(Files& files, const std::string& folder, const Fields& fields,
                   std::initializer_list<std::pair<const char*, std::string_view>> sources);

/// The description, as the fields of a wrapper. With `tiles`, a tile's shader morphs to its parent's surface.
[[nodiscard]] Fields wrapper_fields(const Shader& shader, const AttributeSources& sources, bool tiles = false);

/// What the scripts of every engine must know of the bake.
[[nodiscard]] Fields script_fields(const Manifest& manifest);

/// The indices of those that have no mesh.
[[nodiscard]] std::vector<int> hole_chunks(const Manifest& manifest);

/// Whether tiles are drawn with the material of this name.
[[nodiscard]] bool is_tile_material(std::string_view name);

[[nodiscard]] Fields with(Fields fields, const Entry& texts);

/// Puts another language's words in the place of GLSL's.
[[nodiscard]] std::string translated(std::string_view code, const Entry& words);

} // namespace terrabake
