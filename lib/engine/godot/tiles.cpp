#include "engine/godot/tiles.hpp"

#include "engine/godot/sources.hpp"
#include "manifest/layout.hpp"

#include <fmt/ranges.h>

namespace terrabake {

void add_godot_tiles(Files& files, const Manifest& manifest, const std::string& folder) {
    // They come first among the materials.
    std::vector<std::string> names;
    for (const Manifest::Material& material : manifest.materials) {
        if (is_tile_material(material.name)) {
            names.push_back('"' + material.name + '"');
        }
    }
    // A position, a normal, two UVs and the parent's shape; then a colour and the parent's.
    const int vertex_bytes = 12 + 8 + 8 + 8 + 16 + (is_painted(manifest.materials[0]) ? 4 + 16 : 0);
    const Fields fields{{{"MATERIAL_NAMES", fmt::format("{}", fmt::join(names, ", "))},
                         {"VERTEX_BYTES", std::to_string(vertex_bytes)}}};
    add_templates(files, folder, fields,
                  {{"tiles.gd", godot_sources::tiles4_gd},
                   {"tile_materials.gd", godot_sources::tile_materials4_gd},
                   {"tile_load.gd", godot_sources::tile_load4_gd},
                   {"tile_mesh.gd", godot_sources::tile_mesh4_gd},
                   {"tile_morph.gd", godot_sources::tile_morph4_gd},
                   {"tileset.gd", godot_sources::tileset4_gd}});
    // The scripts read the meshes and the pages themselves.
    for (const auto& [file, checksum] : manifest.checksums) {
        if (file.starts_with(tile_folder) && (file.ends_with(".glb") || file.ends_with(".png"))) {
            files.push_back({file + ".import", expand(godot_sources::unimported_import, {{{"IMPORTER", "keep"}}})});
        }
    }
}

Json grass_manifest_json(const Manifest& manifest) {
    Json whole = manifest_json(manifest);
    for (Json& chunk : whole.at("chunks")) {
        Json kept = Json::object();
        if (chunk.contains("grass")) {
            for (const char* key : {"name", "origin_m", "bounds_m", "grass"}) {
                kept[key] = chunk.at(key);
            }
        }
        chunk = std::move(kept);
    }
    return {{"grass", whole.at("grass")}, {"quadtree", whole.at("quadtree")}, {"chunks", whole.at("chunks")}};
}

} // namespace terrabake
