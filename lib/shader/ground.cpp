#include "shader/surfaces.hpp"

#include "heightmap/area.hpp"
#include "mesh/cliffs.hpp"
#include "shader/lighting.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

void add_gradient(Shader& shader, const std::vector<GradientStep>& gradient, bool over_colour) {
    const double lowest_m = gradient.front().heights_m.low;
    const double relief_m = gradient.back().heights_m.high - lowest_m;
    use(shader, {Attribute::position}, {Global::chunk_origin});
    add_varying(shader, "v_height", {1},
                fmt::format("(a_position.y + u_chunk_origin.y + {}) / {}", literal(-lowest_m), literal(relief_m)));
    shader.fragment += fmt::format("    vec3 ramp = vec3({});\n", literals(gradient.front().colour));
    for (const GradientStep& step : std::span(gradient).subspan(1)) {
        // Two ends that are one half float would divide by zero.
        const double from = (step.heights_m.low - lowest_m) / relief_m;
        const double to = std::max((step.heights_m.high - lowest_m) / relief_m, from + 1e-3);
        shader.fragment += fmt::format("    ramp = mix(ramp, vec3({}), smoothstep({}, {}, v_height));\n",
                                       literals(step.colour), literal(from), literal(to));
    }
    shader.fragment += over_colour ? "    color *= ramp;\n" : "    vec3 color = ramp;\n";
}

/// Of a map whose outer texels' centres lie on the rim, from the vertex's place.
std::string rim_uv_code(Shader& shader, const Texture& map, Double2 terrain_m) {
    const Double2 half_texel{0.5 / map.image.width, 0.5 / map.image.height};
    const Double2 per_m{(1 - 2 * half_texel[0]) / terrain_m[0], (1 - 2 * half_texel[1]) / terrain_m[1]};
    use(shader, {Attribute::position}, {Global::chunk_origin});
    return fmt::format("(u_chunk_origin.xz + {}.xz) * vec2({}) + vec2({})", shader.position, literals(per_m),
                       literals(half_texel));
}

/// Of such a map. Its UV is worked out from the splat UV.
std::string add_map_fetch(Shader& shader, const Texture& map, const Heightfield& field, const UvLayout& layout) {
    const std::string splat_uv = splat_uv_code(shader, layout);
    const UvMapping& mapping = layout.mapping;
    if (layout.paged) {
        return add_fetch(shader, map, add_varying(shader, "v_splat_uv", {2}, splat_uv), baked_path(mapping));
    }
    const std::array samples{map.image.width, map.image.height};
    const Double2 spacing_m{field.size_x_m / (samples[0] - 1), field.size_z_m / (samples[1] - 1)};
    Double2 scale{};
    Double2 offset{};
    for (int axis = 0; axis < 2; ++axis) {
        scale[axis] = 1 / (mapping.splat_per_m[axis] * spacing_m[axis] * samples[axis]);
        offset[axis] = 0.5 / samples[axis] - mapping.splat_offset[axis] * scale[axis];
    }
    // The baked maps are all of one size.
    const std::string uv =
        add_varying(shader, map.name == colour_map_name ? "v_overlay_uv" : "v_map_uv", {2},
                    fmt::format("{} * vec2({}) + vec2({})", splat_uv, literals(scale), literals(offset)));
    return add_fetch(shader, map, uv, baked_path(mapping));
}

/// Of a map for the far ground. No budget holds its UV, since from there a texel is too small to show a shift.
std::string add_far_fetch(Shader& shader, const Texture& map, const Material& material, const UvLayout& layout) {
    if (layout.paged) {
        return add_fetch(shader, map, add_varying(shader, "v_splat_uv", {2}, splat_uv_code(shader, layout)));
    }
    return add_fetch(shader, map, add_varying(shader, "v_far_uv", {2}, rim_uv_code(shader, map, material.size_m)));
}

/// Gives `color`.
LayerValues add_ground_layers(Shader& shader, const MaterialSettings& settings, const ShadingSettings& shading,
                              const Material& material, const UvLayout& layout, GroundRange range) {
    if (material.layers.empty()) {
        return {};
    }
    if (range == GroundRange::near) {
        use(shader, {Attribute::position}, {Global::chunk_origin, Global::eye});
        add_varying(shader, "v_remote", {3},
                    fmt::format("(u_eye - u_chunk_origin - a_position) / {}", literal(material.far_ground_m.value())));
        shader.fragment += ground_part("remoteness");
    }
    if (const Texture* baked = find_texture(material, far_colour_name); baked != nullptr && range == GroundRange::far) {
        shader.fragment += fmt::format("    vec3 color = {}.rgb;\n", add_far_fetch(shader, *baked, material, layout));
        return {.mean_colour = settings.colour_map_mode == ColourMapMode::replace ? "color" : ""};
    }
    return has_layer_sets(material) ? add_layer_sets(shader, settings, material, layout, range)
                                    : add_layers(shader, settings, shading, material, layout, range);
}

/// Gives `normal`, with the relief that coarse triangles have lost.
void add_far_normal(Shader& shader, const Texture& map, const Material& material, const UvLayout& layout,
                    GroundRange range) {
    const std::string baked = add_far_fetch(shader, map, material, layout) + ".xyz";
    shader.fragment += range == GroundRange::far
                           ? fmt::format("    vec3 normal = normalize({} - 0.5);\n", baked)
                           : fmt::format("    vec3 normal = normalize(mix({}, {} * 2.0 - 1.0, remoteness));\n",
                                         add_mesh_normal(shader), baked);
}

/// `mean` is the colour that it replaces, or empty.
void add_colour_map(Shader& shader, const std::string& fetch, const std::string& mean) {
    shader.fragment +=
        ground_part("colour_map", {{"FETCH", fetch}, {"MEAN", mean}, {"LEAST", literal(least_mean_colour)}});
}

void add_facet_normal(Shader& shader) {
    shader.derivatives = true;
    use(shader, {Attribute::position});
    // The difference between two pixels' places is lost in a half float.
    add_varying(shader, "v_place", {.width = 3, .high_precision = true}, "a_position");
    shader.fragment += ground_part("facet_normal");
    if (shader.geometry == Geometry::chunk) {
        shader.fragment += ground_part("face_up");
        return;
    }
    add_mesh_normal(shader);
    const std::string view = add_view(shader);
    shader.fragment += ground_part("face_out", {{"VIEW", view}});
}

} // namespace

Shader ground_surface(Geometry geometry, const MaterialSettings& settings, const ShadingSettings& shading,
                      const Material& material, const Heightfield& field, const UvLayout& layout, GroundRange range) {
    Shader shader{geometry == Geometry::prop  ? "prop"
                  : range == GroundRange::far ? far_material
                  : settings.triplanar        ? cliff_material
                                              : "terrain",
                  geometry};
    shader.half_precision = has_layer_sets(material);
    MaterialSurface& surface = shader.surface = {.colour = "color"};
    const auto map = [&](const char* name) {
        return add_map_fetch(shader, *find_texture(material, name), field, layout);
    };
    const LayerValues layers = add_ground_layers(shader, settings, shading, material, layout, range);
    surface.roughness = layers.roughness;
    const bool has_colour_map = find_texture(material, colour_map_name) != nullptr && geometry == Geometry::chunk;
    if (has_colour_map) {
        shader.fragment += material.layers.empty() ? "    vec3 color = vec3(1.0, 1.0, 1.0);\n" : "";
        add_colour_map(shader, map(colour_map_name), layers.mean_colour);
    }
    if (!material.gradient.empty()) {
        add_gradient(shader, material.gradient, !material.layers.empty() || has_colour_map);
    }
    if (shading.maps.contains(BakedMap::ridges)) {
        shader.fragment += fmt::format("    color *= 0.7 + 0.6 * {}.r;\n", map("ridges"));
    }
    if (shading.lighting == Lighting::baked_map) {
        surface.shade = map("shade") + ".r";
    } else if (shading.lighting == Lighting::baked_vertex) {
        use(shader, {Attribute::colour});
        surface.shade = add_varying(shader, "v_color", {4}, "a_color") + ".a";
    } else if (shading.maps.contains(BakedMap::occlusion)) {
        // Baked light has it already.
        surface.occlusion = "open_sky";
        shader.fragment += fmt::format("    float open_sky = {}.r;\n", map("occlusion"));
    }
    if (!needs_normal(shading)) {
        return shader;
    }
    surface.normal = "normal";
    if (shading.flat) {
        add_facet_normal(shader);
    } else if (shading.maps.contains(BakedMap::normals)) {
        shader.fragment += fmt::format("    vec3 normal = normalize({}.xyz - 0.5);\n", map("normals"));
    } else if (const Texture* far = find_texture(material, far_normals_name);
               far != nullptr && range != GroundRange::all) {
        add_far_normal(shader, *far, material, layout, range);
    } else if (layers.tilts || shading.specular || shading.rim || is_engine_lit(shading.lighting) ||
               !shading.hook.empty()) {
        shader.fragment += fmt::format("    vec3 normal = normalize({});\n", add_mesh_normal(shader));
    } else {
        // The sun alone can be worked out for each vertex.
        use(shader, {Attribute::normal});
        surface.normal.clear();
        surface.sun =
            add_varying(shader, "v_sun", {1},
                        fmt::format("dot(a_normal, {})", add_sun_direction(shader, shading, ShaderStage::vertex)));
    }
    shader.fragment += layers.tilts ? ground_part("tilt_normal") : "";
    return shader;
}

void add_colour_map_to_grass(Shader& grass, const MaterialSettings& settings, const Material& material,
                             const Heightfield& field, std::size_t layer) {
    const Texture* ground = find_texture(material, grass_ground_name);
    const Texture* own = ground != nullptr ? ground : find_texture(material, grass_colour_map_name);
    const Texture* map = own != nullptr ? own : find_texture(material, colour_map_name);
    // Without layers or with a texture, the grass has a colour of its own.
    if (ground == nullptr &&
        (map == nullptr || material.layers.empty() || find_texture(material, grass_texture_name) != nullptr)) {
        return;
    }
    const std::string uv = add_varying(grass, "v_overlay_uv", {2}, rim_uv_code(grass, *map, size_m(field)));
    add_colour_map(grass, add_fetch(grass, *map, uv),
                   ground == nullptr && settings.colour_map_mode == ColourMapMode::replace
                       ? fmt::format("vec3({})", literals(tinted_mean(material.layers[layer])))
                       : "");
}

} // namespace terrabake
