#include "gltf/morph_targets.hpp"

#include "mesh/ground.hpp"

namespace terrabake {
namespace {

Rgba8 blended_colour(const GroundHit& hit, std::span<const Rgba8> colours) {
    Rgba8 colour{};
    for (std::size_t channel = 0; channel < colour.size(); ++channel) {
        const auto part = [&](int i) { return hit.areas[i] * colours[hit.vertices[i]][channel]; };
        colour[channel] = static_cast<std::uint8_t>(
            std::lround((part(0) + part(1) + part(2)) / (hit.areas[0] + hit.areas[1] + hit.areas[2])));
    }
    return colour;
}

} // namespace

MorphTargets decal_morph_targets(const ChunkMesh& decal, const ChunkMesh& tile, const MorphTargets& targets) {
    const Ground below = make_ground(tile.positions, std::span(tile.indices).first(3 * tile.ground.value().triangles));
    MorphTargets own{std::vector<float>(decal.positions.size()), decal.normals, {}};
    for (std::size_t corner = 0; corner < decal.indices.size(); ++corner) {
        // A vertex may lie on the edge of the ground, and a little way into its triangle does not.
        const auto inside_m = [&](int axis) {
            const auto at_m = [&](std::size_t i) -> double { return decal.positions[decal.indices[i]][axis]; };
            const std::size_t first = corner - corner % 3;
            return mix(at_m(corner), (at_m(first) + at_m(first + 1) + at_m(first + 2)) / 3, 1e-3);
        };
        if (const std::optional<GroundHit> hit = triangle_at(below, inside_m(0), inside_m(2))) {
            const auto part = [&](int i) { return hit->areas[i] * targets.rises_m[hit->vertices[i]]; };
            own.rises_m[decal.indices[corner]] =
                static_cast<float>((part(0) + part(1) + part(2)) / (hit->areas[0] + hit->areas[1] + hit->areas[2]));
            own.normals[decal.indices[corner]] = to_float3(blended(*hit, targets.normals));
        }
    }
    return own;
}

MorphTargets morph_targets(const ChunkMesh& tile, const ChunkMesh& parent) {
    const std::size_t ground_vertices = tile.ground ? tile.ground->vertices : tile.positions.size();
    const Ground below = make_ground(
        parent.positions,
        std::span(parent.indices).first(parent.ground ? 3 * parent.ground->triangles : parent.indices.size()));
    MorphTargets targets{std::vector<float>(tile.positions.size()), tile.normals, tile.colours};
    for (std::size_t i = 0; i < tile.positions.size(); ++i) {
        const Double3 world_m = moved_by(tile.origin_m, tile.positions[i]);
        // Rounding may leave a vertex on the terrain's rim a hair outside the parent.
        const auto in_parent_m = [&](int axis) {
            const double at_m = world_m[axis] - parent.origin_m[axis];
            const double inside_m = std::clamp(at_m, below.bounds_m.min[axis], below.bounds_m.max[axis]);
            return std::abs(inside_m - at_m) < std::abs(at_m) * 0x1p-9 ? inside_m : at_m;
        };
        const std::optional<GroundHit> hit = triangle_at(below, in_parent_m(0), in_parent_m(2));
        if (!hit) {
            continue;
        }
        if (i < ground_vertices) {
            targets.rises_m[i] =
                static_cast<float>(parent.origin_m[1] + blended(*hit, parent.positions)[1] - world_m[1]);
        }
        targets.normals[i] = to_float3(blended(*hit, parent.normals));
        if (!tile.colours.empty() && !parent.colours.empty()) {
            targets.colours[i] = blended_colour(*hit, parent.colours);
        }
    }
    return targets;
}

} // namespace terrabake
