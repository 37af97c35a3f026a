#pragma once

// A Unity project whose scripts Mono compiles and runs against the stubs in this folder.

#include "../stage.hpp"

#include <nlohmann/json.hpp>

namespace terrabake::tests {

using ToolArguments = std::vector<std::string>;

[[nodiscard]] Outcome try_tool(const fs::path& folder, ToolArguments arguments, const ToolArguments& more = {});

/// What it printed. It must succeed.
std::string use_tool(const fs::path& folder, const ToolArguments& arguments, const ToolArguments& more = {});

[[nodiscard]] std::string stub_file(const char* name);

/// Into UnityEngine.dll and UnityEditor.dll.
void compile_stubs(const fs::path& project);

/// Each assembly sees those before it. A player has no UnityEditor. The editor's project has the package for meshopt.
void compile_project(const fs::path& project, bool editor);

/// Compiles the bake's scripts and the program that plays them into Play.exe, unless the project has them already.
void compile_player(const fs::path& project, const fs::path& folder, const std::string& program);

/// As such a program takes it.
[[nodiscard]] std::string place_text(const Double3& at_m);

/// What it prints, by each line's first word.
using Printed = std::map<std::string, std::vector<std::string>>;

/// A block starts at each line "camera".
[[nodiscard]] std::vector<Printed> printed_blocks(const std::string& text);

[[nodiscard]] std::vector<double> numbers_in(const std::string& line);

/// A bake's shaders/unity/terrabake.json.
[[nodiscard]] nlohmann::json bake_json(const fs::path& folder);

} // namespace terrabake::tests
