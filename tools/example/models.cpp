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

} // namespace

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
