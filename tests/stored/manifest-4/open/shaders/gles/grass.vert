#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
uniform vec3 u_eye;
uniform float u_time;
uniform vec3 u_color;
uniform vec3 u_tip_color;
attribute vec3 a_position;
attribute vec2 a_splat_uv;
attribute vec3 a_root;
attribute vec2 a_form;
attribute vec4 a_look;
varying vec4 v_color;
varying float v_height;
varying float v_sun;
varying vec3 v_view;

void main() {
    float hour = fract(u_time / 3600.0);
    vec3 foot = (a_root - 0.5) * vec3(32.0, 6.5, 32.0);
    vec3 root = u_chunk_origin + foot;
    float apart = max(length(u_eye - root), 0.001);
    float drawn = 20.0 / apart * clamp((80.0 - apart) / 24.0, 0.0, 1.0);
    float size = a_look.x * 0.8 * clamp((drawn / a_form.x - 1.0) * 4.0, 0.0, 1.0);
    float wide = max(apart / 16.0, 1.0);
    vec2 waves = sin((fract(vec2(dot(root.xz, vec2(0.07228462, -0.026307693)), dot(root.xz, vec2(0.30869678, 0.093619354))) - hour * vec2(1108.0, 3252.0))
                      + vec2(0.15, 0.6) * a_look.z) * 6.283185);
    float gust = 0.5 + 0.35 * waves.x + 0.15 * waves.y;
    vec2 push = vec2(cos(a_form.y * 6.283185), sin(a_form.y * 6.283185)) * (a_look.y * 0.5) + vec2(0.56382, -0.2052) * gust;
    float spin = (a_form.y + a_look.y * 5.0) * 6.283185;
    vec2 spread = vec2(cos(spin), sin(spin)) * a_position.x + vec2(-sin(spin), cos(spin)) * a_position.z;
    float tip = max(a_position.y, 0.0);
    vec3 stem = normalize(vec3(push.x, 1.0, push.y)) * tip;
    vec3 moved = foot + (vec3(spread.x * wide, a_position.y - tip, spread.y * wide) + stem) * size;
    vec3 hue = mix(vec3(0.78, 0.9, 0.95), vec3(1.3, 1.1, 0.8), a_look.z) * (0.84 + 0.22 * a_splat_uv.x + gust * 0.21);
    v_color = vec4(mix(u_color, u_tip_color * hue, tip), a_look.w);
    v_height = tip;
    v_sun = a_look.w;
    v_view = (u_eye - u_chunk_origin - moved) / 16.0;
    gl_Position = u_view_projection * vec4(moved + u_chunk_origin, 1.0);
}
