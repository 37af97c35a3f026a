#include "gltf/buffers.hpp"

#include "base/fail.hpp"
#include "base/spool.hpp"
#include "gltf/linked_files.hpp"
#include "gltf/meshopt.hpp"

#include <stb_image.h>
#include <tiny_gltf.h>
#include <webp/decode.h>

#include <charconv>
#include <cstring>

namespace terrabake {
namespace {

using View = std::span<const unsigned char>;

constexpr int deepest = 200;
constexpr const char* truncated = "its data is truncated, or an offset points past the end";

std::size_t whole_at(const nlohmann::json& object, const char* key, std::optional<std::size_t> absent = {}) {
    return whole(absent ? object.value(key, nlohmann::json(*absent)) : object.at(key));
}

View part_of(View bytes, std::size_t offset, std::size_t size) {
    require_valid(offset + size <= bytes.size(), truncated);
    return bytes.subspan(offset, size);
}

template <typename Number>
Number number_at(View bytes, std::size_t offset) {
    Number value{};
    std::memcpy(&value, part_of(bytes, offset, sizeof value).data(), sizeof value);
    return value;
}

/// The file that a URI other than a data URI names.
std::filesystem::path linked_path(const std::filesystem::path& folder, const std::string& uri) {
    std::string name;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char escaped = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 3], escaped, 16).ptr == &uri[i + 3];
        name += is_escape ? static_cast<char>(escaped) : uri[i];
        i += is_escape ? 2 : 0;
    }
    return folder / name;
}

Bytes read_uri(const std::filesystem::path& folder, const std::string& uri) {
    if (uri.starts_with("data:")) {
        Bytes bytes;
        std::string type;
        // It knows only a few types, and WebP is none of them.
        const std::string plain = "data:application/octet-stream" + uri.substr(std::min(uri.find(';'), uri.size()));
        require_valid(tinygltf::DecodeDataURI(&bytes, type, plain, 0, false), "a data URI cannot be decoded");
        return bytes;
    }
    return read_file(linked_path(folder, uri));
}

View stored_bytes(const GltfFile& file, const nlohmann::json& view) {
    require_valid(whole_at(view, "buffer") < file.buffers.size(), "a buffer is missing");
    return part_of(file.buffers[whole_at(view, "buffer")], whole_at(view, "byteOffset", 0),
                   whole_at(view, "byteLength"));
}

/// What a buffer or a view says under either name of the extension; empty if it says nothing.
nlohmann::json packing_of(const nlohmann::json& object) {
    return object.value("/extensions/KHR_meshopt_compression"_json_pointer,
                        object.value("/extensions/EXT_meshopt_compression"_json_pointer, nlohmann::json::object()));
}

Bytes decompress(const GltfFile& file, const nlohmann::json& packing) {
    return decode_meshopt({stored_bytes(file, packing), whole_at(packing, "count"), whole_at(packing, "byteStride"),
                           packing.at("mode").get<std::string>(), packing.value("filter", "NONE")});
}

struct Layout {
    std::size_t count;
    std::size_t width;
    std::size_t component_type;
    bool normalized;
};

template <typename Number>
std::vector<double> numbers_in(View bytes, std::size_t offset, std::size_t stride, const Layout& layout) {
    stride = stride > 0 ? stride : layout.width * sizeof(Number);
    const View used = part_of(bytes, offset, (layout.count - 1) * stride + layout.width * sizeof(Number));
    std::vector<double> values(layout.count * layout.width);
    for (std::size_t i = 0; i < layout.count; ++i) {
        for (std::size_t part = 0; part < layout.width; ++part) {
            const double value = number_at<Number>(used, i * stride + part * sizeof(Number));
            values[i * layout.width + part] = layout.normalized && std::is_integral_v<Number>
                                                  ? std::max(value / std::numeric_limits<Number>::max(), -1.0)
                                                  : value;
        }
    }
    return values;
}

/// `source` names a buffer view and an offset in it.
std::vector<double> read_numbers(const GltfFile& file, const nlohmann::json& source, const Layout& layout) {
    static const std::map<std::size_t, decltype(&numbers_in<float>)> readers{
        {TINYGLTF_COMPONENT_TYPE_BYTE, numbers_in<std::int8_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, numbers_in<std::uint8_t>},
        {TINYGLTF_COMPONENT_TYPE_SHORT, numbers_in<std::int16_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, numbers_in<std::uint16_t>},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, numbers_in<std::uint32_t>},
        {TINYGLTF_COMPONENT_TYPE_FLOAT, numbers_in<float>}};
    require_valid(readers.contains(layout.component_type) && layout.count > 0,
                  "an accessor is empty, or of no known type");
    const nlohmann::json view = entry_at(file.views, whole_at(source, "bufferView"));
    const nlohmann::json packing = packing_of(view);
    const Bytes unpacked = packing.empty() ? Bytes() : decompress(file, packing);
    return readers.at(layout.component_type)(packing.empty() ? stored_bytes(file, view) : unpacked,
                                             whole_at(source, "byteOffset", 0), whole_at(view, "byteStride", 0),
                                             layout);
}

/// A file that is read in parts.
struct PartReader {
    std::uint64_t size = 0;
    std::function<Bytes(Extent)> read;
};

PartReader parts_of_file(const std::filesystem::path& path) {
    std::ignore = open_input(path);
    return {std::filesystem::file_size(path), [&path](Extent extent) {
                Bytes bytes(extent.size);
                require_valid(std::ifstream(path, std::ios::binary)
                                  .seekg(static_cast<std::streamoff>(extent.offset))
                                  .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))
                                  .good(),
                              truncated);
                return bytes;
            }};
}

/// Where they are in the file, so that one can be dropped before the other is read.
std::pair<Extent, Extent> text_and_binary(const PartReader& file) {
    std::uint64_t end = file.size;
    const Bytes header = file.read({0, std::min<std::uint64_t>(end, 20)});
    if (header.size() < 4 || std::memcmp(header.data(), "glTF", 4) != 0) {
        return {{0, end}, {}};
    }
    const auto within = [&](Extent extent) {
        require_valid(extent.offset + extent.size <= end, truncated);
        return extent;
    };
    require_valid(number_at<std::uint32_t>(header, 4) == 2, "it is not version 2");
    end = within({0, number_at<std::uint32_t>(header, 8)}).size;
    const Extent text = within({20, number_at<std::uint32_t>(header, 12)});
    const std::uint64_t next = 20 + text.size;
    return {text,
            next < end ? within({next + 8, number_at<std::uint32_t>(file.read(within({next, 8})), 0)}) : Extent()};
}

void parse_into(GltfFile& file, const Bytes& text) {
    const std::map<std::string, PackedList*> lists{
        {"accessors", &file.accessors}, {"bufferViews", &file.views}, {"meshes", &file.meshes}, {"nodes", &file.nodes}};
    PackedList* list = nullptr;
    file.json =
        nlohmann::json::parse(text, [&](int depth, nlohmann::json::parse_event_t event, nlohmann::json& parsed) {
            // Packing and copying go as deep as the entry does.
            require_valid(depth < deepest, "it is nested too deeply");
            if (depth == 1 && event == nlohmann::json::parse_event_t::key) {
                const auto found = lists.find(parsed.get<std::string>());
                list = found != lists.end() ? found->second : nullptr;
            }
            const bool ends_entry = event == nlohmann::json::parse_event_t::object_end ||
                                    event == nlohmann::json::parse_event_t::array_end ||
                                    event == nlohmann::json::parse_event_t::value;
            if (list == nullptr || depth != 2 || !ends_entry) {
                return true;
            }
            add_packed(*list, std::move(parsed));
            return false;
        });
}

GltfFile open_parts(const std::filesystem::path& folder, const PartReader& parts) {
    const auto [text, binary] = text_and_binary(parts);
    GltfFile file{folder};
    parse_into(file, parts.read(text));
    require_valid(file.json.at("asset").at("version").get<std::string>().starts_with("2."), "it is not version 2");
    for (const nlohmann::json& buffer : file.json.value("buffers", nlohmann::json::array())) {
        const bool fallback = packing_of(buffer).value("fallback", false);
        file.buffers.push_back(buffer.contains("uri") && !fallback ? read_uri(file.folder, buffer.at("uri"))
                               : file.buffers.empty()              ? parts.read(binary)
                                                                   : Bytes());
    }
    return file;
}

} // namespace

std::size_t whole(const nlohmann::json& number) {
    require_valid(number.is_number() && number >= 0 && number <= UINT32_MAX,
                  "a count, offset or index is out of range");
    return number.get<std::size_t>();
}

void add_linked_files(std::vector<std::filesystem::path>& files, const nlohmann::json& document,
                      const std::filesystem::path& folder) {
    for (const char* list : {"buffers", "images"}) {
        for (const nlohmann::json& item : document.value(list, nlohmann::json::array())) {
            if (const std::string uri = item.value("uri", "data:"); !uri.starts_with("data:")) {
                files.push_back(linked_path(folder, uri));
            }
        }
    }
}

std::vector<std::filesystem::path> gltf_files(const std::filesystem::path& path) {
    std::vector files{path};
    try {
        const PartReader file = parts_of_file(path);
        add_linked_files(files, nlohmann::json::parse(file.read(text_and_binary(file).first)), path.parent_path());
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the build will say what is wrong
    }
    return files;
}

nlohmann::json parse_shallow(ByteView text) {
    const auto* letters = reinterpret_cast<const char*>(text.data());
    return nlohmann::json::parse(letters, letters + text.size(), [](int depth, auto /*event*/, auto& /*parsed*/) {
        require_valid(depth < deepest, "it is nested too deeply");
        return true;
    });
}

GltfFile open_gltf(const std::filesystem::path& path) {
    return open_parts(path.parent_path(), parts_of_file(path));
}

GltfFile open_gltf(const std::filesystem::path& folder, ByteView file) {
    const View bytes(reinterpret_cast<const unsigned char*>(file.data()), file.size());
    return open_parts(folder, {file.size(), [&](Extent extent) {
                                   const View part = part_of(bytes, extent.offset, extent.size);
                                   return Bytes(part.begin(), part.end());
                               }});
}

std::string printable_name(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
    return name;
}

View view_bytes(const GltfFile& file, std::size_t index) {
    return stored_bytes(file, entry_at(file.views, index));
}

std::size_t width_of_type(const std::string& type) {
    static const std::map<std::string, std::size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto found = widths.find(type);
    require_valid(found != widths.end(), "an accessor has the wrong type for its use");
    return found->second;
}

std::vector<double> read_accessor(const GltfFile& file, std::size_t index, const std::string& type) {
    const nlohmann::json accessor = entry_at(file.accessors, index);
    require_valid(accessor.at("type") == type, "an accessor has the wrong type for its use");
    const Layout layout{whole_at(accessor, "count"), width_of_type(type), whole_at(accessor, "componentType"),
                        accessor.value("normalized", false)};
    require_valid(accessor.contains("bufferView") || (accessor.contains("sparse") && layout.count < 1U << 26U),
                  "an accessor has no data");
    std::vector<double> values = accessor.contains("bufferView") ? read_numbers(file, accessor, layout)
                                                                 : std::vector<double>(layout.count * layout.width);
    if (accessor.contains("sparse")) {
        const nlohmann::json& sparse = accessor.at("sparse");
        const std::size_t count = whole_at(sparse, "count");
        const std::vector<double> places = read_numbers(
            file, sparse.at("indices"), {count, 1, whole_at(sparse.at("indices"), "componentType"), false});
        const std::vector<double> changes =
            read_numbers(file, sparse.at("values"), {count, layout.width, layout.component_type, layout.normalized});
        for (std::size_t i = 0; i < count; ++i) {
            require_valid(places[i] >= 0 && places[i] < static_cast<double>(layout.count),
                          "a sparse index is out of range");
            std::copy_n(&changes[i * layout.width], layout.width,
                        &values[static_cast<std::size_t>(places[i]) * layout.width]);
        }
    }
    return values;
}

Bytes image_bytes(const GltfFile& file, std::size_t index) {
    const nlohmann::json& image = file.json.at("images").at(index);
    if (image.contains("uri")) {
        return read_uri(file.folder, image.at("uri"));
    }
    const View bytes = view_bytes(file, whole_at(image, "bufferView"));
    return {bytes.begin(), bytes.end()};
}

void rethrow_for_file(const std::filesystem::path& path) try { throw; } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    bad_input("{}: not valid glTF ({:.120}); export it again", path.string(), cause.substr(cause.find("] ") + 2));
} catch (const std::invalid_argument& error) {
    bad_input("{}: not valid glTF ({}); export it again", path.string(), error.what());
}

std::optional<std::array<int, 2>> image_size(const GltfFile& file, std::size_t index) try {
    const Bytes bytes = image_bytes(file, index);
    std::array<int, 2> size{};
    const bool read =
        WebPGetInfo(bytes.data(), bytes.size(), &size[0], &size[1]) != 0 ||
        stbi_info_from_memory(bytes.data(), static_cast<int>(bytes.size()), &size[0], &size[1], nullptr) != 0;
    return read ? std::optional(size) : std::nullopt;
} catch (const std::exception&) {
    return std::nullopt;
}

} // namespace terrabake
