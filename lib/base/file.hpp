#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace terrabake {

using Bytes = std::vector<unsigned char>;
using ByteView = std::span<const std::byte>;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Takes the next bytes of a file.
using Sink = std::function<void(ByteView)>;
/// Gives a file's bytes in parts, as often as it is called, so that they need never be in memory at once.
using Content = std::function<void(const Sink&)>;

template <typename Range>
[[nodiscard]] ByteView bytes_of(const Range& range) {
    return std::as_bytes(std::span(range));
}

/// Throws a bad-input error that names the cause.
[[nodiscard]] File open_input(const std::filesystem::path& path);

/// Throws a bad-input error that names the cause.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path);

/// The parts must outlive it.
[[nodiscard]] Content content_of(std::span<const ByteView> parts);

[[nodiscard]] Bytes gathered(const Content& content);

/// Writes the parts one after another, checking every write. Throws `std::filesystem::filesystem_error`.
void write_file(const std::filesystem::path& path, const Content& content);
void write_file(const std::filesystem::path& path, std::span<const ByteView> parts);
void write_file(const std::filesystem::path& path, ByteView content);

/// Puts the content in place only once all of it is written.
void replace_file(const std::filesystem::path& path, std::span<const ByteView> parts);
void replace_file(const std::filesystem::path& path, ByteView content);

/// A link counts, even a broken one.
[[nodiscard]] bool is_present(const std::filesystem::path& path);
/// A regular file, and no link to one.
[[nodiscard]] bool is_plain_file(const std::filesystem::path& path);
/// 0 if it cannot be told.
[[nodiscard]] double file_bytes(const std::filesystem::path& path);

/// With its dot, in lower case.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// With Unix line ends and no byte order mark. Throws a bad-input error that names the cause.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path);

} // namespace terrabake
