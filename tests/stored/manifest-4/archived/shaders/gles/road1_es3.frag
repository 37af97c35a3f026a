#version 300 es
precision mediump float;
uniform sampler2D u_road1;
uniform vec3 u_sun_direction;
in vec3 v_normal;
in highp vec2 v_road_uv;
out vec4 pixel;

void main() {
    vec3 color = texture(u_road1, v_road_uv).rgb;
    vec3 normal = normalize(v_normal);
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
