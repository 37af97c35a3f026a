#include "stl.hpp"

#include "support/terrain_files.hpp"

#include <cstring>
#include <numeric>

namespace terrabake::bench {
namespace {

// A header that ends in the count, then for each triangle a normal, the corners and two spare bytes.
constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

std::size_t offset_of(std::size_t corner) {
    return header_bytes + corner / 3 * triangle_bytes + (1 + corner % 3) * sizeof(Float3);
}

} // namespace

void write_stl(const std::filesystem::path& path, const std::vector<Float3>& corners) {
    const auto triangles = static_cast<std::uint32_t>(corners.size() / 3);
    Bytes bytes(header_bytes + triangles * triangle_bytes);
    std::memcpy(&bytes[header_bytes - sizeof triangles], &triangles, sizeof triangles);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        std::memcpy(&bytes[offset_of(i)], corners[i].data(), sizeof(Float3));
    }
    write_file(path, bytes_of(bytes));
}

ChunkMesh read_stl(const std::filesystem::path& path, int rows) {
    const std::string bytes = support::read_text(path);
    ChunkMesh mesh;
    for (std::size_t i = 0; offset_of(i) + sizeof(Float3) <= bytes.size(); ++i) {
        Float3 corner{};
        std::memcpy(corner.data(), &bytes[offset_of(i)], sizeof corner);
        mesh.positions.push_back({corner[0], corner[2], static_cast<float>(rows - 1) - corner[1]});
    }
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    return mesh;
}

} // namespace terrabake::bench
