#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
uniform vec3 u_eye;
attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec2 a_splat_uv;
varying vec3 v_normal;
varying highp vec2 v_road_uv;

void main() {
    vec3 to_eye = u_eye - u_chunk_origin - a_position;
    vec3 pulled = a_position + to_eye * min(0.002 + length(to_eye) * 0.000004, 0.05);
    v_road_uv = a_splat_uv;
    v_normal = a_normal;
    gl_Position = u_view_projection * vec4(pulled + u_chunk_origin, 1.0);
}
