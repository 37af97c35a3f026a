#version 300 es
uniform mat4 u_view_projection;
in mat4 a_matrix;
uniform vec3 u_eye;
uniform vec3 u_detail;
uniform vec3 u_viewer;
in vec3 a_position;
in vec3 a_normal;
in vec2 a_detail_uv;
in vec4 a_color;
out vec2 v_fade;
out vec3 v_normal;
out vec4 v_tint;

void main() {
    mat4 model = a_matrix;
    vec3 u_chunk_origin = model[3].xyz;
    vec3 u_terrain_position = vec3(0.0);
    vec3 camera = u_eye;
    // Without perspective, w is the same everywhere, and z grows along the view.
    mat4 clip_rows = transpose(u_view_projection);
    float camera_is_parallel = float(clip_rows[3].xyz == vec3(0.0));
    vec3 camera_axis = -normalize(clip_rows[3].xyz + clip_rows[2].xyz * camera_is_parallel);
    float scale = length(model[1].xyz);
    vec3 axis_x = model[0].xyz / scale;
    vec3 axis_y = model[1].xyz / scale;
    vec3 axis_z = model[2].xyz / scale;
    vec3 foot = model[3].xyz;
    float away = max(length(u_viewer - foot), 0.001);
    v_fade = clamp((away / (scale * u_detail.x) - a_detail_uv * 0.94) / (a_detail_uv * 0.12 + 0.000001), 0.0, 1.0);
    float size = clamp((u_detail.z - away) / (0.15 * u_detail.z), 0.0, 1.0) * step(0.001, v_fade.x - v_fade.y);
    vec3 moved = a_position;
    v_normal = axis_x * a_normal.x + axis_y * a_normal.y + axis_z * a_normal.z;
    v_tint = vec4(1.0, 1.0, 1.0, 1.0) * a_color;
    v_tint.rgb = pow(max(v_tint.rgb, 0.00001), vec3(0.416667, 0.416667, 0.416667));
    moved *= size;
    gl_Position = u_view_projection * (model * vec4(moved, 1.0));
}
