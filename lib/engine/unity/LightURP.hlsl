// Hands a material's surface to the lighting of URP's Lit shader. Include it after that material.

// URP's lighting takes no share for its main light, so the hills dim that light's colour where it is read.
static float terrain_sunlit = 1.0;
float4 main_light_colour() { return _MainLightColor * terrain_sunlit; }
#define _MainLightColor main_light_colour()

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

#if defined(TERRABAKE_SHADOWS)

float3 _LightDirection;
float3 _LightPosition;

struct ShadowVaryings {
    float4 position : SV_POSITION;
#ifdef TERRAIN_CUTS_OUT
    SurfaceVaryings carried;
#endif
};

ShadowVaryings shadow_vert(Attributes given) {
    ShadowVaryings result;
    UNITY_SETUP_INSTANCE_ID(given);
    float3 world, normal;
#ifdef TERRAIN_CUTS_OUT
    result.carried = surface_vertex(given, world, normal);
#else
    surface_vertex(given, world, normal);
#endif
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 to_light = normalize(_LightPosition - world);
#else
    float3 to_light = _LightDirection;
#endif
    float4 position = TransformWorldToHClip(ApplyShadowBias(world, normal, to_light));
    // A mountain between the sun and its near plane casts a shadow all the same.
#if UNITY_REVERSED_Z
    position.z = min(position.z, position.w * UNITY_NEAR_CLIP_VALUE);
#else
    position.z = max(position.z, position.w * UNITY_NEAR_CLIP_VALUE);
#endif
    result.position = position;
    return result;
}

float4 shadow_frag(ShadowVaryings given TERRAIN_FACE) : SV_Target {
    TERRAIN_SETUP_PIXEL(given.position);
#ifdef TERRAIN_CUTS_OUT
    cut_out(given.carried);
#endif
    return float4(0.0, 0.0, 0.0, 0.0);
}

#elif defined(TERRABAKE_META)

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/MetaPass.hlsl"

struct MetaVaryings {
    float4 position : SV_POSITION;
    SurfaceVaryings carried;
};

MetaVaryings meta_vert(Attributes given) {
    MetaVaryings result;
    float3 world, normal;
    result.carried = surface_vertex(given, world, normal);
    result.position = UnityMetaVertexPosition(given.a_position, given.a_detail_uv, given.a_detail_uv);
    return result;
}

float4 meta_frag(MetaVaryings given) : SV_Target {
    TerrainSurface terrain = surface_of(given.carried);
    UnityMetaInput meta = (UnityMetaInput)0;
    meta.Albedo = terrain.albedo;
    meta.Emission = terrain.emission;
    return UnityMetaFragment(meta);
}

#else

struct LitVaryings {
    float4 position : SV_POSITION;
    float3 world : TEXCOORD0;
    float2 lightmap_uv : TEXCOORD1;
    float4 lamps_and_fog : TEXCOORD2; // as far as they are worked out for each vertex
    SurfaceVaryings carried;
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

LitVaryings lit_vert(Attributes given) {
    LitVaryings result = (LitVaryings)0;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_TRANSFER_INSTANCE_ID(given, result);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    float3 world, normal;
    result.carried = surface_vertex(given, world, normal);
    result.world = world;
    result.position = TransformWorldToHClip(world);
    result.lightmap_uv = lightmap_uv_of(given) * unity_LightmapST.xy + unity_LightmapST.zw;
    result.lamps_and_fog = float4(VertexLighting(world, normal), ComputeFogFactor(result.position.z));
    return result;
}

float3 reflected_light(LitVaryings given, TerrainSurface terrain) {
    VertexPositionInputs place = (VertexPositionInputs)0;
    place.positionWS = given.world;
    place.positionCS = TransformWorldToHClip(given.world);

    InputData around = (InputData)0;
    around.positionWS = given.world;
    around.normalWS = terrain.normal;
    around.viewDirectionWS = GetWorldSpaceNormalizeViewDir(given.world);
    around.shadowCoord = GetShadowCoord(place);
    around.vertexLighting = given.lamps_and_fog.rgb;
    around.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(given.position);
    around.shadowMask = SAMPLE_SHADOWMASK(given.lightmap_uv);
#ifdef LIGHTMAP_ON
    around.bakedGI = SampleLightmap(given.lightmap_uv, terrain.normal);
#else
    around.bakedGI = SampleSH(terrain.normal);
#endif

    SurfaceData lit = (SurfaceData)0;
    lit.albedo = terrain.albedo;
    lit.smoothness = terrain.smoothness;
    lit.metallic = terrain.metallic;
    lit.occlusion = terrain.occlusion;
    lit.alpha = 1.0;
    terrain_sunlit = terrain.sunlit;
#ifdef TERRAIN_IS_MATTE
    // It has no highlight without the keywords for one.
    return UniversalFragmentBlinnPhong(around, lit).rgb;
#else
    return UniversalFragmentPBR(around, lit).rgb;
#endif
}

float4 lit_frag(LitVaryings given TERRAIN_FACE) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(given);
    TERRAIN_SETUP_PIXEL(given.position);
    TerrainSurface terrain = surface_of(given.carried);
    float3 pixel = terrain.emission;
#ifdef TERRAIN_TAKES_LIGHT
    pixel += reflected_light(given, terrain);
#endif
    float fog = InitializeInputDataFog(float4(given.world, 1.0), given.lamps_and_fog.a);
    return float4(MixFog(pixel, fog), terrain.opacity);
}

#endif
