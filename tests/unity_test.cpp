// Unity's scripts and ShaderLab, as far as they can be tried without Unity.

#include "scattered.hpp"
#include "stage.hpp"
#include "tile_choice.hpp"

#include "sample/sample.hpp"
#include "unity/stand_in.hpp"

#include <nlohmann/json.hpp>

#include <numbers>
#include <regex>
#include <sstream>

namespace terrabake::tests {
namespace {

using Arguments = std::vector<std::string>;

Outcome try_tool(const fs::path& folder, Arguments arguments, const Arguments& more = {}) {
    arguments.insert(arguments.begin(), "/usr/bin/env");
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_process({arguments, folder});
}

std::string use_tool(const fs::path& folder, const Arguments& arguments, const Arguments& more = {}) {
    const Outcome outcome = try_tool(folder, arguments, more);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
    return outcome.out;
}

/// The compiler's arguments for each assembly, by Unity's rules: the nearest .asmdef, or .asmref that names one, takes
/// a script, and otherwise a folder named Editor decides. A folder that ends in a tilde is not seen.
std::map<std::string, Arguments> assemblies_of(const fs::path& project) {
    const Snapshot files = snapshot(project / "Assets");
    std::map<std::string, Arguments> assemblies;
    std::map<std::string, std::string> owners;
    for (const std::string ending : {".asmdef", ".asmref", ".cs"}) {
        for (const auto& [file, text] : files) {
            if (!file.ends_with(ending) || file.find("~/") != std::string::npos) {
                continue;
            }
            const std::string folder = file.substr(0, file.rfind('/') + 1);
            if (ending == ".asmdef") {
                const std::string name = owners[folder] = nlohmann::json::parse(text).at("name");
                const bool options = files.contains(folder + "csc.rsp");
                REQUIRE(assemblies.emplace(name, Arguments(options ? 1 : 0, "@Assets/" + folder + "csc.rsp")).second);
            } else if (ending == ".asmref") {
                if (const std::string name = nlohmann::json::parse(text).at("reference"); assemblies.contains(name)) {
                    owners[folder] = name;
                }
            } else {
                std::string name = folder.find("/Editor/") == std::string::npos ? "CSharp" : "CSharpEditor";
                for (const auto& [prefix, owner] : owners) {
                    name = file.starts_with(prefix) ? owner : name;
                }
                assemblies[name].push_back("Assets/" + file);
            }
        }
    }
    return assemblies;
}

/// Each assembly sees those before it. A player has no UnityEditor.
void compile_project(const fs::path& project, bool editor) {
    const auto assemblies = assemblies_of(project);
    Arguments mcs{"mcs", "-target:library", "-warnaserror", "-r:UnityEngine.dll"};
    if (editor) {
        mcs.insert(mcs.end(), {"-define:UNITY_EDITOR", "-r:UnityEditor.dll"});
    }
    for (const std::string name : {"Terrabake", "Terrabake.Editor", "CSharp", "CSharpEditor"}) {
        if (assemblies.contains(name) && (editor || !name.ends_with("Editor"))) {
            mcs.push_back("-out:" + name + ".dll");
            use_tool(project, mcs, assemblies.at(name));
            mcs.back() = "-r:" + name + ".dll";
        }
    }
}

std::string stub_file(const char* name) {
    return std::string(SOURCE_DIR "/tests/unity/") + name;
}

void compile_stubs(const fs::path& project) {
    const std::string stubs = SOURCE_DIR "/tests/unity/";
    use_tool(project,
             {"mcs", "-target:library", "-out:UnityEngine.dll", stubs + "UnityEngine.cs", stubs + "JsonReader.cs"});
    use_tool(project,
             {"mcs", "-target:library", "-out:UnityEditor.dll", "-r:UnityEngine.dll", stubs + "UnityEditor.cs"});
}

/// What tests/unity/Tiles.cs prints, by its first word.
using Printed = std::map<std::string, std::vector<std::string>>;

/// A block starts at each line "camera".
std::vector<Printed> printed_blocks(const std::string& text) {
    std::vector<Printed> blocks(1);
    std::istringstream lines(text);
    for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
        blocks.resize(blocks.size() + (word == "camera" ? 1 : 0));
        blocks.back()[word].push_back(rest.substr(1));
    }
    return blocks;
}

std::vector<double> numbers_in(const std::string& line) {
    std::vector<double> numbers;
    std::istringstream words(line);
    for (std::string word; words >> word;) {
        numbers.push_back(std::stod(word));
    }
    return numbers;
}

void check_roots(const fs::path& folder, const std::vector<std::string>& lines) {
    CHECK(lines.size() > 100);
    std::vector<Double2> places(lines.size());
    std::ranges::transform(lines, places.begin(), [](const std::string& line) {
        return Double2{numbers_in(line)[0], numbers_in(line)[2]};
    });
    int wrong = 0;
    for (std::size_t i = 0; const GroundSample& under : sample_output(folder, places).samples) {
        wrong += std::abs(numbers_in(lines[i++])[1] - under.height_m) > 0.02 || under.water_depth_m > 0 ? 1 : 0;
    }
    CHECK(wrong == 0);
}

/// Each line has a foot, an up and an x axis.
void check_instances(const std::vector<Standing>& all, const std::vector<std::string>& lines) {
    CHECK(lines.size() > 10);
    for (const std::string& line : lines) {
        const std::vector<double> at = numbers_in(line);
        const auto away_m = [&](const Standing& each) { return distance_m(each.at_m, {at[0], at[1], at[2]}); };
        const Standing& own = *std::ranges::min_element(all, {}, away_m);
        const double turn = own.turn_degrees / degrees_per_radian;
        CHECK(away_m(own) < 0.001);
        CHECK(distance_m({at[3] / own.scale, at[4] / own.scale, at[5] / own.scale}, own.up) < 0.001);
        CHECK(distance_m({at[6] / own.scale, at[7] / own.scale, at[8] / own.scale},
                         {std::cos(turn), 0, -std::sin(turn)}) < 0.12);
    }
}

std::size_t ground_vertices(const fs::path& tile) {
    const std::string key = "\"ground_vertices\":";
    const std::string bytes = read_text(tile);
    return std::stoul(bytes.substr(bytes.find(key) + key.size(), 12));
}

/// Each line has a vertex of a child as the shader would leave it, and how far it rose.
void check_on_parent(const std::vector<std::string>& vertices, const ChunkMesh& parent, std::size_t skirt_vertices) {
    std::size_t below = 0;
    double most_rise_m = 0;
    for (const std::string& line : vertices) {
        double x_m = 0;
        double y_m = 0;
        double z_m = 0;
        double rise_m = 0;
        std::istringstream(line) >> x_m >> y_m >> z_m >> rise_m;
        const bool is_on = std::abs(y_m - mesh_height_m(std::span(&parent, 1), x_m, z_m).value()) < 1e-3;
        CHECK((is_on || rise_m == 0));
        below += is_on ? 0 : 1;
        most_rise_m = std::max(most_rise_m, std::abs(rise_m));
    }
    CHECK(below == skirt_vertices);
    CHECK(most_rise_m > 0.1);
}

nlohmann::json bake_json(const fs::path& folder) {
    return nlohmann::json::parse(read_text(folder / "shaders/unity/terrabake.json"));
}

std::ptrdiff_t matches(const std::string& text, const char* pattern) {
    const std::regex regex(pattern);
    return std::distance(std::sregex_iterator(text.begin(), text.end(), regex), std::sregex_iterator());
}

} // namespace

TEST_CASE("Unity's scripts compile and install themselves, for several bakes and a copied folder") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    const std::string stubs = SOURCE_DIR "/tests/unity/";
    const std::string shore =
        layer_flags(2) +
        " --engine unity --water-level 15 --grass-density 1 --actors 2 --lods 2 --grass-placement baked";
    stage.bake("near", shore + " --fog 100");
    stage.bake("far", shore + " --fog 900");
    stage.bake("bare", "--engine unity --collision");
    stage.bake("pond", "--engine unity --water-level 9");
    CHECK(bake_json(stage.folder_of("near")).at("stamp") != bake_json(stage.folder_of("far")).at("stamp"));
    fs::rename(project / "art", project / "Assets");
    const Snapshot baked = snapshot(project / "Assets/near");
    // A game that names a bake's own class must not keep the installer from running.
    const std::string landscape = bake_json(project / "Assets/pond").at("landscape_class");
    write_text(project / "Assets/Game.cs",
               fmt::format("using {}; class Game : UnityEngine.MonoBehaviour {{ void Update() => "
                           "GetComponent<TerrainLandscape>().SetActors(new UnityEngine.Vector3[2]); }}",
                           landscape.substr(0, landscape.rfind('.'))));
    compile_stubs(project);
    use_tool(project, {"mcs", "-out:Editor.exe", "-r:UnityEditor.dll", stubs + "Editor.cs"});

    compile_project(project, true);
    use_tool(project, {"mono", "Editor.exe", "CSharpEditor.dll"});
    CHECK((snapshot(project / "Assets/TerrabakeScripts") == snapshot(project / "Assets/near/shaders/unity/Scripts~")));
    CHECK((snapshot(project / "Assets/near") == baked));

    fs::copy(project / "Assets/near", project / "Assets/copy", fs::copy_options::recursive);
    compile_project(project, true);
    // The stubs can import nothing, so each terrain fails, which the batch must count and pass on.
    const Outcome batch = try_tool(project, {"mono", "Editor.exe", "Terrabake.Editor.dll", "Terrabake.Batch.SetUp"});
    CHECK(batch.status == 1);
    CHECK_MESSAGE(batch.err.find("5 of 5 terrains could not be set up") != std::string::npos, batch.err);

    compile_project(project, false);
    use_tool(project, {"mcs", "-out:Player.exe", "-r:UnityEngine.dll", "-r:Terrabake.dll", stubs + "Player.cs"});
    CHECK(use_tool(project, {"mono", "Player.exe"}) == "sizes 50 8\nsizes 400 8\nsizes 100 8\n"
                                                       "palette 4 16\npalette 7 4\npalette 8 0\n"
                                                       "sun 2 3 -1 1\nsun 0 4 0 4\n");
}

TEST_CASE("Unity follows a change of pipeline, waits for the end of Play mode, and refuses a bake that is too old") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    stage.bake("hill", "--engine unity");
    fs::rename(project / "art", project / "Assets");
    fs::copy(project / "Assets/hill/shaders/unity/Scripts~", project / "Assets/TerrabakeScripts",
             fs::copy_options::recursive);
    compile_stubs(project);
    compile_project(project, true);
    use_tool(project, {"mcs", "-out:Session.exe", "-r:UnityEngine.dll", "-r:UnityEditor.dll", stub_file("Session.cs")});
    // The stubs can import nothing, so each try at making the prefab logs an error.
    const auto session = [&](const Arguments& steps) {
        std::string told;
        std::istringstream lines(use_tool(project, {"mono", "Session.exe"}, steps));
        for (std::string line; std::getline(lines, line);) {
            told += line.starts_with("step ")                           ? line.substr(5) + ' '
                    : line == "reload"                                  ? "RELOADS "
                    : line.starts_with("failed terrabake: Assets/hill") ? "FAILS "
                    : line.ends_with("scripts; bake it again.")         ? "REFUSES "
                    : line.starts_with("terrabake:")                    ? "MAKES "
                                                                        : "";
        }
        return told;
    };
    CHECK(session({"play", "load", "tick", "stop", "tick", "tick", "build"}) ==
          "play load tick stop tick MAKES tick build ");
    CHECK(session({"load", "tick", "urp", "tick", "tick", "load", "tick", "tick"}) ==
          "load tick MAKES urp tick RELOADS tick load tick MAKES tick ");
    CHECK(session({"load", "play", "urp", "tick"}) == "load play urp tick ");

    nlohmann::json old = bake_json(project / "Assets/hill");
    old["scripts_version"] = 3;
    write_text(project / "Assets/hill/shaders/unity/terrabake.json", old.dump());
    CHECK(session({"load", "tick", "build"}) == "load tick REFUSES build FAILS ");
}

TEST_CASE("Unity chooses tiles by the rule, draws each with its material and maps, and morphs them") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    write_png(stage.scratch.path / "wide.png", make_image(2100, 8, [](int x, int) { return Texel{x % 256, 99, 0}; }));
    const Outcome outcome = run(stage.scratch.path, "build map.raw --raw-size 61x46 --raw-type u16 --byte-order little "
                                                    "--size 120 --height 60 --chunk-size 16 --hlod "
                                                    "--pixel-error 3 --engine unity --collision --splat wide.png "
                                                    "--triplanar --lighting baked-vertex -o project/Assets/world" +
                                                        layer_flags(2));
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const fs::path folder = project / "Assets/world";
    const Manifest manifest = read_manifest(folder);
    fs::copy(folder / "shaders/unity/Scripts~", project / "Assets/TerrabakeScripts", fs::copy_options::recursive);
    compile_stubs(project);
    compile_project(project, true);
    use_tool(project, {"mcs", "-out:Tiles.exe", "-r:UnityEngine.dll", "-r:Terrabake.dll", stub_file("Tiles.cs"),
                       stub_file("Importer.cs")});

    // The last is a hair nearer than where the root gives way.
    const Manifest::Tile& root = manifest.tiles[0];
    const double switch_m = root.geometric_error_m * 360 * std::numbers::sqrt3 / 3;
    const std::vector<Double3> eyes_m{
        {5, 50, 10}, {150, 70, 120}, {60, 140, 45}, {60, root.bounds_m.max[1] + 0.9999 * switch_m, 45}};
    Arguments play{"mono", "Tiles.exe", "Assets/world"};
    for (const Double3& eye_m : eyes_m) {
        play.push_back(fmt::format("{},{},{}", eye_m[0], eye_m[1], eye_m[2]));
    }
    std::vector<Printed> blocks = printed_blocks(use_tool(project, play));
    REQUIRE(blocks.size() == eyes_m.size() + 1);
    std::set<std::string> all;
    for (std::size_t i = 0; i < eyes_m.size(); ++i) {
        std::set<std::string> expected;
        for (const std::string& name : chosen_tiles(manifest, eyes_m[i], 3)) {
            const Manifest::Tile& tile = *std::ranges::find(manifest.tiles, name, &Manifest::Tile::name);
            expected.insert(fmt::format("{} {} {}", name, tile.material.value_or("terrain"),
                                        tile.maps.empty() ? "" : "Assets/world/" + tile.maps.at("u_splat")));
        }
        CHECK((std::set(blocks[i + 1]["draw"].begin(), blocks[i + 1]["draw"].end()) == expected));
        all.merge(expected);
    }
    for (const std::string part : {"tile_0_", "tile_2_", " cliff ", ".png"}) {
        CHECK_MESSAGE(
            std::ranges::any_of(all, [&](const std::string& line) { return line.find(part) != std::string::npos; }),
            part);
    }

    std::size_t skirt_vertices = 0;
    for (const int child : root.children) {
        skirt_vertices += manifest.tiles[child].vertices - ground_vertices(folder / manifest.tiles[child].file);
    }
    CHECK(skirt_vertices > 0);
    check_on_parent(blocks.back()["vertex"], read_chunks(folder / root.file).at(0), skirt_vertices);
    CHECK(blocks.back()["destroy"].size() >= root.children.size());
    for (const char* material : {"terrain", "cliff"}) {
        CHECK(unity_shader(folder, material).vertex.find("u_morph") != std::string::npos);
    }
}

TEST_CASE("Unity answers for the ground, and has models, grass and colliders around the camera") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    const fs::path folder = stage.folder_of("level");
    write_png(stage.scratch.path / "hole.png",
              make_image(12, 9, [](int x, int y) { return Texel{x == 9 && y == 1 ? 255 : 0}; }));
    std::vector<Double2> places{{30, 25}, {98, 17}, {-1, 5}, {50, 50}, {120, 90}};
    for (int i = 0; i < 40; ++i) {
        places.push_back(
            {i % 2 == 0 ? 50 : std::round(1920 * hashed(i, 0, 5)) / 16, std::round(1440 * hashed(i, 1, 5)) / 16});
    }
    Arguments play{"mono", "Level.exe", "art/level"};
    for (const auto& [x_m, z_m] : places) {
        play.push_back(fmt::format("{},{}", x_m, z_m));
    }
    for (const std::string flags : {"--hlod --grass-placement runtime", "--split --grass-placement baked"}) {
        INFO(flags);
        stage.bake(
            "level",
            fmt::format(
                "{} --splat a.png --holes hole.png --water-level 11 --engine unity --collision --collision-distance 10 "
                "--grass-density 1 --grass-distance 40 --scatter {} --scatter-density 0.02 --scatter-spacing 3 "
                "--scatter-tilt 0,5 --scatter-distance 250 --scatter-collision 0.4 {}",
                layer_flags(3), tree_file, flags));
        if (!fs::exists(project / "Assets")) {
            fs::create_directory(project / "Assets");
            fs::copy(folder / "shaders/unity/Scripts~", project / "Assets/TerrabakeScripts",
                     fs::copy_options::recursive);
            compile_stubs(project);
            compile_project(project, true);
            use_tool(project, {"mcs", "-out:Level.exe", "-r:UnityEngine.dll", "-r:Terrabake.dll", stub_file("Level.cs"),
                               stub_file("Importer.cs")});
        }
        Printed printed = printed_blocks(use_tool(project, play))[0];
        const std::vector<GroundSample> right = sample_output(folder, places).samples;
        for (std::size_t i = 0; i < places.size(); ++i) {
            const std::vector<double> answer = numbers_in(printed["answer"].at(i));
            const auto [x, y, z] = right[i].normal;
            CHECK((right[i].found == Found::ground ? std::abs(answer[0] - right[i].height_m) < 0.001
                                                   : std::isnan(answer[0])));
            CHECK(distance_m({answer[1], answer[2], answer[3]}, {x, y, z}) < 0.002);
            CHECK(answer[4] == right[i].layer);
        }
        check_roots(folder, printed["tuft"]);
        const std::vector<Standing> trees = standing_in(folder);
        CHECK(printed["lod0"].size() + printed["lod1"].size() + printed["lod2"].size() == trees.size());
        check_instances(trees, printed["lod0"]);
        // Or its materials would stay those of another pipeline.
        CHECK(printed["import"] == Arguments{"art/level/scatter/model1.glb"});
        CHECK(printed["collider"].size() == 1);
        CHECK(printed["destroy"] == printed["collider"]);
        CHECK(std::ssize(printed["capsule"]) == std::ranges::count_if(trees, [](const Standing& tree) {
                  return tree.at_m[0] < 50 && tree.at_m[2] < 50;
              }));
    }
}

TEST_CASE("Unity's palettes are the manifest's, for ground, water and grass") {
    const Stage stage;
    stage.bake(
        "shore",
        layer_flags(2) +
            " --engine unity --water-level 15 --grass-density 1 --grass-placement baked --palette night=203050,102040");
    const nlohmann::json bake = bake_json(stage.folder_of("shore"));
    CHECK(bake.at("palettes") == nlohmann::json{"default", "night"});
    std::map<std::string, nlohmann::json> nights;
    const nlohmann::json manifest = nlohmann::json::parse(read_text(stage.folder_of("shore") / "manifest.json"));
    for (const nlohmann::json& material : manifest.at("materials")) {
        nights[material.at("name")] = material.at("palettes").at(1);
    }
    const std::map<std::string, nlohmann::json> expected{{"terrain u_tint1", nights.at("terrain").at("tints").at(0)},
                                                         {"terrain u_tint2", nights.at("terrain").at("tints").at(1)},
                                                         {"water u_palette_shift", nights.at("water").at("shift")},
                                                         {"grass u_palette_shift", nights.at("grass").at("shift")}};
    CHECK(bake.at("uniforms").size() == expected.size());
    for (const nlohmann::json& uniform : bake.at("uniforms")) {
        const std::string name =
            uniform.at("material").get<std::string>() + ' ' + uniform.at("name").get<std::string>();
        for (int axis = 0; axis < 3; ++axis) {
            CHECK(uniform.at("values").at(1).at(std::string(1, "xyz"[axis])).get<double>() ==
                  doctest::Approx(expected.at(name).at(axis).get<double>()));
        }
    }
}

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
