#include "models.hpp"

#include "base/noise.hpp"
#include "gltf/glb.hpp"

#include <functional>

namespace terrabake::example {
namespace {

struct Ring {
    double radius_m = 0;
    double y_m = 0;
    Rgba8 colour{}; ///< in linear light
};

/// How much wider and higher a point of a ring is.
using Roughness = std::function<Double2(int ring, int spoke)>;

void add_smooth_normals(ChunkMesh& mesh) {
    std::vector<Double3> sums(mesh.positions.size());
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto edge = [&](int corner, int axis) {
            return double{mesh.positions[mesh.indices[first + corner]][axis % 3]} -
                   mesh.positions[mesh.indices[first]][axis % 3];
        };
        for (int i = 0; i < 9; ++i) {
            const int axis = i % 3;
            sums[mesh.indices[first + i / 3]][axis] +=
                edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1);
        }
    }
    for (const auto& [x, y, z] : sums) {
        const double length = distance_m({x, y, z}, {});
        mesh.normals.push_back(
            {static_cast<float>(x / length), static_cast<float>(y / length), static_cast<float>(z / length)});
    }
}

/// Turns an outline about y. It runs upwards, and its first and last rings are points.
ChunkMesh lathe(const char* name, const std::vector<Ring>& rings, int spokes, const Roughness& roughness) {
    ChunkMesh mesh{.name = name};
    const int last = static_cast<int>(rings.size()) - 1;
    for (int ring = 0; ring <= last; ++ring) {
        for (int spoke = 0; spoke < (ring % last == 0 ? 1 : spokes); ++spoke) {
            const double angle = 2 * std::numbers::pi * (spoke + 0.5 * ring) / spokes;
            const auto [wider, higher_m] = roughness(ring, spoke);
            // Whole millimetres, which every library's sine agrees on.
            const auto stored = [](double at_m) { return static_cast<float>(std::round(1024 * at_m) / 1024); };
            const double radius_m = wider * rings[ring].radius_m;
            mesh.positions.push_back({stored(radius_m * std::cos(angle)), stored(rings[ring].y_m + higher_m),
                                      stored(radius_m * std::sin(angle))});
            mesh.colours.push_back(rings[ring].colour);
        }
    }
    const auto vertex = [&](int ring, int spoke) {
        return static_cast<std::uint32_t>(ring == 0 ? 0
                                                    : 1 + (ring - 1) * spokes + (ring == last ? 0 : spoke % spokes));
    };
    for (int ring = 0; ring < last; ++ring) {
        for (int spoke = 0; spoke < spokes; ++spoke) {
            if (ring > 0) {
                mesh.indices.insert(mesh.indices.end(),
                                    {vertex(ring, spoke), vertex(ring + 1, spoke), vertex(ring, spoke + 1)});
            }
            if (ring + 1 < last) {
                mesh.indices.insert(mesh.indices.end(),
                                    {vertex(ring, spoke + 1), vertex(ring + 1, spoke), vertex(ring + 1, spoke + 1)});
            }
        }
    }
    add_smooth_normals(mesh);
    return mesh;
}

/// A flat, convex face, anticlockwise from outside.
void add_face(ChunkMesh& mesh, std::initializer_list<Float3> corners, Rgba8 colour) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), corners);
    mesh.colours.resize(mesh.positions.size(), colour);
    for (std::uint32_t corner = first + 2; corner < mesh.positions.size(); ++corner) {
        mesh.indices.insert(mesh.indices.end(), {first, corner - 1, corner});
    }
}

/// Without its bottom.
void add_block(ChunkMesh& mesh, Float3 low, Float3 high, Rgba8 colour) {
    const auto [west, bottom, north] = low;
    const auto [east, top, south] = high;
    add_face(mesh, {{west, bottom, south}, {east, bottom, south}, {east, top, south}, {west, top, south}}, colour);
    add_face(mesh, {{east, bottom, north}, {west, bottom, north}, {west, top, north}, {east, top, north}}, colour);
    add_face(mesh, {{east, bottom, south}, {east, bottom, north}, {east, top, north}, {east, top, south}}, colour);
    add_face(mesh, {{west, bottom, north}, {west, bottom, south}, {west, top, south}, {west, top, north}}, colour);
    add_face(mesh, {{west, top, south}, {east, top, south}, {east, top, north}, {west, top, north}}, colour);
}

} // namespace

ChunkMesh make_cottage() {
    const Rgba8 wall{200, 185, 150, 255};
    const Rgba8 stone{60, 56, 50, 255};
    const Rgba8 wood{40, 20, 9, 255};
    ChunkMesh mesh{.name = "cottage"};
    add_block(mesh, {-4.6F, -0.3F, -3.1F}, {4.6F, 0.5F, 3.1F}, stone);
    add_block(mesh, {-4.5F, 0.5F, -3}, {4.5F, 3.2F, 3}, wall);
    add_block(mesh, {2, 4, -1.2F}, {2.8F, 6.4F, -0.4F}, stone);
    add_block(mesh, {-0.55F, 0.2F, 3}, {0.55F, 2.4F, 3.15F}, wood);
    for (const float sign : {-1.0F, 1.0F}) {
        add_face(mesh, {{4.5F * sign, 3.2F, 3 * sign}, {4.5F * sign, 3.2F, -3 * sign}, {4.5F * sign, 5.6F, 0}}, wall);
        const Float3 left{-5 * sign, 2.85F, 3.6F * sign};
        const Float3 right{5 * sign, 2.85F, 3.6F * sign};
        add_face(mesh, {left, right, {right[0], 5.73F, 0}, {left[0], 5.73F, 0}}, {105, 26, 14, 255});
        add_face(mesh, {right, left, {left[0], 5.7F, 0}, {right[0], 5.7F, 0}}, wood);
        // Each window goes through both long walls.
        add_block(mesh, {2.6F * sign - 0.75F, 1.3F, -3.05F}, {2.6F * sign + 0.75F, 2.5F, 3.05F}, wood);
        add_block(mesh, {2.6F * sign - 0.62F, 1.42F, -3.08F}, {2.6F * sign + 0.62F, 2.38F, 3.08F}, {22, 40, 62, 255});
    }
    add_smooth_normals(mesh);
    return mesh;
}

ChunkMesh make_boulder() {
    const Rgba8 dark{40, 38, 33, 255};
    const Rgba8 light{72, 69, 62, 255};
    const std::vector<Ring> rings{{0, -0.45, dark},   {0.8, -0.3, dark},  {1, 0.15, dark},
                                  {0.88, 0.6, light}, {0.5, 0.95, light}, {0, 1.05, light}};
    return lathe("boulder", rings, 9, [](int ring, int spoke) {
        return Double2{0.75 + 0.35 * hashed(ring, spoke, 3), 0.2 * hashed(ring, spoke, 4) - 0.1};
    });
}

void write_model(const std::filesystem::path& path, const ChunkMesh& mesh) {
    make_glb(path, std::array{encode_chunk(mesh, MeshEncoding::plain)}, {.plain = {1, 1, 1}},
             [&](const Content& glb) { write_file(path, glb); });
}

} // namespace terrabake::example
