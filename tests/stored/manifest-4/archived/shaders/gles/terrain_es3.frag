#version 300 es
precision mediump float;
uniform sampler2D u_far_normals;
uniform sampler2D u_layers;
uniform sampler2D u_splat;
uniform vec3 u_sun_direction;
in vec2 v_detail_uv;
in vec2 v_far_uv;
in vec3 v_normal;
in vec3 v_remote;
in vec2 v_splat_uv;
out vec4 pixel;

void main() {
    float remoteness = clamp(dot(v_remote, v_remote) * 1.15 - 0.15, 0.0, 1.0);
    float blur = remoteness * 6.0;
    vec4 t1 = texture(u_layers, v_detail_uv, blur);
    vec4 weights = vec4(texture(u_splat, v_splat_uv).rgb, 0.0);
    weights *= max(vec4(t1.r, t1.r, 0.0, 0.0) * vec4(1.578, 1.578, 0.0, 0.0) - vec4(-0.237, -0.237, 0.0, 0.0), 0.1);
    vec2 most = max(weights.rg, weights.ba);
    float cut = max(most.x, most.y) * 0.5;
    weights = max(weights - cut, 0.0);
    vec3 color = weights.r * t1.r * vec3(0.52, 0.72, 0.3)
               + weights.g * t1.r * vec3(0.76, 0.72, 0.68);
    color /= dot(weights, vec4(1.0, 1.0, 1.0, 1.0));
    vec3 normal = normalize(mix(v_normal, texture(u_far_normals, v_far_uv).xyz * 2.0 - 1.0, remoteness));
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
