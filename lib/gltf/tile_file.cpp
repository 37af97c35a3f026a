#include "gltf/tile_file.hpp"

#include "base/fail.hpp"
#include "gltf/buffers.hpp"
#include "gltf/byte_planes.hpp"
#include "settings/paths.hpp"

#include <cassert>
#include <cstring>

namespace terrabake {
namespace {

constexpr std::array uv_attributes{"TEXCOORD_0", "TEXCOORD_1"};
constexpr std::array uv_extras{"uv0", "uv1"};

/// Moves the UV sets that follow from the position out of the mesh, and into its node's extras.
void lift_linear_uvs(EncodedChunk& mesh, nlohmann::json& extras) {
    EncodedChunk rest = mesh;
    rest.attributes.clear();
    rest.bytes.clear();
    for (const Stream& stream : mesh.attributes) {
        if (stream.filter == Filter::linear) {
            extras[uv_extras.at(stream.name == uv_attributes[0] ? 0 : 1)] = linear_uv_of(mesh, stream);
        } else {
            rest.attributes.push_back(append_stream(rest.bytes, stream, stream_bytes(mesh, stream)));
        }
    }
    rest.indices = append_stream(rest.bytes, mesh.indices, stream_bytes(mesh, mesh.indices));
    mesh = std::move(rest);
}

Bytes packed_buffer(std::span<const EncodedChunk> meshes, const Bytes& buffer, std::size_t image_bytes) {
    std::vector<PlanarRange> ranges;
    std::size_t start = 0;
    for (const EncodedChunk& mesh : meshes) {
        for (const Stream& stream : mesh.attributes) {
            ranges.push_back({start + stream.offset, stream.size, byte_planes_of(stream)});
        }
        ranges.push_back({start + mesh.indices.offset, mesh.indices.size, byte_planes_of(mesh.indices)});
        start += mesh.bytes.size();
    }
    if (image_bytes > 0) {
        ranges.push_back({start, image_bytes});
    }
    std::ranges::sort(ranges, {}, &PlanarRange::offset);
    return pack_byte_planes(buffer, ranges);
}

struct TileDocument { // NOLINT(bugprone-exception-escape): inside nlohmann::json's noexcept constructor
    nlohmann::json json;
    MeshEncoding encoding = MeshEncoding::plain;
    Bytes buffer{};
};

std::size_t whole_or_zero(const nlohmann::json& object, const char* key) {
    return whole(object.value(key, nlohmann::json(0)));
}

/// The JSON and the buffer.
std::pair<ByteView, ByteView> glb_parts(ByteView file) {
    std::array<std::uint32_t, 5> header{};
    require_valid(file.size() >= sizeof header, "it is truncated");
    std::memcpy(header.data(), file.data(), sizeof header);
    const std::uint64_t buffer_at = std::uint64_t{header[3]} + sizeof header + 8;
    require_valid(header[2] == file.size() && buffer_at <= file.size(), "it is truncated");
    return {file.subspan(sizeof header, header[3]), file.subspan(buffer_at)};
}

TileDocument open_tile(ByteView file) {
    const auto [text, buffer] = glb_parts(file);
    TileDocument document{parse_shallow(text)};
    const auto needs = [&](const char* extension) {
        const std::vector names = document.json.value("extensionsRequired", std::vector<std::string>());
        return std::ranges::count(names, extension) > 0;
    };
    document.encoding = needs(packed_extension)    ? MeshEncoding::packed
                        : needs(meshopt_extension) ? MeshEncoding::meshopt
                                                   : MeshEncoding::plain;
    if (document.encoding != MeshEncoding::packed) {
        document.buffer = gathered(content_of(std::array{buffer}));
        return document;
    }
    std::vector<PlanarRange> ranges;
    for (const nlohmann::json& view : document.json.at("bufferViews")) {
        ranges.push_back({whole_or_zero(view, "byteOffset"), whole(view.at("byteLength")),
                          whole(view.value("planes", nlohmann::json(1)))});
    }
    document.buffer = unpack_byte_planes(buffer, ranges);
    return document;
}

/// Appends the data of an accessor to the mesh's bytes.
Stream copy_accessor(const TileDocument& document, const nlohmann::json& index, const char* name, EncodedChunk& mesh) {
    const nlohmann::json& accessor = document.json.at("accessors").at(whole(index));
    const nlohmann::json& view = document.json.at("bufferViews").at(whole(accessor.at("bufferView")));
    const bool is_meshopt = document.encoding == MeshEncoding::meshopt;
    const nlohmann::json& stored = is_meshopt ? view.at("extensions").at(meshopt_extension) : view;
    const auto place_in = [](const auto& list, const auto& value) {
        const auto place = std::ranges::find(list, value) - list.begin();
        require_valid(place < std::ssize(list), "an accessor is of no known type");
        return place;
    };
    constexpr std::array<std::string_view, 4> types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const Stream stream{.name = name,
                        .component =
                            static_cast<Component>(place_in(component_types, accessor.at("componentType").get<int>())),
                        .width = static_cast<std::size_t>(place_in(types, accessor.at("type").get<std::string>()) + 1),
                        .count = whole(accessor.at("count")),
                        .filter = static_cast<Filter>(place_in(meshopt_filters, stored.value("filter", "NONE")))};
    const std::size_t offset = whole_or_zero(stored, "byteOffset");
    const std::size_t size = whole(stored.at("byteLength"));
    require_valid(size > 0 && offset + size <= document.buffer.size(), "an offset points past the end");
    return append_stream(mesh.bytes, stream, bytes_of(document.buffer).subspan(offset, size));
}

const nlohmann::json& primitive_of(const TileDocument& document, const nlohmann::json& node) {
    return document.json.at("meshes").at(whole(node.at("mesh"))).at("primitives").at(0);
}

EncodedChunk mesh_of_node(const TileDocument& document, const nlohmann::json& node) {
    const nlohmann::json& extras = node.at("extras");
    const nlohmann::json& primitive = primitive_of(document, node);
    const nlohmann::json& attributes = primitive.at("attributes");
    const nlohmann::json& positions = document.json.at("accessors").at(whole(attributes.at("POSITION")));
    EncodedChunk mesh;
    mesh.name = node.at("name");
    mesh.origin_m = node.at("translation");
    mesh.local_bounds_m = {positions.at("min"), positions.at("max")};
    mesh.encoding = document.encoding;
    for_each_stream([&](const char* name) {
        const char* linear = uv_extras.at(std::string_view(name) == uv_attributes[0] ? 0 : 1);
        if (attributes.contains(name)) {
            mesh.attributes.push_back(copy_accessor(document, attributes.at(name), name, mesh));
        } else if (std::string_view(name).starts_with("TEXCOORD") && extras.contains(linear)) {
            mesh.attributes.push_back(
                append_linear_uv(mesh.bytes, name, extras.at(linear), mesh.attributes.front().count));
        }
    });
    mesh.indices = copy_accessor(document, primitive.at("indices"), "", mesh);
    if (extras.contains("ground_vertices")) {
        mesh.ground = {whole(extras.at("ground_vertices")), whole(extras.at("ground_triangles"))};
    }
    return mesh;
}

EncodedTile tile_of_document(const TileDocument& document) {
    const nlohmann::json& nodes = document.json.at("nodes");
    EncodedTile tile{mesh_of_node(document, nodes.at(0))};
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        tile.sheets.push_back({nodes[i].at("extras").at("material"), mesh_of_node(document, nodes[i])});
    }
    return tile;
}

} // namespace

Bytes write_tile_file(const EncodedTile& tile, const EncodedTile* parent, const ViewerColour& colour) {
    std::vector meshes{tile.ground};
    std::vector<nlohmann::json> extras(1, nlohmann::json::object());
    for (const EncodedSheet& sheet : tile.sheets) {
        assert(sheet.mesh.encoding == tile.ground.encoding);
        meshes.push_back(sheet.mesh);
        extras.push_back({{"material", sheet.material}});
    }
    if (parent != nullptr) {
        const ChunkMesh ground = decode_chunk(tile.ground);
        const MorphTargets targets = morph_targets(ground, decode_chunk(parent->ground));
        add_morph_targets(meshes[0], targets);
        for (std::size_t i = 0; i < tile.sheets.size(); ++i) {
            if (is_road_material(tile.sheets[i].material)) {
                add_morph_targets(meshes[i + 1],
                                  decal_morph_targets(decode_chunk(tile.sheets[i].mesh), ground, targets));
            }
        }
    }
    std::vector<ByteView> parts;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i].encoding == MeshEncoding::packed) {
            lift_linear_uvs(meshes[i], extras[i]);
        }
        parts.push_back(bytes_of(meshes[i].bytes));
    }
    parts.push_back(colour.jpeg);
    Bytes buffer = gathered(content_of(parts));
    if (tile.ground.encoding == MeshEncoding::packed) {
        buffer = packed_buffer(meshes, buffer, colour.jpeg.size());
    }
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return glb_of(glb_json(meshes, extras, colour), bytes_of(buffer));
}

EncodedTile read_tile_file(ByteView file) {
    return tile_of_document(open_tile(file));
}

MorphTargets read_morph_targets(ByteView file) {
    const TileDocument document = open_tile(file);
    const nlohmann::json& attributes = primitive_of(document, document.json.at("nodes").at(0)).at("attributes");
    EncodedChunk mesh;
    mesh.encoding = document.encoding;
    for (const char* name : {parent_rise_attribute, parent_normal_attribute, parent_colour_attribute}) {
        if (attributes.contains(name)) {
            mesh.attributes.push_back(copy_accessor(document, attributes.at(name), name, mesh));
        }
    }
    return decode_morph_targets(mesh);
}

std::optional<Bytes> unpacked_tile_file(ByteView file) {
    const TileDocument document = open_tile(file);
    if (document.encoding != MeshEncoding::packed) {
        return std::nullopt;
    }
    EncodedTile tile = tile_of_document(document);
    tile.ground = encode_chunk(decode_chunk(tile.ground), MeshEncoding::plain);
    for (EncodedSheet& sheet : tile.sheets) {
        sheet.mesh = encode_chunk(decode_chunk(sheet.mesh), MeshEncoding::plain);
    }
    return write_tile_file(tile, nullptr, {});
}

} // namespace terrabake
