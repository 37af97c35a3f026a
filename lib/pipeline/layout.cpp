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

std::string chunk_file(ChunkId id, int level) {
    return "chunks/" + chunk_name(id) + ending(level);
}

std::vector<std::string> output_files(const BuildSettings& settings, const ChunkGrid& grid) {
    std::vector<std::string> files{manifest_file, report_file, gles_vertex_file, gles_fragment_file};
    if (!settings.layers.empty()) {
        files.insert(files.end(), {layers_file, splat_file});
    }
    for (int level = 0; level < settings.lods; ++level) {
        for (int index = 0; index < (settings.split ? chunk_count(grid) : 1); ++index) {
            if (!settings.split || !grid.all_hole[index]) {
                files.push_back(settings.split ? chunk_file(chunk_at(grid, index), level) : level_file(level));
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

} // namespace terrabake
