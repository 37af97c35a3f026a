#pragma once

// The files that need the whole terrain, which the last stage of a bake writes: the tileset, the scattered models'
// blocks, and with --archive the manifest's long lists.

#include "manifest/archive.hpp"
#include "manifest/manifest.hpp"

namespace terrabake {

/// Along a side of an archive of scatter blocks; unset without --archive.
[[nodiscard]] std::optional<int> archive_blocks(const Manifest::Settings& settings, double block_m);

/// Gives the sink one file at a time, on the caller's thread. The manifest must be whole, but for what is known only of
/// finished files: `files`, `checksums`, `import_settings`, `built_from` and `camera_places_m`.
void write_lists(const Manifest& manifest, std::span<const ScatterBlocks> instances, const FileSink& sink);

/// The files that hold the long lists of a manifest with --archive.
[[nodiscard]] std::vector<std::string> list_files(const Manifest& manifest);

/// Adds the entries in one such file to the manifest's lists. Throws as `JsonReader` does.
void read_list_file(const std::filesystem::path& path, Manifest& manifest);

} // namespace terrabake
