#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
uniform vec3 u_eye;
uniform float u_time;
uniform vec3 u_sun_direction;
attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec4 a_color;
varying highp vec2 v_bend_uv;
varying vec4 v_color;
varying vec4 v_current;
varying highp vec2 v_current_uv;
varying highp vec2 v_first_uv;
varying highp vec2 v_second_uv;
varying highp vec2 v_still_uv;
varying float v_sun;
varying vec3 v_view;

void main() {
    float hour = fract(u_time / 3600.0);
    vec2 place = a_position.xz / 12.0;
    vec2 start = u_chunk_origin.xz / 12.0;
    v_color = a_color;
    v_bend_uv = place * 0.137 + fract(start * 0.137 - hour * vec2(0.0, 0.0) + 0.5) - 0.5;
    v_first_uv = place * 1.0 + fract(start * 1.0 - hour * vec2(50.0, -82.0) + 0.5) - 0.5;
    v_second_uv = place * 0.77 + fract(start * 0.77 - hour * vec2(109.0, -40.0) + 0.5) - 0.5;
    float surge = fract(hour * 1800.0);
    v_current = vec4(a_normal.xz * (2.0 / a_normal.y), surge - 0.5, fract(surge + 0.5) - 0.5);
    v_current_uv = place * 1.3 + fract(start * 1.3 - hour * vec2(0.0, 0.0) + 0.5) - 0.5;
    v_still_uv = place * 1.0 + fract(start * 1.0 - hour * vec2(0.0, 0.0) + 0.5) - 0.5;
    v_sun = u_sun_direction.y;
    v_view = (u_eye - u_chunk_origin - a_position) / 16.0;
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
}
