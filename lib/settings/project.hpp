#pragma once

// Project files. docs/projects.md describes them; a change that is more than a new key needs a new version.

#include "settings/option.hpp"

namespace terrabake {

constexpr int project_version = 1;

[[nodiscard]] bool is_project(const std::filesystem::path& file);

/// With its paths taken from the file's folder. Throws a bad-input error that names the file and the line.
[[nodiscard]] BuildSettings read_project(const std::filesystem::path& file);

/// A key of a project file or, without a key, the heading of one table of a list.
struct KeyLine {
    std::string section;
    std::size_t table = 0;
    std::string key;
    std::size_t line = 0;
    std::string value{}; ///< as its flag would have it, or the first of those
    std::string file{};  ///< the same, if it is a path
};

/// As far as the file can be read.
[[nodiscard]] std::vector<KeyLine> key_lines(const std::filesystem::path& file);

/// With its brackets.
[[nodiscard]] std::string header_of(Text section);

/// In quotes.
[[nodiscard]] std::string toml_string(Text text);

} // namespace terrabake
