#version 300 es
//# A model's code with nothing flipped, to hold the HLSL against. The instance is u_axis_x and so on, at u_foot.
uniform mat4 u_view_projection;
uniform vec3 u_eye, u_view_z, u_pass, u_terrain_position, u_viewer, u_detail, u_axis_x, u_axis_y, u_axis_z, u_foot;
uniform float u_time;
in vec3 a_position, a_normal;
in vec2 a_splat_uv, a_detail_uv;
in vec4 a_color;
//#each VARYINGS
out @TYPE@ @NAME@;
//#end

void main() {
    mat4 model = mat4(u_axis_x, 0.0, u_axis_y, 0.0, u_axis_z, 0.0, u_foot, 1.0);
    vec3 camera = u_eye;
    vec3 camera_axis = u_view_z;
    float camera_is_parallel = u_pass.x;
    float hour = fract(u_time / 3600.0);
    vec4 a_far = a_color;
@VERTEX@
    gl_Position = u_view_projection * model * vec4(moved, 1.0);
}
