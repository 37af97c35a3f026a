#pragma once

// The bytes behind a glTF document. tinygltf's loader refuses the empty fallback buffer of a compressed file, ours
// included, so only its data URI decoder is used.

#include "gltf/packed_list.hpp"

namespace terrabake {

struct GltfFile { // NOLINT(bugprone-exception-escape): inside nlohmann::json's noexcept constructor
    std::filesystem::path folder;
    nlohmann::json json{}; ///< without the entries of the next four
    PackedList accessors{};
    PackedList views{};
    PackedList meshes{};
    PackedList nodes{};
    std::vector<Bytes> buffers{};
};

/// In a handler, throws its exception again: one of a malformed file as bad input that names the file.
[[noreturn]] void rethrow_for_file(const std::filesystem::path& path);

// These throw `std::invalid_argument` or a JSON exception for a malformed file.

/// A count, offset or index. 32 bits hold any, so products of two cannot overflow.
[[nodiscard]] std::size_t whole(const nlohmann::json& number);

/// Refuses a text that is nested too deeply to be copied.
[[nodiscard]] nlohmann::json parse_shallow(ByteView text);

[[nodiscard]] GltfFile open_gltf(const std::filesystem::path& path);

/// A file that is in memory. Those that it names are looked for in `folder`.
[[nodiscard]] GltfFile open_gltf(const std::filesystem::path& folder, ByteView file);

/// With a question mark for each control character, so that it can stand in a message.
[[nodiscard]] std::string printable_name(std::string name);

/// As they are stored.
[[nodiscard]] std::span<const unsigned char> view_bytes(const GltfFile& file, std::size_t index);

/// How many numbers an element of such an accessor has.
[[nodiscard]] std::size_t width_of_type(const std::string& type);

/// An accessor's numbers, element by element: decompressed, normalised, and with its sparse values in place.
[[nodiscard]] std::vector<double> read_accessor(const GltfFile& file, std::size_t index, const std::string& type);

/// Appends the buffers and images that a document in `folder` names, up to any entry that it throws for.
void add_linked_files(std::vector<std::filesystem::path>& files, const nlohmann::json& document,
                      const std::filesystem::path& folder);

/// As they are stored, in the file or beside it.
[[nodiscard]] Bytes image_bytes(const GltfFile& file, std::size_t index);

/// Width and height, if the image can be found and read.
[[nodiscard]] std::optional<std::array<int, 2>> image_size(const GltfFile& file, std::size_t index);

} // namespace terrabake
