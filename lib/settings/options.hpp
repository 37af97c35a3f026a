#pragma once

// Every setting of a build, declared once with its default, its range and its part in a rebuild. The flags, the project
// file's keys, the help, the manual page, the shell completions and docs/settings.md are all made from this.

#include "settings/option.hpp"
#include "settings/paths.hpp"

namespace terrabake {

/// The tables that a project file has once for each item of a list. The flag of that name starts an item.
constexpr const char* layer_section = "layer";
constexpr const char* scatter_section = "scatter";

[[nodiscard]] inline bool is_path_section(Text section) {
    return std::ranges::count(path_kind_names, section) > 0;
}

[[nodiscard]] inline bool is_list_section(Text section) {
    return section == layer_section || section == scatter_section || is_path_section(section);
}

[[nodiscard]] inline std::string item_name(Text section) {
    return section == scatter_section ? "model" : section;
}

[[nodiscard]] std::size_t item_count(const BuildSettings& settings, Text section);
void resize_list(BuildSettings& settings, Text section, std::size_t items);

/// Each option sets its part of `settings`. Those of a list come once for each of its items.
void for_each_option(BuildSettings& settings, const std::function<void(const Option&)>& visit);

/// For reading about them and their defaults. None may be set.
[[nodiscard]] const std::vector<Option>& all_options();

/// By its flag. `item` counts only for the options of a list.
void set_option(BuildSettings& settings, Text flag, const Texts& texts, std::size_t item = 0);

/// With every default that is a plain value filled in. The stages of a build take only such settings.
[[nodiscard]] BuildSettings resolved(BuildSettings settings);

} // namespace terrabake
