#version 300 es
precision mediump float;
uniform sampler2D u_layers;
uniform sampler2D u_splat;
uniform vec3 u_sun_direction;
in vec2 v_detail_uv;
in vec3 v_normal;
in vec2 v_splat_uv;
out vec4 pixel;

void main() {
    vec4 t1 = texture(u_layers, v_detail_uv);
    vec4 weights = vec4(texture(u_splat, v_splat_uv).rgb, 0.0);
    vec3 color = weights.r * t1.r * vec3(0.52, 0.72, 0.3);
    vec3 normal = normalize(v_normal);
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
