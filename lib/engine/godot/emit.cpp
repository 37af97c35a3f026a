#include "engine/emit.hpp"

#include "engine/godot/ground.hpp"
#include "engine/godot/ground_file.hpp"
#include "engine/godot/resource.hpp"
#include "engine/godot/sources.hpp"
#include "engine/godot/tiles.hpp"

#include <fmt/ranges.h>

namespace terrabake {
namespace {

// Godot places each instance by its own transform, so there its root is the middle of the box.
constexpr AttributeSources godot_attributes{
    "VERTEX", "NORMAL", "UV", "UV2", "COLOR", "vec3(0.5, 0.5, 0.5)", "COLOR.rg", "INSTANCE_CUSTOM", "INSTANCE_CUSTOM"};

Fields material_fields(const Shader& material, Engine version, bool tiles = false) {
    const bool four = version == Engine::godot4;
    Shader shader = in_engine(material);
    // Godot 3's GLES2 renderer has it by default on phones.
    shader.half_precision = shader.half_precision && four;
    const bool turns_normal =
        !shader.surface.colour.empty() && shader.geometry != Geometry::prop && shader.geometry != Geometry::model;
    Fields fields = with(wrapper_fields(shader, godot_attributes, tiles),
                         {{"GODOT4", flag(four)},
                          {"AXES", flag(four && turns_normal)},
                          {"HALF", shader.half_precision ? "mediump " : ""},
                          {"SHADES_SUN", flag(shader.takes_light && !shader.surface.sunlit.empty())},
                          {"CULLING", shader.two_sided ? "cull_disabled" : "cull_back"},
                          {"TO_WORLD", four ? "MODEL_MATRIX" : "WORLD_MATRIX"},
                          {"TO_VIEW", four ? "VIEW_MATRIX" : "INV_CAMERA_MATRIX"}});
    // terrain.gdshader chooses it among the viewers of a split screen.
    std::erase_if(fields.lists.at("UNIFORMS"), [](const Entry& uniform) { return uniform.at("NAME") == "u_viewer"; });
    for (int id = 1; Entry & sampler : fields.lists.at("SAMPLERS")) {
        const ShaderTexture& texture = shader.samplers.at(sampler.at("NAME"));
        sampler.insert({{"FILE", texture.file},
                        {"RESOURCE", texture.is_array ? "TextureLayered" : "Texture2D"},
                        {"ID", std::to_string(id++)},
                        {"FILTER_HINT", texture.nearest       ? "filter_nearest"
                                        : texture.anisotropic ? "filter_linear_mipmap_anisotropic"
                                                              : "filter_linear_mipmap"},
                        {"REPEAT_HINT", texture.repeats ? "repeat_enable" : "repeat_disable"}});
    }
    return fields;
}

std::string node_of(const std::string& file) {
    return std::filesystem::path(file).stem().string();
}

/// The finest level's first, and the sheets' last. Tiles are not in the scene, since a script loads them.
std::vector<std::string> mesh_files(const Manifest& manifest) {
    std::vector<std::string> files;
    for (std::size_t level = 0; level < manifest.levels.size() && manifest.tiles.empty(); ++level) {
        for (const Manifest::Chunk& chunk : manifest.chunks) {
            if (!chunk.levels.empty()) {
                files.push_back(chunk.levels[level].file);
            }
        }
    }
    std::ranges::transform(loose_sheets(manifest), std::back_inserter(files), &Manifest::Sheet::file);
    std::set<std::string> seen;
    std::erase_if(files, [&](const std::string& file) { return !seen.insert(file).second; });
    return files;
}

std::vector<Entry> palette_entries(const Manifest& manifest) {
    const auto vectors = [](const std::vector<Rgb>& values) {
        std::vector<std::string> texts(values.size());
        std::ranges::transform(values, texts.begin(),
                               [](const Rgb& value) { return fmt::format("Vector3( {} )", literals(value)); });
        return fmt::format("{}", fmt::join(texts, ", "));
    };
    std::vector<Entry> entries;
    for (const Manifest::Palette& palette : manifest.materials[0].palettes) {
        std::vector<Rgb> shifts;
        for (const Manifest::Material& other : std::span(manifest.materials).subspan(1)) {
            shifts.push_back(other.palettes.empty() ? Rgb{} : *other.palettes[entries.size()].shift);
        }
        // Names have no control characters.
        entries.push_back({{"NAME", translated(palette.name, {{"\"", "\\\""}, {"\\", "\\\\"}})},
                           {"TINTS", vectors(palette.tints)},
                           {"SHIFTS", vectors(shifts)},
                           {"COMMA", ","}});
    }
    entries.back()["COMMA"] = "";
    return entries;
}

/// `ids` are those of the materials, by name.
std::vector<Entry> mesh_entries(const Manifest& manifest, const Entry& ids) {
    std::vector<Entry> entries;
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        std::array<double, 6> box{};
        for (int axis = 0; axis < 3; ++axis) {
            box[axis] = chunk.bounds_m.min[axis] - chunk.origin_m[axis];
            box[3 + axis] = chunk.bounds_m.max[axis] - chunk.bounds_m.min[axis];
        }
        for (std::size_t level = 0; level < chunk.levels.size(); ++level) {
            entries.push_back(
                {{"NAME", chunk.name},
                 {"SCENE", node_of(chunk.levels[level].file)},
                 {"ID", ids.at(chunk.material.value_or("terrain"))},
                 {"BOX", literals(box)},
                 {"FAR", flag(level > 0)},
                 {"GROUPS", level == 0 ? R"( groups=[ "terrabake_ground" ])" : ""},
                 {"FROM", literal(chunk.levels[level].switch_distance_m)},
                 {"TO", literal(level + 1 < chunk.levels.size() ? chunk.levels[level + 1].switch_distance_m : 0)}});
        }
    }
    return entries;
}

std::vector<std::string> preloaded_scripts(const Manifest& manifest) {
    std::vector<std::string> names{"collision", "data", "ground", "surface"};
    if (manifest.grass) {
        names.emplace_back("tufts");
    }
    if (!manifest.scatter.empty()) {
        names.insert(names.end(), {"scatter_block", "scatter_colliders", "scatter_files", "scatter_gather"});
    }
    if (!manifest.tiles.empty()) {
        names.insert(names.end(), {"chunks", "loaded_tile", "tile_load", "tile_materials", "tile_mesh", "tileset"});
    }
    return names;
}

/// What the scripts cannot do without, whichever files an export takes.
std::vector<std::string> preloaded_data(const Manifest& manifest) {
    std::vector<std::string> files;
    if (manifest.grass) {
        files.push_back(grass_resource_file("manifest"));
    }
    if (!manifest.scatter.empty()) {
        files.emplace_back(scatter_list_file);
    }
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        if (manifest.tiles.empty() && !chunk.levels.empty()) {
            files.push_back(godot_ground_file(chunk.name));
        }
    }
    return files;
}

std::string scene_text(const Manifest& manifest, Engine version) {
    Fields fields = script_fields(manifest);
    fields.lists = {{"PALETTES", palette_entries(manifest)},
                    {"OTHERS", {}},
                    {"SCENES", {}},
                    {"PRELOADED", {}},
                    {"MODELS", {}},
                    {"SHEETS", {}}};
    // The script and the terrain's material are the first two resources.
    int id = 3;
    for (const std::string& file : mesh_files(manifest)) {
        fields.lists["SCENES"].push_back({{"FILE", file}, {"NAME", node_of(file)}, {"ID", std::to_string(id++)}});
    }
    Entry ids{{"terrain", "2"}};
    std::vector<std::string> resources;
    for (const Manifest::Material& other : std::span(manifest.materials).subspan(1)) {
        resources.push_back(fmt::format("ExtResource( {} )", id));
        fields.lists["OTHERS"].push_back({{"NAME", other.name}, {"ID", ids[other.name] = std::to_string(id++)}});
    }
    std::vector<std::string> preloaded;
    const auto preload = [&](const std::string& path, const char* type) {
        preloaded.push_back(fmt::format("ExtResource( {} )", id));
        fields.lists["PRELOADED"].push_back({{"PATH", path}, {"TYPE", type}, {"ID", std::to_string(id++)}});
    };
    if (version == Engine::godot4) {
        for (const std::string& name : preloaded_scripts(manifest)) {
            preload(name + ".gd", "Script");
        }
        for (const std::string& file : preloaded_data(manifest)) {
            preload("../../" + file, "Image");
        }
    }
    for (std::size_t index = 0; index < manifest.scatter.size(); ++index) {
        fields.lists["MODELS"].push_back({{"FILE", manifest.scatter[index].model},
                                          {"INDEX", std::to_string(index)},
                                          {"NUMBER", std::to_string(index + 1)},
                                          {"ID", std::to_string(id++)}});
    }
    fields.lists["MESHES"] = manifest.tiles.empty() ? mesh_entries(manifest, ids) : std::vector<Entry>();
    for (const Manifest::Sheet& sheet : loose_sheets(manifest)) {
        fields.lists["SHEETS"].push_back(
            {{"NAME", sheet.name}, {"SCENE", node_of(sheet.file)}, {"ID", ids[sheet.material]}});
    }
    const auto [x_m, z_m] = world_origin_m(manifest);
    fields.texts["ORIGIN"] = manifest.heightmap.world_origin_m
                                 ? fmt::format("Transform{}( 1, 0, 0, 0, 1, 0, 0, 0, 1, {}, 0, {} )",
                                               version == Engine::godot4 ? "3D" : "", x_m, z_m)
                                 : "";
    return expand(godot_sources::terrain_tscn,
                  with(fields, {{"GODOT4", flag(version == Engine::godot4)},
                                {"COLLISION", fmt::to_string(manifest.settings.collision)},
                                {"OTHER_MATERIALS", fmt::format("{}", fmt::join(resources, ", "))},
                                {"PRELOADED_RESOURCES", fmt::format("{}", fmt::join(preloaded, ", "))},
                                {"GRASS_MATERIAL", ids["grass"]},
                                {"GRASS_SCRIPT", std::to_string(id)},
                                {"TUFT_SCENE", std::to_string(id + 1)},
                                {"PATHS_ID", std::to_string(id + 2)},
                                {"TILES_SCRIPT", std::to_string(id + 3)},
                                {"SCATTER_SCRIPT", std::to_string(id + 4)},
                                {"PATHS_SCENE",
                                 version == Engine::godot4 && !manifest.paths.empty() ? std::to_string(id + 5) : ""}}));
}

void add_path_scene(Files& files, const Manifest& manifest, const std::string& folder) {
    std::vector<Entry> entries;
    for (const Manifest::Path& path : manifest.paths) {
        std::string points;
        for (const Double3& point_m : path.points_m) {
            // Each has two handles before its place.
            points += fmt::format("{}0, 0, 0, 0, 0, 0, {}", points.empty() ? "" : ", ", fmt::join(point_m, ", "));
        }
        std::vector<double> ends_m;
        for (const auto& [from_m, to_m] : path.bridges) {
            ends_m.insert(ends_m.end(), {from_m[0], from_m[1], from_m[2], to_m[0], to_m[1], to_m[2]});
        }
        entries.push_back({{"NAME", path.name},
                           {"KIND", name_of(path.kind)},
                           {"WIDTH", literal(path.width_m)},
                           {"COUNT", std::to_string(path.points_m.size())},
                           {"POINTS", points},
                           {"TILTS", fmt::format("{}", fmt::join(std::vector(path.points_m.size(), 0), ", "))},
                           {"BRIDGES", fmt::format("{}", fmt::join(ends_m, ", "))}});
    }
    if (!entries.empty()) {
        files.push_back({folder + "paths.tscn", expand(godot_sources::paths_tscn, {{}, {{"PATHS", entries}}})});
    }
}

/// paths3.gd says what these are for.
void add_godot3_paths(Files& files, std::span<const Shader> shaders, const std::vector<std::string>& scenes) {
    const auto add = [&](const std::string& name, const std::vector<Entry>& paths) {
        files.push_back(
            {"shaders/godot3/" + name + "_paths.tres", expand(godot_sources::paths3_tres, {{}, {{"PATHS", paths}}})});
    };
    files.push_back({"shaders/godot3/paths.gd", std::string(godot_sources::paths3_gd)});
    for (const Shader& shader : shaders) {
        add(shader.name, material_fields(shader, Engine::godot3).lists.at("SAMPLERS"));
    }
    std::vector<Entry> meshes(scenes.size());
    std::ranges::transform(scenes, meshes.begin(), [](const std::string& file) { return Entry{{"FILE", file}}; });
    add("scene", meshes);
}

/// What both versions share: the import settings, and the manifest for the grass.
void add_shared_files(Files& files, const Manifest& manifest, const std::vector<std::string>& scenes) {
    const std::vector<Engine>& engines = manifest.materials[0].engines;
    const Fields fields{{{"FOR_GODOT3", flag(std::ranges::count(engines, Engine::godot3) > 0)},
                         {"FOR_GODOT4", flag(std::ranges::count(engines, Engine::godot4) > 0)}}};
    for (const std::string& file : scenes) {
        files.push_back({file + ".import", expand(godot_sources::scene_import, fields)});
    }
    for (const Manifest::Texture& texture : manifest.materials[0].textures) {
        const Entry own{{"REPEATS", texture.wrap == Manifest::Wrap::repeat ? "1" : "0"},
                        {"ANISOTROPIC", flag(texture.anisotropy.has_value())},
                        {"SLICES", texture.slices ? std::to_string(*texture.slices) : ""},
                        {"COMPRESSED", flag(texture.compressed.has_value())}};
        files.push_back({texture.file + ".import", expand(godot_sources::texture_import, with(fields, own))});
    }
    if (manifest.grass) {
        // With tiles, the tileset lists each chunk's grass.
        Manifest brief;
        brief.grass = manifest.grass;
        const Json json =
            manifest.tiles.empty() ? manifest_json(manifest) : Json{{"grass", manifest_json(brief).at("grass")}};
        files.push_back({grass_resource_file("manifest"), godot_resource(bytes_of(text_of(json, -1)))});
    }
}

} // namespace

std::string godot_shader(const Shader& shader, Engine version, bool tiles) {
    return expand(godot_sources::terrain_gdshader, material_fields(shader, version, tiles));
}

void emit_godot(Files& files, const Manifest& manifest, std::span<const Shader> shaders, Engine version) {
    const bool four = version == Engine::godot4;
    const std::string folder = four ? "shaders/godot4/" : "shaders/godot3/";
    for (const Shader& shader : shaders) {
        files.push_back({folder + shader.name + (four ? ".gdshader" : ".shader"),
                         godot_shader(shader, version, !manifest.tiles.empty())});
        files.push_back(
            {folder + shader.name + ".tres", expand(godot_sources::terrain_tres, material_fields(shader, version))});
    }
    files.push_back({folder + "terrain.gd",
                     expand(four ? godot_sources::terrain4_gd : godot_sources::terrain3_gd, script_fields(manifest))});
    files.push_back({folder + "terrain.tscn", scene_text(manifest, version)});
    std::vector<std::string> scenes = mesh_files(manifest);
    if (manifest.grass) {
        files.push_back({folder + "grass.gd",
                         expand(four ? godot_sources::grass4_gd : godot_sources::grass3_gd, script_fields(manifest))});
        if (four) {
            files.push_back(
                {folder + "tufts.gd", std::string(manifest.grass->runtime ? godot_sources::runtime_tufts4_gd
                                                                          : godot_sources::baked_tufts4_gd)});
        }
        scenes.push_back(manifest.grass->mesh);
    }
    if (!manifest.tiles.empty()) {
        add_godot_tiles(files, manifest, folder);
    }
    if (four) {
        add_godot_ground(files, manifest, folder);
        add_path_scene(files, manifest, folder);
    } else {
        add_godot3_paths(files, shaders, scenes);
    }
    if (four || std::ranges::count(manifest.materials[0].engines, Engine::godot4) == 0) {
        add_shared_files(files, manifest, scenes);
    }
}

} // namespace terrabake
