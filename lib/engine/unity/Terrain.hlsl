// What both render pipelines share. Each includes this after its own library.

//#each SAMPLERS
//#if ARRAY
Texture2DArray @NAME@;
SamplerState sampler@NAME@;
//#else
sampler2D @NAME@;
//#end
//#end
CBUFFER_START(UnityPerMaterial)
//#each UNIFORMS
float3 @NAME@;
//#end
float3 u_terrain_position;
//#if MORPHS
float u_morph;
//#end
//#if CLOCK
float u_time;
float u_time_rate;
//#end
CBUFFER_END
//#if GRASS

UNITY_INSTANCING_BUFFER_START(Tufts)
UNITY_DEFINE_INSTANCED_PROP(float4, _Form)
UNITY_DEFINE_INSTANCED_PROP(float4, _Look)
UNITY_INSTANCING_BUFFER_END(Tufts)
//#end

//#if CARD
// The quad's own vertices: x, y and the second UV.
float4 u_corners[4];

//#end
struct Attributes {
//#if CARD
    // As CardBatch.cs writes them. The instance's x axis has the number of the corner in w.
    float3 a_foot : POSITION;
    float4 a_far : COLOR;
    float4 a_across : TEXCOORD0;
    float3 a_up : TEXCOORD1;
//#else
//#each ATTRIBUTES
//#if OF_VERTEX
    @TYPE@ @NAME@ : @SOURCE@;
//#end
//#end
//#end
//#if MORPHS
    float3 a_parent_normal : TEXCOORD2;
    float a_parent_rise : TEXCOORD3;
//#if PAINTED
    float4 a_parent_color : TEXCOORD4;
//#end
//#end
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// Packed, since target 3.0 has ten interpolators.
struct Varyings {
    float4 position : SV_POSITION;
//#each INTERPOLATORS
    @TYPE@ @NAME@ : TEXCOORD@INDEX@;
//#end
    UNITY_VERTEX_OUTPUT_STEREO
};

// glTFast negates x and turns v upside down, and Unity keeps an image's first row at v = 1. These undo all three.
float3 unflipped(float3 value) { return float3(-value.x, value.y, value.z); }
float2 unflipped(float2 uv) { return float2(uv.x, 1.0 - uv.y); }
float4 unflipped(float4 color) { return color; }
#define fetch(image, uv) tex2D(image, unflipped(uv))
#define fetch_level(image, uv, level) tex2Dlod(image, float4(unflipped(uv), 0.0, level))
#define fetch_biased(image, uv, bias) tex2Dbias(image, float4(unflipped(uv), 0.0, bias))
#define in_slice(at) float3(unflipped((at).xy), (at).z)
#define fetch_slice(image, at, bias) image.SampleBias(sampler##image, in_slice(at), bias)
#define fetch_slice_by(image, at, right, down) image.SampleGrad(sampler##image, in_slice(at), (right) * float2(1.0, -1.0), (down) * float2(1.0, -1.0))

// A fragment function that may draw a model ends its parameters with the first, and starts with the second.
//#if SCATTERED
#define TERRAIN_FACE , bool is_front : SV_IsFrontFace
#define TERRAIN_SETUP_PIXEL(position) set_up_pixel(position.xy, is_front)

static float2 screen_px;
static float facing_sign;

// 1 where rows count from the picture's bottom, as the code expects, and else -1. Unity flips some passes and not others.
float rows_upward() {
#if UNITY_UV_STARTS_AT_TOP
    return -_ProjectionParams.x;
#else
    return _ProjectionParams.x;
#endif
}
#define ddy_upward(value) (ddy(value) * rows_upward())

void set_up_pixel(float2 position, bool is_front) {
    screen_px = float2(position.x, rows_upward() > 0.0 ? position.y : _ScreenParams.y - position.y);
    facing_sign = is_front ? 1.0 : -1.0;
}

// From the instance's own space to the world.
float4x4 placement_of(Attributes given) {
//#if CARD
    float3 along = cross(given.a_across.xyz, given.a_up) / length(given.a_up);
    float4x4 columns = float4x4(given.a_across.xyz, 0.0, given.a_up, 0.0, along, 0.0, given.a_foot, 1.0);
    return mul(UNITY_MATRIX_M, transpose(columns));
//#else
    return UNITY_MATRIX_M;
//#end
}

// The same between spaces whose x is not negated, with its columns where GLSL indexes them.
float4x4 unflipped_columns(float4x4 placement) {
    float4x4 columns = transpose(placement);
    return float4x4(-unflipped(columns[0].xyz), 0.0, unflipped(columns[1].xyz), 0.0,
                    unflipped(columns[2].xyz), 0.0, unflipped(columns[3].xyz), 1.0);
}
//#else
#define TERRAIN_FACE
#define TERRAIN_SETUP_PIXEL(position)
//#end
//#if HOOK

@HOOK@
//#end

Varyings vertex_stage(Attributes given, out float3 world) {
    Varyings result;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
//#if MORPHS
    // Towards the parent tile's surface, which the bake has stored as morph targets.
    given.a_position.y += given.a_parent_rise * u_morph;
//#if TURNED
    given.a_normal = lerp(given.a_normal, given.a_parent_normal, u_morph);
//#end
//#if PAINTED
    given.a_color = lerp(given.a_color, given.a_parent_color, u_morph);
//#end
//#end
//#if CARD
    float4 own_corner = u_corners[(int)given.a_across.w];
    float3 a_position = unflipped(float3(own_corner.xy, 0.0));
    float2 a_detail_uv = unflipped(own_corner.zw);
    float4 a_far = given.a_far;
//#else
//#each ATTRIBUTES
//#if OF_VERTEX
    @TYPE@ @NAME@ = unflipped(given.@NAME@);
//#else
    @TYPE@ @NAME@ = @SOURCE@;
//#end
//#end
//#end
//#if CLOCK
    float hour = frac((u_time + _Time.y * u_time_rate) / 3600.0);
//#end
//#if PROP
    a_position = unflipped(mul((float3x3)UNITY_MATRIX_M, given.a_position));
//#if TURNED
    a_normal = normalize(unflipped(mul((float3x3)UNITY_MATRIX_M, given.a_normal)));
//#end
    float3x3 axes = float3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
//#else
//#if ORIGIN
    float3x3 axes = (float3x3)UNITY_MATRIX_M / dot(UNITY_MATRIX_M[0].xyz, UNITY_MATRIX_M[0].xyz);
//#end
//#end
//#if ORIGIN
    float3 u_chunk_origin = unflipped(mul(mul(UNITY_MATRIX_M, float4(0.0, 0.0, 0.0, 1.0)).xyz - u_terrain_position, axes));
//#end
//#if SCATTERED
    float4x4 placement = placement_of(given);
    float4x4 model = unflipped_columns(placement);
    // From the matrices, since only those are the light's in a pass for shadows.
    float3 camera = -unflipped(mul(mul(UNITY_MATRIX_V, float4(0.0, 0.0, 0.0, 1.0)).xyz, (float3x3)UNITY_MATRIX_V));
    float3 camera_axis = unflipped(UNITY_MATRIX_V[2].xyz);
    float camera_is_parallel = UNITY_MATRIX_P[3][3] == 0.0 ? 0.0 : 1.0;
//#else
//#if VIEW
    float3 u_eye = unflipped(mul(_WorldSpaceCameraPos.xyz - u_terrain_position, axes));
//#end
//#end
//#each VARYINGS
    @TYPE@ @NAME@;
//#end
@VERTEX@
//#if SCATTERED
    world = mul(placement, float4(unflipped(@POSITION@), 1.0)).xyz;
//#else
//#if MOVES
    given.a_position = unflipped(@POSITION@);
//#end
    world = mul(UNITY_MATRIX_M, float4(given.a_position, 1.0)).xyz;
//#end
    result.position = mul(UNITY_MATRIX_VP, float4(world, 1.0));
//#each VARYINGS
    result.@PACKED@ = @NAME@;
//#end
    return result;
}

Varyings vert(Attributes given) {
    float3 world;
    return vertex_stage(given, world);
}

// For the passes that have the first five interpolators for themselves.
struct SurfaceVaryings {
//#each INTERPOLATORS
    @TYPE@ @NAME@ : TEXCOORD@LATE_INDEX@;
//#end
};

SurfaceVaryings carried_by(Varyings given) {
    SurfaceVaryings result;
//#each INTERPOLATORS
    result.@NAME@ = given.@NAME@;
//#end
    return result;
}
//#if CUTS_OUT

#define TERRAIN_CUTS_OUT

// What is clear must leave no depth either. The compiler keeps only what decides that.
void cut_out(SurfaceVaryings given) {
//#each VARYINGS
    @TYPE@ @NAME@ = given.@PACKED@;
//#end
@FRAGMENT@}
//#end

//#if LIT
// For LightBuiltIn.hlsl and LightURP.hlsl.
//#if ALBEDO
#define TERRAIN_TAKES_LIGHT
//#end
//#if MATTE
#define TERRAIN_IS_MATTE
//#end

// Its colours are in the project's colour space, and its normal is in the world.
struct TerrainSurface {
    float3 albedo;
    float3 emission;
    float3 normal;
    float smoothness;
    float metallic;
    float occlusion;
    float sunlit; // the fraction of the sun that the hills leave
    float opacity;
};

float2 lightmap_uv_of(Attributes given) {
//#if SCATTERED
    return float2(0.0, 0.0);
//#else
    return given.a_detail_uv;
//#end
}

SurfaceVaryings surface_vertex(Attributes given, out float3 world, out float3 normal) {
    Varyings all_of_them = vertex_stage(given, world);
//#if LIQUID
    normal = float3(0.0, 1.0, 0.0);
//#else
//#if CARD
    normal = UNITY_MATRIX_V[2].xyz;
//#else
    normal = normalize(mul((float3x3)UNITY_MATRIX_M, given.a_normal));
//#end
//#end
    return carried_by(all_of_them);
}

TerrainSurface surface_of(SurfaceVaryings given) {
//#each VARYINGS
    @TYPE@ @NAME@ = given.@PACKED@;
//#end
@FRAGMENT@#ifndef UNITY_COLORSPACE_GAMMA
//#if ALBEDO
@LINEAR_ALBEDO@    @ALBEDO@ = linear_albedo;
//#end
//#if COLOR
@LINEAR@    @COLOR@ = linear_color;
//#end
#endif
    TerrainSurface result = (TerrainSurface)0;
//#if ALBEDO
    result.albedo = @ALBEDO@;
    result.smoothness = 1.0 - (@ROUGHNESS@);
//#if METALLIC
    result.metallic = @METALLIC@;
//#end
//#if WORLD_NORMAL
    result.normal = normalize(unflipped(@NORMAL@));
//#else
    result.normal = normalize(mul((float3x3)UNITY_MATRIX_M, unflipped(@NORMAL@)));
//#end
//#end
//#if COLOR
    result.emission = @COLOR@;
//#end
//#if OCCLUSION
    result.occlusion = @OCCLUSION@;
//#else
    result.occlusion = 1.0;
//#end
//#if SUNLIT
    result.sunlit = @SUNLIT@;
//#else
    result.sunlit = 1.0;
//#end
    result.opacity = @OPACITY@;
    return result;
}
//#else
float4 frag(Varyings given) : SV_Target {
//#each VARYINGS
    @TYPE@ @NAME@ = given.@PACKED@;
//#end
@FRAGMENT@#ifndef UNITY_COLORSPACE_GAMMA
@LINEAR@    @COLOR@ = linear_color;
#endif
    return float4(@COLOR@, @OPACITY@);
}

// It takes no shadows, so its own need no bias along the normal.
#if defined(TERRABAKE_URP_CASTER)
Varyings caster_vert(Attributes given) {
    Varyings result = vert(given);
    // A mountain between the sun and its near plane casts a shadow all the same.
#if UNITY_REVERSED_Z
    result.position.z = min(result.position.z, result.position.w * UNITY_NEAR_CLIP_VALUE);
#else
    result.position.z = max(result.position.z, result.position.w * UNITY_NEAR_CLIP_VALUE);
#endif
    return result;
}
#elif defined(TERRABAKE_BUILT_IN_CASTER)
struct CasterVaryings {
    V2F_SHADOW_CASTER;
//#if CUTS_OUT
    SurfaceVaryings carried;
//#end
    UNITY_VERTEX_OUTPUT_STEREO
};

// Unity's macro looks for a `v` with this member.
struct CasterVertex {
    float4 vertex;
};

// This pass also draws the camera's depth.
CasterVaryings caster_vert(Attributes given) {
    CasterVaryings result = (CasterVaryings)0;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    float3 world;
//#if CUTS_OUT
    result.carried = carried_by(vertex_stage(given, world));
//#else
    vertex_stage(given, world);
//#end
    CasterVertex v;
    v.vertex = mul(unity_WorldToObject, float4(world, 1.0));
    TRANSFER_SHADOW_CASTER(result)
    return result;
}

float4 caster_frag(CasterVaryings given) : SV_Target {
//#if CUTS_OUT
    cut_out(given.carried);
//#end
    SHADOW_CASTER_FRAGMENT(given)
}
#endif
//#end

float4 depth_frag(Varyings given TERRAIN_FACE) : SV_Target {
    TERRAIN_SETUP_PIXEL(given.position);
//#if CUTS_OUT
    cut_out(carried_by(given));
//#end
    return given.position.zzzz;
}

#ifdef TERRABAKE_DEPTH_NORMALS
struct NormalVaryings {
    float4 position : SV_POSITION;
    float3 v_from_eye : TEXCOORD0;
    float3 v_to_viewer : TEXCOORD1;
//#if CUTS_OUT
    SurfaceVaryings carried;
//#end
    UNITY_VERTEX_OUTPUT_STEREO
};

NormalVaryings normals_vert(Attributes given) {
    NormalVaryings result;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    float3 world;
    Varyings all_of_them = vertex_stage(given, world);
    result.position = all_of_them.position;
//#if CUTS_OUT
    result.carried = carried_by(all_of_them);
//#end
    result.v_from_eye = world - _WorldSpaceCameraPos.xyz;
    result.v_to_viewer = GetWorldSpaceViewDir(world);
    return result;
}

// The triangle's own normal, since not every mesh has normals and grass bends.
float4 normals_frag(NormalVaryings given TERRAIN_FACE) : SV_Target {
    TERRAIN_SETUP_PIXEL(given.position);
    float3 normal = normalize(cross(ddx(given.v_from_eye), ddy(given.v_from_eye)));
//#if CUTS_OUT
    cut_out(given.carried);
//#end
    normal *= step(0.0, dot(normal, given.v_to_viewer)) * 2.0 - 1.0;
#ifdef _GBUFFER_NORMALS_OCT
    normal = PackFloat2To888(saturate(PackNormalOctQuadEncode(normal) * 0.5 + 0.5));
#endif
    return float4(normal, 0.0);
}
#endif
