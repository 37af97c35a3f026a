// What both render pipelines share. Each includes this after its own library.

//#each SAMPLERS
sampler2D @NAME@;
//#end
CBUFFER_START(UnityPerMaterial)
//#each UNIFORMS
float3 @NAME@;
//#end
float3 u_terrain_position;
CBUFFER_END

struct Attributes {
//#each ATTRIBUTES
    @TYPE@ @NAME@ : @SEMANTIC@;
//#end
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 position : SV_POSITION;
//#each VARYINGS
    @TYPE@ @NAME@ : TEXCOORD@INDEX@;
//#end
    UNITY_VERTEX_OUTPUT_STEREO
};

// glTFast negates x and turns v upside down, and Unity keeps an image's first row at v = 1. These undo all three.
float3 unflipped(float3 value) { return float3(-value.x, value.y, value.z); }
float2 unflipped(float2 uv) { return float2(uv.x, 1.0 - uv.y); }
float4 unflipped(float4 color) { return color; }
#define fetch(image, uv) tex2D(image, unflipped(uv))

Varyings vert(Attributes given) {
    Varyings result;
    UNITY_SETUP_INSTANCE_ID(given);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);
    result.position = mul(UNITY_MATRIX_VP, mul(UNITY_MATRIX_M, float4(given.a_position, 1.0)));
//#each ATTRIBUTES
    @TYPE@ @NAME@ = unflipped(given.@NAME@);
//#end
//#if ORIGIN
    float3x3 axes = (float3x3)UNITY_MATRIX_M / dot(UNITY_MATRIX_M[0].xyz, UNITY_MATRIX_M[0].xyz);
    float3 u_chunk_origin = unflipped(mul(mul(UNITY_MATRIX_M, float4(0.0, 0.0, 0.0, 1.0)).xyz - u_terrain_position, axes));
//#end
//#if VIEW
    float3 u_eye = unflipped(mul(_WorldSpaceCameraPos.xyz - u_terrain_position, axes));
//#end
//#each VARYINGS
    @TYPE@ @NAME@;
//#end
@VERTEX@
//#each VARYINGS
    result.@NAME@ = @NAME@;
//#end
    return result;
}

float4 frag(Varyings given) : SV_Target {
//#each VARYINGS
    @TYPE@ @NAME@ = given.@NAME@;
//#end
@FRAGMENT@#ifndef UNITY_COLORSPACE_GAMMA
@LINEAR@    color = linear_color;
#endif
    return float4(color, 1.0);
}

float4 depth_frag(Varyings given) : SV_Target {
    return given.position.zzzz;
}
