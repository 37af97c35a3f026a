#include "manifest/lists.hpp"

#include "manifest/json_text.hpp"
#include "manifest/keys.hpp"
#include "manifest/layout.hpp"
#include "manifest/tileset.hpp"

#include <deque>

namespace terrabake {
namespace {

/// Of each list in one file, so that an edit changes few of the files.
constexpr std::size_t entries_a_list_file = 1024;

/// An archive of scatter blocks is at least this many chunks wide.
constexpr int chunks_a_scatter_archive = 32;

/// Calls `visit` with the name and the entries of each list that grows with the terrain. The quadtree is not among
/// them, since it follows from the chunks.
void for_each_long_list(auto& manifest, const auto& visit) {
    visit("chunks.json", manifest.chunks);
    visit("tiles.json", manifest.tiles);
    visit("liquids.json", manifest.liquids);
    for (std::size_t model = 0; model < manifest.scatter.size(); ++model) {
        visit(fmt::format("blocks{}.json", model + 1), manifest.scatter[model].blocks);
    }
}

void write_long_lists(const Manifest& manifest, const FileSink& sink) {
    for (std::size_t first = 0; const std::string& file : list_files(manifest)) {
        ArchiveFiles parts;
        for_each_long_list(manifest, [&](const std::string& name, const auto& list) {
            if (first < list.size()) {
                const auto part = std::span(list).subspan(first, std::min(entries_a_list_file, list.size() - first));
                const std::string text = json_text(part);
                parts[name].assign(text.begin(), text.end());
            }
        });
        write_files(parts, file, sink);
        first += entries_a_list_file;
    }
}

void write_scatter_blocks(const Manifest& manifest, std::span<const ScatterBlocks> instances, const FileSink& sink) {
    // By archive, or by file without one, and then by file. A block without instances is null.
    std::map<std::string, std::map<std::string, const std::vector<Instance>*>> by_archive;
    std::deque<ScatterBlocks> far;
    for (int model = 0; const Manifest::Scatter& entry : manifest.scatter) {
        for (int level = 0; level <= entry.rules.far_levels; ++level) {
            const ScatterBlocks& blocks =
                level == 0 ? instances[model] : far.emplace_back(far_blocks(instances[model], level));
            const int columns = blocks_at_level(entry.rules.block_grid[0], level);
            for (int index = 0; index < columns * blocks_at_level(entry.rules.block_grid[1], level); ++index) {
                const std::array block{index % columns, index / columns};
                const std::string file = scatter_block_file(model, level, block);
                by_archive[entry.archive_blocks ? scatter_archive(level, block, *entry.archive_blocks) : file][file] =
                    blocks.contains(block) ? &blocks.at(block) : nullptr;
            }
        }
        ++model;
    }
    for (const auto& [archive, blocks] : by_archive) {
        ArchiveFiles files;
        for (const auto& [file, held] : blocks) {
            files[file] = block_file(held != nullptr ? *held : std::vector<Instance>());
        }
        write_files(files, manifest.settings.archive ? archive : "", sink);
    }
}

} // namespace

std::optional<int> archive_blocks(const Manifest::Settings& settings, double block_m) {
    const auto blocks = static_cast<int>(std::ceil(chunks_a_scatter_archive * settings.chunk_size_m / block_m));
    return settings.archive ? std::optional(blocks) : std::nullopt;
}

void write_lists(const Manifest& manifest, std::span<const ScatterBlocks> instances, const FileSink& sink) {
    if (!manifest.tiles.empty()) {
        write_tileset(manifest, sink);
    }
    write_scatter_blocks(manifest, instances, sink);
    write_long_lists(manifest, sink);
}

std::vector<std::string> list_files(const Manifest& manifest) {
    std::size_t longest = 0;
    for_each_long_list(
        manifest, [&](const std::string& /*name*/, const auto& list) { longest = std::max(longest, list.size()); });
    std::vector<std::string> files;
    while (manifest.settings.archive && files.size() * entries_a_list_file < longest) {
        files.push_back(list_file(static_cast<int>(files.size())));
    }
    return files;
}

void read_list_file(const std::filesystem::path& path, Manifest& manifest) {
    const ArchiveFiles parts = read_archive(path);
    for_each_long_list(manifest, [&](const std::string& name, auto& list) {
        if (parts.contains(name)) {
            for (const nlohmann::json& entry : nlohmann::json::parse(parts.at(name))) {
                JsonReader::read(entry, list.emplace_back());
            }
        }
    });
}

} // namespace terrabake
