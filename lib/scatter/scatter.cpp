#include "scatter/scatter.hpp"

#include "base/noise.hpp"
#include "material/relief.hpp"
#include "material/rules.hpp"
#include "mesh/lattice.hpp"

namespace terrabake {
namespace {

std::uint8_t byte_of(double fraction) {
    return static_cast<std::uint8_t>(std::lrint(255 * std::clamp(fraction, 0.0, 1.0)));
}

std::uint16_t word_of(double fraction) {
    return static_cast<std::uint16_t>(std::lrint(65535 * fraction));
}

/// The fraction of the full density.
double cover_at(const GrassField& field, const Habitat& habitat, double x_m, double z_m) {
    const double weight =
        layers_presence(habitat, field.grass.layers, {x_m, z_m}) *
        (habitat.grass_mask.values.empty() ? 1 : map_at(habitat.field, habitat.grass_mask, 0, x_m, z_m));
    return weight > 0 ? weight * rule_presence(habitat.field, field.rule, x_m, z_m, habitat.shore_m) : 0;
}

/// A clump is a cell with crooked walls. Its tufts share much of their colour, height and lean.
void shape(Tuft& tuft, const GrassSettings& grass, double x_m, double z_m, double cover, const auto& own) {
    const double x = x_m / *grass.clump_size_m;
    const double z = z_m / *grass.clump_size_m;
    const double crook = 0.45 * noise(1.7 * x, 1.7 * z, 1);
    const double broad = noise(x / 5, z / 5, 2);
    const Cell clump = cell_at(x + crook, z - 0.7 * crook + 0.5 * broad, 3);
    const auto shared = [&](std::uint32_t seed) { return hashed(clump.x, clump.y, seed); };
    const double tall = (0.6 + 0.8 * shared(4)) * (0.85 + 0.3 * own(0)) * (0.6 + 0.4 * cover);
    const double turn = shared(5) + 0.2 * own(1);
    tuft.height = byte_of(tall * *grass.height_m / tallest_m(grass));
    tuft.turn = byte_of(turn - std::floor(turn));
    tuft.lean = byte_of(0.75 * shared(6) + 0.25 * own(2));
    tuft.tint = byte_of(0.15 + 0.5 * shared(7) + 0.2 * own(3) + 0.35 * broad);
}

/// Each tuft rounds its own way, so that no step shows in a meadow.
std::uint8_t slope_byte(const Float3& normal, const auto& own) {
    const auto nibble = [&](std::size_t axis, int seed) {
        return std::clamp(static_cast<int>(std::floor(8.0 * normal[axis] + 7 + own(seed))), 0, 14);
    };
    return static_cast<std::uint8_t>(16 * nibble(0, 4) + nibble(2, 5));
}

} // namespace

Area grass_area(const GrassField& field, const Double3& origin_m, const Heightfield& terrain) {
    // The cover is bare one of its own texels from the shore, and those are no wider than this.
    const double texel_m = std::max(field.box_m[0] / 64, 2 * std::min(spacing_x_m(terrain), spacing_z_m(terrain)));
    return with_margin({{origin_m[0], origin_m[0]}, {origin_m[2], origin_m[2]}}, field.box_m[0] / 2 + texel_m);
}

Raster<float> cover_and_light(const GrassField& grass_field, const GrassChunk& chunk, Interval steps) {
    const double chunk_size_m = grass_field.box_m[0];
    const Heightfield& field = chunk.habitat.field;
    const Double3& origin_m = chunk.origin_m;
    const Image8& shade = chunk.shade;
    const Double3 sun = grass_field.sun.value_or(Double3{});
    const double finest_m =
        std::min({spacing_x_m(field), spacing_z_m(field), field.size_x_m / (chunk.habitat.weights.width + 1)});
    const int cells = 1 + static_cast<int>(std::clamp(chunk_size_m / finest_m, steps.low, steps.high));

    Raster<float> map = make_raster<float>(cells + 1, cells + 1, 2);
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const double x_m =
                std::clamp(origin_m[0] + (1.0 * column / cells - 0.5) * chunk_size_m, 0.0, field.size_x_m);
            const double z_m = std::clamp(origin_m[2] + (1.0 * row / cells - 0.5) * chunk_size_m, 0.0, field.size_z_m);
            const Float3 normal = grass_field.sun && shade.values.empty() ? normal_at(field, x_m, z_m) : Float3{};
            texel_of(map, column, row)[0] = static_cast<float>(cover_at(grass_field, chunk.habitat, x_m, z_m));
            texel_of(map, column, row)[1] =
                static_cast<float>(shade.values.empty() ? normal[0] * sun[0] + normal[1] * sun[1] + normal[2] * sun[2]
                                                        : map_at(field, shade, 0, x_m, z_m));
        }
    }
    return map;
}

Double3 grass_box_m(double chunk_size_m, double reach_m) {
    // Eight sizes to an octave.
    const double height_m = 2 * reach_m;
    const double step_m = floor_power_of_two(height_m) / 8;
    return {chunk_size_m, std::ceil(height_m / step_m) * step_m, chunk_size_m};
}

double expected_tufts(const GrassField& grass_field, const Heightfield& terrain, const HabitatReader& read_habitat) {
    constexpr int places = 4096;
    double cover = 0;
    for (const auto& [u, v] : even_places(places)) {
        const double x_m = u * terrain.size_x_m;
        const double z_m = v * terrain.size_z_m;
        const Habitat habitat = read_habitat({{x_m, x_m}, {z_m, z_m}});
        const auto column = static_cast<int>(std::lround(x_m / spacing_x_m(terrain)));
        const auto row = static_cast<int>(std::lround(z_m / spacing_z_m(terrain)));
        if (!is_hole(habitat.field, column, row) &&
            !is_flooded(habitat, {x_m, surface_m(habitat.field, x_m, z_m), z_m})) {
            cover += cover_at(grass_field, habitat, x_m, z_m);
        }
    }
    return grass_field.grass.density.value() * terrain.size_x_m * terrain.size_z_m * cover / places;
}

// Roberts's R2 sequence, shaken by part of the spacing that it has reached, which hides its rows.
std::vector<Float2> even_places(std::size_t count) {
    constexpr Double2 steps{0.7548776662466927, 0.5698402909980532};
    std::vector<Float2> places(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (int axis = 0; axis < 2; ++axis) {
            const auto turns = static_cast<double>(i + 1);
            const double place =
                turns * steps[axis] + 0.4 * (hashed(static_cast<int>(i), axis, 9) - 0.5) / std::sqrt(turns);
            places[i][axis] = static_cast<float>(place - std::floor(place));
        }
    }
    return places;
}

std::vector<Tuft> scatter(const GrassField& grass_field, const GrassChunk& chunk) {
    const Double3& origin = chunk.origin_m;
    const Raster<float> map = cover_and_light(grass_field, chunk, {0, std::sqrt(grass_field.places.size())});
    const double last_texel = map.width - 1;
    const auto count = static_cast<int>(grass_field.places.size());
    std::vector<std::pair<double, Tuft>> found;
    for (int i = 0; i < count; ++i) {
        const auto [u, v] = grass_field.places[i];
        // Where the cover is thin, it is a shorter prefix of the same places, and so still even.
        const double cover = texel_between(map, u * last_texel, v * last_texel, 0);
        if (i + 0.5 >= cover * count) {
            continue;
        }
        Tuft tuft{{word_of(u), 0, word_of(v)}};
        const Double3 local_m = root_m(tuft, grass_field.box_m);
        const double x_m = origin[0] + local_m[0];
        const double z_m = origin[2] + local_m[2];
        const double y_m = ground_at(chunk.ground, local_m[0], local_m[2]).value_or(HUGE_VAL);
        if (std::abs(y_m) > grass_field.box_m[1] / 2 || is_flooded(chunk.habitat, {x_m, origin[1] + y_m, z_m}) ||
            is_taken(chunk.habitat, {x_m, origin[1] + y_m, z_m}, tuft_clearance(grass_field.grass))) {
            continue;
        }
        tuft.root[1] = word_of(y_m / grass_field.box_m[1] + 0.5);
        const auto own = [&](int which) { return hashed(i, chunk.index, which); };
        tuft.light = grass_field.sun ? byte_of(texel_between(map, u * last_texel, v * last_texel, 1))
                                     : slope_byte(normal_at(chunk.habitat.field, x_m, z_m), own);
        shape(tuft, grass_field.grass, x_m, z_m, cover, own);
        found.emplace_back((i + 0.5) / cover, tuft);
    }
    std::ranges::stable_sort(found, {}, &std::pair<double, Tuft>::first);
    std::vector<Tuft> tufts;
    for (const auto& [order, tuft] : found) {
        const double fraction = static_cast<double>(tufts.size() + 1) / static_cast<double>(found.size());
        tufts.emplace_back(tuft).rank = static_cast<std::uint8_t>(std::ceil(255 * std::sqrt(fraction)));
    }
    return tufts;
}

} // namespace terrabake
