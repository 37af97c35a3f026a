// The ground's layers where each block of it has its own four; see material/layer_sets.hpp.

#include "shader/surfaces.hpp"

#include "material/layer_arrays.hpp"
#include "material/layer_sets.hpp"
#include "shader/glsl/sources.hpp"

#include <fmt/ranges.h>

namespace terrabake {
namespace {

struct SetShader {
    Shader& shader;
    const Material& material;
    Tiling tiling;
    /// Then a slot's UV jumps where its layer changes, so its fetches need the gradients of the ground itself.
    bool has_several_sizes = false;
};

void add_set_part(SetShader& sets, std::string_view name, const Entry& texts = {}) {
    sets.shader.fragment += expand_part(glsl_sources::layer_sets_glsl, name, texts);
}

/// Gives `slots`, which are the four layers, their `weights`, and for the first two from the side, `pair`.
void add_slots(SetShader& sets) {
    Shader& shader = sets.shader;
    if (shader.geometry == Geometry::prop) {
        add_set_part(sets, "first_slots", {{"WEIGHTS", vertex_weights_code(shader, set_layers)}});
        return;
    }
    const Texture& weights = *find_texture(sets.material, set_weights_name);
    const UvLayout& layout = sets.tiling.layout;
    const std::array texels{weights.image.width, weights.image.height};
    const Double2 per_m{(texels[0] - 1.0) / set_cells / sets.material.size_m[0],
                        (texels[1] - 1.0) / set_cells / sets.material.size_m[1]};
    use(shader, {Attribute::position}, {Global::chunk_origin});
    add_varying(shader, "v_blocks", {.width = 2, .high_precision = true},
                layout.paged ? fmt::format("({} * {} - 0.5) / 3.0", splat_uv_code(shader, layout), literal(texels[0]))
                             : fmt::format("(u_chunk_origin.xz + a_position.xz) * vec2({})", literals(per_m)));
    add_set_part(sets, "slots",
                 {{"WEIGHTS", add_sampler(shader, weights, layout.paged ? std::optional(UvPath{}) : std::nullopt)},
                  {"LAYERS", add_sampler(shader, *find_texture(sets.material, set_layers_name))},
                  {"BLOCKS", literals(std::array{set_blocks(texels[0]), set_blocks(texels[1])})},
                  {"SIDES", flag(sets.tiling.sides)}});
}

/// Gives each slot's `repeats` in a metre, and the ground's place and gradients in each projection.
void add_slot_sizes(SetShader& sets) {
    Shader& shader = sets.shader;
    const std::vector<Layer>& layers = sets.material.layers;
    const UvMapping& mapping = sets.tiling.layout.mapping;
    const bool is_prop = shader.geometry == Geometry::prop;
    shader.derivatives = true;
    add_varying(
        shader, "v_ground", {.width = 3, .high_precision = true},
        is_prop ? fmt::format("vec3(a_splat_uv.x, 0.0, a_splat_uv.y) * {}", literal(mapping.detail_size_m))
                : fmt::format("u_chunk_origin + a_position - vec3({0}, 0.0, {0})", literal(mapping.detail_anchor_m)));
    std::string sum = fmt::format("vec4({})", literals(std::vector(set_layers, 1 / layers[0].tile_size_m)));
    for (std::size_t i = 1; i < layers.size(); ++i) {
        if (const double more = 1 / layers[i].tile_size_m - 1 / layers[i - 1].tile_size_m; more != 0) {
            sum += fmt::format("\n        + clamp(whole_slots - {}, 0.0, 1.0) * ({})",
                               literal(static_cast<double>(i) - 1), literal(more));
        }
    }
    add_set_part(sets, "sizes", {{"REPEATS", sum}});
    for (const char* projection : sets.tiling.sides ? std::vector{"top", "axis", "diagonal"} : std::vector{"top"}) {
        add_set_part(
            sets, "gradients",
            {{"NAME", projection},
             {"PLACE", projection == std::string_view("top") ? "v_ground.xz" : side_uv_code("v_ground", projection)},
             {"BY_BLUR", sets.tiling.range == GroundRange::near ? " * exp2(blur)" : ""}});
    }
}

/// Gradients as wide as the slice read its smallest mipmap.
std::string mean_of_slot(SetShader& sets, const Texture& array, int slot) {
    return fmt::format("textureGrad({}, vec3(0.5, 0.5, slots.{}), vec2(1.0, 0.0), vec2(0.0, 1.0))",
                       add_sampler(sets.shader, array), "xyzw"[slot]);
}

/// `projection` is `top`, `axis` or `diagonal`, and `shift` the code that is added to the UV.
std::string fetch_of_slot(SetShader& sets, const Texture& array, int slot, const char* projection,
                          const char* shift = "") {
    if (sets.has_several_sizes) {
        return fmt::format("textureGrad({0}, vec3({1}_place * repeats.{2}{3}, slots.{2}), {1}_right * repeats.{2}, "
                           "{1}_down * repeats.{2})",
                           add_sampler(sets.shader, array), projection, "xyzw"[slot], shift);
    }
    const bool is_top = projection == std::string_view("top");
    const double tile_size_m = sets.material.layers[0].tile_size_m;
    const UvPath path = is_top ? top_path(sets.tiling, tile_size_m, sets.tiling.stochastic)
                               : UvPath{.is_layer = true, .set = side_set, .tile_size_m = tile_size_m};
    return fmt::format("textureArray({}, vec3({}{}, slots.{}), {})", add_sampler(sets.shader, array, path),
                       is_top ? "v_detail_uv" : side_uv_code("v_side", projection), shift, "xyzw"[slot],
                       sets.tiling.range == GroundRange::near ? "blur" : "0.0");
}

/// Gives `NAME1` to `NAME4` from above, and on cliffs `NAME1_axis`, `NAME2_diagonal` and so on.
void add_slot_texels(SetShader& sets, const Texture& array, const char* name) {
    for (int slot = 0; slot < set_layers; ++slot) {
        std::string code;
        if (sets.tiling.range == GroundRange::far) {
            code = mean_of_slot(sets, array, slot);
        } else if (sets.tiling.stochastic) {
            code = fetch_of_slot(sets, array, slot, "top", " + even");
            code = fmt::format("mix({}, {}, oddness)", code, fetch_of_slot(sets, array, slot, "top", " + odd"));
        } else {
            code = fetch_of_slot(sets, array, slot, "top");
        }
        sets.shader.fragment += fmt::format("    vec4 {}{} = {};\n", name, slot + 1, code);
    }
    for (int slot = 0; slot < set_side_layers && sets.tiling.sides; ++slot) {
        for (const char* side : {"axis", "diagonal"}) {
            sets.shader.fragment +=
                fmt::format("    vec4 {}{}_{} = {};\n", name, slot + 1, side, fetch_of_slot(sets, array, slot, side));
        }
    }
}

/// The slices have the layers' own tints, so a palette's count by how they differ from those.
void add_slot_tints(SetShader& sets) {
    std::vector<std::string> terms;
    const std::size_t count = sets.shader.geometry == Geometry::prop ? set_layers : sets.material.layers.size();
    for (const Layer& layer : std::span(sets.material.layers).first(count)) {
        Rgb inverse{};
        std::ranges::transform(layer.tint, inverse.begin(),
                               [](float tint) { return 1 / std::max(tint, least_baked_tint); });
        terms.push_back(fmt::format("{} * vec3({}) * dot(shown, step(abs(slots - {}), half_each))",
                                    add_uniform(sets.shader, tint_uniform(terms.size()), layer.tint), literals(inverse),
                                    literal(static_cast<double>(terms.size()))));
    }
    add_set_part(sets, "tints", {{"SUM", fmt::format("{}", fmt::join(terms, "\n           + "))}});
}

void add_slot_means(SetShader& sets, const Texture& colours) {
    std::array<std::string, set_layers> terms;
    for (int slot = 0; slot < set_layers; ++slot) {
        terms[slot] = fmt::format("{}.rgb * shown.{}", mean_of_slot(sets, colours, slot), "xyzw"[slot]);
    }
    sets.shader.fragment += fmt::format("    vec3 mean_color = {};\n", fmt::join(terms, "\n                    + "));
}

} // namespace

LayerValues add_layer_sets(Shader& shader, const MaterialSettings& settings, const Material& material,
                           const UvLayout& layout, GroundRange range) {
    const bool is_prop = shader.geometry == Geometry::prop;
    const auto [smallest, largest] = std::ranges::minmax_element(material.layers, {}, &Layer::tile_size_m);
    SetShader sets{shader, material, start_tiling(shader, {&*largest, 1}, settings, layout, range),
                   smallest->tile_size_m != largest->tile_size_m && range != GroundRange::far};
    add_slots(sets);
    if (sets.has_several_sizes) {
        add_slot_sizes(sets);
    }
    const Texture& colours = *find_texture(material, layer_array_name);
    const std::string sides = flag(sets.tiling.sides);
    const bool has_far = settings.far_tile_size_m && !is_prop;
    const bool replaces = settings.colour_map_mode == ColourMapMode::replace && !is_prop;
    add_slot_texels(sets, colours, "paint");
    add_set_part(sets, "blend",
                 {{"SIDES", sides},
                  {"SHARPNESS", settings.blend == Blend::height ? literal(settings.blend_sharpness.value()) : ""},
                  {"SHOWN", flag(has_far || replaces || !settings.palettes.empty())}});
    LayerValues values{.mean_colour = replaces ? "mean_color" : ""};
    if (has_far || replaces) {
        add_slot_means(sets, colours);
    }
    if (has_far) {
        Tiling from_above = sets.tiling;
        from_above.sides = false;
        add_far_scale(shader, from_above, settings, material);
        add_set_part(sets, "far_scale");
    }
    if (!settings.palettes.empty()) {
        add_slot_tints(sets);
    }
    if (const Texture* maps = find_texture(material, map_array_name)) {
        add_slot_texels(sets, *maps, "form");
        // A prop has no tangents, so which way its UVs run is not known.
        values.tilts =
            !is_prop && range != GroundRange::far &&
            std::ranges::any_of(material.layers, [](const Layer& layer) { return layer.normal.has_value(); });
        values.roughness = "layer_roughness";
        add_set_part(sets, "maps", {{"SIDES", sides}, {"TILTS", flag(values.tilts)}});
        shader.fragment += values.tilts ? ground_part("tilt", {{"SIDES", sides}, {"FAR", flag(has_far)}}) : "";
    }
    return values;
}

} // namespace terrabake
