#include "mesh/tolerance.hpp"

#include "mesh/lattice.hpp"

namespace terrabake {
namespace {

// A smaller window would take the chance plateaus of a gentle slope for flat ground.
constexpr int flat_radius = 2;

} // namespace

Tolerance make_tolerance(double max_error_m, const Image8* mask, double mask_error_m) {
    const double tightest_m = mask != nullptr ? mask_error_m : max_error_m;
    return {max_error_m, floor_power_of_two(tightest_m / 4), mask, tightest_m / max_error_m};
}

Tolerance loosened(Tolerance tolerance, double factor) {
    tolerance.max_error_m *= factor;
    tolerance.max_bleed_cells *= factor;
    for (Paint& paint : tolerance.paints) {
        paint.max_error *= std::sqrt(factor);
    }
    return tolerance;
}

Tolerance slackened(const Tolerance& tolerance, double factor) {
    Tolerance result = loosened(tolerance, factor);
    result.facet_slack *= factor;
    const double beyond = factor / std::max(1.0, tolerance.relief_m / tolerance.max_error_m);
    result.uv.reach = {tolerance.uv.reach.any * std::max(1.0, beyond),
                       tolerance.uv.reach.exact * std::max(1.0, beyond)};
    return result;
}

double mask_at(const Heightfield& field, const Image8& mask, int column, int row) {
    if (mask.width == field.columns && mask.height == field.rows) {
        return texel_of(mask, column, row)[0] / 255.0;
    }
    const auto place = [](int sample, int samples, int texels) {
        return between(sample * (texels - 1.0) / (samples - 1), texels);
    };
    const auto texel = [&](int x, int y) {
        return texel_of(mask, std::min(x, mask.width - 1), std::min(y, mask.height - 1))[0];
    };
    return bilinear(place(column, field.columns, mask.width), place(row, field.rows, mask.height), texel) / 255;
}

std::vector<std::uint8_t> flat_samples(const Heightfield& field, SampleSpan columns, SampleSpan rows) {
    constexpr int side = 2 * flat_radius + 1;
    const int width = count(columns);
    std::vector<std::uint8_t> flat(static_cast<std::size_t>(width) * count(rows));
    std::vector<float> line(width + side - 1);
    std::vector<float> above(line.size());
    // For each column, how many rows down to the current one are flat around it, and at one height.
    std::vector<int> flat_rows(width);
    for (int row = rows.first - flat_radius; row <= rows.last + flat_radius; ++row, line.swap(above)) {
        for (int i = 0; i < std::ssize(line); ++i) {
            line[i] =
                static_cast<float>(value_at(field, std::clamp(columns.first - flat_radius + i, 0, field.columns - 1),
                                            std::clamp(row, 0, field.rows - 1)));
        }
        for (int i = 0; i < width; ++i) {
            int is_flat = 1;
            for (int other = 1; other < side; ++other) {
                is_flat &= line[i + other] == line[i] ? 1 : 0;
            }
            flat_rows[i] = is_flat * (1 + flat_rows[i] * (line[i] == above[i] ? 1 : 0));
        }
        if (const int done = row - flat_radius - rows.first; done >= 0) {
            std::ranges::transform(flat_rows, &flat[static_cast<std::size_t>(done) * width],
                                   [](int count) { return count >= side ? 1 : 0; });
        }
    }
    return flat;
}

Band band_at(const Heightfield& field, const Tolerance& tolerance, int column, int row, bool flat,
             std::span<const double> origins_y_m) {
    const double height = height_m(field, column, row);
    const double bound = bound_at(field, tolerance, column, row);
    Band band = plain_band(height, bound);
    if (flat) {
        band.flat = true;
        band.target_m = round_to(height, tolerance.flat_step_m);
        const double reach = reach_m(band.target_m, origins_y_m);
        const double step = half_step(reach);
        // In a narrower band, the scans would take their own float32 noise for an error.
        const double margin = std::max(bound / 64, 32 * float32_step(reach));
        // Half of the file's own step lets a slope run through terraces that are only its quantisation. Coarser
        // terraces are beyond that, and must be as flat as any flat ground.
        const double play = std::max(field.source_step_m < bound ? 0.6 * field.source_step_m : 0, margin);
        const double below = std::min(height - play, std::floor(band.target_m / step) * step - margin);
        const double above = std::max(height + play, std::ceil(band.target_m / step) * step + margin);
        band.allowed_m = {std::max(band.allowed_m.low, below), std::min(band.allowed_m.high, above)};
    }
    return band;
}

} // namespace terrabake
