#pragma once

// All that is built on a terrain, as triangles that can be found by their place. They are exact at any spacing of the
// samples, so the mesher holds the ground to them as well as to the samples.

#include "base/digest.hpp"
#include "heightmap/area.hpp"
#include "shaping/course.hpp"

namespace terrabake {

enum class FacetRole : std::uint8_t {
    level, ///< of a road or a pad
    bed,   ///< of a river, like the next
    side,
    gap, ///< of a road that a bridge carries; it shapes nothing
};

struct Facet {
    std::array<Double3, 3> corners_m{};
    int course = 0;
    int step = 0; ///< the station that it starts at
    FacetRole role = FacetRole::level;
    bool only_cuts = false; ///< so the ground may lie any way under it
    float tolerance_m = 0;  ///< that the finest mesh is held to; 0 where something else has the say
};

struct Works {
    std::vector<Course> courses{};
    std::vector<Facet> facets{};
    // A grid of cells from 0, each with the facets whose box it touches.
    double cell_m = 0;
    std::array<int, 2> cells{};
    std::vector<int> starts{}; ///< of each cell in `members`, and the end of the last
    std::vector<int> members{};
    Double2 origin_m{}; ///< the terrain's, for messages
};

[[nodiscard]] Works make_works(std::vector<Course> courses, Double2 terrain_m);

[[nodiscard]] inline Area area_around(const std::array<Double3, 3>& corners_m) {
    const auto [west_m, east_m] = std::minmax({corners_m[0][0], corners_m[1][0], corners_m[2][0]});
    const auto [north_m, south_m] = std::minmax({corners_m[0][2], corners_m[1][2], corners_m[2][2]});
    return {{west_m, east_m}, {north_m, south_m}};
}

[[nodiscard]] inline SampleWindow cells_over(const Works& works, const Area& area) {
    const auto cell = [&](double at_m, int axis) {
        return static_cast<int>(std::clamp(at_m / works.cell_m, 0.0, works.cells[axis] - 1.0));
    };
    return {{cell(area.x_m.low, 0), cell(area.x_m.high, 0)}, {cell(area.z_m.low, 1), cell(area.z_m.high, 1)}};
}

/// Calls `visit(facet)` once with each whose box touches the area, in no useful order.
void for_each_facet(const Works& works, const Area& area, const auto& visit) {
    if (works.facets.empty()) {
        return;
    }
    const SampleWindow wanted = cells_over(works, area);
    for (int row = wanted.rows.first; row <= wanted.rows.last; ++row) {
        for (int column = wanted.columns.first; column <= wanted.columns.last; ++column) {
            const int cell = row * works.cells[0] + column;
            for (int member = works.starts[cell]; member < works.starts[cell + 1]; ++member) {
                const Facet& facet = works.facets[works.members[member]];
                if (const Area box = area_around(facet.corners_m); touch(box, area)) {
                    const SampleWindow own = cells_over(works, box);
                    if (column == std::max(own.columns.first, wanted.columns.first) &&
                        row == std::max(own.rows.first, wanted.rows.first)) {
                        visit(facet);
                    }
                }
            }
        }
    }
}

/// The same, in their order.
[[nodiscard]] std::vector<const Facet*> facets_in(const Works& works, const Area& area);

struct NearFacet {
    const Facet* facet = nullptr;
    double away_m = HUGE_VAL; ///< on the plan
    double height_m = 0;      ///< of its nearest place
};

[[nodiscard]] NearFacet near_facet(const Facet& facet, Double2 at_m);

/// The nearest within reach that passes the test, and of equals the first. Its `facet` is null if there is none.
[[nodiscard]] NearFacet nearest_facet(const Works& works, Double2 at_m, double reach_m, const auto& test) {
    NearFacet nearest;
    for_each_facet(works, with_margin(point_at(at_m), reach_m), [&](const Facet& facet) {
        if (const NearFacet own = test(facet) ? near_facet(facet, at_m) : NearFacet();
            own.away_m <= reach_m && std::tie(own.away_m, own.facet) < std::tie(nearest.away_m, nearest.facet)) {
            nearest = own;
        }
    });
    return nearest;
}

[[nodiscard]] inline bool is_on_works(const Works& works, Double2 at_m, double margin_m) {
    return nearest_facet(works, at_m, margin_m, [](const Facet& /*any*/) { return true; }).facet != nullptr;
}

/// Of all that is built over the area. What changes elsewhere on the same road does not count.
[[nodiscard]] Digest works_digest(const Works& works, const Area& area);

} // namespace terrabake
