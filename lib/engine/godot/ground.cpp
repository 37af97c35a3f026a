#include "engine/godot/ground.hpp"

#include "engine/godot/resource.hpp"
#include "engine/godot/sources.hpp"
#include "manifest/layout.hpp"

#include <fmt/ranges.h>

namespace terrabake {
namespace {

void add_scatter(Files& files, const Manifest& manifest, const std::string& folder) {
    add_templates(files, folder, script_fields(manifest),
                  {{"scatter.gd", godot_sources::scatter4_gd},
                   {"scatter_block.gd", godot_sources::scatter_block4_gd},
                   {"scatter_colliders.gd", godot_sources::scatter_colliders4_gd},
                   {"scatter_files.gd", godot_sources::scatter_files4_gd},
                   {"scatter_gather.gd", godot_sources::scatter_gather4_gd}});
    Manifest brief;
    brief.scatter = manifest.scatter;
    for (Manifest::Scatter& entry : brief.scatter) {
        entry.blocks.clear();
    }
    const Json list{{"scatter", manifest_json(brief).at("scatter")}};
    files.push_back({scatter_list_file, godot_resource(bytes_of(text_of(list, -1)))});
    for (const Manifest::Scatter& entry : manifest.scatter) {
        files.push_back({entry.model + ".import", expand(godot_sources::model_import, {})});
    }
}

} // namespace

void add_godot_ground(Files& files, const Manifest& manifest, const std::string& folder) {
    const auto listed = [](const auto& numbers) { return fmt::format("{}", fmt::join(numbers, ", ")); };
    const Manifest::LayerMap layer_map = manifest.layer_map.value_or(Manifest::LayerMap{{1, 1}, 1});
    const Fields fields =
        with(script_fields(manifest), {{"SIZE", listed(manifest.settings.size_m)},
                                       {"CHUNK_SIZE", fmt::to_string(manifest.settings.chunk_size_m)},
                                       {"GRID", listed(manifest.grid)},
                                       {"HOLE_CHUNKS", listed(hole_chunks(manifest))},
                                       {"REGION_LEVEL", std::to_string(manifest.settings.region_level.value_or(0))},
                                       {"ARCHIVE_ENDING", manifest.settings.archive ? archive_ending : ""},
                                       {"LAYERS", std::to_string(manifest.materials[0].layers.size())},
                                       {"LAYER_MAP_SIZE", listed(layer_map.size)},
                                       {"LAYER_BLOCK_TEXELS", std::to_string(layer_map.block_texels)}});
    add_templates(files, folder, fields,
                  {{"collision.gd", godot_sources::collision4_gd},
                   {"data.gd", godot_sources::data4_gd},
                   {"ground.gd", godot_sources::ground4_gd},
                   {"surface.gd", godot_sources::surface4_gd}});
    if (!manifest.scatter.empty()) {
        add_scatter(files, manifest, folder);
    }
}

} // namespace terrabake
