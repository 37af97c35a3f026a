#version 100
precision mediump float;
uniform sampler2D u_far_colour;
uniform sampler2D u_far_normals;
uniform vec3 u_sun_direction;
varying vec2 v_far_uv;

void main() {
    vec3 color = texture2D(u_far_colour, v_far_uv).rgb;
    vec3 normal = normalize(texture2D(u_far_normals, v_far_uv).xyz - 0.5);
    float light = max(dot(normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    gl_FragColor = vec4(color, 1.0);
}
