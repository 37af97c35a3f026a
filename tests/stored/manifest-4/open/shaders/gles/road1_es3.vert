#version 300 es
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
uniform vec3 u_eye;
in vec3 a_position;
in vec3 a_normal;
in vec2 a_splat_uv;
out vec3 v_normal;
out highp vec2 v_road_uv;

void main() {
    vec3 to_eye = u_eye - u_chunk_origin - a_position;
    vec3 pulled = a_position + to_eye * min(0.002 + length(to_eye) * 0.000004, 0.05);
    v_road_uv = a_splat_uv;
    v_normal = a_normal;
    gl_Position = u_view_projection * vec4(pulled + u_chunk_origin, 1.0);
}
