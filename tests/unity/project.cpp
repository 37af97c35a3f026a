#include "project.hpp"

#include <sstream>

namespace terrabake::tests {
namespace {

/// The compiler's arguments for each assembly, by Unity's rules: the nearest .asmdef, or .asmref that names one, takes
/// a script, and otherwise a folder named Editor decides. A folder that ends in a tilde is not seen.
std::map<std::string, ToolArguments> assemblies_of(const fs::path& project) {
    const Snapshot files = snapshot(project / "Assets");
    std::map<std::string, ToolArguments> assemblies;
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
                REQUIRE(
                    assemblies.emplace(name, ToolArguments(options ? 1 : 0, "@Assets/" + folder + "csc.rsp")).second);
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

} // namespace

Outcome try_tool(const fs::path& folder, ToolArguments arguments, const ToolArguments& more) {
    arguments.insert(arguments.begin(), "/usr/bin/env");
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_process({arguments, folder});
}

std::string use_tool(const fs::path& folder, const ToolArguments& arguments, const ToolArguments& more) {
    const Outcome outcome = try_tool(folder, arguments, more);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
    return outcome.out;
}

void compile_project(const fs::path& project, bool editor) {
    const auto assemblies = assemblies_of(project);
    ToolArguments mcs{"mcs", "-target:library", "-warnaserror", "-r:UnityEngine.dll"};
    if (editor) {
        mcs.insert(mcs.end(), {"-define:UNITY_EDITOR", "-define:TERRABAKE_MESHOPT", "-r:UnityEditor.dll"});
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
    use_tool(project, {"mcs", "-target:library", "-out:UnityEngine.dll", stubs + "UnityEngine.cs", stubs + "Mesh.cs",
                       stubs + "Networking.cs", stubs + "Meshopt.cs", stubs + "JsonReader.cs"});
    use_tool(project,
             {"mcs", "-target:library", "-out:UnityEditor.dll", "-r:UnityEngine.dll", stubs + "UnityEditor.cs"});
}

void compile_player(const fs::path& project, const fs::path& folder, const std::string& program) {
    if (fs::exists(project / "Assets/TerrabakeScripts")) {
        return;
    }
    fs::copy(folder / "shaders/unity/Scripts~", project / "Assets/TerrabakeScripts", fs::copy_options::recursive);
    compile_stubs(project);
    compile_project(project, true);
    use_tool(project, {"mcs", "-out:Play.exe", "-r:UnityEngine.dll", "-r:UnityEditor.dll", "-r:Terrabake.dll",
                       stub_file(program.c_str()), stub_file("Project.cs"), stub_file("Importer.cs")});
}

std::string place_text(const Double3& at_m) {
    return fmt::format("{},{},{}", at_m[0], at_m[1], at_m[2]);
}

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

nlohmann::json bake_json(const fs::path& folder) {
    return nlohmann::json::parse(read_text(folder / "shaders/unity/terrabake.json"));
}

} // namespace terrabake::tests
