#include "settings/options.hpp"

#include "settings/features.hpp"
#include "settings/sections.hpp"
#include "settings/validate.hpp"

namespace terrabake {
namespace {

void add_mesh(const Section& add, BuildSettings& settings) {
    add.plain({"chunk-size", "M", "Side of a chunk"}, settings.chunk_size_m).length();
    add.plain({"max-error", "M", "Furthest that a sample may be from the mesh, vertically"}, settings.max_error_m)
        .length()
        .with_default(value_text(default_max_error_m));
    add.choice({"effort", "", "More time for fewer triangles", R"("best")"}, effort_names, settings.effort);
    add.plain({"max-triangles", "N", "Cap on each chunk, even if it misses the bound", "4000"}, settings.max_triangles)
        .within(2, 1e9);
    add.plain({"detail-mask", "FILE", "Image whose white parts get a tighter bound", R"("paths.png")"},
              settings.detail_mask);
    add.plain({"mask-error", "M", "The bound under white", "0.025", "a quarter of the bound"}, settings.mask_error_m)
        .length();
    add.plain({"holes", "FILE", "Image whose white parts are cut out", R"("caves.png")"}, settings.holes);
    add.plain({"lods", "N", "Levels of detail", "3"}, settings.lods).within(1, 16).affects = Affects::output;
    add.plain({"lod-factor", "F", "Each level's bound over the one before"}, settings.lod_factor).within(1.01, 16);
    add.plain({"hlod", "", "Build a tree of ever larger tiles, which a game streams"}, settings.hlod);
    add.plain({"pixel-error", "PIXELS", "The error that a tile may show at 720 rows"}, settings.pixel_error)
        .within(0.1, 100)
        .affects = Affects::output;
}

void add_budgets(const Section& add, Budgets& budgets) {
    add.choice({"target", "", "What the budgets must hold on"}, target_names, budgets.target)
        .with_default(name_in(target_names, target_of({})));
    add.plain({"max-position-error", "M", "Furthest that a vertex may move", "0.01"}, budgets.max_position_error_m)
        .within(0, longest_m);
    add.plain({"max-seam-gap", "M", "Widest gap between chunks", "0"}, budgets.max_seam_gap_m).within(0, longest_m);
    add.plain({"max-texel-error", "T", "Texels that the splat map or a layer may be off", "2"}, budgets.max_texel_error)
        .within(0, 1e8);
}

void add_frame_budgets(const Section& add, Budgets& budgets) {
    add.plain({"max-draw-calls", "N", "Most in any view", "60"}, budgets.max_draw_calls).within(0, 1e9);
    add.plain({"max-frame-triangles", "N", "Most in any view", "150000"}, budgets.max_frame_triangles).within(0, 1e9);
    add.plain({"max-gpu-memory", "MB", "Most that meshes, textures and grass take", "64"}, budgets.max_gpu_memory_mb)
        .within(0, 1e8);
    add.plain({"max-fetches", "N", "Most textures that a pixel of any material reads", "20"}, budgets.max_fetches)
        .within(0, 1000);
    add.plain({"view-distance", "M", "The far plane of the game's camera", "1000", "no limit"}, budgets.view_distance_m)
        .length();
    add.plain({"camera-height", "M", "Of the game's camera, over the ground"}, budgets.camera_height_m)
        .within(0, longest_m)
        .with_default(value_text(default_camera_height_m));
    add.plain({"shadow-distance", "M", "How far the game's sun casts shadows, under the engine's light"},
              budgets.shadow_distance_m)
        .length()
        .with_default(value_text(default_shadow_distance_m));
    add.plain({"shadow-cascades", "N", "The shadow maps that it draws for them; 0 if it casts none"},
              budgets.shadow_cascades)
        .within(0, 4)
        .with_default(value_text(default_shadow_cascades));
}

void add_output(const Section& add, BuildSettings& settings) {
    Option& folder =
        add.plain({"output", "DIR", "Folder to write", R"("out")", "the project file's name"}, settings.output_dir);
    folder.key = "folder";
    folder.affects = Affects::nothing;
    add.choices({"engine", "", "Those to write shaders and scenes for", R"(["godot4"])"}, engine_names,
                settings.engines);
    add.plain({"collision", "", "Give the chunks collision in Godot and Unity"}, settings.collision);
    add.plain({"collision-distance", "M", "In Godot 4 and Unity, make it only so far around each body", "50",
               "everywhere, or 50 with tiles or solid models"},
              settings.collision_distance_m)
        .within(1, 1e4);
    add.plain({"split", "", "Write a file for each chunk and level"}, settings.split);
    add.plain({"compress", "", "Use meshopt compression, which Godot cannot read"}, settings.compress).affects =
        Affects::chunks;
    add.plain({"archive", "", "Put the tiles into a few compressed files"}, settings.archive).affects = Affects::chunks;
    TextureSettings& textures = settings.textures;
    add.plain({"compress-textures", "", "Keep the textures compressed on the device"}, textures.compress);
    add.plain({"max-texture-size", "PIXELS", "Scale down any longer side of a texture", "1024"}, textures.max_side)
        .within(256, 16384);
    add.plain({"max-map-size", "PIXELS", "The same for maps over the whole terrain", "4096", "the most for a texture"},
              textures.max_map_side)
        .within(256, 16384);
    add.plain({"anisotropy", "N", "Keeps ground ahead sharp; 1 turns it off"}, textures.anisotropy, 8).within(1, 16);
    add.plain({"threads", "N", "Threads to use; the output does not depend on it", "4", "all cores"}, settings.threads)
        .within(1, 1024)
        .affects = Affects::nothing;
}

/// Those of a list are for its item of that index, and are left out if it has none.
std::vector<Option> options_of(BuildSettings& settings, std::size_t item) {
    std::vector<Option> options;
    add_heightmap_options({options, "heightmap"}, settings.heightmap);
    add_mesh({options, "mesh", Affects::chunks}, settings);
    if (item < settings.material.layers.size()) {
        add_layer_options({options, layer_section}, settings.material.layers[item]);
    }
    add_material_options({options, "material"}, settings);
    add_shading_options({options, "shading"}, settings.shading);
    add_landscape_options(options, settings);
    if (item < settings.landscape.scatter.size()) {
        add_scatter_options({options, scatter_section}, settings.landscape.scatter[item]);
    }
    for (const PathKind kind : path_kinds) {
        if (std::vector<PathSettings>& paths = paths_in(settings.landscape, kind); item < paths.size()) {
            add_path_options({options, name_of(kind)}, kind, paths[item]);
        }
    }
    add_budgets({options, "budgets", Affects::chunks}, settings.budgets);
    add_frame_budgets({options, "budgets"}, settings.budgets);
    add_output({options, "output"}, settings);
    return options;
}

/// Calls `visit(section, its items)` for each list. `settings` may be const.
void for_each_list(auto& settings, const auto& visit) {
    visit(layer_section, settings.material.layers);
    visit(scatter_section, settings.landscape.scatter);
    for (const PathKind kind : path_kinds) {
        visit(name_of(kind), paths_in(settings.landscape, kind));
    }
}

} // namespace

std::size_t item_count(const BuildSettings& settings, Text section) {
    std::size_t items = 0;
    for_each_list(settings, [&](Text name, const auto& list) { items = name == section ? list.size() : items; });
    return items;
}

void resize_list(BuildSettings& settings, Text section, std::size_t items) {
    for_each_list(settings, [&](Text name, auto& list) { list.resize(name == section ? items : list.size()); });
}

const std::vector<Option>& all_options() {
    static BuildSettings settings;
    static const std::vector<Option> options = [] {
        for_each_list(settings, [](Text /*name*/, auto& list) { list.resize(1); });
        return options_of(settings, 0);
    }();
    return options;
}

void for_each_option(BuildSettings& settings, const std::function<void(const Option&)>& visit) {
    std::size_t items = 1;
    for_each_list(settings, [&](Text /*name*/, const auto& list) { items = std::max(items, list.size()); });
    for (std::size_t item = 0; item < items; ++item) {
        for (const Option& option : options_of(settings, item)) {
            if (item == 0 || is_list_section(option.section)) {
                visit(option);
            }
        }
    }
}

void set_option(BuildSettings& settings, Text flag, const Texts& texts, std::size_t item) {
    const std::vector<Option> options = options_of(settings, item);
    options.at(std::ranges::find(options, flag, &Option::flag) - options.begin()).set(texts);
}

BuildSettings resolved(BuildSettings settings) {
    for_each_option(settings, [](const Option& option) {
        if (option.fill_default) {
            option.fill_default();
        }
    });
    return settings;
}

} // namespace terrabake
