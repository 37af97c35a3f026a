#include "mesh/attributes.hpp"

#include "mesh/uv_limit.hpp"

#include <meshoptimizer.h>

namespace terrabake {

std::uint32_t copy_vertex(const ChunkMesh& from, std::uint32_t vertex, ChunkMesh& to) {
    const auto copy = [&](const char* /*name*/, const auto& source, auto& target) {
        if (!source.empty()) {
            target.push_back(source[vertex]);
        }
    };
    for_each_stream(copy, from, to);
    return static_cast<std::uint32_t>(to.positions.size() - 1);
}

Float3 normal_at(const Heightfield& field, double x_m, double z_m) {
    const auto [x, z] = gradient(field, x_m, z_m);
    const double y = 1 / std::sqrt(x * x + 1 + z * z);
    return to_float3({0 - x * y, y, 0 - z * y});
}

UvMapping make_uv_mapping(const Heightfield& field, const ChunkGrid& grid, double detail_size_m,
                          std::optional<std::array<int, 2>> splat_texels, SplatUv range) {
    const Double2 offset = splat_texels ? Double2{0.5 / (*splat_texels)[0], 0.5 / (*splat_texels)[1]} : Double2{};
    const auto start = [&](int axis) {
        // A splat map is rolled by whole texels.
        const int side = splat_texels ? (*splat_texels)[axis] : 2;
        return offset[axis] - (range == SplatUv::centred ? std::floor(side / 2.0) / side : 0);
    };
    return {{(1 - 2 * offset[0]) / field.size_x_m, (1 - 2 * offset[1]) / field.size_z_m},
            {start(0), start(1)},
            detail_size_m,
            detail_anchor_m(grid)};
}

Double2 splat_uv(const UvMapping& mapping, const Double3& origin_m, const Float3& position) {
    return {std::min(1.0, (origin_m[0] + position[0]) * mapping.splat_per_m[0] + mapping.splat_offset[0]),
            std::min(1.0, (origin_m[2] + position[2]) * mapping.splat_per_m[1] + mapping.splat_offset[1])};
}

Double2 detail_uv(const UvMapping& mapping, const Double3& origin_m, const Float3& position) {
    const auto along = [&](int axis) {
        return position[axis] / mapping.detail_size_m +
               uv_phase(origin_m[axis], mapping.detail_anchor_m, mapping.detail_size_m);
    };
    return {along(0), along(2)};
}

std::vector<Float2> detail_uvs(const UvMapping& mapping, const Double3& origin_m,
                               const std::vector<Float3>& positions) {
    std::vector<Float2> uvs(positions.size());
    std::ranges::transform(positions, uvs.begin(),
                           [&](const Float3& position) { return to_float2(detail_uv(mapping, origin_m, position)); });
    return uvs;
}

std::vector<Float2> lightmap_uvs(const std::vector<Float3>& positions) {
    // Two texels of a lightmap 128 wide.
    constexpr double margin = 1.0 / 64;
    const Box box = bounds_of(positions);
    const double per_m = (1 - 2 * margin) / std::max(box.max[0] - box.min[0], box.max[2] - box.min[2]);
    std::vector<Float2> uvs(positions.size());
    std::ranges::transform(positions, uvs.begin(), [&](const Float3& position) {
        return to_float2({margin + (position[0] - box.min[0]) * per_m, margin + (position[2] - box.min[2]) * per_m});
    });
    return uvs;
}

std::vector<Rgba8> vertex_colours(const Heightfield& field, const Paints& paints, const ChunkMesh& mesh) {
    std::vector<Rgba8> colours(mesh.positions.size(), {255, 255, 255, 255});
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const auto values = [&](const Image8& map) {
            return paint_at(field, map, mesh.origin_m[0] + mesh.positions[i][0],
                            mesh.origin_m[2] + mesh.positions[i][2]);
        };
        if (const Image8* map = paints[0].map; map != nullptr) {
            const PaintValues weights = values(*map);
            const auto byte = [&](int layer) { return static_cast<std::uint8_t>(weights[layer]); };
            colours[i] = {byte(0), byte(1), byte(2), map->channels == 5 ? byte(3) : colours[i][3]};
        }
        if (paints[1].map != nullptr) {
            colours[i][3] = static_cast<std::uint8_t>(values(*paints[1].map)[0]);
        }
    }
    return colours;
}

ChunkMesh add_attributes(Surface surface, const Heightfield& field, const ChunkGrid& grid, ChunkId id,
                         const UvMapping& mapping, Effort effort) {
    ChunkMesh mesh;
    mesh.name = chunk_name(id);
    mesh.origin_m = origin_m(grid, id);
    const std::size_t vertices = surface.positions.size();
    mesh.indices.resize(surface.indices.size());
    mesh.positions.resize(vertices);
    if (effort == Effort::fast) {
        // Several times quicker, for an order that suits fewer kinds of cache.
        meshopt_optimizeVertexCacheFifo(mesh.indices.data(), surface.indices.data(), surface.indices.size(), vertices,
                                        16);
    } else {
        meshopt_optimizeVertexCache(mesh.indices.data(), surface.indices.data(), surface.indices.size(), vertices);
    }
    meshopt_optimizeVertexFetch(mesh.positions.data(), mesh.indices.data(), mesh.indices.size(),
                                surface.positions.data(), vertices, sizeof(Float3));
    mesh.normals.reserve(vertices);
    mesh.splat_uvs.reserve(vertices);

    for (const Float3& position : mesh.positions) {
        mesh.normals.push_back(normal_at(field, mesh.origin_m[0] + position[0], mesh.origin_m[2] + position[2]));
        mesh.splat_uvs.push_back(to_float2(splat_uv(mapping, mesh.origin_m, position)));
    }
    return mesh;
}

} // namespace terrabake
