#version 100
precision mediump float;
uniform sampler2D u_road1;
uniform vec3 u_sun_direction;
varying vec3 v_normal;
varying highp vec2 v_road_uv;

void main() {
    vec3 color = texture2D(u_road1, v_road_uv).rgb;
    vec3 normal = normalize(v_normal);
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    gl_FragColor = vec4(color, 1.0);
}
