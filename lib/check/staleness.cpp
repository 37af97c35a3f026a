#include "check/staleness.hpp"

#include "base/parallel.hpp"
#include "gltf/scene.hpp"
#include "manifest/layout.hpp"
#include "precision/checksum.hpp"
#include "settings/features.hpp"
#include "settings/project.hpp"

namespace terrabake {
namespace fs = std::filesystem;
namespace {

constexpr const char* unreadable_digest = "?";

void add_stale(CheckReport& report, const std::string& subject, const std::string& cause) {
    report.failures.push_back({"stale", subject, 0, {}, 1, 0, "the output is stale: " + cause, "build again"});
}

struct FileState {
    const char* fault = nullptr;
    bool edited = false;
};

bool is_as_built(const fs::path& path, const Manifest::Tile& tile) {
    const std::vector<Part> parts = read_scene(path, Shading::skip, Skirts::keep);
    const std::vector<Double3> world_m = to_world_m(parts[0], parts[0].positions);
    return parts.size() == 1 && checksum_text(checksum_of(world_m, parts[0].indices)) == tile.checksum;
}

/// `tile` is the one that the file holds, or null.
FileState state_of(const fs::path& folder, const Manifest& manifest, const std::string& name,
                   const Manifest::Tile* tile) try {
    const fs::path path = folder / name;
    const std::string extension = extension_of(name);
    if (std::error_code absent; !fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) {
        return {fs::exists(path, absent) ? "is empty" : "is missing"};
    }
    // Meshes and grass are judged by what they hold, since tools may save the same triangles in other bytes.
    if (name == tuft_file) {
        std::ignore = read_scene(path);
    }
    if (tile != nullptr) {
        return {is_as_built(path, *tile) ? nullptr : "is not the tile that the build wrote"};
    }
    const auto checksum = manifest.checksums.find(name);
    const bool known = checksum != manifest.checksums.end();
    const bool is_for_scripts =
        name.starts_with("layers/") || name.starts_with("grass/") || name.starts_with("scatter/");
    if ((!is_for_scripts && (extension == ".glb" || extension == ".bytes")) ||
        (known && has_checksum(path, checksum->second))) {
        return {};
    }
    if (is_for_scripts && extension != ".import") {
        return {name.starts_with("grass/") ? "is not the grass that the build wrote" : "is not what the build wrote"};
    }
    const std::vector<Manifest::Texture>& textures = manifest.materials[0].textures;
    if (const auto texture = std::ranges::find(textures, name, &Manifest::Texture::file); texture != textures.end()) {
        const Image16 image = read_texture(path);
        return {known || texture->size != std::array{image.width, image.height}
                    ? "is not the texture that the build wrote"
                    : nullptr};
    }
    if (extension == ".ktx2" || (extension == ".png" && name.starts_with(tile_folder))) {
        return {"is not the texture that the build wrote"};
    }
    if (extension == ".json" && (name == tileset_file || name.starts_with(tile_folder))) {
        return {"is not the tileset that the build wrote"};
    }
    // Godot rewrites its own kinds of file as it pleases.
    const bool is_godots = extension == ".import" || extension == ".tres" || extension == ".tscn";
    return {has_conflict_markers(path) ? "has a merge's conflict markers" : nullptr, known && !is_godots};
} catch (const Error&) {
    return {"is damaged"};
}

std::string shown(const Flags& flags, Text flag) {
    return flags.contains(flag) ? fmt::format("{}", fmt::join(flags.at(flag), " ")) : "the default";
}

} // namespace

void check_files(const fs::path& folder, const Manifest& manifest, CheckReport& report) {
    std::vector<std::string> names = manifest.files;
    // A game needs neither the cache nor the report.
    std::erase_if(names, [](Text name) { return name == ledger_file || name == report_file || name == manifest_file; });
    std::vector<FileState> states(names.size());
    std::map<std::string, const Manifest::Tile*> tiles;
    for (const Manifest::Tile& tile : manifest.tiles) {
        tiles[tile.file] = &tile;
    }
    parallel_for(static_cast<int>(names.size()), [&](int i) {
        states[i] = state_of(folder, manifest, names[i], tiles.contains(names[i]) ? tiles.at(names[i]) : nullptr);
    });
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (states[i].fault != nullptr) {
            add_stale(report, names[i], fmt::format("{} {}", names[i], states[i].fault));
        } else if (states[i].edited) {
            report.warnings.push_back(names[i] + " has been edited; the figures are for the file that the build wrote");
        }
    }
}

void check_georeferencing(const HeightmapInfo& now, const std::optional<Double2>& stated_size_m,
                          const Manifest& manifest, CheckReport& report) {
    const auto differ = [](const std::optional<Double2>& a, const std::optional<Double2>& b, double share) {
        return a && b && std::hypot((*a)[0] - (*b)[0], (*a)[1] - (*b)[1]) > share * std::hypot((*b)[0], (*b)[1]);
    };
    const HeightmapInfo& built = manifest.heightmap;
    const bool size_was_stated = manifest.built_from && !manifest.built_from->settings.contains("--size");
    if (size_was_stated && differ(stated_size_m, manifest.settings.size_m, 1e-5)) {
        add_stale(report, "the terrain",
                  fmt::format("it is {:.7g} x {:.7g} m, and the heightmap is now {:.7g} x {:.7g} m",
                              manifest.settings.size_m[0], manifest.settings.size_m[1], (*stated_size_m)[0],
                              (*stated_size_m)[1]));
    } else if (differ(now.origin, built.origin, 1e-9) ||
               (built.origin && now.format == built.format && now.crs != built.crs)) {
        add_stale(report, "the terrain", "the heightmap's place or coordinate system has changed since the build");
    }
}

BuildSettings settings_as_built(const fs::path& project, const Provenance& provenance) {
    BuildSettings settings = read_project(project);
    try {
        apply_flags(with_paths(provenance.overrides,
                               [&](const fs::path& way) { return (project.parent_path() / way).string(); }),
                    settings);
    } catch (const Error&) {
        // They fitted the project as it was, so the comparison will find what has changed.
    }
    return settings;
}

void check_provenance(const BuildSettings& settings, const Provenance& provenance, CheckReport& report) {
    const Flags paths = flags_of(settings);
    const Flags now = recorded_settings(settings, [&](const fs::path& file) -> std::string {
        if (std::error_code absent; !fs::exists(file, absent)) {
            return unreadable_digest;
        }
        if (std::ranges::count(model_files(settings), file) > 0) {
            return model_checksum(file);
        }
        return file == settings.shading.hook ? checksum_text(digest_of(bytes_of(read_text_file(file))))
                                             : image_checksum(read_texture(file));
    });
    Flags all = now;
    all.insert(provenance.settings.begin(), provenance.settings.end());
    for (const auto& [flag, texts] : all) {
        const Texts built = provenance.settings.contains(flag) ? provenance.settings.at(flag) : Texts();
        const bool names_files = with_paths({{flag, {""}}}, [](const fs::path&) {
                                     return unreadable_digest;
                                 }).at(flag)[0] == unreadable_digest;
        if (!names_files) {
            if (!now.contains(flag) || texts != built) {
                add_stale(report, "the terrain",
                          fmt::format("it was built with {} {}, and the project has {}", flag,
                                      shown(provenance.settings, flag), shown(now, flag)));
            }
        } else if (!now.contains(flag) || texts.size() != built.size()) {
            add_stale(report, "the terrain",
                      fmt::format("it was built with {} of {}, and the project has {}", built.size(), flag,
                                  now.contains(flag) ? texts.size() : 0));
        } else {
            for (std::size_t i = 0; i < texts.size(); ++i) {
                Text file = paths.at(flag)[i];
                // A machine that only checks need not have the artists' files.
                if (texts[i] == unreadable_digest) {
                    report.warnings.push_back(
                        fmt::format("{} {} is not here, so a change to it would go unseen", flag, file));
                } else if (texts[i] != built[i]) {
                    add_stale(report, "the terrain", fmt::format("{} {} has changed since the build", flag, file));
                }
            }
        }
    }
}

} // namespace terrabake
