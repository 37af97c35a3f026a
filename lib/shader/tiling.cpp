#include "shader/tiling.hpp"

#include "mesh/cliffs.hpp"
#include "shader/glsl/sources.hpp"

#include <fmt/format.h>

#include <utility>

namespace terrabake {
namespace {

bool tiles_by_uv2(double tile_size_m, const UvLayout& layout) {
    return layout.uv2 == Uv2::detail && tile_size_m == layout.mapping.detail_size_m;
}

/// Declares the varyings of a tile size, and returns what their names end in.
std::string add_tile_size(Shader& shader, Tiling& tiling, double tile_size_m) {
    const UvLayout& layout = tiling.layout;
    const std::string detail_size = literal(layout.mapping.detail_size_m);
    const std::string anchor = literal(layout.mapping.detail_anchor_m);
    const std::string size = literal(tile_size_m);
    std::string value = fmt::format("place / {0} + fract(start / {0} + 0.5) - 0.5", size);
    if (shader.geometry == Geometry::prop) {
        use(shader, {Attribute::splat_uv});
        value =
            tiles_by_uv2(tile_size_m, layout) ? "a_splat_uv" : fmt::format("a_splat_uv * ({} / {})", detail_size, size);
    } else if (tiles_by_uv2(tile_size_m, layout)) {
        use(shader, {Attribute::detail_uv});
        value = "a_detail_uv";
    } else if (!std::exchange(tiling.has_origin, true)) {
        use(shader, {Attribute::position}, {Global::chunk_origin});
        shader.vertex += ground_part("tiling_origin", {{"ANCHOR", anchor}});
        if (layout.islands) {
            use(shader, {Attribute::detail_uv});
            shader.vertex += ground_part("island_origin", {{"SIZE", detail_size}});
        }
    }
    const std::string next = tiling.suffixes.empty() ? "" : std::to_string(tiling.suffixes.size() + 1);
    const std::string& suffix = tiling.suffixes.try_emplace(tile_size_m, next).first->second;
    add_varying(shader, "v_detail_uv" + suffix, {2}, value);
    if (tiling.sides) {
        use(shader, {Attribute::position}, {Global::chunk_origin});
        add_varying(
            shader, "v_side" + suffix, {.width = 3, .high_precision = true},
            fmt::format("a_position / {0} + (fract((u_chunk_origin - vec3({1}, 0.0, {1})) / {2} + 0.5) - 0.5) * {3}",
                        size, anchor, literal(side_period * tile_size_m), literal(side_period)));
    }
    return suffix;
}

/// Each wave is five to thirteen of the largest tile long.
void add_stochastic_shifts(Shader& shader, std::span<const Layer> layers) {
    const double tile_m = std::ranges::max(layers, {}, &Layer::tile_size_m).tile_size_m;
    const auto per_m = [&](std::array<double, 4> per_tile) {
        std::ranges::transform(per_tile, per_tile.begin(), [&](double cycles) { return cycles / tile_m; });
        return literals(per_tile);
    };
    use(shader, {Attribute::position}, {Global::chunk_origin});
    add_varying(shader, "v_waves", {4});
    shader.vertex += ground_part("stochastic_waves", {{"X", per_m({0.0731, -0.0417, 0.1103, -0.1747})},
                                                      {"Z", per_m({0.0269, 0.0983, -0.0907, -0.0859})}});
    shader.fragment += ground_part("stochastic_shifts");
}

/// Near ground reads ever smaller mipmaps towards the far ground, until only the mean is left. The far scale stays.
std::string layer_fetch(Shader& shader, const Tiling& tiling, const Texture& texture, const std::string& uv,
                        const UvPath& path) {
    return tiling.range == GroundRange::near && texture.name != "far"
               ? fmt::format("textureBias({}, {}, blur)", add_sampler(shader, texture, path), uv)
               : add_fetch(shader, texture, uv, path);
}

std::string fetch_from_above(Shader& shader, const Tiling& tiling, const Texture& texture, double tile_size_m,
                             const std::string& uv) {
    // The far scale is to cost one fetch.
    const bool shifted = tiling.stochastic && texture.name != "far";
    const UvPath path = top_path(tiling, tile_size_m, shifted);
    if (!shifted) {
        return layer_fetch(shader, tiling, texture, uv, path);
    }
    const std::string even = layer_fetch(shader, tiling, texture, uv + " + even", path);
    return fmt::format("mix({}, {}, oddness)", even, layer_fetch(shader, tiling, texture, uv + " + odd", path));
}

/// As a sampler would give it.
std::array<double, 4> mean_texel(const Image8& image) {
    std::array<double, 4> sums{};
    for (std::size_t first = 0; first < image.values.size(); first += image.channels) {
        for (int channel = 0; channel < image.channels; ++channel) {
            sums[channel] += image.values[first + channel];
        }
    }
    std::ranges::transform(sums, sums.begin(), [&](double sum) {
        return std::round(1000 * sum / 255 / static_cast<double>(texel_count(image))) / 1000;
    });
    return sums;
}

} // namespace

std::string splat_uv_code(Shader& shader, const UvLayout& layout) {
    if (!layout.computes_splat_uv) {
        use(shader, {Attribute::splat_uv});
        return "a_splat_uv";
    }
    use(shader, {Attribute::position}, {Global::chunk_origin});
    return fmt::format("((u_chunk_origin.xz + a_position.xz) * vec2({}) + vec2({}))",
                       literals(layout.mapping.splat_per_m), literals(layout.mapping.splat_offset));
}

std::string ground_part(std::string_view name, const Entry& texts) {
    return expand_part(glsl_sources::ground_glsl, name, texts);
}

std::string side_uv_code(const std::string& place, const char* side) {
    // In a variable of its own, the UV would lose the varying's precision.
    return fmt::format("vec2(dot({0}, {1}_u), dot({0}, {1}_v))", place, side);
}

UvPath top_path(const Tiling& tiling, double tile_size_m, bool shifted) {
    // A stochastic shift is below one repeat.
    return layer_path(tiles_by_uv2(tile_size_m, tiling.layout), tile_size_m, shifted ? 1 : 0);
}

Tiling start_tiling(Shader& shader, std::span<const Layer> layers, const MaterialSettings& settings,
                    const UvLayout& layout, GroundRange range) {
    if (range == GroundRange::far) {
        return {.layout = layout, .range = range};
    }
    Tiling tiling{layout, settings.stochastic && shader.geometry == Geometry::chunk, settings.triplanar, range};
    for (const Layer& layer : layers) {
        add_tile_size(shader, tiling, layer.tile_size_m);
    }
    if (tiling.stochastic) {
        add_stochastic_shifts(shader, layers);
    }
    if (tiling.sides) {
        add_mesh_normal(shader);
        shader.fragment +=
            ground_part("sides", {{"STEEP", literal(cliff_normal_y.low)}, {"GENTLE", literal(cliff_normal_y.high)}});
    }
    return tiling;
}

std::string add_texel(Shader& shader, Tiling& tiling, const Texture& texture, double tile_size_m) {
    const auto [entry, is_new] =
        tiling.texels.try_emplace({&texture, tile_size_m}, fmt::format("t{}", tiling.texels.size() + 1));
    const std::string& texel = entry->second;
    if (!is_new) {
        return texel;
    }
    if (tiling.range == GroundRange::far && texture.name != "far") {
        shader.fragment += fmt::format("    vec4 {} = vec4({});\n", texel, literals(mean_texel(texture.image)));
        return texel;
    }
    const std::string suffix = add_tile_size(shader, tiling, tile_size_m);
    shader.fragment += fmt::format("    vec4 {}{} = {};\n", texel, tiling.sides ? "_top" : "",
                                   fetch_from_above(shader, tiling, texture, tile_size_m, "v_detail_uv" + suffix));
    if (!tiling.sides) {
        return texel;
    }
    const UvPath path{.is_layer = true, .set = side_set, .tile_size_m = tile_size_m};
    for (const char* side : {"axis", "diagonal"}) {
        shader.fragment +=
            fmt::format("    vec4 {}_{} = {};\n", texel, side,
                        layer_fetch(shader, tiling, texture, side_uv_code("v_side" + suffix, side), path));
    }
    shader.fragment += ground_part("blend_sides", {{"TEXEL", texel}});
    return texel;
}

} // namespace terrabake
