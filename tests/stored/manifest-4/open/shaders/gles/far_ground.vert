#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
attribute vec3 a_position;
varying vec2 v_far_uv;

void main() {
    v_far_uv = (u_chunk_origin.xz + a_position.xz) * vec2(0.007246377, 0.1) + vec2(0.007246377, 0.1);
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
}
