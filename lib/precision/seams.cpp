#include "precision/seams.hpp"

#include <map>

namespace terrabake {
namespace {

Double3 world_m(const Rim& rim, const Float3& position, Storage storage) {
    const Float3 local = stored(position, storage);
    return {rim.origin_m[0] + local[0], rim.origin_m[1] + local[1], rim.origin_m[2] + local[2]};
}

/// A vertex with no partner, a T-junction, is held against the edge that passes it.
double gap_from_m(const Rim& rim, int side, const Rim& other, int other_side, Storage storage) {
    const int axis = side < 2 ? 0 : 2;
    const std::vector<Float3>& edge = other.sides[other_side];
    double gap = 0;
    std::size_t end = 1;
    for (const Float3& vertex : rim.sides[side]) {
        while (end + 1 < edge.size() && edge[end][axis] <= vertex[axis]) {
            ++end;
        }
        const double share =
            (double{vertex[axis]} - edge[end - 1][axis]) / (double{edge[end][axis]} - edge[end - 1][axis]);
        const Double3 from = world_m(other, edge[end - 1], storage);
        const Double3 to = world_m(other, edge[end], storage);
        const Double3 facing{std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
                             std::lerp(from[2], to[2], share)};
        gap = std::max(gap, distance_m(world_m(rim, vertex, storage), facing));
    }
    return gap;
}

/// Between the vertices that the two have at one place on the plan.
double gap_between_partners_m(const Rim& before, const Rim& after, Storage storage) {
    std::map<Double2, Double3> places;
    double gap = 0;
    for (const Rim* rim : {&before, &after}) {
        for (const std::vector<Float3>& side : rim->sides) {
            for (const Float3& vertex : side) {
                const Double3 held = world_m(*rim, vertex, storage);
                const Double3& first =
                    places.try_emplace({rim->origin_m[0] + vertex[0], rim->origin_m[2] + vertex[2]}, held)
                        .first->second;
                gap = std::max(gap, first == held ? 0 : distance_m(first, held));
            }
        }
    }
    return gap;
}

} // namespace

Rim rim_of(const ChunkMesh& mesh, bool has_holes) {
    const Box box = bounds_of(mesh.positions);
    Rim rim{mesh.origin_m, {}, has_holes};
    for (const Float3& position : mesh.positions) {
        const std::array on_side{position[2] == box.min[2], position[2] == box.max[2], position[0] == box.min[0],
                                 position[0] == box.max[0]};
        for (int side = 0; side < 4; ++side) {
            if (on_side[side]) {
                rim.sides[side].push_back(position);
            }
        }
    }
    for (int side = 0; side < 4; ++side) {
        std::ranges::sort(rim.sides[side], {}, [&](const Float3& position) { return position[side < 2 ? 0 : 2]; });
        // UV islands copy vertices.
        rim.sides[side].erase(std::unique(rim.sides[side].begin(), rim.sides[side].end()), rim.sides[side].end());
        rim.sides[side].shrink_to_fit();
    }
    return rim;
}

double seam_gap_m(const Rim& before, const Rim& after, Storage storage) {
    if (before.has_holes || after.has_holes || before.sides[0].empty()) {
        return gap_between_partners_m(before, after, storage);
    }
    const bool same_column = before.origin_m[0] == after.origin_m[0];
    if (!same_column && before.origin_m[2] != after.origin_m[2]) {
        const bool rightwards = after.origin_m[0] > before.origin_m[0];
        return distance_m(world_m(before, rightwards ? before.sides[1].back() : before.sides[1].front(), storage),
                          world_m(after, rightwards ? after.sides[0].front() : after.sides[0].back(), storage));
    }
    const int high = same_column ? 1 : 3;
    return std::max(gap_from_m(before, high, after, high - 1, storage),
                    gap_from_m(after, high - 1, before, high, storage));
}

} // namespace terrabake
