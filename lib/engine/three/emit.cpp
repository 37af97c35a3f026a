#include "engine/emit.hpp"

#include "engine/three/sources.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

constexpr int grass_block_chunks = 16; ///< along a side

constexpr AttributeSources three_attributes{"position", "normal",    "uv",        "uv1",
                                            "color",    "tuft_root", "tuft_form", "tuft_look"};

std::string three_vertex(const Shader& shader) {
    return expand(shader.for_engine ? three_sources::lit_vert : three_sources::terrain_vert,
                  wrapper_fields(in_engine(shader), three_attributes));
}

Json bounds_json(const Box& box) {
    return {{"min", box.min}, {"max", box.max}};
}

/// The manifest without its long lists.
Json brief_json(const Manifest& manifest) {
    Manifest brief;
    brief.settings = manifest.settings;
    brief.heightmap = manifest.heightmap;
    brief.materials = manifest.materials;
    brief.grass = manifest.grass;
    brief.actors = manifest.actors;
    brief.scatter = manifest.scatter;
    brief.grid = manifest.grid;
    brief.layer_map = manifest.layer_map;
    const Json all = manifest_json(brief);
    Json json{{"bounds_m", bounds_json(manifest.quadtree.front().bounds_m)}, {"hole_chunks", hole_chunks(manifest)}};
    for (const char* key :
         {"settings", "heightmap", "grid", "materials", "chunks", "grass", "actors", "layer_map", "scatter"}) {
        if (all.contains(key)) {
            json[key] = all[key];
        }
    }
    for (const Manifest::Sheet& sheet : manifest.liquids) {
        json["liquids"].push_back({{"name", sheet.name}, {"material", sheet.material}, {"file", sheet.file}});
    }
    return json;
}

/// Lists the chunks that have grass, a square of them to a file. Returns the list of those files.
Json add_grass_blocks(Files& files, const Manifest& manifest) {
    struct Block {
        Box bounds_m;
        Json chunks;
    };
    std::map<std::string, Block> blocks;
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        if (const auto& tufts = chunk.grass) {
            Block& block = blocks[fmt::format("shaders/three/grass_{}_{}.json", chunk.id.x / grass_block_chunks,
                                              chunk.id.z / grass_block_chunks)];
            block.bounds_m = joined(block.bounds_m, chunk.bounds_m);
            block.chunks.push_back({{"origin_m", chunk.origin_m},
                                    {"bounds_m", bounds_json(chunk.bounds_m)},
                                    {"grass",
                                     {{"file", tufts->file},
                                      {"offset", tufts->offset},
                                      {"count", tufts->count},
                                      {"cells", tufts->cells}}}});
        }
    }
    Json list;
    for (const auto& [file, block] : blocks) {
        files.push_back({file, text_of(block.chunks, -1) + '\n'});
        list.push_back({{"file", file}, {"bounds_m", bounds_json(block.bounds_m)}});
    }
    return list;
}

/// What terrain.js needs with --hlod: the scripts that stream, and lists that they can read in the manifest's place.
void add_streaming(Files& files, const Manifest& manifest, const std::string& folder) {
    add_templates(files, folder, {},
                  {{"fade.js", three_sources::fade_js},
                   {"morph.js", three_sources::morph_js},
                   {"switcher.js", three_sources::switcher_js},
                   {"tile_maps.js", three_sources::tile_maps_js},
                   {"tile_mesh.js", three_sources::tile_mesh_js},
                   {"tiles.js", three_sources::tiles_js},
                   {"tileset.js", three_sources::tileset_js}});
    Json brief = brief_json(manifest);
    if (manifest.grass) {
        files.push_back({folder + "grass_blocks.js", std::string(three_sources::grass_blocks_js)});
        brief["grass_blocks"] = add_grass_blocks(files, manifest);
    }
    files.push_back({folder + "terrain.json", text_of(brief, -1) + '\n'});
}

} // namespace

std::string three_fragment(const Shader& shader) {
    return expand(shader.for_engine ? three_sources::lit_frag : three_sources::terrain_frag,
                  wrapper_fields(in_engine(shader), three_attributes));
}

void emit_three(Files& files, const Manifest& manifest, std::span<const Shader> shaders) {
    const bool astc = std::ranges::any_of(
        manifest.materials[0].textures, [](const Manifest::Texture& texture) { return texture.astc_file.has_value(); });
    Fields fields = with(script_fields(manifest), {{"ASTC", flag(astc)}, {"TILES", flag(!manifest.tiles.empty())}});
    for (const Shader& shader : shaders) {
        fields.lists["SHADERS"].push_back({{"NAME", shader.name},
                                           {"THREE_VERTEX", three_vertex(shader)},
                                           {"THREE_FRAGMENT", three_fragment(shader)}});
    }
    const std::string folder = "shaders/three/";
    add_templates(files, folder, fields,
                  {{"terrain.js", three_sources::terrain_js}, {"materials.js", three_sources::materials_js}});
    for (const auto& [name, source, wanted] :
         {std::tuple{"astc.js", three_sources::astc_js, astc},
          {"culling.js", three_sources::culling_js, true},
          {"downloads.js", three_sources::downloads_js, true},
          {"grass_patch.js", three_sources::grass_patch_js, manifest.grass.has_value()},
          {"tufts.js", three_sources::tufts_js, manifest.grass.has_value()},
          {"grass.js", three_sources::grass_js, manifest.grass.has_value()},
          {"ground.js", three_sources::ground_js, true},
          {"light.js", three_sources::light_js, shaders.front().for_engine != nullptr},
          {"gather.js", three_sources::gather_js, !manifest.scatter.empty()},
          {"scatter.js", three_sources::scatter_js, !manifest.scatter.empty()},
          {"shelf.js", three_sources::shelf_js, true},
          {"streams.js", three_sources::streams_js, true},
          {"surface.js", three_sources::surface_js, true},
          {"zipped_map.js", three_sources::zipped_map_js, true}}) {
        if (wanted) {
            files.push_back({folder + name, std::string(source)});
        }
    }
    if (!manifest.tiles.empty()) {
        add_streaming(files, manifest, folder);
    }
}

} // namespace terrabake
