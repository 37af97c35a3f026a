#version 300 es
precision mediump float;
uniform sampler2D u_far_colour;
uniform sampler2D u_far_normals;
uniform vec3 u_sun_direction;
in vec2 v_far_uv;
out vec4 pixel;

void main() {
    vec3 color = texture(u_far_colour, v_far_uv).rgb;
    vec3 normal = normalize(texture(u_far_normals, v_far_uv).xyz - 0.5);
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
