#include "manifest/files.hpp"

#include "base/fail.hpp"
#include "base/zipped_map.hpp"
#include "manifest/layout.hpp"

namespace terrabake {
namespace {

std::uint64_t hash_of_name(const std::string& name) {
    return digest_of(bytes_of(name))[0];
}

} // namespace

OutputFiles open_output(const std::filesystem::path& folder, const Manifest& manifest) {
    OutputFiles files{folder};
    std::ranges::copy_if(manifest.files, std::back_inserter(files.archives), is_game_archive);
    for (int archive = 0; archive < std::ssize(files.archives); ++archive) {
        try {
            for (const auto& [name, range] : read_archive_index(folder / files.archives[archive])) {
                files.entries.push_back({hash_of_name(name), range, archive});
            }
        } catch (const Error& error) {
            files.damage = files.damage.empty() ? error.what() : files.damage;
        }
    }
    std::ranges::stable_sort(files.entries, {}, &OutputFiles::Entry::name_hash);
    return files;
}

const OutputFiles::Entry* find_entry(const OutputFiles& files, const std::string& name) {
    if (files.entries.empty()) {
        return nullptr;
    }
    const std::uint64_t hash = hash_of_name(name);
    const auto entry = std::ranges::lower_bound(files.entries, hash, {}, &OutputFiles::Entry::name_hash);
    return entry != files.entries.end() && entry->name_hash == hash ? &*entry : nullptr;
}

std::string holder_of(const OutputFiles& files, const std::string& name) {
    if (const OutputFiles::Entry* entry = find_entry(files, name)) {
        return files.archives[entry->archive];
    }
    if (!files.damage.empty() && !is_present(files.folder / name)) {
        bad_input("{}", files.damage);
    }
    if (!files.archives.empty() && name.starts_with(tile_folder)) {
        bad_input("no archive in {} holds {}, so one of them is from another build; build again",
                  (files.folder / archive_folder).string(), name);
    }
    return name;
}

double stored_bytes(const OutputFiles& files, const std::string& name) {
    const OutputFiles::Entry* entry = find_entry(files, name);
    return entry != nullptr ? entry->range.stored_bytes : file_bytes(files.folder / name);
}

ScatterBlocks read_scatter_blocks(const OutputFiles& files, const Manifest::Scatter& entry) {
    ScatterBlocks blocks;
    for (const Manifest::ScatterBlock& block : entry.blocks) {
        try {
            blocks[block.place] = read_block(read_output(files, block.file), entry.scale);
        } catch (const std::exception&) {
            blocks.erase(block.place);
        }
    }
    return blocks;
}

Bytes read_output(const OutputFiles& files, const std::string& name) {
    const std::filesystem::path holder = files.folder / holder_of(files, name);
    const OutputFiles::Entry* entry = find_entry(files, name);
    return entry != nullptr ? read_archive_entry(holder, entry->range) : read_file(holder);
}

Image8 read_output_map(const OutputFiles& files, const std::string& name) {
    return unzip_map(files.folder / name, bytes_of(read_output(files, name)));
}

std::vector<Part> read_meshes(const OutputFiles& files, const std::string& name, Shading shading, Skirts skirts) {
    return name.starts_with(tile_folder)
               ? read_tile_scene(files.folder / name, bytes_of(read_output(files, name)), shading, skirts)
               : read_scene(files.folder / name, shading, skirts);
}

void read_meshes_in_batches(const OutputFiles& files, const std::string& name, const PartTaker& take) {
    name.starts_with(tile_folder) ? take(read_meshes(files, name)) : read_scene_in_batches(files.folder / name, take);
}

} // namespace terrabake
