#include "engine/three/streaming.hpp"

#include "engine/three/sources.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

constexpr int grass_block_chunks = 16; ///< along a side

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

} // namespace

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

} // namespace terrabake
