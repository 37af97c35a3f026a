#include "engine/emit.hpp"

#include "engine/three/sources.hpp"
#include "manifest/layout.hpp"

namespace terrabake {
namespace {

constexpr AttributeSources three_attributes{"position",  "normal",    "uv",        "uv1",         "color",
                                            "tuft_root", "tuft_form", "tuft_look", "instance_far"};

std::string three_vertex(const Shader& shader) {
    return expand(shader.for_engine ? three_sources::lit_vert : three_sources::terrain_vert,
                  wrapper_fields(in_engine(shader), three_attributes));
}

bool has_astc(const Manifest::Material& material) {
    return std::ranges::any_of(material.textures,
                               [](const Manifest::Texture& texture) { return texture.astc_file.has_value(); });
}

} // namespace

std::string three_fragment(const Shader& shader) {
    return expand(shader.for_engine ? three_sources::lit_frag : three_sources::terrain_frag,
                  wrapper_fields(in_engine(shader), three_attributes));
}

void emit_three(Files& files, const Manifest& manifest, std::span<const Shader> shaders) {
    const bool astc = std::ranges::any_of(manifest.materials, has_astc);
    const bool lit = std::ranges::any_of(shaders, [](const Shader& shader) { return shader.for_engine != nullptr; });
    const bool tiles = !manifest.tiles.empty();
    Fields fields = with(
        script_fields(manifest),
        {{"ASTC", flag(astc)}, {"ANY_LIT", flag(lit)}, {"TILES", flag(tiles)}, {"ARCHIVE_ENDING", archive_ending}});
    for (const Shader& shader : shaders) {
        fields.lists["SHADERS"].push_back({{"NAME", shader.name},
                                           {"LIT", flag(shader.for_engine != nullptr)},
                                           {"THREE_VERTEX", three_vertex(shader)},
                                           {"THREE_FRAGMENT", three_fragment(shader)}});
    }
    const std::string folder = "shaders/three/";
    add_templates(files, folder, fields,
                  {{"terrain.js", three_sources::terrain_js},
                   {"materials.js", three_sources::materials_js},
                   {"files.js", three_sources::files_js}});
    if (lit) {
        add_templates(files, folder, fields, {{"light.js", three_sources::light_js}});
    }
    for (const auto& [name, source, wanted] :
         {std::tuple{"astc.js", three_sources::astc_js, astc},
          {"culling.js", three_sources::culling_js, true},
          {"downloads.js", three_sources::downloads_js, true},
          {"grass_patch.js", three_sources::grass_patch_js, manifest.grass.has_value()},
          {"tufts.js", three_sources::tufts_js, manifest.grass.has_value()},
          {"grass.js", three_sources::grass_js, manifest.grass.has_value()},
          {"ground.js", three_sources::ground_js, true},
          {"batch.js", three_sources::batch_js, !manifest.scatter.empty()},
          {"blocks.js", three_sources::blocks_js, !manifest.scatter.empty()},
          {"gather.js", three_sources::gather_js, !manifest.scatter.empty()},
          {"scatter.js", three_sources::scatter_js, !manifest.scatter.empty()},
          {"lru_cache.js", three_sources::lru_cache_js, true},
          {"archive.js", three_sources::archive_js, true},
          {"streams.js", three_sources::streams_js, true},
          {"surface.js", three_sources::surface_js, true},
          {"zipped_map.js", three_sources::zipped_map_js, true},
          {"fade.js", three_sources::fade_js, tiles},
          {"morph.js", three_sources::morph_js, tiles},
          {"switcher.js", three_sources::switcher_js, tiles},
          {"tile_file.js", three_sources::tile_file_js, tiles},
          {"tile_maps.js", three_sources::tile_maps_js, tiles},
          {"tile_mesh.js", three_sources::tile_mesh_js, tiles},
          {"tiles.js", three_sources::tiles_js, tiles},
          {"tileset.js", three_sources::tileset_js, tiles},
          {"tile_grass.js", three_sources::tile_grass_js, tiles && manifest.grass}}) {
        if (wanted) {
            files.push_back({folder + name, std::string(source)});
        }
    }
}

} // namespace terrabake
