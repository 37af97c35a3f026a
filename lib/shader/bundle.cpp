#include "shader/bundle.hpp"

#include "shader/sources.hpp"

#include <fmt/format.h>

#include <cctype>

namespace terrabake {
namespace {

using Files = std::vector<BundleFile>;

Fields with(Fields fields, const Entry& texts) {
    fields.texts.insert(texts.begin(), texts.end());
    return fields;
}

/// Puts another language's words in the place of GLSL's.
std::string translated(std::string_view code, const Entry& words) {
    std::string text;
    while (!code.empty()) {
        const auto end =
            std::ranges::find_if(code, [](unsigned char sign) { return std::isalnum(sign) == 0 && sign != '_'; });
        const std::string_view word = code.substr(0, std::max<std::size_t>(end - code.begin(), 1));
        const auto other = words.find(word);
        text += other != words.end() ? other->second : word;
        code.remove_prefix(word.size());
    }
    return text;
}

std::string gles_stage(std::string_view source, const Fields& body, bool es3) {
    const std::string text = expand(source, with(body, {{"ES3", flag(es3)},
                                                        {"ATTRIBUTE", es3 ? "in" : "attribute"},
                                                        {"VARYING_OUT", es3 ? "out" : "varying"},
                                                        {"VARYING_IN", es3 ? "in" : "varying"}}));
    return es3 ? text : translated(text, {{"texture", "texture2D"}, {"textureLod", "texture2DLod"}});
}

std::string godot_shader(const Fields& body, Engine engine) {
    return expand(sources::godot_terrain_gdshader, with(body, {{"GODOT4", flag(engine == Engine::godot4)}}));
}

std::string unity_shader(const Fields& body) {
    return translated(expand(sources::unity_Terrain_hlsl, body), {{"vec2", "float2"},
                                                                  {"vec3", "float3"},
                                                                  {"vec4", "float4"},
                                                                  {"mix", "lerp"},
                                                                  {"fract", "frac"},
                                                                  {"dFdx", "ddx"},
                                                                  {"dFdy", "ddy"},
                                                                  {"texture", "fetch"},
                                                                  {"textureLod", "fetch_level"}});
}

/// For between double quotes, in Godot's files and in C# alike. Names have no control characters.
std::string escaped(std::string_view name) {
    return translated(name, {{"\"", "\\\""}, {"\\", "\\\\"}});
}

/// `vector` makes one tint out of three numbers.
std::vector<Entry> palette_entries(const BuildSettings& settings, const Material& material,
                                   fmt::format_string<std::string, std::string, std::string> vector) {
    std::vector<Entry> entries;
    for (const auto& [name, tints] : palettes_of(material, settings.material)) {
        std::vector<std::string> vectors;
        for (const Rgb& tint : tints) {
            vectors.push_back(fmt::format(vector, literal(tint[0]), literal(tint[1]), literal(tint[2])));
        }
        entries.push_back(
            {{"NAME", escaped(name)}, {"TINTS", fmt::format("{}", fmt::join(vectors, ", "))}, {"COMMA", ","}});
    }
    entries.back()["COMMA"] = "";
    return entries;
}

std::string node_of(const std::string& file) {
    return std::filesystem::path(file).stem().string();
}

/// The resources of a scene are numbered after those of its meshes.
void add_godot_landscape(Fields& fields, const SceneFacts& scene) {
    std::size_t id = scene.mesh_files.size() + 3;
    std::map<std::string, std::string> ids;
    std::vector<std::string> resources;
    for (Entry& other : fields.lists["OTHERS"]) {
        other["ID"] = ids[other["NAME"]] = std::to_string(id++);
        resources.push_back(fmt::format("ExtResource( {} )", other["ID"]));
    }
    std::vector<Entry>& sheets = fields.lists["SHEETS"];
    for (const SceneSheet& sheet : scene.sheets) {
        sheets.push_back({{"NAME", sheet.name}, {"SCENE", node_of(sheet.file)}, {"ID", ids[sheet.material]}});
    }
    fields.texts.insert({{"OTHER_MATERIALS", fmt::format("{}", fmt::join(resources, ", "))},
                         {"GRASS_MATERIAL", ids["grass"]},
                         {"GRASS_SCRIPT", std::to_string(id)},
                         {"TUFT_SCENE", std::to_string(id + 1)}});
}

void add_godot(Files& files, Fields fields, std::span<const ShaderBody> bodies, const SceneFacts& scene,
               Engine engine) {
    const bool four = engine == Engine::godot4;
    const std::string folder = four ? "shaders/godot4/" : "shaders/godot3/";
    fields.texts["GODOT4"] = flag(four);
    for (const ShaderBody& body : bodies) {
        files.push_back({folder + body.name + (four ? ".gdshader" : ".shader"), godot_shader(body.fields, engine)});
        files.push_back({folder + body.name + ".tres",
                         expand(sources::godot_terrain_tres, with(body.fields, {{"GODOT4", flag(four)}}))});
    }
    files.push_back(
        {folder + "terrain.gd", expand(four ? sources::godot_terrain4_gd : sources::godot_terrain3_gd, fields)});
    if (!scene.tuft_file.empty()) {
        files.push_back({folder + "grass.gd", std::string(four ? sources::godot_grass4_gd : sources::godot_grass3_gd)});
    }
    add_godot_landscape(fields, scene);
    std::vector<Entry>& scenes = fields.lists["SCENES"];
    for (const std::string& file : scene.mesh_files) {
        scenes.push_back({{"FILE", file}, {"NAME", node_of(file)}, {"ID", std::to_string(scenes.size() + 3)}});
    }
    std::vector<Entry>& meshes = fields.lists["MESHES"];
    for (const SceneMesh& mesh : scene.meshes) {
        const auto& [low, high] = mesh.local_bounds_m;
        meshes.push_back({{"NAME", mesh.chunk},
                          {"SCENE", node_of(mesh.file)},
                          {"BOX", literals(std::array{low[0], low[1], low[2], high[0] - low[0], high[1] - low[1],
                                                      high[2] - low[2]})},
                          {"FAR", flag(mesh.distances_m.low > 0)},
                          {"FROM", literal(mesh.distances_m.low)},
                          {"TO", literal(mesh.distances_m.high)}});
    }

    files.push_back({folder + "terrain.tscn", expand(sources::godot_terrain_tscn, fields)});
}

void add_sidecars(Files& files, const std::set<Engine>& engines, const Material& material, const SceneFacts& scene) {
    const Fields fields{{{"FOR_GODOT3", flag(engines.contains(Engine::godot3))},
                         {"FOR_GODOT4", flag(engines.contains(Engine::godot4))}},
                        {}};
    for (const std::string& file : scene.mesh_files) {
        files.push_back({file + ".import", expand(sources::godot_scene_import, fields)});
    }
    if (!scene.tuft_file.empty()) {
        files.push_back({scene.tuft_file + ".import", expand(sources::godot_scene_import, fields)});
    }
    for (const Texture& texture : material.textures) {
        files.push_back(
            {file_of(texture) + ".import",
             expand(sources::godot_texture_import, with(fields, {{"REPEATS", texture.repeats ? "1" : "0"}}))});
    }
}

void add_unity(Files& files, const Fields& fields, std::span<const ShaderBody> bodies) {
    for (const ShaderBody& body : bodies) {
        const std::string stem = "shaders/unity/" + body.fields.texts.at("TITLE");
        const char* queue = body.fields.texts.at("BLENDS").empty()
                                ? R"("RenderType" = "Opaque")"
                                : R"("RenderType" = "Transparent" "Queue" = "Transparent")";
        files.push_back({stem + ".hlsl", unity_shader(body.fields)});
        for (const bool urp : {false, true}) {
            files.push_back({stem + (urp ? "URP.shader" : "BuiltIn.shader"),
                             expand(sources::unity_Terrain_shader,
                                    with(body.fields, {{"URP", flag(urp)}, {"UNITY_QUEUE", queue}}))});
        }
    }
    files.push_back({"shaders/unity/Editor/TerrainSetup.cs", expand(sources::unity_TerrainSetup_cs, fields)});
    if (bodies.size() > 1) {
        files.push_back({"shaders/unity/TerrainLandscape.cs", expand(sources::unity_TerrainLandscape_cs, fields)});
    }
}

void add_gles(Files& files, const Fields& fields, std::span<const ShaderBody> bodies) {
    for (const ShaderBody& body : bodies) {
        for (const bool es3 : {false, true}) {
            const std::string stem = "shaders/gles/" + body.name + (es3 ? "_es3" : "");
            files.push_back({stem + ".vert", gles_stage(sources::gles_terrain_vert, body.fields, es3)});
            files.push_back({stem + ".frag", gles_stage(sources::gles_terrain_frag, body.fields, es3)});
        }
    }
    if (!fields.texts.at("ACTOR_COUNT").empty()) {
        files.push_back({"shaders/gles/actors.h", std::string(sources::gles_actors_h)});
    }
}

void add_three(Files& files, Fields fields, std::span<const ShaderBody> bodies) {
    for (const ShaderBody& body : bodies) {
        fields.lists["SHADERS"].push_back({{"NAME", body.name},
                                           {"THREE_VERTEX", expand(sources::three_terrain_vert, body.fields)},
                                           {"THREE_FRAGMENT", expand(sources::three_terrain_frag, body.fields)}});
    }
    files.push_back({"shaders/three/terrain.js", expand(sources::three_terrain_js, fields)});
    if (!fields.texts.at("TUFT").empty()) {
        files.push_back({"shaders/three/grass.js", std::string(sources::three_grass_js)});
    }
}

} // namespace

Files make_bundle(const BuildSettings& settings, const Material& material, std::span<const ShaderBody> bodies,
                  const SceneFacts& scene) {
    const std::set<Engine>& engines = settings.engines;
    const std::optional<int> actors = settings.landscape.actors.count;
    Fields fields{{{"COLLISION", settings.collision ? "true" : "false"},
                   {"STAMP", fmt::format("{:08X}", scene.stamp)},
                   {"TUFT", scene.tuft_file},
                   {"ACTOR_COUNT", actors ? std::to_string(*actors) : ""},
                   {"ACTOR_START", literal(scene.actors.start_m)},
                   {"ACTOR_SPAN", literal(scene.actors.span_m)}},
                  {{"OTHERS", {}}}};
    for (const ShaderBody& body : bodies.subspan(1)) {
        fields.lists["OTHERS"].push_back({{"NAME", body.name}});
    }
    Files files;
    // Whatever the engines, since the preview draws with these.
    add_gles(files, fields, bodies);
    if (engines.contains(Engine::three)) {
        add_three(files, fields, bodies);
    }
    if (engines.contains(Engine::unity)) {
        fields.lists["PALETTES"] = palette_entries(settings, material, "new Vector3({}f, {}f, {}f)");
        add_unity(files, fields, bodies);
    }
    fields.lists["PALETTES"] = palette_entries(settings, material, "Vector3( {}, {}, {} )");
    for (const Engine engine : {Engine::godot3, Engine::godot4}) {
        if (engines.contains(engine)) {
            add_godot(files, fields, bodies, scene, engine);
        }
    }
    if (engines.contains(Engine::godot3) || engines.contains(Engine::godot4)) {
        add_sidecars(files, engines, material, scene);
    }
    return files;
}

std::size_t shader_bytes(const ShaderBody& body, Engine engine) {
    switch (engine) {
    case Engine::gles:
        return gles_stage(sources::gles_terrain_frag, body.fields, false).size();
    case Engine::three:
        return expand(sources::three_terrain_frag, body.fields).size();
    case Engine::unity:
        return unity_shader(body.fields).size();
    default:
        return godot_shader(body.fields, engine).size();
    }
}

} // namespace terrabake
