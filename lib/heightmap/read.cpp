#include "heightmap/read.hpp"

#include "base/fail.hpp"
#include "base/raster_store.hpp"
#include "heightmap/crop.hpp"
#include "heightmap/formats.hpp"
#include "heightmap/terraces.hpp"
#include "heightmap/voids.hpp"

#include <cmath>

namespace terrabake {
namespace {

// Far beyond any terrain, and far from overflowing a float32 when lengths are multiplied.
constexpr double longest_m = 1e8;

struct Survey {
    Samples samples;
    std::optional<double> unit_m; ///< unset while the height is missing
    double level_step = 0;        ///< in values; from the values alone
    double step = 0;              ///< the same, or what the type allows if that is coarser
    std::int64_t uncovered = 0;   ///< samples beside resampled files, which are no fault of those and so no voids
};

void flip_rows(Samples& samples) {
    samples.integers = with_rows_flipped(samples.integers);
    samples.floats = with_rows_flipped(samples.floats);
    samples.covered = with_rows_flipped(samples.covered);
    TerrainPlace& place = samples.place;
    place.part.top = static_cast<int>(place.own_size[1]) - place.part.top - place.part.height;
    for (std::optional<GeoGrid>* grid : {&place.grid, &place.own_grid}) {
        *grid = *grid ? std::optional(with_rows_flipped(**grid)) : std::nullopt;
    }
}

/// The column and row of the first sample that has no height although it lies in a file. There must be one.
std::array<int, 2> first_void(const Samples& samples) {
    for (const SampleWindow& band : bands_of(samples.floats.shape)) {
        const std::vector<float> values = samples.floats.read(band).values;
        const Image8 covered = samples.covered.read ? samples.covered.read(band) : Image8();
        for (int i = 0; i < std::ssize(values); ++i) {
            if (std::isnan(values[i]) && (covered.values.empty() || covered.values[i] != 0)) {
                return {i % samples.columns, band.rows.first + i / samples.columns};
            }
        }
    }
    return {};
}

/// Marks and counts the voids, and returns the lowest and highest of the other values.
std::array<double, 2> survey_values(Samples& samples) {
    if (!samples.floats.read) {
        const auto [low, high] = range_of(samples.integers);
        return {1.0 * low, 1.0 * high};
    }
    const VoidSurvey found = survey_voids(samples.floats);
    samples.floats = found.values;
    samples.info.voids = found.voids;
    return {found.range[0], found.range[1]};
}

std::optional<double> unit_of(Samples& samples, const HeightmapSettings& settings, std::array<double, 2> range) {
    const bool fractions = samples.full_scale == 1 && range[0] > -0.05 && range[1] < 1.05;
    if (!settings.height_m) {
        const bool ambiguous = fractions && !samples.cell_m && samples.size_doubt.empty();
        return samples.meaning == Meaning::fraction || ambiguous ? std::nullopt : std::optional(samples.unit_m);
    }
    if (samples.meaning == Meaning::metres) {
        bad_input("{}: it holds metres, so --height does not apply; leave it out, or give --exaggerate",
                  settings.file.string());
    }
    if (samples.full_scale == 1 && !fractions && settings.height_m != 1) {
        samples.info.warnings.push_back(
            fmt::format("the heightmap's values run from {:.6g} to {:.6g}, and --height "
                        "multiplies them by {}; leave it out if they are metres, or give --exaggerate",
                        range[0], range[1], *settings.height_m));
    }
    if (samples.meaning == Meaning::either && samples.full_scale != 1 && range[1] - range[0] < samples.full_scale / 4) {
        samples.info.warnings.push_back(fmt::format(
            "--height {} is that of the value {}, and the heightmap's values run only from {:.6g} to {:.6g}; "
            "if they are metres, leave it out, and multiply them with --exaggerate",
            *settings.height_m, samples.full_scale, range[0], range[1]));
    }
    return *settings.height_m / samples.full_scale;
}

void describe_size(Samples& samples, const HeightmapSettings& settings) {
    HeightmapInfo& info = samples.info;
    const auto [columns, rows] = info.whole_samples.value_or(std::array{samples.columns, samples.rows});
    if (!settings.size_x_m) {
        info.size_m = whole_size_m(settings, samples.columns, samples.rows, samples.cell_m);
        return;
    }
    const Double2 whole_m = whole_size_m(settings, columns, rows, {}).value();
    info.size_m = !info.whole_samples ? whole_m
                                      : Double2{whole_m[0] * (samples.columns - 1) / (columns - 1),
                                                whole_m[1] * (samples.rows - 1) / (rows - 1)};
    if (const double aspect = samples.cell_m ? (*samples.cell_m)[1] / (*samples.cell_m)[0] : 1;
        !settings.size_z_m && std::abs(aspect - 1) > 0.01) {
        info.warnings.push_back(fmt::format("--size {} makes the cells square, which they are not on the ground; give "
                                            "--size {} to keep the map's shape",
                                            whole_m[0], size_text({whole_m[0], whole_m[1] * aspect})));
    }
}

void describe_step(Survey& survey, const HeightmapSettings& settings, double max_error_m) {
    HeightmapInfo& info = survey.samples.info;
    const double full_scale = survey.samples.full_scale;
    if (survey.samples.grain > 0) {
        const double span = survey.samples.meaning == Meaning::fraction ? full_scale : info.values[1] - info.values[0];
        info.bits_used = static_cast<int>(std::ceil(std::log2(std::floor(span / survey.step) + 1)));
    }
    if (survey.unit_m && survey.step > 0) {
        info.step_m = survey.step * *survey.unit_m;
    }
    const char* advice = "export it with more bits, give --smooth, or raise --max-error";
    if (!settings.smooth && info.step_m > max_error_m) {
        info.warnings.push_back(
            fmt::format("the heights lie on steps of {:.3g} m, coarser than --max-error {}, so slopes "
                        "come out as stairs; {}",
                        *info.step_m, max_error_m, advice));
    } else if (!settings.smooth && !survey.unit_m && survey.step * 256 >= full_scale) {
        info.warnings.push_back(
            fmt::format("it has few levels, so with a --height over {:.3g} its slopes come out as stairs; {}",
                        max_error_m * full_scale / survey.step / settings.exaggerate.value_or(1), advice));
    }
}

Survey take_survey(const HeightmapSettings& settings, double max_error_m) {
    Survey survey{read_samples(settings), {}};
    Samples& samples = survey.samples;
    HeightmapInfo& info = samples.info;
    if (samples.columns < 2 || samples.rows < 2) {
        bad_input("{}: it has {} x {} samples, and a terrain needs at least 2 x 2", settings.file.string(),
                  samples.columns, samples.rows);
    }
    info.columns = samples.columns;
    info.rows = samples.rows;
    const std::array range = survey_values(samples);
    if (static_cast<std::size_t>(info.voids) == sample_count(samples)) {
        bad_input("{}: all its {} samples are voids; export ground that has data", settings.file.string(), info.voids);
    }
    survey.uncovered = samples.covered.read ? count_of(samples.covered, 0) : 0;
    info.voids -= survey.uncovered;
    if (survey.uncovered > 0 && settings.voids != Voids::fill && info.format != terrain3d_format) {
        info.warnings.push_back(fmt::format(
            "brought onto one grid that faces north, it leaves {:.2g}% of the terrain's rectangle empty, which is cut "
            "out; give --voids fill for ground there, or --crop",
            100.0 * static_cast<double>(survey.uncovered) / static_cast<double>(sample_count(samples))));
    }
    if (settings.flip_rows) {
        flip_rows(samples);
    }
    const double widening = samples.floats.read ? 1 : samples.grain;
    info.values = {range[0] / widening, range[1] / widening};
    survey.unit_m = unit_of(samples, settings, range);
    if (survey.unit_m) {
        *survey.unit_m *= settings.exaggerate.value_or(1);
        info.heights_m = {range[0] * *survey.unit_m + settings.height_offset_m,
                          range[1] * *survey.unit_m + settings.height_offset_m};
    }
    describe_size(samples, settings);
    samples.place.origin_m = settings.origin_m.value_or(info.world_origin_m.value_or(Double2()));
    info.world_origin_m = samples.place.origin_m != Double2() ? std::optional(samples.place.origin_m) : std::nullopt;
    survey.level_step = level_step(samples);
    survey.step = std::max(survey.level_step, samples.grain);
    describe_step(survey, settings, max_error_m);
    return survey;
}

std::string cause_of_voids(const Samples& samples) {
    return samples.void_cause.empty() ? "" : ", as " + samples.void_cause;
}

void require_placement(const Survey& survey, const HeightmapSettings& settings) {
    const HeightmapInfo& info = survey.samples.info;
    const std::string name = settings.file.string();
    if (info.voids > 0 && settings.voids.value_or(Voids::error) == Voids::error) {
        const auto [column, row] = first_void(survey.samples);
        bad_input("{}: {} of its samples are voids (see column {}, row {}{}); give --voids fill or --voids hole", name,
                  info.voids, column, settings.flip_rows ? info.rows - 1 - row : row, cause_of_voids(survey.samples));
    }
    if (!info.size_m && !survey.samples.size_doubt.empty()) {
        bad_input("{}: {}", name, survey.samples.size_doubt);
    }
    if (!info.size_m) {
        bad_input("--size is missing; give the terrain's width in metres, which {} does not state", name);
    }
    if (!survey.samples.unit_doubt.empty()) {
        bad_input("{}: {}", name, survey.samples.unit_doubt);
    }
    if (!info.heights_m) {
        bad_input("--height is missing; give the height of {} in metres, which {} does not state",
                  survey.samples.full_scale == 1 ? "the value 1 (1 if the values are heights already)"
                                                 : "white above black",
                  name);
    }
    const auto [low_m, high_m] = *info.heights_m;
    const auto [x_m, z_m] = *info.size_m;
    if (!(std::max(-low_m, high_m) <= 2 * longest_m && std::max(x_m, z_m) <= longest_m && std::min(x_m, z_m) >= 1e-9)) {
        bad_input("{}: it would be {:.3g} x {:.3g} m, from {:.3g} to {:.3g} m high, which no terrain is; see how "
                  "terrabake info reads it",
                  name, x_m, z_m, low_m, high_m);
    }
}

HeightSource placed(const Heightfield& shape, const Samples& samples) {
    return {shape, [shape, integers = samples.integers, floats = samples.floats](const SampleWindow& window) {
                Heightfield field = shape;
                field.inset = inset_of(window, shape.columns, shape.rows);
                if (floats.read) {
                    field.floats = floats.read(window).values;
                } else {
                    field.values = integers.read(window).values;
                }
                return field;
            }};
}

} // namespace

HeightmapInfo describe_heightmap(const HeightmapSettings& settings, double max_error_m) {
    const Samples samples = take_survey(settings, max_error_m).samples;
    HeightmapInfo info = samples.info;
    if (!info.size_m && !samples.size_doubt.empty()) {
        info.warnings.push_back(samples.size_doubt);
    }
    if (!samples.unit_doubt.empty()) {
        info.warnings.push_back(samples.unit_doubt);
    }
    if (info.voids > 0 && settings.voids.value_or(Voids::error) == Voids::error) {
        info.warnings.push_back(fmt::format("{} samples are voids{}; build it with --voids fill or --voids hole",
                                            info.voids, cause_of_voids(samples)));
    }
    return info;
}

Heightmap load_heightmap(const HeightmapSettings& settings, double max_error_m) {
    Survey survey = take_survey(settings, max_error_m);
    require_placement(survey, settings);
    Samples& samples = survey.samples;
    HeightmapInfo& info = samples.info;
    Heightfield field;
    field.columns = samples.columns;
    field.rows = samples.rows;
    field.size_x_m = info.size_m.value()[0];
    field.size_z_m = info.size_m.value()[1];
    field.unit_m = survey.unit_m.value();
    field.offset_m = settings.height_offset_m;
    field.source_step_m = survey.level_step * field.unit_m;
    Heightmap map{{}, {}, whole_size_m({}, samples.columns, samples.rows, samples.cell_m), samples.place};
    if (info.voids + survey.uncovered > 0) {
        if (settings.voids != Voids::fill) {
            map.holes =
                in_store(with_values<std::uint8_t>(samples.floats, [](float value) { return std::isnan(value); }));
        }
        // Holes are filled too, for the normals at their edges.
        samples.floats = with_voids_filled(samples.floats);
    }
    map.holes = marked_by_either(map.holes, samples.holes);
    if (settings.smooth) {
        map.unsmoothed = placed(field, samples);
        info.smoothed_by_m = 0;
        if (survey.step > 0) {
            const Smoothed smoothed = smooth_terraces(values_of(samples), survey.step);
            samples.integers = {};
            samples.floats = smoothed.values;
            info.smoothed_by_m = smoothed.furthest * field.unit_m;
        }
        field.source_step_m = 0;
        info.warnings.push_back(
            fmt::format("--smooth moved samples by up to {:.3g} m; errors are measured against the smoothed heights",
                        *info.smoothed_by_m));
    }
    map.heights = with_holes(placed(field, samples), map.holes);
    map.info = std::move(info);
    return map;
}

Windowed<Image8> marked_by_either(const Windowed<Image8>& first, const Windowed<Image8>& second) {
    if (!first.read || !second.read) {
        return first.read ? first : second;
    }
    const auto read = [first, second](const SampleWindow& window) {
        Image8 marks = first.read(window);
        std::ranges::transform(marks.values, second.read(window).values, marks.values.begin(),
                               std::bit_or<std::uint8_t>());
        return marks;
    };
    return {first.shape, read};
}

HeightSource with_holes(const HeightSource& heights, const Windowed<Image8>& holes) {
    const auto read = [heights, holes](const SampleWindow& window) {
        Heightfield field = heights.read(window);
        field.holes = holes.read(window).values;
        return field;
    };
    return holes.read ? HeightSource{heights.shape, read} : heights;
}

} // namespace terrabake
