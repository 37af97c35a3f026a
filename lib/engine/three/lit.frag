//# What light.js puts into the fragment shader of a MeshStandardMaterial.
//#if ALBEDO
//#if LIQUID
#define TERRAIN_MIRRORS
uniform vec3 u_backdrop;
//#end
//#else
#define TERRAIN_GLOWS
//#end
uniform mat3 normalMatrix;
//#each SAMPLERS
//#if IN_FRAGMENT
uniform @TYPE@ @NAME@;
//#end
//#end
//#each UNIFORMS
//#if IN_FRAGMENT
uniform vec3 @NAME@;
//#end
//#end
//#each VARYINGS
in @TYPE@ @NAME@;
//#end
@HOOK@
struct TerrainSurface { vec4 albedo; vec3 emission; vec3 normal; float roughness; float metallic; float occlusion; float sunlit; };

TerrainSurface terrain_surface() {
//#if SCATTERED
    vec2 screen_px = gl_FragCoord.xy;
    float facing_sign = gl_FrontFacing ? 1.0 : -1.0;
//#end
@FRAGMENT@@LINEAR_ALBEDO@@LINEAR@    TerrainSurface result = TerrainSurface(vec4(0.0, 0.0, 0.0, @OPACITY@), vec3(0.0), vec3(0.0, 0.0, 1.0), 1.0, 0.0, 1.0, 1.0);
//#if ALBEDO
    result.albedo.rgb = linear_albedo;
    result.roughness = @ROUGHNESS@;
//#if WORLD_NORMAL
    result.normal = normalize(mat3(viewMatrix) * (@NORMAL@));
//#else
    result.normal = normalize(normalMatrix * (@NORMAL@));
//#end
//#end
//#if COLOR
    result.emission = linear_color;
//#end
//#if METALLIC
    result.metallic = @METALLIC@;
//#end
//#if SUNLIT
    result.sunlit = @SUNLIT@;
//#end
//#if OCCLUSION
    result.occlusion = @OCCLUSION@;
//#end
    return result;
}
