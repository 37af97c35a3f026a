#include "gltf/draco.hpp"

#include "base/fail.hpp"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/attributes/normal_compression_utils.h>
#include <draco/compression/decode.h>

namespace terrabake {
namespace {

/// What a normalised accessor divides by, and 1 for any other.
double divisor_of(const nlohmann::json& accessor) {
    static const std::map<std::size_t, double> by_type{{5120, 127}, {5121, 255}, {5122, 32767}, {5123, 65535}};
    const auto found = by_type.find(whole(accessor.at("componentType")));
    return accessor.value("normalized", false) && found != by_type.end() ? found->second : 1;
}

constexpr const char* damaged_draco = "its Draco data is damaged";

/// For each point in turn.
std::vector<double> stored_numbers(const draco::Mesh& mesh, const draco::PointAttribute& attribute) {
    const std::size_t width = attribute.num_components();
    std::vector<double> numbers(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        require_valid(value.value() < attribute.size() &&
                          attribute.ConvertValue(value, &numbers[point.value() * width]),
                      damaged_draco);
    }
    return numbers;
}

std::vector<double> unit_vectors_of(std::span<const double> pairs, int bits) {
    draco::OctahedronToolBox octahedron;
    require_valid(octahedron.SetQuantizationBits(bits), damaged_draco);
    std::vector<double> numbers;
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        std::array<float, 3> vector{};
        octahedron.QuantizedOctahedralCoordsToUnitVector(static_cast<int>(pairs[i]), static_cast<int>(pairs[i + 1]),
                                                         vector.data());
        numbers.insert(numbers.end(), vector.begin(), vector.end());
    }
    return numbers;
}

std::vector<double> numbers_of(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                               const nlohmann::json& accessor) {
    std::vector<double> numbers = stored_numbers(mesh, attribute);
    const int width = attribute.num_components();
    if (draco::AttributeOctahedronTransform octahedral; octahedral.InitFromAttribute(attribute)) {
        numbers = unit_vectors_of(numbers, octahedral.quantization_bits());
    } else if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(attribute)) {
        const double steps = std::ldexp(1, grid.quantization_bits()) - 1;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            numbers[i] = grid.min_value(static_cast<int>(i % width)) + numbers[i] / steps * grid.range();
        }
    } else if (!attribute.normalized() && attribute.data_type() != draco::DT_FLOAT32) {
        const double divisor = divisor_of(accessor);
        std::ranges::transform(numbers, numbers.begin(), [&](double number) { return number / divisor; });
    }
    require_valid(numbers.size() == mesh.num_points() * width_of_type(accessor.at("type")),
                  "an accessor has the wrong type for its use");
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
    draco::Decoder decoder;
    // Its whole numbers become floats here. A system's own build for arm64 fuses multiply-adds, and would give others.
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; ++type) {
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    }
    draco::Mesh mesh;
    require_valid(decoder.DecodeBufferToGeometry(&buffer, &mesh).ok(), damaged_draco);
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
