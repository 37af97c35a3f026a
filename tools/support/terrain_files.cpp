#include "support/terrain_files.hpp"
#include "formats/texture.hpp"

#include <png.h>
#include <tiny_gltf.h>

#include <cstring>
#include <fstream>

namespace terrabake::support {
namespace {

template <typename Value>
std::vector<Value> values_of(const tinygltf::Model& model, int index) {
    const tinygltf::Accessor& accessor = model.accessors.at(index);
    const tinygltf::BufferView& view = model.bufferViews.at(accessor.bufferView);
    std::vector<Value> values(accessor.count);
    std::memcpy(values.data(), &model.buffers.at(view.buffer).data.at(view.byteOffset + accessor.byteOffset),
                values.size() * sizeof(Value));
    return values;
}

std::vector<Rgba8> colours_of(const tinygltf::Model& model, int index) {
    if (model.accessors.at(index).normalized) {
        return values_of<Rgba8>(model, index);
    }
    std::vector<Rgba8> colours;
    for (const auto& shares : values_of<std::array<float, 4>>(model, index)) {
        std::ranges::transform(shares, colours.emplace_back().begin(),
                               [](float share) { return std::lround(255 * share); });
    }
    return colours;
}

} // namespace

std::vector<ChunkMesh> read_chunks(const std::filesystem::path& glb) {
    tinygltf::Model model;
    std::string error;
    if (!tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, nullptr, glb.string())) {
        throw std::runtime_error(glb.string() + ": " + error);
    }
    std::vector<ChunkMesh> chunks;
    for (const tinygltf::Node& node : model.nodes) {
        const tinygltf::Primitive& primitive = model.meshes.at(node.mesh).primitives.at(0);
        ChunkMesh& chunk = chunks.emplace_back();
        chunk.name = node.name;
        // Engines hold a translation in float32.
        std::ranges::transform(node.translation, chunk.origin_m.begin(),
                               [](double value) { return static_cast<float>(value); });
        chunk.positions = values_of<Float3>(model, primitive.attributes.at("POSITION"));
        chunk.normals = values_of<Float3>(model, primitive.attributes.at("NORMAL"));
        chunk.splat_uvs = values_of<Float2>(model, primitive.attributes.at("TEXCOORD_0"));
        if (primitive.attributes.contains("TEXCOORD_1")) {
            chunk.uv2s = values_of<Float2>(model, primitive.attributes.at("TEXCOORD_1"));
        }
        if (primitive.attributes.contains("COLOR_0")) {
            chunk.colours = colours_of(model, primitive.attributes.at("COLOR_0"));
        }
        if (model.accessors.at(primitive.indices).componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) {
            chunk.indices = values_of<std::uint32_t>(model, primitive.indices);
        } else {
            const auto narrow = values_of<std::uint16_t>(model, primitive.indices);
            chunk.indices.assign(narrow.begin(), narrow.end());
        }
    }
    return chunks;
}

Image8 read_image(const std::filesystem::path& png) {
    const Image16 wide = read_texture(png);
    Image8 image = make_raster<std::uint8_t>(wide.width, wide.height, wide.channels);
    std::ranges::transform(wide.values, image.values.begin(), [](int value) { return value / 257; });
    return image;
}

std::string read_text(const std::filesystem::path& path) {
    std::string text(std::filesystem::file_size(path), '\0');
    std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()));
    return text;
}

void write_png(const std::filesystem::path& path, const Image8& image) {
    replace_file(path, bytes_of(encode_png(image)));
}

void write_png(const std::filesystem::path& path, const Heightfield& field) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = field.columns;
    image.height = field.rows;
    image.format = PNG_FORMAT_LINEAR_Y;
    if (png_image_write_to_file(&image, path.c_str(), 0, field.values.data(), 0, nullptr) == 0) {
        throw std::runtime_error(path.string() + ": " + image.message);
    }
}

} // namespace terrabake::support
