shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx, cull_back;

uniform sampler2D u_layers : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D u_splat : filter_linear_mipmap_anisotropic, repeat_disable;
varying vec2 v_detail_uv;
varying vec3 v_normal;
varying vec2 v_splat_uv;
varying vec3 v_east;
varying vec3 v_up;

void vertex() {
    vec3 a_normal = NORMAL;
    vec2 a_splat_uv = UV;
    vec2 a_detail_uv = UV2;
    v_east = normalize(MODELVIEW_MATRIX[0].xyz);
    v_up = normalize(MODELVIEW_MATRIX[1].xyz);
    v_detail_uv = a_detail_uv;
    v_splat_uv = a_splat_uv;
    v_normal = a_normal;
}

void fragment() {
    vec4 t1 = texture(u_layers, v_detail_uv);
    vec4 weights = vec4(texture(u_splat, v_splat_uv).rgb, 0.0);
    vec3 color = weights.r * t1.r * vec3(0.52, 0.72, 0.3);
    vec3 normal = normalize(v_normal);
    vec3 linear_albedo = mix(color / 12.92, ((color * 0.33091 + 0.65583) * color + 0.01432) * color + 0.00154, step(0.04, color));
    ALBEDO = mix(linear_albedo, color, float(OUTPUT_IS_SRGB));
    ROUGHNESS = 1.0;
    NORMAL = normalize(mat3(v_east, v_up, cross(v_east, v_up)) * (normal));
}
