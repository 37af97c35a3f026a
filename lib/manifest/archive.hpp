#pragma once

// An archive holds files of an output, each deflated by itself, behind an index. A game reads the index and then only
// the entries that it needs. docs/formats.md describes the format; a change needs a new version.

#include "base/file.hpp"

#include <map>

namespace terrabake {

/// By the names that they have in an open output.
using ArchiveFiles = std::map<std::string, Bytes>;

/// `quick` is for what every rebuild writes again.
enum class Deflation { thorough, quick };

/// No file may be empty, or have a space or a line end in its name.
[[nodiscard]] Bytes make_archive(const ArchiveFiles& files, Deflation deflation = Deflation::thorough);

/// Takes a file of an output, by its name there.
using FileSink = std::function<void(const std::string& name, ByteView bytes)>;

/// As one quickly deflated archive of that name, or each by itself if the name is empty.
void write_files(const ArchiveFiles& files, const std::string& archive, const FileSink& sink);

struct ArchiveEntry {
    std::uint64_t offset = 0; ///< from the start of the archive
    std::uint32_t stored_bytes = 0;
    std::uint32_t plain_bytes = 0;
};

using ArchiveIndex = std::map<std::string, ArchiveEntry>;

// These throw a bad-input error if the archive is missing or damaged, or lacks the entry.

[[nodiscard]] ArchiveIndex read_archive_index(const std::filesystem::path& archive);
[[nodiscard]] Bytes read_archive_entry(const std::filesystem::path& archive, const ArchiveEntry& entry);
[[nodiscard]] Bytes read_archive_entry(const std::filesystem::path& archive, const std::string& name);
[[nodiscard]] ArchiveFiles read_archive(const std::filesystem::path& archive);

} // namespace terrabake
