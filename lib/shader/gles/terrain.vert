//#if ES3
#version 300 es
//#else
#version 100
//#end
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
//#if VIEW
uniform vec3 u_eye;
//#end
//#if VERTEX_SUN
uniform vec3 u_sun_direction;
//#end
//#each ATTRIBUTES
@ATTRIBUTE@ @TYPE@ @NAME@;
//#end
//#each VARYINGS
@VARYING_OUT@ @PRECISION@@TYPE@ @NAME@;
//#end

void main() {
    gl_Position = u_view_projection * vec4(a_position + u_chunk_origin, 1.0);
@VERTEX@}
