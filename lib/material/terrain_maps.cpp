#include "material/terrain_maps.hpp"

#include "base/parallel.hpp"
#include "material/relief.hpp"
#include "material/rules.hpp"
#include "mesh/attributes.hpp"

#include <numeric>

namespace terrabake {
namespace {

// Weights from rules are smooth, and a phone is short of texture memory.
constexpr int max_generated_side = 1024;

/// Of weights from rules. Where they can be cut into pages, a larger terrain gets no less detail.
int generated_side(int samples, bool may_page) {
    const int for_pages = may_page ? static_cast<int>(std::bit_ceil<unsigned>((samples - 1) / 2)) : 0;
    return std::min(samples, std::max(max_generated_side, for_pages));
}

using TexelView = std::span<std::uint8_t>;

/// Calls `paint(column, row, texel)` all over one window of a map.
Image8 painted(const Image8& shape, const SampleWindow& window, const auto& paint) {
    Image8 image = make_raster<std::uint8_t>(shape.width, shape.height, shape.channels, window);
    parallel_for(count(window.rows), [&](int i) {
        for (int column = window.columns.first; column <= window.columns.last; ++column) {
            paint(column, window.rows.first + i, texel_of(image, column, window.rows.first + i));
        }
    });
    return image;
}

void set_fractions(TexelView texel, const auto& fractions) {
    std::ranges::transform(fractions, texel.begin(), [](double fraction) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(fraction, 0.0, 1.0)));
    });
}

using HeightsNeeded = std::function<SampleWindow(const SampleWindow&)>;

/// With a texel for each sample. `fractions_at(field, column, row)` gives a value from 0 to 1 for each channel.
MapSource map_of_heights(const HeightSource& heights, const HeightsNeeded& needed, const auto& fractions_at) {
    constexpr int channels = std::tuple_size_v<decltype(fractions_at(heights.shape, 0, 0))>;
    const Image8 shape{heights.shape.columns, heights.shape.rows, channels, {}};
    return {shape, [=](const SampleWindow& window) {
                const Heightfield field = heights.read(needed(window));
                return painted(shape, window, [&](int column, int row, TexelView texel) {
                    set_fractions(texel, fractions_at(field, column, row));
                });
            }};
}

HeightsNeeded within_reach(const Heightfield& field, int reach) {
    return [reach, columns = field.columns, rows = field.rows](const SampleWindow& window) {
        return with_margin(window, reach, columns, rows);
    };
}

/// Of the works that have a layer. Unset if none has.
std::optional<double> narrowest_painted_m(const Works* works) {
    std::optional<double> width_m;
    for (const Course& course : works != nullptr ? std::span(works->courses) : std::span<const Course>()) {
        // A pad has no width, and is seldom smaller than this.
        const double own_m = course.kind == PathKind::pad ? 10 : course.width_m;
        width_m = course.layer > 0 ? std::min(own_m, width_m.value_or(own_m)) : width_m;
    }
    return width_m;
}

/// A road's layer goes over a river's, which also takes its banks. Each fades out over about a texel.
Weights with_works(Weights weights, const Works& works, Double2 at_m, double texel_m) {
    for (const bool is_river : {true, false}) {
        const double fade_m = std::max(texel_m, is_river ? 3.0 : 0.5);
        const auto paints = [&](const Facet& facet) {
            const Course& course = works.courses[facet.course];
            return course.layer > 0 && facet.role != FacetRole::gap && (course.kind == PathKind::river) == is_river;
        };
        if (const NearFacet near = nearest_facet(works, at_m, fade_m, paints); near.facet != nullptr) {
            const double share = 1 - near.away_m / fade_m;
            const double whole = std::accumulate(weights.begin(), weights.end(), 0.0);
            std::ranges::transform(weights, weights.begin(), [&](double weight) { return weight * (1 - share); });
            weights[works.courses[near.facet->course].layer - 1] += share * whole;
        }
    }
    return weights;
}

Image8 weights_shape(const MapInputs& inputs) {
    const Heightfield& terrain = inputs.heights.shape;
    const std::optional<double> painted_m = narrowest_painted_m(inputs.works);
    const auto side = [&](int axis) {
        // A road needs three texels across, however far apart the samples are.
        const double for_works =
            std::min(3 * size_m(terrain)[axis] / painted_m.value_or(HUGE_VAL), inputs.may_page ? 8192.0 : 2048.0);
        const int for_rules = generated_side(sides_of(terrain)[axis], inputs.may_page);
        const int wanted =
            for_works > for_rules ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(for_works))) : for_rules;
        // Enlarging blurs the paint, which is not worth it for a few more texels.
        const int texels = sides_of(inputs.painted_weights.shape)[axis];
        return 4 * texels >= 3 * wanted ? texels : wanted;
    };
    return {side(0), side(1), static_cast<int>(inputs.settings.layers.size()), {}};
}

MapSource weights_with_rules(const MapInputs& inputs) {
    const HeightSource& heights = inputs.heights;
    const MapSource& paint = inputs.painted_weights;
    const auto rules = rules_of(inputs.settings, inputs.material.heights_m, paint.read != nullptr);
    const Image8 shape = weights_shape(inputs);
    const Works* works = narrowest_painted_m(inputs.works) ? inputs.works : nullptr;
    return {shape, [=, shore = inputs.shore_m](const SampleWindow& window) {
                const Double2 terrain_m = size_m(heights.shape);
                const Area area = area_of(window, terrain_m, sides_of(shape));
                const Raster<float> shore_m = read_over(shore, area, terrain_m);
                const Heightfield field = read_over(heights, area, terrain_m, curvature_reach_samples);
                const Image8 under = read_over(paint, area, terrain_m);
                const auto weights_at = [&](int x, int y) {
                    if (under.values.empty()) {
                        return weights_by_rule(field, rules, terrain_m[0] * x / (shape.width - 1),
                                               terrain_m[1] * y / (shape.height - 1), shore_m);
                    }
                    const Double2 uv{x / (shape.width - 1.0), y / (shape.height - 1.0)};
                    Weights weights{};
                    for (int layer = 0; layer < under.channels; ++layer) {
                        weights[layer] =
                            texel_between(under, uv[0] * (under.width - 1), uv[1] * (under.height - 1), layer);
                    }
                    return with_rules(weights, field, rules, uv[0] * terrain_m[0], uv[1] * terrain_m[1], shore_m);
                };
                const Double2 texel_m{terrain_m[0] / (shape.width - 1), terrain_m[1] / (shape.height - 1)};
                return painted(shape, window, [&](int x, int y, TexelView texel) {
                    set_weights(texel, works != nullptr ? with_works(weights_at(x, y), *works,
                                                                     {x * texel_m[0], y * texel_m[1]}, texel_m[0])
                                                        : weights_at(x, y));
                });
            }};
}

} // namespace

MapSource weights_map(const MapInputs& inputs) {
    if (inputs.material.layers.empty()) {
        return {};
    }
    const bool has_rule =
        std::ranges::any_of(inputs.settings.layers, [](const LayerSettings& layer) { return layer.rule.has_value(); });
    const MapSource weights = inputs.painted_weights.read && !has_rule && !narrowest_painted_m(inputs.works)
                                  ? inputs.painted_weights
                                  : weights_with_rules(inputs);
    // Grass and models then grow by the weights that are drawn.
    return inputs.settings.vertex_weights ? weights : shrunk_weights(weights, inputs.limit);
}

MapSource shade_map(const MapInputs& inputs) {
    if (!is_baked(inputs.shading.lighting)) {
        return {};
    }
    const Double3 sun = sun_direction(inputs.shading.sun_degrees);
    const Interval heights_m = inputs.material.heights_m;
    const MapSource shade = map_of_heights(
        inputs.heights,
        [=, field = inputs.heights.shape](const SampleWindow& window) {
            return shade_window(field, sun, heights_m.high - heights_m.low, window);
        },
        [=](const Heightfield& field, int column, int row) {
            return std::array{shade_at(field, sun, heights_m.high, column, row)};
        });
    return inputs.shading.lighting == Lighting::baked_map ? shrunk_map(shade, inputs.limit) : shade;
}

std::vector<TerrainTexture> splat_maps(const MapSource& weights) {
    const int layers = weights.shape.channels;
    std::vector<TerrainTexture> textures;
    for (int first = 0; first < (layers == 5 ? 4 : layers); first += 4) {
        const int taken = std::min(layers - first, 4);
        const Image8 shape{weights.shape.width, weights.shape.height, std::max(taken, 3), {}};
        const auto read = [=](const SampleWindow& window) {
            const Image8 all = weights.read(window);
            Image8 splat = make_raster<std::uint8_t>(shape.width, shape.height, shape.channels, window);
            for (std::size_t i = 0; i < count(window); ++i) {
                std::copy_n(&all.values[i * layers + first], taken, &splat.values[i * shape.channels]);
            }
            return splat;
        };
        textures.push_back({first == 0 ? "splat" : "splat2", {shape, read}});
    }
    return textures;
}

MapSource normals_map(const HeightSource& heights) {
    return map_of_heights(heights, within_reach(heights.shape, 3), [](const Heightfield& field, int column, int row) {
        const Float3 normal = normal_at(field, column * spacing_x_m(field), row * spacing_z_m(field));
        return Double3{0.5 + normal[0] / 2.0, 0.5 + normal[1] / 2.0, 0.5 + normal[2] / 2.0};
    });
}

std::vector<TerrainTexture> relief_maps(const MapInputs& inputs) {
    std::vector<TerrainTexture> textures;
    const auto add = [&](BakedMap asked, const char* name, int reach, const auto& fractions_at) {
        if (inputs.shading.maps.contains(asked)) {
            const HeightsNeeded needed = within_reach(inputs.heights.shape, reach);
            textures.push_back({name, shrunk_map(map_of_heights(inputs.heights, needed, fractions_at), inputs.limit)});
        }
    };
    if (inputs.shading.maps.contains(BakedMap::normals)) {
        textures.push_back({"normals", shrunk_map(normals_map(inputs.heights), inputs.limit)});
    }
    add(BakedMap::ridges, "ridges", curvature_reach_samples, [](const Heightfield& field, int column, int row) {
        // Gentle and rugged ground both show, since the curve only nears black and white.
        const double degrees = curvature_degrees(field, column * spacing_x_m(field), row * spacing_z_m(field));
        return std::array{0.5 + degrees / (std::abs(degrees) + 4) / 2};
    });
    add(BakedMap::occlusion, "occlusion", sky_reach_samples,
        [](const Heightfield& field, int column, int row) { return std::array{open_sky(field, column, row)}; });
    return textures;
}

MapSource base_colour_map(const MapInputs& inputs, const MapSource& weights, const ColourRecipe& recipe,
                          std::array<int, 2> sides) {
    const Image8 shape{sides[0], sides[1], 3, {}};
    return {shape, [=, &recipe, &material = inputs.material, heights = inputs.heights,
                    colour_map = inputs.colour_map](const SampleWindow& window) {
                const Double2 terrain_m = size_m(heights.shape);
                const Area area = area_of(window, terrain_m, sides);
                const ColourSources sources{
                    material, material.gradient.empty() ? heights.shape : read_over(heights, area, terrain_m),
                    read_over(weights, area, terrain_m), read_over(colour_map, area, terrain_m)};
                return painted(shape, window, [&](int x, int y, TexelView texel) {
                    set_fractions(texel, base_colour_at(recipe, sources, terrain_m[0] * x / (sides[0] - 1),
                                                        terrain_m[1] * y / (sides[1] - 1)));
                });
            }};
}

} // namespace terrabake
