#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec2 a_splat_uv;
attribute vec2 a_detail_uv;
varying vec2 v_detail_uv;
varying vec3 v_normal;
varying vec2 v_splat_uv;

void main() {
    v_detail_uv = a_detail_uv;
    v_splat_uv = a_splat_uv;
    v_normal = a_normal;
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
}
