#include "engine/godot/unread.hpp"

#include "engine/godot/sources.hpp"
#include "engine/shipping.hpp"
#include "manifest/layout.hpp"

namespace terrabake {

std::optional<std::string> godot_skip_settings(const Manifest& manifest) {
    const std::vector<Engine>& engines = manifest.materials[0].engines;
    // Godot 3 has no such setting, and would write over it.
    if (std::ranges::count(engines, Engine::godot4) == 0 || std::ranges::count(engines, Engine::godot3) > 0) {
        return std::nullopt;
    }
    return expand(godot_sources::unimported_import, {{{"IMPORTER", "skip"}}});
}

void skip_unread_in_godot(Files& files, const Manifest& manifest) {
    const std::optional<std::string> skip = godot_skip_settings(manifest);
    if (!skip) {
        return;
    }
    std::set<std::string> names{manifest_file, report_file};
    for (const auto& [name, checksum] : manifest.checksums) {
        names.insert(name);
    }
    for (const BundleFile& file : files) {
        names.insert(file.name);
    }
    const std::set<std::filesystem::path> loadable{".glb", ".jpg", ".json", ".ktx2", ".png"};
    for (const std::string& name : names) {
        if (name == ignored_viewer_file) {
            files.push_back({"viewer/.gdignore", "This keeps Godot from importing and exporting this folder.\n"});
            continue;
        }
        if (loadable.contains(std::filesystem::path(name).extension()) &&
            shipped_in(Engine::godot4, name, manifest) == Shipped::no) {
            files.push_back({name + ".import", *skip});
        }
    }
}

} // namespace terrabake
