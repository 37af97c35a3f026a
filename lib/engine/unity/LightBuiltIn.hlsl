// Hands a material's surface to the Standard lighting of the built-in pipeline. Include it after that material.

// Unity's macros look for a `v` with these members.
struct UnityVertex {
    float4 vertex;
    float3 normal;
};

UnityVertex in_object_space(float3 world, float3 normal) {
    UnityVertex v;
    v.vertex = float4(mul(unity_WorldToObject, float4(world, 1.0)).xyz, 1.0);
    v.normal = UnityWorldToObjectDir(normal);
    return v;
}

#if defined(TERRABAKE_SHADOWS)

struct ShadowVaryings {
    V2F_SHADOW_CASTER;
#ifdef TERRAIN_CUTS_OUT
    SurfaceVaryings carried;
#endif
    UNITY_VERTEX_OUTPUT_STEREO
};

// This pass also draws the camera's depth, on which the sun's shadows fall, so grass and trees must bend in it too.
ShadowVaryings shadow_vert(Attributes given) {
    ShadowVaryings result = (ShadowVaryings)0;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    float3 world, normal;
#ifdef TERRAIN_CUTS_OUT
    result.carried = surface_vertex(given, world, normal);
#else
    surface_vertex(given, world, normal);
#endif
    UnityVertex v = in_object_space(world, normal);
    TRANSFER_SHADOW_CASTER_NORMALOFFSET(result)
    return result;
}

float4 shadow_frag(ShadowVaryings given TERRAIN_FACE) : SV_Target {
    TERRAIN_SETUP_PIXEL(given.pos);
#ifdef TERRAIN_CUTS_OUT
    cut_out(given.carried);
#endif
    SHADOW_CASTER_FRAGMENT(given)
}

#elif defined(TERRABAKE_META)

#include "UnityMetaPass.cginc"

struct MetaVaryings {
    float4 pos : SV_POSITION;
    SurfaceVaryings carried;
};

MetaVaryings meta_vert(Attributes given) {
    MetaVaryings result;
    float3 world, normal;
    result.carried = surface_vertex(given, world, normal);
    result.pos = UnityMetaVertexPosition(float4(given.a_position, 1.0), given.a_detail_uv, given.a_detail_uv,
                                         unity_LightmapST, unity_DynamicLightmapST);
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

#include "UnityPBSLighting.cginc"
#include "AutoLight.cginc"

struct LitVaryings {
    float4 pos : SV_POSITION;
    float3 world : TEXCOORD0;
    float3 baked : TEXCOORD1; // the lightmap's UV, or else the light that is worked out for each vertex
    UNITY_LIGHTING_COORDS(2, 3)
    UNITY_FOG_COORDS(4)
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
    UnityVertex v = in_object_space(world, normal);
    result.pos = UnityObjectToClipPos(v.vertex);
#if defined(LIGHTMAP_ON)
    result.baked.xy = lightmap_uv_of(given) * unity_LightmapST.xy + unity_LightmapST.zw;
#elif UNITY_SHOULD_SAMPLE_SH
#ifdef VERTEXLIGHT_ON
    result.baked = Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb,
                                     unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb,
                                     unity_4LightAtten0, world, normal);
#endif
    result.baked = ShadeSHPerVertex(normal, result.baked);
#endif
    UNITY_TRANSFER_LIGHTING(result, lightmap_uv_of(given));
    UNITY_TRANSFER_FOG(result, result.pos);
    return result;
}

float3 reflected_light(LitVaryings given, TerrainSurface terrain) {
    SurfaceOutputStandard standard = (SurfaceOutputStandard)0;
    standard.Albedo = terrain.albedo;
    standard.Normal = terrain.normal;
    standard.Smoothness = terrain.smoothness;
    standard.Metallic = terrain.metallic;
    standard.Occlusion = terrain.occlusion;
    standard.Alpha = 1.0;
    float3 view = normalize(UnityWorldSpaceViewDir(given.world));
    UNITY_LIGHT_ATTENUATION(attenuation, given, given.world)
#if defined(DIRECTIONAL) || defined(DIRECTIONAL_COOKIE)
    attenuation *= terrain.sunlit;
#endif
    UnityGI gi = (UnityGI)0;
    gi.light.color = _LightColor0.rgb;
    gi.light.dir = Unity_SafeNormalize(UnityWorldSpaceLightDir(given.world));
#ifdef UNITY_PASS_FORWARDADD
    gi.light.color *= attenuation;
#else
    UnityGIInput around = (UnityGIInput)0;
    around.light = gi.light;
    around.worldPos = given.world;
    around.worldViewDir = view;
    around.atten = attenuation;
#ifdef LIGHTMAP_ON
    around.lightmapUV.xy = given.baked.xy;
#else
    around.ambient = given.baked;
#endif
    around.probeHDR[0] = unity_SpecCube0_HDR;
    around.probeHDR[1] = unity_SpecCube1_HDR;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
    around.boxMin[0] = unity_SpecCube0_BoxMin;
#endif
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
    around.boxMin[1] = unity_SpecCube1_BoxMin;
    around.boxMax[0] = unity_SpecCube0_BoxMax;
    around.boxMax[1] = unity_SpecCube1_BoxMax;
    around.probePosition[0] = unity_SpecCube0_ProbePosition;
    around.probePosition[1] = unity_SpecCube1_ProbePosition;
#endif
    LightingStandard_GI(standard, around, gi);
#endif
#ifdef TERRAIN_IS_MATTE
    return terrain.albedo * (gi.light.color * saturate(dot(terrain.normal, gi.light.dir)) + gi.indirect.diffuse);
#else
    return LightingStandard(standard, view, gi).rgb;
#endif
}

float4 lit_frag(LitVaryings given TERRAIN_FACE) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(given);
    TERRAIN_SETUP_PIXEL(given.pos);
    TerrainSurface terrain = surface_of(given.carried);
    float4 pixel = float4(0.0, 0.0, 0.0, terrain.opacity);
#ifdef TERRAIN_TAKES_LIGHT
    pixel.rgb += reflected_light(given, terrain);
#endif
#ifndef UNITY_PASS_FORWARDADD
    pixel.rgb += terrain.emission;
#endif
    UNITY_APPLY_FOG(given.fogCoord, pixel);
    return pixel;
}

#endif
