#include "formats/godot/resource.hpp"

#include "base/fail.hpp"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace terrabake {
namespace {

/// Five times a region of Terrain3D at its largest.
constexpr std::uint64_t most_resource_bytes = 300'000'000;
constexpr std::uint32_t newest_resource_format = 6;

/// The bytes after the file's first four. Compressed blocks are unpacked only as they are read.
struct ResourceStream {
    Bytes file;
    std::uint64_t size = 0;
    std::uint64_t at = 0;
    std::uint64_t block_bytes = 0;           ///< 0 if it is not compressed
    std::vector<std::uint64_t> block_ends{}; ///< in the file, after the start of the first
    Bytes block{};
    std::uint64_t block_index = UINT64_MAX;
};

std::span<const unsigned char> bytes_ahead(ResourceStream& stream) {
    if (stream.block_bytes == 0) {
        return std::span(stream.file).subspan(stream.at);
    }
    if (const std::uint64_t index = stream.at / stream.block_bytes; std::exchange(stream.block_index, index) != index) {
        stream.block.resize(std::min(stream.block_bytes, stream.size - index * stream.block_bytes));
        const std::uint64_t start = stream.block_ends[index];
        require_valid(ZSTD_decompress(stream.block.data(), stream.block.size(), stream.file.data() + start,
                                      stream.block_ends[index + 1] - start) == stream.block.size(),
                      "a block cannot be unpacked");
    }
    return std::span(stream.block).subspan(stream.at % stream.block_bytes);
}

Bytes next_bytes(ResourceStream& stream, std::uint64_t count) {
    require_valid(stream.at <= stream.size && count <= stream.size - stream.at, "it ends too soon");
    Bytes bytes;
    while (bytes.size() < count) {
        const std::span ahead = bytes_ahead(stream);
        const std::size_t taken = std::min<std::uint64_t>(ahead.size(), count - bytes.size());
        bytes.insert(bytes.end(), ahead.begin(), ahead.begin() + static_cast<std::ptrdiff_t>(taken));
        stream.at += taken;
    }
    return bytes;
}

template <typename Number = std::uint32_t>
Number next_number(ResourceStream& stream) {
    Number number{};
    std::memcpy(&number, next_bytes(stream, sizeof number).data(), sizeof number);
    return number;
}

std::string next_text(ResourceStream& stream, std::uint32_t length) {
    const Bytes bytes = next_bytes(stream, length);
    return {bytes.begin(), std::ranges::find(bytes, 0)};
}

std::string next_text(ResourceStream& stream) {
    return next_text(stream, next_number(stream));
}

ResourceStream open_resource(const std::filesystem::path& path) {
    ResourceStream stream{read_file(path)};
    stream.size = stream.file.size();
    const std::string magic = next_text(stream, 4);
    require_valid(magic == "RSRC" || magic == "RSCC", "it does not start as a resource of Godot does");
    if (magic == "RSRC") {
        return stream;
    }
    require_valid(next_number(stream) == 2, "it is compressed in another way than zstd");
    const std::uint64_t block_bytes = next_number(stream);
    const std::uint64_t size = next_number(stream);
    if (size > most_resource_bytes) {
        bad_input("{}: it unpacks to {} MB, over the limit of {}; use smaller regions or fewer instances",
                  path.string(), size / 1'000'000, most_resource_bytes / 1'000'000);
    }
    require_valid(block_bytes > 0 && block_bytes <= 1U << 20U, "its blocks have no usual size");
    const std::uint64_t blocks = size / block_bytes + 1;
    stream.block_ends.push_back(stream.at + 4 * blocks);
    while (stream.block_ends.size() <= blocks) {
        stream.block_ends.push_back(stream.block_ends.back() + next_number(stream));
    }
    require_valid(stream.block_ends.back() <= stream.size, "it ends too soon");
    std::tie(stream.size, stream.at, stream.block_bytes) = std::tuple(size, 0, block_bytes);
    return stream;
}

struct ResourceReader {
    ResourceStream stream;
    bool has_doubles = false; ///< in its vectors
    std::vector<std::string> names{};
    std::size_t externals = 0; ///< which come first among the resources
    std::size_t values = 0;
};

void count_values(ResourceReader& reader, std::uint64_t more) {
    require_valid(more <= most_godot_values && (reader.values += more) <= most_godot_values,
                  "it holds too many values");
}

template <typename Number>
GodotValue next_numbers(ResourceReader& reader, std::uint64_t count) {
    // Sixteen numbers count as one value.
    count_values(reader, count / 16);
    const Bytes bytes = next_bytes(reader.stream, count * sizeof(Number));
    GodotValue::Numbers numbers(count);
    for (std::size_t i = 0; i < count; ++i) {
        Number number{};
        std::memcpy(&number, &bytes[i * sizeof number], sizeof number);
        numbers[i] = static_cast<double>(number);
    }
    return {std::move(numbers)};
}

enum class PartType : std::uint8_t { real, f32, f64, i32, i64 };

/// A value that is only numbers.
struct NumericType {
    PartType part = PartType::real;
    std::uint64_t parts = 1;
    bool is_array = false;
};

/// By Godot's number for the type.
const std::map<std::uint32_t, NumericType> numeric_types{{2, {PartType::i32}},
                                                         {3, {PartType::i32}},
                                                         {4, {PartType::real}},
                                                         {10, {PartType::real, 2}},
                                                         {11, {PartType::real, 4}},
                                                         {12, {PartType::real, 3}},
                                                         {13, {PartType::real, 4}},
                                                         {14, {PartType::real, 4}},
                                                         {15, {PartType::real, 6}},
                                                         {16, {PartType::real, 9}},
                                                         {17, {PartType::real, 12}},
                                                         {18, {PartType::real, 6}},
                                                         {20, {PartType::f32, 4}},
                                                         {23, {PartType::i32}},
                                                         {32, {PartType::i32, 1, true}},
                                                         {33, {PartType::f32, 1, true}},
                                                         {35, {PartType::real, 3, true}},
                                                         {36, {PartType::f32, 4, true}},
                                                         {37, {PartType::real, 2, true}},
                                                         {40, {PartType::i64}},
                                                         {41, {PartType::f64}},
                                                         {45, {PartType::i32, 2}},
                                                         {46, {PartType::i32, 4}},
                                                         {47, {PartType::i32, 3}},
                                                         {48, {PartType::i64, 1, true}},
                                                         {49, {PartType::f64, 1, true}},
                                                         {50, {PartType::real, 4}},
                                                         {51, {PartType::i32, 4}},
                                                         {52, {PartType::real, 16}},
                                                         {53, {PartType::real, 4, true}}};

GodotValue next_numeric(ResourceReader& reader, const NumericType& type) {
    const std::uint64_t count = type.parts * (type.is_array ? next_number(reader.stream) : 1);
    const bool is_double = type.part == PartType::f64 || (type.part == PartType::real && reader.has_doubles);
    GodotValue value = type.part == PartType::i32   ? next_numbers<std::int32_t>(reader, count)
                       : type.part == PartType::i64 ? next_numbers<std::int64_t>(reader, count)
                       : is_double                  ? next_numbers<double>(reader, count)
                                                    : next_numbers<float>(reader, count);
    return type.is_array || count > 1 ? std::move(value) : GodotValue{held_as<GodotValue::Numbers>(value)[0]};
}

GodotValue next_link(ResourceReader& reader) {
    enum LinkKind : std::uint8_t { empty = 0, internal = 2, external = 3 };
    const std::uint32_t kind = next_number(reader.stream);
    if (kind == empty) {
        return {};
    }
    require_valid(kind == internal || kind == external, "it names a resource in an unknown way");
    return {GodotValue::Link{next_number(reader.stream) + (kind == internal ? reader.externals : 0)}};
}

GodotValue next_value(ResourceReader& reader, int nesting) {
    enum Type : std::uint8_t { nil = 1, text = 5, object = 24, dictionary = 26, array = 30, bytes = 31, name = 44 };
    ResourceStream& stream = reader.stream;
    const std::uint32_t type = next_number(stream);
    if (const auto numeric = numeric_types.find(type); numeric != numeric_types.end()) {
        return next_numeric(reader, numeric->second);
    }
    if (type == text || type == name) {
        return {next_text(stream)};
    }
    if (type == bytes) {
        const std::uint32_t count = next_number(stream);
        count_values(reader, count / 128);
        GodotValue value{next_bytes(stream, count)};
        stream.at += (4 - count % 4) % 4;
        return value;
    }
    if (type == nil || type == object) {
        return type == nil ? GodotValue() : next_link(reader);
    }
    require_valid(type == dictionary || type == array, "it holds a value of an unknown type");
    require_valid(nesting < most_godot_nesting, "its values are nested too deeply");
    // The highest bit is a flag.
    const std::uint64_t count = (next_number(stream) & 0x7FFFFFFFULL) * (type == dictionary ? 2 : 1);
    count_values(reader, count);
    GodotValue::List items;
    while (items.size() < count) {
        items.push_back(next_value(reader, nesting + 1));
    }
    return {std::move(items)};
}

GodotResource resource_at(ResourceReader& reader, std::uint64_t offset) {
    constexpr std::uint32_t inline_name = 0x80000000;
    reader.stream.at = offset;
    GodotResource resource{next_text(reader.stream)};
    for (std::uint32_t left = next_number(reader.stream); left > 0; --left) {
        const std::uint32_t index = next_number(reader.stream);
        require_valid(index >= inline_name || index < reader.names.size(), "a property has no name");
        const std::string name =
            index >= inline_name ? next_text(reader.stream, index - inline_name) : reader.names[index];
        count_values(reader, 4 + name.size() / 32);
        resource.properties[name] = next_value(reader, 0);
    }
    count_values(reader, resource.type.size() / 32);
    return resource;
}

/// Returns its flags.
std::uint32_t read_resource_header(ResourceStream& stream, const std::filesystem::path& path) {
    require_valid(next_number(stream) == 0, "it is big-endian");
    stream.at += 4;
    const std::array version{next_number(stream), next_number(stream), next_number(stream)};
    if (version[0] != 4 || version[2] > newest_resource_format) {
        bad_input("{}: it was saved by Godot {}.{} in format {}, and terrabake reads Godot 4's up to {}; {}",
                  path.string(), version[0], version[1], version[2], newest_resource_format,
                  version[0] < 4 ? "save it again in Godot 4" : "upgrade terrabake");
    }
    next_text(stream);
    stream.at += 8;
    const std::uint32_t flags = next_number(stream);
    stream.at += 8;
    constexpr std::uint32_t has_script_class = 8;
    constexpr std::uint64_t reserved_bytes = 44;
    if ((flags & has_script_class) != 0) {
        next_text(stream);
    }
    stream.at += reserved_bytes;
    return flags;
}

} // namespace

GodotFile read_binary_resource(const std::filesystem::path& path, std::optional<std::vector<std::string>> wanted) try {
    constexpr std::uint32_t has_uids = 2;
    constexpr std::uint32_t has_doubles = 4;
    ResourceReader reader{open_resource(path)};
    ResourceStream& stream = reader.stream;
    const std::uint32_t flags = read_resource_header(stream, path);
    reader.has_doubles = (flags & has_doubles) != 0;
    const auto for_each_listed = [&](const auto& read) {
        const std::uint32_t count = next_number(stream);
        count_values(reader, 4ULL * count);
        for (std::uint32_t i = 0; i < count; ++i) {
            read();
        }
    };
    for_each_listed([&] { reader.names.push_back(next_text(stream)); });
    GodotFile file;
    for_each_listed([&] {
        file.push_back({next_text(stream), next_text(stream)});
        stream.at += (flags & has_uids) != 0 ? 8 : 0;
    });
    reader.externals = file.size();
    std::vector<std::uint64_t> offsets;
    for_each_listed([&] {
        next_text(stream);
        offsets.push_back(next_number<std::uint64_t>(stream));
    });
    require_valid(!offsets.empty(), "it holds no resource");
    file.resize(reader.externals + offsets.size());
    file.back() = resource_at(reader, offsets.back());
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
        const auto names_it = [&](const std::string& property) {
            return linked_in(file, property_of(file.back(), property)) == &file[reader.externals + i];
        };
        if (!wanted || std::ranges::any_of(*wanted, names_it)) {
            file[reader.externals + i] = resource_at(reader, offsets[i]);
        }
    }
    return file;
} catch (const std::invalid_argument& fault) {
    bad_input("{}: it is damaged, as {}; save it again in Godot, or put back a copy", path.string(), fault.what());
}

} // namespace terrabake
