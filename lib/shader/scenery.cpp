// The materials of roads' textures, and of the land beyond the rim.

#include "shader/surfaces.hpp"

#include "settings/features.hpp"
#include "shader/glsl/sources.hpp"

namespace terrabake {

Shader road_surface(const Texture& texture, const ShadingSettings& shading) {
    Shader shader{.name = texture.name, .position = "pulled"};
    use(shader, {Attribute::position, Attribute::splat_uv}, {Global::chunk_origin, Global::eye});
    shader.vertex += expand_part(glsl_sources::ground_glsl, "pull_to_eye");
    const std::string uv = add_varying(shader, "v_road_uv", {.width = 2, .high_precision = true}, "a_splat_uv");
    shader.fragment += "    vec3 color = " + add_fetch(shader, texture, uv) + ".rgb;\n";
    shader.surface = {.colour = "color"};
    if (needs_normal(shading)) {
        shader.fragment += "    vec3 normal = normalize(" + add_mesh_normal(shader) + ");\n";
        shader.surface.normal = "normal";
    }
    return shader;
}

Shader surround_surface(const Surroundings& around) {
    Shader shader{surround_material};
    use(shader, {Attribute::splat_uv});
    const std::string uv = add_varying(shader, "v_splat_uv", {2}, "a_splat_uv");
    shader.fragment +=
        "    vec3 color = " + add_fetch(shader, *find_texture(around.material, surround_colour_name), uv) + ".rgb;\n";
    add_palette_shift(shader, around);
    shader.surface = {.colour = "color"};
    if (const Texture* normals = find_texture(around.material, surround_normals_name)) {
        shader.fragment += "    vec3 normal = normalize(" + add_fetch(shader, *normals, uv) + ".xyz - 0.5);\n";
        shader.surface.normal = "normal";
    }
    return shader;
}

} // namespace terrabake
