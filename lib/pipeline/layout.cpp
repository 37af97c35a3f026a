#include "pipeline/layout.hpp"

namespace terrabake {
namespace {

std::string ending(int level) {
    return level == 0 ? ".glb" : "_lod" + std::to_string(level) + ".glb";
}

} // namespace

std::string level_file(int level) {
    return "terrain" + ending(level);
}

std::string mesh_file(const BuildSettings& settings, ChunkId id, int level) {
    return settings.split ? "chunks/" + chunk_name(id) + ending(level) : level_file(level);
}

std::vector<std::string> mesh_files(const BuildSettings& settings, const ChunkGrid& grid) {
    std::vector<std::string> files;
    for (int level = 0; level < settings.lods; ++level) {
        for (int index = 0; index < (settings.split ? chunk_count(grid) : 1); ++index) {
            if (!settings.split || !grid.all_hole[index]) {
                files.push_back(mesh_file(settings, chunk_at(grid, index), level));
            }
        }
    }
    return files;
}

std::vector<std::string> output_files(const BuildSettings& settings, const ChunkGrid& grid, const Material& material,
                                      const ShaderBody& body) {
    std::vector<std::string> files = mesh_files(settings, grid);
    for (const BundleFile& file : make_bundle(settings, material, body, {files})) {
        files.push_back(file.name);
    }
    std::ranges::transform(material.textures, std::back_inserter(files), file_of);
    if (settings.split && !material.layers.empty()) {
        files.emplace_back(viewer_file);
    }
    files.insert(files.end(), {manifest_file, report_file, ledger_file});
    std::ranges::sort(files);
    return files;
}

} // namespace terrabake
