#include "gltf/draco.hpp"

#include "base/fail.hpp"

#include <draco/compression/decode.h>

namespace terrabake {
namespace {

/// What a normalised accessor divides by, and 1 for any other.
double divisor_of(const nlohmann::json& accessor) {
    static const std::map<std::size_t, double> by_type{{5120, 127}, {5121, 255}, {5122, 32767}, {5123, 65535}};
    const auto found = by_type.find(whole(accessor.at("componentType")));
    return accessor.value("normalized", false) && found != by_type.end() ? found->second : 1;
}

std::vector<double> numbers_of(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                               const nlohmann::json& accessor) {
    const std::size_t width = attribute.num_components();
    require_valid(width == width_of_type(accessor.at("type")), "an accessor has the wrong type for its use");
    // Draco itself divides what it holds as normalised.
    const bool is_divided = attribute.normalized() || attribute.data_type() == draco::DT_FLOAT32;
    const double divisor = is_divided ? 1 : divisor_of(accessor);
    std::vector<double> numbers(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        require_valid(value.value() < attribute.size() &&
                          attribute.ConvertValue(value, &numbers[point.value() * width]),
                      "its Draco data is damaged");
    }
    for (double& number : numbers) {
        number /= divisor;
    }
    return numbers;
}

} // namespace

std::optional<DracoMesh> decode_draco(const GltfFile& file, const nlohmann::json& primitive) {
    const nlohmann::json packing =
        primitive.value("/extensions/KHR_draco_mesh_compression"_json_pointer, nlohmann::json());
    if (packing.is_null()) {
        return std::nullopt;
    }
    const std::span bytes = view_bytes(file, whole(packing.at("bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    draco::Mesh mesh;
    require_valid(draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok(), "its Draco data is damaged");
    DracoMesh decoded;
    for (const auto& [name, id] : packing.at("attributes").items()) {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(whole(id)));
        require_valid(attribute != nullptr, "its Draco data lacks an attribute");
        const std::size_t accessor = whole(primitive.at("attributes").at(name));
        decoded.attributes[accessor] = numbers_of(mesh, *attribute, entry_at(file.accessors, accessor));
    }
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            decoded.indices.push_back(corner.value());
        }
    }
    return decoded;
}

} // namespace terrabake
