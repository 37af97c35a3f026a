#include "tiles/skirts.hpp"

#include "mesh/facets.hpp"
#include "mesh/lattice.hpp"
#include "tiles/profile.hpp"

#include <map>

namespace terrabake {
namespace {

/// How far under the surface the border of a tile of these levels can lie.
double deepest_border_m(std::span<const TileLevel> levels, double relief_m) {
    const double step_m = half_step(relief_m);
    double deepest_m = levels[0].bound_m + step_m;
    for (std::size_t level = 1; level < levels.size(); ++level) {
        // Where half floats are too coarse for a bound, the conversion moves a border too.
        deepest_m = std::max(deepest_m, morph_bound_m(levels[level - 1], levels[level]) +
                                            (step_m > levels[level].bound_m ? step_m : 0));
    }
    return deepest_m;
}

/// How far an edge must be lowered to pass under every border. Its ends are places along the side, and heights.
double drop_m(const SkirtPlan& plan, Double2 from, Double2 to) {
    if (from[0] > to[0]) {
        std::swap(from, to);
    }
    const auto own_m = [&](double at_m) {
        return mix(from[1], to[1], std::clamp((at_m - from[0]) / (to[0] - from[0]), 0.0, 1.0));
    };
    // Half floats may move the edge's own ends too.
    const bool moves = round_to_half(from[0]) != from[0] || round_to_half(to[0]) != to[0];
    const double shift_m = plan.shift_m * (moves ? 2 : 1);
    const Interval span_m{from[0] - shift_m, to[0] + shift_m};
    const std::vector<Double2>& lowest = plan.lowest_m;
    double drop = 0;
    auto end = std::ranges::lower_bound(lowest.begin() + 1, lowest.end(), span_m.low, {},
                                        [](const Double2& point) { return point[0]; });
    for (; end != lowest.end() && (*(end - 1))[0] <= span_m.high; ++end) {
        const auto [start_m, start_y_m] = *(end - 1);
        const auto [end_m, end_y_m] = *end;
        // Between these places both lines are straight.
        for (const double knot_m : {start_m, end_m, from[0] + shift_m, to[0] - shift_m}) {
            const double at_m = std::clamp(knot_m, std::max(start_m, span_m.low), std::min(end_m, span_m.high));
            const double lowest_m = mix(start_y_m, end_y_m, (at_m - start_m) / (end_m - start_m));
            drop = std::max(drop, std::max(own_m(at_m - shift_m), own_m(at_m + shift_m)) - lowest_m);
        }
    }
    return drop;
}

/// How far the works may take a chunk's border under the profile of the samples, as a road in a cutting between two
/// does.
double works_dip_m(const Works& works, const Heightfield& shape, const Profile& profile, const Double3& origin_m,
                   bool along_x, double across_m) {
    const auto place_m = [&](double along_m) {
        return along_x ? Double2{origin_m[0] + along_m, across_m} : Double2{across_m, origin_m[2] + along_m};
    };
    double dip_m = 0;
    for (const Double3& at_m : facet_crossings_m(works, place_m(profile.front()[0]), place_m(profile.back()[0]))) {
        dip_m = std::max(dip_m, height_on(profile, along_x ? at_m[0] - origin_m[0] : at_m[2] - origin_m[2]) - at_m[1]);
    }
    for (const auto& [along_m, ground_m] : works.facets.empty() ? Profile() : profile) {
        dip_m = std::max(dip_m, ground_m - shaped_height_m(works, place_m(along_m), ground_m, works_reach_m(shape)));
    }
    return dip_m;
}

} // namespace

SkirtPlans plan_skirts(const HeightSource& heights, std::span<const TileLevel> levels, int level, ChunkId id,
                       const Works& works) {
    assert(level >= 0 && level < std::ssize(levels) && chunk_count(levels.back().grid) == 1);
    const ChunkGrid& grid = levels[level].grid;
    const Interval terrain_m = levels.back().grid.ranges_m.front();
    const Double3 origin = origin_m(grid, id);
    SkirtPlans plans;
    for (std::size_t side = 0; side < plans.size(); ++side) {
        const CutLine line = sides_of(id)[side];
        const ChunkAxis& across = line.along_x ? grid.z : grid.x;
        const int cut = line.along_x ? line.start.z : line.start.x;
        SkirtPlan& plan = plans[side];
        plan.across_m = across.cuts_m[cut] - origin[line.along_x ? 2 : 0];
        // A cut parts the tiles of one more level for each factor of two in its number.
        const int coarsest =
            cut == 0 || cut == count(across) ? 0 : level + std::countr_zero(static_cast<unsigned>(cut));
        if (coarsest == 0) {
            continue;
        }
        plan.shift_m = half_step(levels[coarsest].size_m / 2);
        plan.lowest_m = read_profile(heights, grid, line, 2 * plan.shift_m);
        const double depth_m =
            deepest_border_m(levels.first(coarsest + 1), terrain_m.high - terrain_m.low) +
            works_dip_m(works, heights.shape, plan.lowest_m, origin, line.along_x, across.cuts_m[cut]);
        for (Double2& point : plan.lowest_m) {
            point[1] -= depth_m + origin[1];
        }
    }
    return plans;
}

void add_skirts(ChunkMesh& mesh, const SkirtPlans& plans) {
    const GroundCounts ground{mesh.positions.size(), mesh.indices.size() / 3};
    mesh.ground = ground;
    std::map<std::uint32_t, std::uint32_t> below;
    const auto hang = [&](std::uint32_t top, double drop) {
        const auto [entry, is_new] = below.try_emplace(top);
        entry->second = is_new ? copy_vertex(mesh, top, mesh) : entry->second;
        const double y_m = mesh.positions[top][1] - drop;
        float& lowest_m = mesh.positions[entry->second][1];
        lowest_m = std::min(lowest_m, static_cast<float>(std::floor(y_m / half_step(y_m)) * half_step(y_m)));
        return entry->second;
    };
    for (std::size_t corner = 0; corner < 3 * ground.triangles; ++corner) {
        const std::uint32_t from = mesh.indices[corner];
        const std::uint32_t to = mesh.indices[corner % 3 == 2 ? corner - 2 : corner + 1];
        for (std::size_t side = 0; side < plans.size(); ++side) {
            const SkirtPlan& plan = plans[side];
            const int along = side < 2 ? 0 : 2;
            const auto [a, b] = std::pair(mesh.positions[from], mesh.positions[to]);
            if (!plan.lowest_m.empty() && a[2 - along] == plan.across_m && b[2 - along] == plan.across_m) {
                const double drop = drop_m(plan, {a[along], a[1]}, {b[along], b[1]});
                const std::uint32_t under_from = hang(from, drop);
                const std::uint32_t under_to = hang(to, drop);
                mesh.indices.insert(mesh.indices.end(), {to, from, under_from, to, under_from, under_to});
            }
        }
    }
}

} // namespace terrabake
