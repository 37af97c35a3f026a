#pragma once

// The files in a .zip, which GDAL reads. One is named as if the archive were a folder: rock.zip/rock_color.png.
// All here throw a bad-input error that names the file and the cause.

#include <filesystem>
#include <functional>
#include <vector>

namespace terrabake {

[[nodiscard]] bool is_archive(const std::filesystem::path& path);

/// The archive that holds it, or else the path itself.
[[nodiscard]] std::filesystem::path file_on_disk(const std::filesystem::path& path);

/// At any depth.
[[nodiscard]] std::vector<std::filesystem::path> files_in_archive(const std::filesystem::path& archive);

/// Gives `use` a copy of the file that lasts for the call. Its errors then name the file in the archive.
void with_unzipped(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& use);

} // namespace terrabake
