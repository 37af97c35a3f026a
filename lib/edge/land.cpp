#include "edge/land.hpp"

#include "base/noise.hpp"
#include "base/parallel.hpp"
#include "base/polygon.hpp"
#include "heightmap/area.hpp"
#include "material/material.hpp"
#include "mesh/attributes.hpp"
#include "terrabake/error.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

constexpr int land_side = 512;
/// Along a side of the terrain, the places whose colours are read.
constexpr int colour_probes = 40;
constexpr int height_classes = 32;
constexpr int slope_classes = 8;

/// Every so many rows and columns of a source, with at most `land_side` of each.
Heightfield thinned(const HeightSource& source) {
    const Heightfield& shape = source.shape;
    Heightfield thin{
        std::min(shape.columns, land_side), std::min(shape.rows, land_side), {}, shape.size_x_m, shape.size_z_m, 1};
    thin.floats.resize(sample_count(thin));
    parallel_for(thin.rows, [&](int row) {
        const double z_m = row * spacing_z_m(thin);
        const Heightfield band = read_over(source, {{0, shape.size_x_m}, {z_m, z_m}}, size_m(shape));
        for (int column = 0; column < thin.columns; ++column) {
            thin.floats[row * thin.columns + column] =
                static_cast<float>(surface_m(band, column * spacing_x_m(thin), z_m));
        }
    });
    return thin;
}

/// Real land, and where the terrain starts on it.
struct KnownLand {
    Heightfield field;
    Double2 terrain_at_m{};
};

KnownLand known_land(HeightmapSettings settings, const Heightmap& heightmap, std::vector<std::string>& warnings) try {
    const Heightfield& terrain = heightmap.heights.shape;
    const Double2 spacing_m{spacing_x_m(terrain), spacing_z_m(terrain)};
    if (!settings.crop_m) {
        return {thinned(heightmap.heights)};
    }
    const std::array<double, 4> inner_m = *settings.crop_m;
    std::array<double, 4>& outer_m = *settings.crop_m;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double whole_m = static_cast<double>(heightmap.place.own_size[axis] - 1) * spacing_m[axis];
        const double end_m = inner_m[axis] + inner_m[axis + 2];
        outer_m[axis] = std::max(inner_m[axis] - settings.surround_m.value(), 0.0);
        outer_m[axis + 2] = std::max(std::min(end_m + settings.surround_m.value(), whole_m), end_m) - outer_m[axis];
    }
    settings.voids = Voids::fill;
    settings.smooth = false;
    const Heightmap wider = load_heightmap(settings, HUGE_VAL);
    const PixelBox& own = heightmap.place.part;
    const bool shares_samples = !heightmap.place.own_grid && !wider.place.own_grid;
    return {thinned(wider.heights), shares_samples ? Double2{(own.left - wider.place.part.left) * spacing_m[0],
                                                             (own.top - wider.place.part.top) * spacing_m[1]}
                                                   : Double2{inner_m[0] - outer_m[0], inner_m[1] - outer_m[1]}};
} catch (const Error& error) {
    warnings.push_back(
        fmt::format("the land around --crop is made up, since the real one cannot be read: {}", error.what()));
    return {thinned(heightmap.heights)};
}

double beyond_m(Double2 at_m, Double2 sides_m) {
    return plan_distance(
        {}, {std::max({-at_m[0], at_m[0] - sides_m[0], 0.0}), std::max({-at_m[1], at_m[1] - sides_m[1], 0.0})});
}

/// A mirror has the land's own relief, and meets it at the rim. Bending it hides that it is one.
double continued_m(const Heightfield& known, Double2 at_m) {
    const double size = std::ranges::max(size_m(known));
    const double bend_m = std::min(0.7 * beyond_m(at_m, size_m(known)), size / 3);
    const auto mirrored_m = [&](int axis) {
        const double side_m = size_m(known)[axis];
        return std::abs(std::remainder(
            at_m[axis] + bend_m * noise(2 * at_m[0] / size + 0.3, 2 * at_m[1] / size + 0.6, 90 + axis), 2 * side_m));
    };
    return surface_m(known, mirrored_m(0), mirrored_m(1));
}

/// The terrain's colours, by where they were read and by what kind of ground they lie on.
struct LandColours {
    Image8 probes;
    Raster<float> by_class; ///< heights along it, and slopes down it
};

Double2 class_at(const Heightfield& land, Interval heights_m, Double2 at_m) {
    return {(height_classes - 1) * (surface_m(land, at_m[0], at_m[1]) - heights_m.low) /
                std::max(heights_m.high - heights_m.low, 1e-3),
            (slope_classes - 1) * std::min(plan_distance({}, gradient(land, at_m[0], at_m[1])), 1.0)};
}

LandColours learn_colours(const Heightfield& land, Interval heights_m, double surround_m, const MapSource& colours) {
    LandColours found{make_raster<std::uint8_t>(colour_probes, colour_probes, 3),
                      make_raster<float>(height_classes, slope_classes, 3)};
    std::vector<Double2> classes(texel_count(found.probes));
    parallel_for(static_cast<int>(classes.size()), [&](int i) {
        const auto [row, column] = std::div(i, colour_probes);
        const Double2 fractions{column / (colour_probes - 1.0), row / (colour_probes - 1.0)};
        const auto x = static_cast<int>(fractions[0] * (colours.shape.width - 1));
        const auto y = static_cast<int>(fractions[1] * (colours.shape.height - 1));
        std::ranges::copy(colours.read({{x, x}, {y, y}}).values, texel_of(found.probes, column, row).begin());
        classes[i] = class_at(land, heights_m,
                              {mix(surround_m, land.size_x_m - surround_m, fractions[0]),
                               mix(surround_m, land.size_z_m - surround_m, fractions[1])});
    });
    for (int i = 0; i < height_classes * slope_classes; ++i) {
        const auto [slope, height] = std::div(i, height_classes);
        std::array<double, 4> sum{};
        for (std::size_t probe = 0; probe < classes.size(); ++probe) {
            const double apart = 0.7 + plan_distance(classes[probe], {1.0 * height, 1.0 * slope});
            const double weight = 1 / (apart * apart * apart * apart * apart * apart);
            const std::uint8_t* own = &found.probes.values[3 * probe];
            sum = {sum[0] + weight * own[0], sum[1] + weight * own[1], sum[2] + weight * own[2], sum[3] + weight};
        }
        std::ranges::copy(to_float3({sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]}),
                          texel_of(found.by_class, height, slope).begin());
    }
    return found;
}

} // namespace

Heightfield surrounding_land(const HeightmapSettings& settings, const Heightmap& heightmap, std::optional<double> sea_m,
                             std::vector<std::string>& warnings) {
    const double surround_m = settings.surround_m.value();
    const KnownLand known = known_land(settings, heightmap, warnings);
    const Double2 terrain_m = size_m(heightmap.heights.shape);
    Heightfield land{land_side, land_side, {}, terrain_m[0] + 2 * surround_m, terrain_m[1] + 2 * surround_m, 1};
    land.floats.resize(sample_count(land));
    for (int i = 0; i < land_side * land_side; ++i) {
        const auto [row, column] = std::div(i, land_side);
        const Double2 at_m{column * spacing_x_m(land) - surround_m, row * spacing_z_m(land) - surround_m};
        const double height_m = continued_m(known.field, stepped(at_m, known.terrain_at_m, 1));
        const double sunk = sea_m ? smooth_ramp(beyond_m(at_m, terrain_m), 0.7 * surround_m, surround_m) : 0;
        land.floats[i] = static_cast<float>(mix(height_m, std::min(height_m, sea_m.value_or(0)), sunk));
    }
    return land;
}

Heightfield land_around_crop(const HeightmapSettings& settings, const Heightmap& heightmap) {
    std::vector<std::string> warnings;
    return settings.crop_m && settings.surround_m ? known_land(settings, heightmap, warnings).field : Heightfield();
}

LandMaps paint_land(const Heightfield& land, double surround_m, const MapSource& colours) {
    const Interval heights_m = height_range_m(land, {0, land.columns - 1}, {0, land.rows - 1});
    const LandColours known = learn_colours(land, heights_m, surround_m, colours);
    const Double2 terrain_m{land.size_x_m - 2 * surround_m, land.size_z_m - 2 * surround_m};
    LandMaps maps{make_raster<std::uint8_t>(land.columns, land.rows, 3),
                  make_raster<std::uint8_t>(land.columns, land.rows, 3)};
    for (int i = 0; i < land.columns * land.rows; ++i) {
        const auto [row, column] = std::div(i, land.columns);
        const Double2 at_m{column * spacing_x_m(land), row * spacing_z_m(land)};
        const Double2 own_m{at_m[0] - surround_m, at_m[1] - surround_m};
        const auto [height, slope] = class_at(land, heights_m, at_m);
        const double away =
            smooth_ramp(beyond_m(own_m, terrain_m), 0, 1.5 * std::ranges::max(terrain_m) / colour_probes);
        const Float3 normal = normal_at(land, at_m[0], at_m[1]);
        for (int channel = 0; channel < 3; ++channel) {
            const double rim = texel_between(known.probes, own_m[0] / terrain_m[0] * (colour_probes - 1),
                                             own_m[1] / terrain_m[1] * (colour_probes - 1), channel);
            maps.colour.values[3 * i + channel] = static_cast<std::uint8_t>(
                std::lround(mix(rim, texel_between(known.by_class, height, slope, channel), away)));
            maps.normals.values[3 * i + channel] =
                static_cast<std::uint8_t>(std::lround(127.5 + 127.5 * normal[channel]));
        }
    }
    return maps;
}

} // namespace terrabake
