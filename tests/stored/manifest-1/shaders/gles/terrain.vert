#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;  // the node's translation
uniform vec3 u_sun_direction; // towards the sun, unit length
attribute vec3 a_position;
attribute vec3 a_normal;
varying float v_sun;
varying float v_height;

void main() {
    vec3 world = a_position + u_chunk_origin;
    gl_Position = u_view_projection * vec4(world, 1.0);
    v_sun = dot(a_normal, u_sun_direction);
    v_height = (world.y - 0.0) * 0.44309446;
}
