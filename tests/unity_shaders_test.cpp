// Unity's ShaderLab and HLSL, as far as they can be tried without Unity.

#include "scattered.hpp"
#include "unity/project.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

std::ptrdiff_t matches(const std::string& text, const char* pattern) {
    const std::regex regex(pattern);
    return std::distance(std::sregex_iterator(text.begin(), text.end(), regex), std::sregex_iterator());
}

} // namespace

TEST_CASE("under Unity's light each pass names functions that exist, and lightmaps go with their UVs") {
    const Stage stage;
    stage.bake("lit",
               "--engine unity --lighting engine --uv2 lightmap --water-level 15 --water-soft-edge --lava-level 13");
    stage.bake("own", "--engine unity --uv2 lightmap");
    CHECK(bake_json(stage.folder_of("lit")).at("lightmaps") == true);
    CHECK(bake_json(stage.folder_of("own")).at("lightmaps") == false);
    const fs::path folder = stage.folder_of("lit") / "shaders/unity";
    for (const auto& [material, pipeline, passes] : std::vector<std::array<std::string, 3>>{
             {"Terrain", "BuiltIn", "ForwardBase ForwardAdd ShadowCaster Meta "},
             {"Water", "BuiltIn", "ForwardBase ForwardAdd Meta "},
             {"Lava", "BuiltIn", "ForwardBase ShadowCaster Meta "},
             {"Terrain", "URP", "UniversalForwardOnly ShadowCaster Meta DepthOnly DepthNormalsOnly "}}) {
        const std::string shader = read_text(folder / (material + pipeline + ".shader"));
        const std::string code =
            read_text(folder / (material + ".hlsl")) + read_text(folder / ("Light" + pipeline + ".hlsl"));
        const std::regex pass(R"re("LightMode" = "(\w+)"[^}]*\}[^}]*pragma vertex (\w+)\s+#pragma fragment (\w+))re");
        std::string found;
        for (std::sregex_iterator it(shader.begin(), shader.end(), pass); it != std::sregex_iterator(); ++it) {
            found += it->str(1) + ' ';
            CHECK(code.find(' ' + it->str(2) + '(') != std::string::npos);
            CHECK(code.find(' ' + it->str(3) + '(') != std::string::npos);
        }
        CHECK(found == passes);
    }
}

TEST_CASE("Unity's shaders borrow no pass for shadows and depth, and their own leave out what is clear") {
    const Stage stage;
    write_png(stage.scratch.path / "blades.png", make_image(8, 8, [](int x, int) {
                  return Texel{0, 200, 0, x % 2 * 255};
              }));
    for (const bool lit : {false, true}) {
        stage.bake("shore", fmt::format("--engine unity --hlod --water-level 15 --water-soft-edge --grass-density 1 "
                                        "--grass-texture blades.png --lighting {}",
                                        lit ? "engine" : "lambert"));
        const fs::path folder = stage.folder_of("shore") / "shaders/unity";
        for (const std::string name : {"Terrain", "Water", "Grass"}) {
            INFO(name, " lit ", lit);
            for (const char* pipeline : {"BuiltIn.shader", "URP.shader"}) {
                const std::string shader = read_text(folder / (name + pipeline));
                CHECK(matches(shader, R"(Fallback "(?!Hidden/InternalErrorShader))") == 0);
                CHECK(matches(shader, R"("LightMode" = "ShadowCaster")") == (name == "Water" ? 0 : 1));
            }
            write_text(folder / "pass.hlsl", read_text(stub_file("stand_in.hlsl")) + "#include \"" + name +
                                                 ".hlsl\"\n" + (lit ? "#include \"LightBuiltIn.hlsl\"\n" : ""));
            const auto compiled = [&](const char* shader_stage, const std::string& entry, const char* pass) {
                return use_tool(folder, {"glslangValidator", "-D", "-V", "-H", "--hlsl-dx9-compatible", "-S",
                                         shader_stage, "-e", entry, "--auto-map-bindings", "--auto-map-locations",
                                         lit ? "-DTERRABAKE_SHADOWS" : pass, "pass.hlsl"});
            };
            const std::string caster = lit ? "shadow_" : "caster_";
            for (const std::string& entry : {caster + "frag", std::string("depth_frag"), std::string("normals_frag")}) {
                CHECK((matches(compiled("frag", entry, "-DTERRABAKE_BUILT_IN_CASTER"), R"(\sKill\n)") > 0) ==
                      (name == "Grass"));
            }
            compiled("vert", caster + "vert", "-DTERRABAKE_BUILT_IN_CASTER");
            compiled("vert", caster + "vert", "-DTERRABAKE_URP_CASTER");
        }
    }
}

TEST_CASE("Unity lights models under any lighting, and each of their passes is instanced and leaves out what fades") {
    const Stage stage;
    stage.bake("wood", "--engine unity --lighting lambert --scatter " + tree_file);
    const fs::path folder = stage.folder_of("wood") / "shaders/unity";
    const fs::path library = folder / "Packages/com.unity.render-pipelines.universal/ShaderLibrary";
    fs::create_directories(library);
    write_text(library / "Lighting.hlsl", "");
    for (const std::string name : {"Model1_1", "Model1_impostor"}) {
        for (const std::string pipeline : {"BuiltIn", "URP"}) {
            INFO(name, pipeline);
            const std::string shader = read_text(folder / (name + pipeline + ".shader"));
            const std::ptrdiff_t passes = matches(shader, R"(\bPass \{)");
            CHECK(passes == (pipeline == "URP" ? 4 : 3));
            CHECK(matches(shader, "pragma target 3.5") == passes);
            CHECK(matches(shader, "multi_compile_instancing") == (name == "Model1_1" ? passes : 0));
            write_text(folder / "pass.hlsl", fmt::format("{}#include \"{}.hlsl\"\n#include \"Light{}.hlsl\"\n",
                                                         read_text(stub_file("stand_in.hlsl")), name, pipeline));
            for (const std::string entry : {"shadow_vert", "shadow_frag", "depth_frag", "normals_frag"}) {
                const std::string code = use_tool(
                    folder, {"glslangValidator", "-D", "-V", "-H", "--hlsl-dx9-compatible", "-S",
                             entry.substr(entry.size() - 4), "-e", entry, "--auto-map-bindings", "--auto-map-locations",
                             "-DTERRABAKE_SHADOWS", "-DUNITY_UV_STARTS_AT_TOP=1", "pass.hlsl"});
                CHECK_MESSAGE((code.find(" Kill\n") != std::string::npos) == entry.ends_with("frag"), entry);
            }
        }
    }
}

TEST_CASE("Unity's shaders keep to ShaderLab's order, URP's passes and the interpolators of target 3.0") {
    const Stage stage;
    // Between them, the most varyings that each material can have. Vertex weights allow four layers.
    for (const auto& [layers, flags] :
         {std::pair{8, "--lighting baked-vertex --splat a.png --splat b.png --bake ridges"},
          {8, "--flat-shading --splat a.png --splat b.png --bake ridges --water-flow --lava-flow"},
          {8, "--lighting engine --flat-shading --splat a.png --splat b.png --bake ridges --shader-hook hook.glsl"},
          {4, "--vertex-weights --bake ridges --water-flow"}}) {
        std::string mix;
        for (int layer = 0; layer < layers; ++layer) {
            mix += fmt::format("--layer {}.png --tile-size {} ", layer, 5 + layer);
        }
        mix += flags;
        stage.bake("all", mix +
                              " --engine unity --water-level 15 --lava-level 13 --grass-density 1 --props "
                              "terrain,flame,clouds --water-highlights 1 --lava-highlights 1 --lava-rim 1 --actors 2 "
                              "--fog 90 --fog-noise 1 --cloud-shadows 1 --rim 1 --gradient 102030,405060 --stochastic");
        const fs::path folder = stage.folder_of("all") / "shaders/unity";
        for (const std::string name : {"Terrain", "Water", "Lava", "Grass", "Flame", "Clouds", "Prop"}) {
            INFO(name, ' ', mix);
            // Under Unity's light, target 3.5 has five more, which that light takes.
            const std::string code = read_text(folder / (name + ".hlsl"));
            const std::ptrdiff_t interpolators =
                matches(code.substr(0, code.find("struct SurfaceVaryings")), R"(v_packed\d+ : TEXCOORD)");
            CHECK(interpolators >= 1);
            CHECK(interpolators <= 10);
            const std::string urp = read_text(folder / (name + "URP.shader"));
            CHECK(matches(urp, R"(SubShader \{\s+PackageRequirements)") == 1);
            // Of the whole SubShader; the lightmapper's pass has its own.
            CHECK(matches(urp, R"(Cull Off\s+Tags)") == (name == "Terrain" || name == "Prop" ? 0 : 1));
            CHECK(matches(urp, R"("LightMode" = "DepthNormalsOnly"[^}]*\}[^}]*normals_vert[^}]*normals_frag)") == 1);
        }
    }
}

} // namespace terrabake::tests
