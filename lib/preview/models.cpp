#include "preview/models.hpp"

#include "base/fail.hpp"
#include "gltf/buffers.hpp"

namespace terrabake {

Json add_model(Assets& assets, const std::filesystem::path& path) try {
    const std::vector<Part> parts = read_scene(path, Shading::read);
    const GltfFile file = open_gltf(path);
    std::map<std::size_t, std::string> images;
    Json list = Json::array();
    for (const Part& part : parts) {
        const nlohmann::json material =
            part.material ? file.json.at("materials").at(*part.material) : nlohmann::json::object();
        const nlohmann::json surface = material.value("pbrMetallicRoughness", nlohmann::json::object());
        Json& entry = list.emplace_back(add_part(assets, part));
        entry["level"] = part.node;
        entry["colour"] = surface.value("baseColorFactor", std::array{1.0, 1.0, 1.0, 1.0});
        entry["cutoff"] = material.value("alphaMode", "OPAQUE") == "OPAQUE" ? 0 : material.value("alphaCutoff", 0.5);
        if (surface.contains("baseColorTexture")) {
            const nlohmann::json& texture =
                file.json.at("textures").at(whole(surface.at("baseColorTexture").at("index")));
            const std::size_t image = whole(texture.value("/extensions/EXT_texture_webp/source"_json_pointer,
                                                          texture.value("source", nlohmann::json())));
            if (!images.contains(image)) {
                images[image] = add_asset(assets, bytes_of(image_bytes(file, image)));
            }
            entry["image"] = images.at(image);
        }
    }
    return list;
} catch (const std::exception&) {
    bad_input("{} is missing or damaged; build again", path.string());
}

} // namespace terrabake
