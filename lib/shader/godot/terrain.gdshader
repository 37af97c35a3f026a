shader_type spatial;
render_mode unshaded;

//#each SAMPLERS
//#if GODOT4
uniform sampler2D @NAME@ : filter_linear_mipmap, @REPEAT_HINT@;
//#else
uniform sampler2D @NAME@;
//#end
//#end
//#each UNIFORMS
uniform vec3 @NAME@ = vec3(@VALUE@);
//#end
//#if ORIGIN
uniform vec3 u_terrain_position = vec3(0.0, 0.0, 0.0);
//#end
//#each VARYINGS
varying @PRECISION@@TYPE@ @NAME@;
//#end

void vertex() {
//#each ATTRIBUTES
//#if USED
    @TYPE@ @NAME@ = @GODOT@;
//#end
//#end
//#if ORIGIN
//#if GODOT4
    mat4 model = MODEL_MATRIX;
//#else
    mat4 model = WORLD_MATRIX;
//#end
//#end
//#if VIEW
//#if GODOT4
    vec3 camera = INV_VIEW_MATRIX[3].xyz;
//#else
    vec3 camera = CAMERA_MATRIX[3].xyz;
//#end
//#end
@PLACEMENT@@VERTEX@}

void fragment() {
@FRAGMENT@@LINEAR@    ALBEDO = mix(linear_color, color, float(OUTPUT_IS_SRGB));
}
