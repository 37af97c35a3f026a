// How Unity's scripts set a project up, as far as that can be tried without Unity.

#include "unity/project.hpp"

#include <sstream>

namespace terrabake::tests {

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
    const auto session = [&](const ToolArguments& steps) {
        std::string told;
        std::istringstream lines(use_tool(project, {"mono", "Session.exe"}, steps));
        for (std::string line; std::getline(lines, line);) {
            told += line.starts_with("step ")                           ? line.substr(5) + ' '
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
          "load tick MAKES urp tick MAKES tick load tick MAKES tick ");
    CHECK(session({"load", "play", "urp", "tick"}) == "load play urp tick ");

    nlohmann::json old = bake_json(project / "Assets/hill");
    old["scripts_version"] = 3;
    write_text(project / "Assets/hill/shaders/unity/terrabake.json", old.dump());
    CHECK(session({"load", "tick", "build"}) == "load tick REFUSES build FAILS ");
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

} // namespace terrabake::tests
