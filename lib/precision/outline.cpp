#include "precision/outline.hpp"

#include <meshoptimizer.h>

namespace terrabake {

Outline outline_of(const Part& part, const std::array<std::vector<Double3>, position_storages>& worlds_m) {
    // Copies of a vertex with other UVs or normals are one vertex here.
    std::vector<std::uint32_t> welded(part.indices.size());
    meshopt_generateShadowIndexBuffer(welded.data(), part.indices.data(), welded.size(), part.positions.data(),
                                      part.positions.size(), sizeof(Float3), sizeof(Float3));
    const std::vector<Double3>& world = worlds_m[0];
    std::vector<std::uint64_t> edges;
    edges.reserve(welded.size());
    for (std::size_t i = 0; i < welded.size(); i += 3) {
        const Double2 u = on_plan(world[welded[i]], world[welded[i + 1]]);
        const Double2 v = on_plan(world[welded[i]], world[welded[i + 2]]);
        const double area = u[0] * v[1] - u[1] * v[0];
        // A skirt has no area on the plan, and leaving it out uncovers the edge that it hangs from.
        for (std::size_t corner = 0; corner < 3 && area != 0; ++corner) {
            const std::uint64_t a = welded[i + corner];
            const std::uint64_t b = welded[i + (corner + 1) % 3];
            edges.push_back(std::min(a, b) << 33U | std::max(a, b) << 1U | ((a < b) == (area > 0) ? 0U : 1U));
        }
    }
    std::ranges::sort(edges);

    Outline outline;
    std::vector<std::uint32_t> numbers(world.size(), UINT32_MAX);
    const auto number_of = [&](std::uint64_t vertex) {
        if (numbers[vertex] == UINT32_MAX) {
            numbers[vertex] = static_cast<std::uint32_t>(outline.vertices.size());
            Outline::Vertex& added = outline.vertices.emplace_back(Outline::Vertex{world[vertex], {}});
            for (std::size_t i = 0; i < 3 * position_storages; ++i) {
                added.moves_m[i / 3][i % 3] = static_cast<float>(worlds_m[i / 3][vertex][i % 3] - world[vertex][i % 3]);
            }
            const Double2 span = on_plan(outline.vertices.front().at_m, added.at_m);
            outline.width_m = std::max({outline.width_m, std::abs(span[0]), std::abs(span[1])});
        }
        return numbers[vertex];
    };
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const auto same = [&](std::size_t other) {
            return other < edges.size() && edges[other] >> 1U == edges[i] >> 1U;
        };
        if (!same(i - 1) && !same(i + 1)) {
            const std::uint32_t low = number_of(edges[i] >> 33U);
            const std::uint32_t high = number_of(edges[i] >> 1U & UINT32_MAX);
            outline.edges.push_back((edges[i] & 1U) == 0 ? std::array{low, high} : std::array{high, low});
        }
    }
    return outline;
}

} // namespace terrabake
