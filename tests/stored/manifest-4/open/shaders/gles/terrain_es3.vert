#version 300 es
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
uniform vec3 u_eye;
in vec3 a_position;
in vec3 a_normal;
in vec2 a_splat_uv;
out vec2 v_detail_uv;
out vec2 v_far_uv;
out vec3 v_normal;
out vec3 v_remote;
out vec2 v_splat_uv;

void main() {
    v_remote = (u_eye - u_chunk_origin - a_position) / 156.0;
    vec2 start = u_chunk_origin.xz - 16.0;
    vec2 place = a_position.xz;
    v_detail_uv = place / 4.0 + fract(start / 4.0 + 0.5) - 0.5;
    v_splat_uv = a_splat_uv;
    v_far_uv = (u_chunk_origin.xz + a_position.xz) * vec2(0.007246377, 0.1) + vec2(0.007246377, 0.1);
    v_normal = a_normal;
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
}
