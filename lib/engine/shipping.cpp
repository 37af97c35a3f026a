#include "engine/shipping.hpp"

#include "manifest/layout.hpp"
#include "settings/engines.hpp"
#include "settings/names.hpp"

namespace terrabake {
namespace {

/// The JPEGs and the instanced grass are for other viewers, and the rest of what is left out is for terrabake.
bool is_for_a_game(Engine engine, const std::string& name, const Manifest& manifest) {
    const std::string extension = extension_of(name);
    if (name.starts_with("shaders/")) {
        return name.starts_with(fmt::format("shaders/{}/", name_in(engine_names, engine)));
    }
    if (name == manifest_file) {
        return manifest.tiles.empty();
    }
    return name != report_file && name != instanced_grass_file && name != beds_file && name != heights_file &&
           !name.starts_with('.') && !name.starts_with(lists_folder) && !extension.empty() && extension != ".import" &&
           extension != ".jpg";
}

Shipped shipped_in_pack(const std::string& name, const Manifest& manifest) {
    if (std::ranges::count(manifest.materials[0].textures, name, &Manifest::Texture::file) > 0) {
        return Shipped::as_godot_texture;
    }
    if (name.ends_with(".res") || name == tileset_file || name.starts_with(tile_folder) || is_game_archive(name) ||
        name.starts_with("shaders/")) {
        return Shipped::as_it_is;
    }
    return name.ends_with(".glb") ? Shipped::as_godot_mesh : Shipped::no;
}

} // namespace

Shipped shipped_in(Engine engine, const std::string& name, const Manifest& manifest) {
    const EngineTraits& traits = traits_of(engine);
    if (!is_for_a_game(engine, name, manifest)) {
        return Shipped::no;
    }
    if (traits.exports_resources) {
        return shipped_in_pack(name, manifest);
    }
    return name.ends_with(".res") || (name.ends_with(".ktx2") && !traits.reads_astc) ? Shipped::no : Shipped::as_it_is;
}

} // namespace terrabake
