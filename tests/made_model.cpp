#include "made_model.hpp"

#include "gltf/buffers.hpp"
#include "gltf/glb.hpp"

namespace terrabake::tests {

int MadeModel::add(const std::string& list, const nlohmann::json& entry) {
    json[list].push_back(entry);
    return static_cast<int>(json[list].size()) - 1;
}

int MadeModel::view(ByteView bytes) {
    const std::size_t offset = binary.size();
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    binary.insert(binary.end(), first, first + bytes.size());
    binary.resize((binary.size() + 3) / 4 * 4);
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
}

int MadeModel::accessor(const std::vector<float>& numbers, const std::string& type) {
    const int data = view(bytes_of(numbers));
    const std::size_t count = numbers.size() / width_of_type(type);
    return add("accessors", {{"bufferView", data}, {"componentType", 5126}, {"count", count}, {"type", type}});
}

int MadeModel::texture(const Bytes& encoded, const nlohmann::json& sampler) {
    const int data = view(bytes_of(encoded));
    nlohmann::json entry{{"source", add("images", {{"bufferView", data}, {"name", "paint"}})}};
    if (!sampler.is_null()) {
        entry["sampler"] = add("samplers", sampler);
    }
    return add("textures", entry);
}

int MadeModel::mesh(const nlohmann::json& primitive) {
    return add("meshes", {{"primitives", nlohmann::json::array({primitive})}});
}

int MadeModel::node(const std::string& name, int count) {
    nlohmann::json primitive = cards(count);
    if (json.contains("materials")) {
        primitive["material"] = 0;
    }
    return add("nodes", {{"name", name}, {"mesh", mesh(primitive)}});
}

nlohmann::json MadeModel::cards(int count) {
    std::vector<float> positions;
    std::vector<float> uvs;
    for (int card = 0; card < count; ++card) {
        for (const auto [u, v] : {Float2{0, 1}, {1, 1}, {0, 0}, {0, 0}, {1, 1}, {1, 0}}) {
            positions.insert(positions.end(), {2 * u - 1, 2 - 2 * v, static_cast<float>(card) / 64});
            uvs.insert(uvs.end(), {u, v});
        }
    }
    nlohmann::json primitive;
    primitive["attributes"]["POSITION"] = accessor(positions, "VEC3");
    primitive["attributes"]["TEXCOORD_0"] = accessor(uvs, "VEC2");
    return primitive;
}

void MadeModel::painted_card(const Image8& image, const std::string& material, const nlohmann::json& sampler) {
    nlohmann::json stated = nlohmann::json::parse(material);
    stated["pbrMetallicRoughness"]["baseColorTexture"]["index"] = texture(encode_png(image), sampler);
    nlohmann::json primitive = cards();
    primitive["material"] = add("materials", stated);
    add("nodes", {{"mesh", mesh(primitive)}});
}

const fs::path& MadeModel::saved() {
    json["buffers"][0]["byteLength"] = binary.size();
    replace_file(file, bytes_of(glb_of(json.dump(), bytes_of(binary))));
    return file;
}

ModelSource MadeModel::read(int longest_side) {
    return read_model_source(saved(), longest_side);
}

Image8 plain_image(const Texel& texel) {
    return make_image(4, 4, [&](int, int) { return texel; });
}

} // namespace terrabake::tests
