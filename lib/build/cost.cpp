#include "build/cost.hpp"

#include "base/parallel.hpp"
#include "mesh/scale.hpp"

#include <fmt/format.h>

#include <atomic>

namespace terrabake {
namespace {

/// How many times more triangles there are than without the limit on UV2, from trial meshes of a few chunks.
double island_factor(const Reference& reference, Effort effort, std::span<const Manifest::Chunk> chunks) {
    constexpr int most_trials = 12;
    const Heightfield& field = reference.field;
    const ChunkGrid& grid = reference.grid;
    Tolerance unlimited = reference.tolerance;
    unlimited.uv = {};
    const std::vector<int> meshed = chunks_with_mesh(grid);
    const int trials = std::min(most_trials, static_cast<int>(meshed.size()));
    std::atomic<std::int64_t> with_limit = 0;
    std::atomic<std::int64_t> without = 0;
    parallel_for(trials, [&](int trial) {
        const int index = meshed[(2 * trial + 1) * meshed.size() / (2 * trials)];
        ChunkOutline outline{chunk_at(grid, index)};
        std::array<Border, 4> borders;
        for (std::size_t side = 0; side < borders.size(); ++side) {
            borders[side] = simplify_border(field, grid, sides_of(outline.id)[side], unlimited, effort);
            outline.sides[side] = &borders[side];
        }
        with_limit += chunks[index].levels[0].triangles;
        without += triangle_count(simplify_chunk(field, grid, outline, unlimited, effort));
    });
    return static_cast<double>(with_limit) / static_cast<double>(std::max<std::int64_t>(without, 1));
}

} // namespace

std::vector<std::string> cost_warnings(const BuildPlan& plan, const Manifest& manifest) {
    const BuildSettings& settings = plan.settings;
    const Reference reference = reference_of(plan);
    const Heightfield& field = reference.field;
    const std::vector<Manifest::Chunk>& chunks = manifest.chunks;
    const auto triangles = static_cast<double>(manifest.levels[0].triangles);
    std::vector<std::string> warnings;
    // No triangle is wider than an island. Unless those alone could be half of all, a trial is not worth its time.
    const double island_m = reference.tolerance.uv.reach.any * reference.tolerance.uv.size_m;
    if (4 * field.size_x_m * field.size_z_m / (island_m * island_m) > triangles / 2) {
        if (const double factor = island_factor(reference, settings.effort, chunks); factor >= 2) {
            warnings.push_back(fmt::format(
                "--max-texel-error {} takes about {:.0f} times the triangles that the ground needs, {} in all; raise "
                "it or --detail-size, or use smaller layers",
                settings.budgets.max_texel_error.value(), factor, triangles));
        }
    }
    constexpr int many_chunks = 1000;
    const std::optional<MeshScale> suited = suited_scale({spacing_x_m(field), spacing_z_m(field)}, field.source_step_m);
    if (suited && std::ssize(chunks) > many_chunks && settings.chunk_size_m < suited->chunk_size_m / 4) {
        warnings.push_back(fmt::format("{} chunks have only {:.0f} triangles each; for samples this far apart, give "
                                       "--chunk-size {} --max-error {}",
                                       chunks.size(), triangles / static_cast<double>(chunks.size()),
                                       suited->chunk_size_m, suited->max_error_m));
    }
    return warnings;
}

} // namespace terrabake
