shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx, cull_disabled;

uniform sampler2D u_noise : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D u_water : filter_linear_mipmap_anisotropic, repeat_enable;
uniform vec3 u_bed_color = vec3(0.59607846, 0.9411765, 0.8627451);
uniform vec3 u_color = vec3(0.08627451, 0.40784314, 0.6431373);
uniform vec3 u_crest_color = vec3(0.28235295, 0.65882355, 0.83137256);
uniform vec3 u_foam_color = vec3(1.0, 1.0, 1.0);
uniform vec3 u_terrain_position = vec3(0.0, 0.0, 0.0);
uniform float u_time = 0.0;
uniform float u_time_rate = 1.0;
varying vec2 v_bend_uv;
varying vec4 v_color;
varying vec2 v_first_uv;
varying vec2 v_second_uv;
varying vec2 v_still_uv;
varying vec3 v_east;
varying vec3 v_up;

void vertex() {
    vec3 a_position = VERTEX;
    vec4 a_color = COLOR;
    mat4 model = MODEL_MATRIX;
    float hour = fract((u_time + TIME * u_time_rate) / 3600.0);
    v_east = normalize(MODELVIEW_MATRIX[0].xyz);
    v_up = normalize(MODELVIEW_MATRIX[1].xyz);
    mat3 axes = mat3(model[0].xyz, model[1].xyz, model[2].xyz) * (1.0 / dot(model[0].xyz, model[0].xyz));
    vec3 u_chunk_origin = (model[3].xyz - u_terrain_position) * axes;
    vec2 place = a_position.xz / 12.0;
    vec2 start = u_chunk_origin.xz / 12.0;
    v_color = a_color;
    v_bend_uv = place * 0.137 + fract(start * 0.137 - hour * vec2(0.0, 0.0) + 0.5) - 0.5;
    v_first_uv = place * 1.0 + fract(start * 1.0 - hour * vec2(50.0, -82.0) + 0.5) - 0.5;
    v_second_uv = place * 0.77 + fract(start * 0.77 - hour * vec2(109.0, -40.0) + 0.5) - 0.5;
    v_still_uv = place * 1.0 + fract(start * 1.0 - hour * vec2(0.0, 0.0) + 0.5) - 0.5;
}

void fragment() {
    vec3 broad = texture(u_noise, v_bend_uv).rgb - 0.5;
    vec2 bend = broad.rg * 0.44;
    vec2 moving = vec2(texture(u_water, v_first_uv + bend).r, texture(u_water, v_second_uv + bend).g);
    float foam = v_color.r;
    float bed = texture(u_water, v_still_uv + bend).b;
    float cover = v_color.g;
    vec3 color = mix(u_bed_color * bed, mix(u_color, u_crest_color, moving.y + broad.b * 0.3), cover);
    float froth = clamp((moving.x + foam * 1.05 - 1.0) * 4.0, 0.0, min(foam * 4.0, 1.0));
    color = mix(color, u_foam_color * 1.15, froth);
    float sheen = (1.0 - froth) * (0.7 + 0.6 * moving.y) * 0.7;
    vec3 normal = normalize(vec3(broad.r * 0.2 + moving.y * 0.12 - 0.04, 1.0, broad.g * 0.2 + moving.y * 0.08 - 0.03));
    float rough = 0.16 + 0.7 * froth;
    vec3 linear_albedo = mix(color / 12.92, ((color * 0.33091 + 0.65583) * color + 0.01432) * color + 0.00154, step(0.04, color));
    ALBEDO = mix(linear_albedo, color, float(OUTPUT_IS_SRGB));
    ROUGHNESS = rough;
    NORMAL = normalize(mat3(v_east, v_up, cross(v_east, v_up)) * (normal));
}
