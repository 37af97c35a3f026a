#pragma once

// What roads, rivers and pads share among their settings.

#include "terrabake/landscape.hpp"

namespace terrabake {

enum class PathKind { road, river, pad };

inline constexpr auto path_kinds = std::to_array({PathKind::road, PathKind::river, PathKind::pad});
/// Also those of their tables in a project file.
inline constexpr auto path_kind_names = std::to_array({"road", "river", "pad"});

[[nodiscard]] inline const char* name_of(PathKind kind) {
    return path_kind_names[static_cast<std::size_t>(kind)];
}

/// `landscape` may be const.
[[nodiscard]] auto& paths_in(auto& landscape, PathKind kind) {
    return kind == PathKind::road ? landscape.roads : kind == PathKind::river ? landscape.rivers : landscape.pads;
}

/// Those of one member of every table, where it is given.
[[nodiscard]] inline std::vector<std::filesystem::path> files_of_paths(const LandscapeSettings& landscape,
                                                                       std::filesystem::path PathSettings::*member) {
    std::vector<std::filesystem::path> files;
    for (const PathKind kind : path_kinds) {
        for (const PathSettings& path : paths_in(landscape, kind)) {
            files.insert(files.end(), (path.*member).empty() ? 0 : 1, path.*member);
        }
    }
    return files;
}

/// Of the table of that index, if it has a texture. Its texture has the same name.
[[nodiscard]] inline std::string road_material(int table) {
    return "road" + std::to_string(table + 1);
}

[[nodiscard]] inline bool is_road_material(std::string_view name) {
    return name.starts_with("road");
}

} // namespace terrabake
