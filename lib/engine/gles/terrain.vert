//#if ES3
#version 300 es
//#else
#version 100
//#end
uniform mat4 u_view_projection;
//#if SCATTERED
in mat4 a_matrix;
//#else
uniform vec3 u_chunk_origin;
//#end
//#if VIEW
uniform vec3 u_eye;
//#end
//#if CLOCK
uniform float u_time;
//#end
//#each UNIFORMS
//#if IN_VERTEX
uniform @PRECISION@vec3 @NAME@;
//#end
//#end
//#each SAMPLERS
//#if IN_VERTEX
uniform sampler2D @NAME@;
//#end
//#end
//#each ATTRIBUTES
@ATTRIBUTE@ @TYPE@ @NAME@;
//#end
//#each VARYINGS
@VARYING_OUT@ @PRECISION@@TYPE@ @NAME@;
//#end

void main() {
//#if CLOCK
    float hour = fract(u_time / 3600.0);
//#end
//#if SCATTERED
    mat4 model = a_matrix;
    vec3 u_chunk_origin = model[3].xyz;
    vec3 u_terrain_position = vec3(0.0);
    vec3 camera = u_eye;
    // Without perspective, w is the same everywhere, and z grows along the view.
    mat4 clip_rows = transpose(u_view_projection);
    float camera_is_parallel = float(clip_rows[3].xyz == vec3(0.0));
    vec3 camera_axis = -normalize(clip_rows[3].xyz + clip_rows[2].xyz * camera_is_parallel);
@VERTEX@    gl_Position = u_view_projection * (model * vec4(@POSITION@, 1.0));
//#else
@VERTEX@    gl_Position = u_view_projection * vec4(@POSITION@ + u_chunk_origin, 1.0);
//#end
}
