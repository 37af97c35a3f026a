#version 300 es
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
in vec3 a_position;
in vec3 a_normal;
in vec2 a_splat_uv;
in vec2 a_detail_uv;
out vec2 v_detail_uv;
out vec3 v_normal;
out vec2 v_splat_uv;

void main() {
    v_detail_uv = a_detail_uv;
    v_splat_uv = a_splat_uv;
    v_normal = a_normal;
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
}
