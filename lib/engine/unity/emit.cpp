#include "engine/emit.hpp"

#include "base/digest.hpp"
#include "base/json.hpp"
#include "engine/unity/sources.hpp"
#include "manifest/layout.hpp"
#include "shader/hook.hpp"

namespace terrabake {
namespace {

/// Raise it with any change to the files of Scripts~, so that projects replace their copy.
constexpr int scripts_version = 7;

/// The scripts refuse a bake that came with earlier ones than these. Raise it with any change to what they read.
constexpr int oldest_fitting_version = 7;

/// Those that the files of light keep for themselves.
constexpr std::size_t light_interpolators = 5;

// Unity places each instance by its own transform, so there its root is the middle of the box.
constexpr AttributeSources unity_attributes{"POSITION",
                                            "NORMAL",
                                            "TEXCOORD0",
                                            "TEXCOORD1",
                                            "COLOR",
                                            "vec3(0.5, 0.5, 0.5)",
                                            "UNITY_ACCESS_INSTANCED_PROP(Tufts, _Form).xy",
                                            "UNITY_ACCESS_INSTANCED_PROP(Tufts, _Look)",
                                            "COLOR"};

/// The wrapper's fields, with those that only Unity's needs.
Fields unity_fields(const Shader& shader, bool tiles) {
    const bool is_model = shader.geometry == Geometry::model;
    const bool moves = is_model || shader.geometry == Geometry::tuft;
    // Impostors are not instanced, but one plain mesh.
    const bool is_card = shader.attributes.contains(Attribute::instance_far);
    return with(wrapper_fields(shader, unity_attributes, tiles),
                {{"CUTS_OUT", flag(shader.fragment.find("discard;") != std::string::npos)},
                 {"CARD", flag(is_card)},
                 {"INSTANCED", flag(moves && !is_card)},
                 {"LIGHTMAPPED", flag(!moves)},
                 {"TARGET", needs_es3(shader) ? "3.5" : "3.0"}});
}

/// Puts each varying, the widest first, into the first interpolator that has room for it.
Fields with_interpolators(const Shader& shader, bool tiles) {
    Fields fields = unity_fields(shader, tiles);
    std::vector<int> filled;
    for (int width = 4; width > 0; --width) {
        for (Entry& varying : fields.lists.at("VARYINGS")) {
            if (shader.varyings.at(varying.at("NAME")).width != width) {
                continue;
            }
            const std::size_t index =
                std::ranges::find_if(filled, [&](int taken) { return taken + width <= 4; }) - filled.begin();
            filled.resize(std::max(filled.size(), index + 1));
            varying["PACKED"] =
                fmt::format("v_packed{}.{}", index, std::string_view("xyzw").substr(filled[index], width));
            filled[index] += width;
        }
    }
    std::vector<Entry>& interpolators = fields.lists["INTERPOLATORS"];
    for (std::size_t index = 0; index < filled.size(); ++index) {
        interpolators.push_back({{"NAME", fmt::format("v_packed{}", index)},
                                 {"TYPE", glsl_type(filled[index])},
                                 {"INDEX", std::to_string(index)},
                                 {"LATE_INDEX", std::to_string(light_interpolators + index)}});
    }
    return fields;
}

const char* queue_tags(const Shader& shader) {
    if (!shader.surface.opacity.empty()) {
        return R"("RenderType" = "Transparent" "Queue" = "Transparent")";
    }
    // Under one of Unity's own types, a replacement shader would draw every level of a model at once, with no holes.
    return shader.geometry == Geometry::model ? R"("RenderType" = "TerrabakeModel" "Queue" = "AlphaTest")"
                                              : R"("RenderType" = "Opaque")";
}

void emit_unity_shaders(Files& files, const Shader& material, bool tiles) {
    const Shader& shader = in_engine(material);
    const std::string title = static_cast<char>(std::toupper(shader.name[0])) + shader.name.substr(1);
    const Fields fields = with(unity_fields(shader, tiles), {{"TITLE", title}, {"UNITY_QUEUE", queue_tags(shader)}});
    files.push_back({"shaders/unity/" + title + ".hlsl", unity_shader(material, tiles)});
    for (const bool urp : {false, true}) {
        const std::string lit = expand(urp ? unity_sources::LitURP_passes : unity_sources::LitBuiltIn_passes, fields);
        files.push_back(
            {"shaders/unity/" + title + (urp ? "URP.shader" : "BuiltIn.shader"),
             expand(unity_sources::Terrain_shader, with(fields, {{"URP", flag(urp)}, {"LIT_PASSES", lit}}))});
    }
}

/// The palettes by uniform, since JsonUtility cannot read the manifest's arrays of arrays.
void add_unity_palettes(Json& bake, const Manifest& manifest) {
    const Manifest::Material& ground = manifest.materials[0];
    for (const Manifest::Palette& palette : ground.palettes) {
        bake["palettes"].push_back(palette.name);
    }
    Json& uniforms = bake["uniforms"] = Json::array();
    for (const Manifest::Material& material : manifest.materials) {
        const auto add = [&](const std::string& name, const auto& value_under) {
            for (std::size_t palette = 0; palette < ground.palettes.size() && material.uniforms.contains(name);
                 ++palette) {
                if (palette == 0) {
                    uniforms.push_back({{"material", material.name}, {"name", name}});
                }
                const auto [x, y, z] = value_under(palette);
                uniforms.back()["values"].push_back({{"x", x}, {"y", y}, {"z", z}});
            }
        };
        for (std::size_t layer = 0; layer < ground.layers.size(); ++layer) {
            add(tint_uniform(layer), [&](std::size_t palette) { return ground.palettes[palette].tints[layer]; });
        }
        add("u_palette_shift", [&](std::size_t palette) { return *material.palettes[palette].shift; });
    }
}

/// It uses the package for meshopt's compression where a project has that.
constexpr const char* assembly_definition = R"({
    "name": "Terrabake",
    "references": ["Unity.Meshopt.Decompress"],
    "versionDefines": [{ "name": "com.unity.meshopt.decompress", "expression": "", "define": "TERRABAKE_MESHOPT" }]
}
)";

/// The same in every bake. Unity passes over a folder whose name ends in a tilde, and compiles only the project's copy.
void emit_shared_scripts(Files& files) {
    const Fields fields{{{"SCRIPTS_VERSION", std::to_string(scripts_version)},
                         {"OLDEST_VERSION", std::to_string(oldest_fitting_version)},
                         {"ARCHIVE_ENDING", archive_ending},
                         {"INSTALLER", ""},
                         {"NAMESPACE", "Terrabake"}}};
    add_templates(files, "shaders/unity/Scripts~/", fields,
                  {{"Editor/Batch.cs", unity_sources::Batch_cs},
                   {"Editor/BakeWatcher.cs", unity_sources::BakeWatcher_cs},
                   {"Editor/BuildGuard.cs", unity_sources::BuildGuard_cs},
                   {"Editor/TerrainImport.cs", unity_sources::TerrainImport_cs},
                   {"Editor/TerrainPrefab.cs", unity_sources::TerrainPrefab_cs},
                   {"Editor/FilesPrefab.cs", unity_sources::FilesPrefab_cs},
                   {"Editor/Terrabake.Editor.asmdef",
                    R"({ "name": "Terrabake.Editor", "references": ["Terrabake"], "includePlatforms": ["Editor"] })"},
                   {"Editor/GroundPrefab.cs", unity_sources::GroundPrefab_cs},
                   {"GrassCell.cs", unity_sources::GrassCell_cs},
                   {"GrayMap.cs", unity_sources::GrayMap_cs},
                   {"ScatterBlock.cs", unity_sources::ScatterBlock_cs},
                   {"ScatterBlocks.cs", unity_sources::ScatterBlocks_cs},
                   {"ScatterColliders.cs", unity_sources::ScatterColliders_cs},
                   {"CardBatch.cs", unity_sources::CardBatch_cs},
                   {"MeshBatch.cs", unity_sources::MeshBatch_cs},
                   {"Surface.cs", unity_sources::Surface_cs},
                   {"TerrainCollision.cs", unity_sources::TerrainCollision_cs},
                   {"TerrainGround.cs", unity_sources::TerrainGround_cs},
                   {"TerrainLandscape.cs", unity_sources::TerrainLandscape_cs},
                   {"TerrainScatter.cs", unity_sources::TerrainScatter_cs},
                   {"Tufts.cs", unity_sources::Tufts_cs},
                   {"TerrainLevels.cs", unity_sources::TerrainLevels_cs},
                   {"TerrainPalettes.cs", unity_sources::TerrainPalettes_cs},
                   {"TerrainPaths.cs", unity_sources::TerrainPaths_cs},
                   {"TerrainSun.cs", unity_sources::TerrainSun_cs},
                   {"TerrainTiles.cs", unity_sources::TerrainTiles_cs},
                   {"Tile.cs", unity_sources::Tile_cs},
                   {"TileFile.cs", unity_sources::TileFile_cs},
                   {"TilePart.cs", unity_sources::TilePart_cs},
                   {"TerrainFiles.cs", unity_sources::TerrainFiles_cs},
                   {"FileSource.cs", unity_sources::FileSource_cs},
                   {"Archive.cs", unity_sources::Archive_cs},
                   {"Json.cs", unity_sources::Json_cs},
                   {"LruCache.cs", unity_sources::LruCache_cs},
                   {"Zlib.cs", unity_sources::Zlib_cs},

                   {"Terrabake.asmdef", assembly_definition},
                   {"csc.rsp", "-define:TERRABAKE_SCRIPTS\n"}});
}

} // namespace

std::string unity_shader(const Shader& material, bool tiles) {
    Shader shader = in_engine(material);
    shader.hook = hook_for_hlsl(shader.hook);
    if (shader.geometry == Geometry::model) {
        // The script gives these two places in Unity's world.
        shader.vertex = translated(shader.vertex, {{"u_viewer", "unflipped(u_viewer)"},
                                                   {"u_terrain_position", "unflipped(u_terrain_position)"}});
        shader.fragment = translated(shader.fragment, {{"dFdy", "ddy_upward"}});
    }
    shader.half_precision = false;
    shader.vertex = translated(shader.vertex, {{"atan", "atan2"}});
    shader.fragment = translated(shader.fragment, {{"textureBias", "fetch_biased"},
                                                   {"textureArray", "fetch_slice"},
                                                   {"textureGrad", "fetch_slice_by"},
                                                   {"highp", ""}});
    if (shader.takes_light) {
        // For the bias of shadows, and for lightmaps.
        use(shader, {Attribute::normal, Attribute::detail_uv});
    }
    const Entry hlsl{{"vec2", "float2"},      {"vec3", "float3"},   {"vec4", "float4"},
                     {"mix", "lerp"},         {"fract", "frac"},    {"dFdx", "ddx"},
                     {"dFdy", "ddy"},         {"texture", "fetch"}, {"textureLod", "fetch_level"},
                     {"inversesqrt", "rsqrt"}};
    return translated(expand(unity_sources::Terrain_hlsl, with_interpolators(shader, tiles)), hlsl);
}

void emit_unity(Files& files, const Manifest& manifest, std::span<const Shader> shaders) {
    for (const Shader& shader : shaders) {
        emit_unity_shaders(files, shader, !manifest.tiles.empty());
    }
    const Fields script = script_fields(manifest);
    const bool lit = shaders.front().for_engine != nullptr;
    if (lit || !manifest.scatter.empty()) {
        files.push_back({"shaders/unity/LightBuiltIn.hlsl", std::string(unity_sources::LightBuiltIn_hlsl)});
        files.push_back({"shaders/unity/LightURP.hlsl", std::string(unity_sources::LightURP_hlsl)});
    }
    // The manifest has the settings and the checksums, so this differs from one bake to any other.
    const std::string stamp =
        fmt::format("{:08X}", crc_of(bytes_of(gathered([&](const Sink& sink) { write_manifest(manifest, sink); }))));
    Json bake{{"scripts_version", scripts_version},
              {"landscape_class", fmt::format("Terrabake.Bake{}.TerrainLandscape", stamp)},
              {"lightmaps", lit && manifest.settings.uv2 == Uv2::lightmap && manifest.tiles.empty()},
              {"follows_sun", !script.texts.at("FOLLOWS_SUN").empty()}};
    add_unity_palettes(bake, manifest);
    bake["has_horizon"] = has_horizon(manifest.materials[0]);
    bake["has_paths"] = !manifest.paths.empty();
    bake["has_tiles"] = !manifest.tiles.empty();
    bake["origin"] = {{"x", 0 - world_origin_m(manifest)[0]}, {"y", 0}, {"z", world_origin_m(manifest)[1]}};
    bake["stamp"] = stamp;
    files.push_back({"shaders/unity/terrabake.json", text_of(bake, 1) + '\n'});

    emit_shared_scripts(files);
    // Unity ignores a reference to an assembly that is not there, and has the installer in its default one until then.
    files.push_back({"shaders/unity/Terrabake.asmref", "{ \"reference\": \"Terrabake\" }\n"});
    const Fields fields =
        with(script, {{"INSTALLER", flag(true)}, {"NAMESPACE", "Terrabake.Setup" + stamp}, {"STAMP", stamp}});
    files.push_back({"shaders/unity/Editor/TerrainSetup.cs", expand(unity_sources::TerrainImport_cs, fields)});
    if (std::ranges::any_of(shaders.subspan(1), [](const Shader& each) { return each.geometry != Geometry::model; })) {
        files.push_back({"shaders/unity/TerrainLandscape.cs", expand(unity_sources::BakeLandscape_cs, fields)});
    }
}

} // namespace terrabake
