//# What light.js puts into the vertex shader of a MeshStandardMaterial, which has position, normal and uv.
uniform vec3 u_terrain_position;
uniform float u_time;
//#each UNIFORMS
//#if IN_VERTEX
uniform vec3 @NAME@;
//#end
//#end
//#each SAMPLERS
//#if IN_VERTEX
uniform sampler2D @NAME@;
//#end
//#end
#ifndef USE_UV1
in vec2 uv1;
#endif
#if !defined(USE_COLOR) && !defined(USE_COLOR_ALPHA)
in vec4 color;
#endif
//#if GRASS
in vec3 tuft_root;
in vec2 tuft_form;
in vec4 tuft_look;
//#end
//#if SCATTERED
in vec4 instance_far;
//#end
//#each VARYINGS
out @TYPE@ @NAME@;
//#end

vec3 terrain_vertex() {
//#if CLOCK
    float hour = fract(u_time / 3600.0);
//#end
//#each ATTRIBUTES
    @TYPE@ @NAME@ = @SOURCE@;
//#end
//#if MODEL
    mat4 model = modelMatrix;
#ifdef USE_INSTANCING
    model *= instanceMatrix;
#endif
    vec3 camera = cameraPosition;
//#end
//#if SCATTERED
    vec3 camera_axis = normalize(vec3(viewMatrix[0].z, viewMatrix[1].z, viewMatrix[2].z));
//# A depth material is not told `isOrthographic`.
    float camera_is_parallel = float(projectionMatrix[2].w == 0.0);
//#end
@PLACEMENT@@VERTEX@
//#if MOVES
    return @POSITION@;
//#else
    return position;
//#end
}
