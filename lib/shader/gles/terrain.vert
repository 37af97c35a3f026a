#version 100
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;  // the node's translation
uniform vec3 u_sun_direction; // towards the sun, unit length
attribute vec3 a_position;
attribute vec3 a_normal;
varying float v_sun;
//#if layers
attribute vec2 a_splat_uv;  // TEXCOORD_0
//#if uv2
attribute vec2 a_detail_uv; // TEXCOORD_1
//#endif
varying vec2 v_splat_uv;
varying vec2 v_detail_uv;
//#else
varying float v_height;
//#endif

void main() {
    vec3 world = a_position + u_chunk_origin;
    gl_Position = u_view_projection * vec4(world, 1.0);
    v_sun = dot(a_normal, u_sun_direction);
//#if layers
    v_splat_uv = a_splat_uv;
//#if uv2
    v_detail_uv = a_detail_uv;
//#else
    // Only the part of a repeat is taken from the origin, so that the UV stays near zero.
    const float size = @SIZE@;
    v_detail_uv = (a_position.xz + mod(u_chunk_origin.xz + @START@, size)) / size - 0.5;
//#endif
//#else
    v_height = (world.y - @LOWEST@) * @PER_RELIEF@;
//#endif
}
