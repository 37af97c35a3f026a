#pragma once

#include "base/file.hpp"
#include "mesh/attributes.hpp"

#include <filesystem>
#include <functional>

namespace terrabake {

struct GltfFile;
struct PlacedNode;

/// How a texture is looked up: `uv * scale + offset`, in one UV set.
struct Lookup {
    int set = 0;
    std::optional<std::array<int, 2>> texels; ///< unset if the image cannot be read
    Double2 scale{1, 1};
    Double2 offset{};
};

/// One primitive of one node.
struct Part {
    std::string chunk{};           ///< the node's name, without control characters
    int node = 0;                  ///< parts of one chunk share it
    std::array<Double3, 4> axes{}; ///< the world's X, Y and Z steps of the local axes, and the local origin
    std::vector<Float3> positions{};
    std::array<std::vector<Float2>, 2> uvs{}; ///< either may be empty
    std::vector<std::uint32_t> indices{};     ///< triangles, anticlockwise from the front in world space
    std::vector<Lookup> lookups{};            ///< of its material
    std::vector<Float3> normals{};            ///< only with `Shading::read`, like the next, and only if it has any
    std::vector<std::array<float, 4>> colours{};
    std::size_t draw = 0; ///< the first of the parts that one call draws, which are the instances of a primitive
    std::optional<std::size_t> material{};
};

[[nodiscard]] inline Double3 to_world_m(const Part& part, const Float3& local) {
    const auto along = [&](int i) {
        return part.axes[3][i] + part.axes[0][i] * local[0] + part.axes[1][i] * local[1] + part.axes[2][i] * local[2];
    };
    return {along(0), along(1), along(2)};
}

[[nodiscard]] std::vector<Double3> to_world_m(const Part& part, std::span<const Float3> positions);

/// Of unit length, or zero if it has no direction.
[[nodiscard]] Float3 to_world_normal(const Part& part, const Float3& local);

enum class Shading { skip, read };

/// Those of our own tiles, which are no part of the ground.
enum class Skirts { drop, keep };

/// The triangles of anybody's .glb or .gltf, as its scene places and poses them. Throws a bad-input error that names
/// the cause.
[[nodiscard]] std::vector<Part> read_scene(const std::filesystem::path& path, Shading shading = Shading::skip,
                                           Skirts skirts = Skirts::drop);

/// The same for the bytes of a tile, open or packed, which `path` names. Its sheets are the parts whose `node` is not
/// 0.
[[nodiscard]] std::vector<Part> read_tile_scene(const std::filesystem::path& path, ByteView file,
                                                Shading shading = Shading::skip, Skirts skirts = Skirts::drop);

using PartTaker = std::function<void(std::vector<Part>)>;

/// The same a few hundred at a time, with those of one node together.
void read_scene_in_batches(const std::filesystem::path& path, const PartTaker& take, Shading shading = Shading::skip,
                           Skirts skirts = Skirts::drop);

/// For a material, the set that its parts get as `uvs[0]`.
using FirstUvSet = std::function<std::size_t(std::size_t material)>;

/// Those of chosen nodes of an open file, with their shading. `take` is told the node's place among them.
void read_nodes(const std::filesystem::path& path, const GltfFile& file, std::span<const PlacedNode> nodes,
                const FirstUvSet& first_uv_set, const std::function<void(std::size_t, std::vector<Part>)>& take);

} // namespace terrabake
