#pragma once

// Reads an output's files by the names that they have in an open one, whether or not an archive holds them.

#include "gltf/scene.hpp"
#include "manifest/archive.hpp"
#include "manifest/manifest.hpp"

namespace terrabake {

struct OutputFiles {
    /// A large world has some hundred thousand, so each is known only by the hash of its name.
    struct Entry {
        std::uint64_t name_hash = 0;
        ArchiveEntry range{};
        int archive = 0;
    };
    std::filesystem::path folder;
    std::vector<std::string> archives{};
    std::vector<Entry> entries{}; ///< by that hash
    std::string damage{};         ///< the error for the first archive whose index cannot be read
};

/// Reads the index of each archive that the manifest lists. One that is damaged fails only those who need it.
[[nodiscard]] OutputFiles open_output(const std::filesystem::path& folder, const Manifest& manifest);

/// Null for a file that is in no archive.
[[nodiscard]] const OutputFiles::Entry* find_entry(const OutputFiles& files, const std::string& name);

/// Its archive, or else the file itself. Throws a bad-input error if it may be in a damaged archive.
[[nodiscard]] std::string holder_of(const OutputFiles& files, const std::string& name);

/// As it lies on the disk, and is fetched; 0 if it is missing.
[[nodiscard]] double stored_bytes(const OutputFiles& files, const std::string& name);

/// Those of the finest level, without any that is missing or damaged, which is for `check` to find stale.
[[nodiscard]] ScatterBlocks read_scatter_blocks(const OutputFiles& files, const Manifest::Scatter& entry);

// These throw a bad-input error for a file that is missing or damaged.

[[nodiscard]] Bytes read_output(const OutputFiles& files, const std::string& name);

/// A layer map's block, or a cover of grass.
[[nodiscard]] Image8 read_output_map(const OutputFiles& files, const std::string& name);

/// The meshes of any of its glTF files. A tile's sheets are those whose `node` is not 0.
[[nodiscard]] std::vector<Part> read_meshes(const OutputFiles& files, const std::string& name,
                                            Shading shading = Shading::skip, Skirts skirts = Skirts::drop);

/// The same a few hundred at a time, for a file that may hold the whole terrain.
void read_meshes_in_batches(const OutputFiles& files, const std::string& name, const PartTaker& take);

} // namespace terrabake
