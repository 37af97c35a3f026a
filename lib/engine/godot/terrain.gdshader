shader_type spatial;
//#if LIT
//#if MATTE
render_mode diffuse_lambert, specular_disabled, @CULLING@;
//#else
//# As Godot's standard material has them.
render_mode diffuse_burley, specular_schlick_ggx, @CULLING@;
//#end
//#else
//#if TWO_SIDED
render_mode unshaded, cull_disabled;
//#else
render_mode unshaded;
//#end
//#end

//#each SAMPLERS
//#if GODOT4
uniform @TYPE@ @NAME@ : @FILTER_HINT@, @REPEAT_HINT@;
//#else
uniform sampler2D @NAME@;
//#end
//#end
//#each UNIFORMS
uniform vec3 @NAME@ = vec3(@VALUE@);
//#end
//#if SCATTERED
uniform vec3 u_viewers[4];
//#end
//#if MODEL
uniform vec3 u_terrain_position = vec3(0.0, 0.0, 0.0);
//#end
//#if CLOCK
uniform float u_time = 0.0;
uniform float u_time_rate = 1.0;
//#end
//#if MORPHS
uniform float u_morph = 0.0;
//#end
//#each VARYINGS
varying @PRECISION@@TYPE@ @NAME@;
//#end
//#if AXES
//# The terrain's own, in view space. A pixel would have to fetch the model's matrix from a buffer.
varying @HALF@vec3 v_east;
varying @HALF@vec3 v_up;
varying @HALF@vec3 v_south;
//#end
//#if SHADES_SUN
varying mediump float v_sun_left;
//#end
//#if HOOK

@HOOK@
//#end

void vertex() {
//#if MORPHS
    // Towards the parent tile's surface. tile_mesh.gd says what the custom attributes hold, and at which length.
    VERTEX.y += CUSTOM0.w * u_morph;
    NORMAL = mix(NORMAL, CUSTOM0.xyz / float(127 << 24), u_morph);
//#if PAINTED
    COLOR = mix(COLOR, CUSTOM1, u_morph);
//#end
//#end
//#each ATTRIBUTES
//#if USED
    @TYPE@ @NAME@ = @SOURCE@;
//#end
//#end
//#if MODEL
    mat4 model = @TO_WORLD@;
//#end
//#if VIEW
//#if GODOT4
    vec3 camera = INV_VIEW_MATRIX[3].xyz;
//#else
    vec3 camera = CAMERA_MATRIX[3].xyz;
//#end
//#end
//#if SCATTERED
    vec3 camera_axis = INV_VIEW_MATRIX[2].xyz;
    float camera_is_parallel = step(abs(PROJECTION_MATRIX[2][3]), 0.5);
    // Each camera of a split screen takes its own, in its shadows too. Any other, such as a mirror's, takes the nearest.
    vec3 u_viewer = u_viewers[0];
    for (int i = 1; i < 4; i++) {
        vec3 main_camera = MAIN_CAM_INV_VIEW_MATRIX[3].xyz;
        u_viewer = distance(u_viewers[i], main_camera) < distance(u_viewer, main_camera) ? u_viewers[i] : u_viewer;
    }
//#end
//#if CLOCK
    float hour = fract((u_time + TIME * u_time_rate) / 3600.0);
//#end
//#if AXES
    v_east = normalize(MODELVIEW_MATRIX[0].xyz);
    v_up = normalize(MODELVIEW_MATRIX[1].xyz);
    v_south = cross(v_east, v_up);
//#end
//#if MOVES
@PLACEMENT@@VERTEX@    VERTEX = @POSITION@;
}
//#else
@PLACEMENT@@VERTEX@}
//#end

void fragment() {
//#if SCATTERED
    vec2 screen_px = FRAGCOORD.xy;
    float facing_sign = FRONT_FACING ? 1.0 : -1.0;
//#end
//#if LIT
//#if ALBEDO
@FRAGMENT@@LINEAR_ALBEDO@    ALBEDO = mix(linear_albedo, @ALBEDO@, float(OUTPUT_IS_SRGB));
//#if MATTE
    ROUGHNESS = 1.0;
    SPECULAR = 0.0;
//#else
    ROUGHNESS = @ROUGHNESS@;
//#end
//#if SHADES_SUN
    v_sun_left = @SUNLIT@;
//#end
//#if METALLIC
    METALLIC = @METALLIC@;
//#end
//#if AXES
    @HALF@vec3 turned = mat3(v_east, v_up, v_south) * (@NORMAL@);
//#if MATTE
    NORMAL = turned;
//#else
//# A highlight would show what half floats do to its length.
    NORMAL = normalize(turned);
//#end
//#else
//#if WORLD_NORMAL
    NORMAL = normalize((@TO_VIEW@ * vec4(@NORMAL@, 0.0)).xyz);
//#else
    NORMAL = normalize((@TO_VIEW@ * (@TO_WORLD@ * vec4(@NORMAL@, 0.0))).xyz);
//#end
//#end
//#else
//# What only glows is black to the lamps. Godot 3 would leave an unshaded material out of its fog.
@FRAGMENT@    ALBEDO = vec3(0.0, 0.0, 0.0);
    SPECULAR = 0.0;
//#end
//#if OCCLUSION
    AO = @OCCLUSION@;
//#end
//#if COLOR
@LINEAR@    EMISSION = mix(linear_color, @COLOR@, float(OUTPUT_IS_SRGB));
//#end
//#else
@FRAGMENT@@LINEAR@    ALBEDO = mix(linear_color, @COLOR@, float(OUTPUT_IS_SRGB));
//#end
//#if BLENDS
    ALPHA = @OPACITY@;
//#end
}
//#if SHADES_SUN

// Godot's own light, of which the hills take their share from the sun alone.
void light() {
    mediump float facing = max(dot(NORMAL, LIGHT), 0.0);
    mediump vec3 arriving = LIGHT_COLOR * (facing * ATTENUATION * (LIGHT_IS_DIRECTIONAL ? v_sun_left : 1.0) / PI);
//#if MATTE
    DIFFUSE_LIGHT += arriving;
//#else
    vec3 between = normalize(LIGHT + VIEW);
    float seen = max(dot(NORMAL, VIEW), 0.0001);
    float spread = max(dot(LIGHT, between), 0.0);
    vec3 grazing = 1.0 - vec3(facing, seen, spread);
    grazing *= grazing * grazing * grazing * grazing;
    // Burley's diffuse term.
    vec2 retro = 1.0 + (2.0 * spread * spread * ROUGHNESS - 0.5) * grazing.xy;
    DIFFUSE_LIGHT += arriving * (retro.x * retro.y);
    // GGX, with Hammon's visibility and Schlick's Fresnel term.
    float alpha = max(ROUGHNESS * ROUGHNESS, 0.002);
    float aligned = max(dot(NORMAL, between), 0.0);
    float peak = alpha / (1.0 + aligned * aligned * (alpha * alpha - 1.0));
    vec3 fresnel = mix(mix(vec3(0.04), ALBEDO, METALLIC), vec3(1.0), grazing.z);
    SPECULAR_LIGHT += arriving * fresnel * (peak * peak * SPECULAR_AMOUNT * 0.5 / mix(2.0 * facing * seen, facing + seen, alpha));
//#end
}
//#end
