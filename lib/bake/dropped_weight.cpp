#include "bake/dropped_weight.hpp"

#include "material/layer_sets.hpp"
#include "mesh/cliffs.hpp"

namespace terrabake {

DroppedWeight most_dropped_weight(const BuildPlan& plan, const HeightSource& heights, const MapSource& weights,
                                  const SampleWindow& texels) {
    // Whole blocks, with one more all round.
    const auto in_blocks = [](SampleSpan span, int all) {
        return SampleSpan{std::max(span.first / set_cells - 1, 0) * set_cells,
                          std::min((span.last / set_cells + 2) * set_cells, all - 1)};
    };
    const std::array sides = sides_of(weights.shape);
    const SampleWindow around{in_blocks(texels.columns, sides[0]), in_blocks(texels.rows, sides[1])};
    const Image8 part = read_whole(cropped(weights, around));
    const LayerSets sets = encode_sets(part);
    const Double2 terrain_m = size_m(heights.shape);
    const Heightfield field = read_over(heights, area_of(texels, terrain_m, sides), terrain_m, 3);
    DroppedWeight most;
    for (int y = texels.rows.first; y <= texels.rows.last; ++y) {
        for (int x = texels.columns.first; x <= texels.columns.last; ++x) {
            const auto [above, side] = dropped_weight(part, sets, x - around.columns.first, y - around.rows.first);
            const Double2 at_m{terrain_m[0] * x / (sides[0] - 1), terrain_m[1] * y / (sides[1] - 1)};
            double fraction = above;
            if (plan.settings.material.triplanar && std::max(above, side) > most.fraction) {
                const double up = normal_at(field, at_m[0], at_m[1])[1];
                fraction = mix(side, above, smooth_ramp(up, cliff_normal_y.low, cliff_normal_y.high));
            }
            most = fraction > most.fraction ? DroppedWeight{fraction, at_m} : most;
        }
    }
    return most;
}

} // namespace terrabake
