// The few names that our HLSL takes from Unity's shader library, over the uniforms that the tests set.

#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) static type name = 0.5;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
static float4 _Time = 0;
static float4 _MainLightColor = 1;

row_major float4x4 u_view_projection;
float3 u_chunk_origin;
float3 u_eye;

// Only the tests of models set these: how the object's axes differ from the world's, and the axes of the view.
float3 u_turn_x;
float3 u_turn_y;
float3 u_turn_z;
float3 u_view_x;
float3 u_view_y;
float3 u_view_z;
// Whether the view is parallel, the sign of its projection's y, and its rows.
float3 u_pass;

float4x4 model_matrix() {
    return transpose(float4x4(u_turn_x + float3(1, 0, 0), 0, u_turn_y + float3(0, 1, 0), 0, u_turn_z + float3(0, 0, 1), 0, u_chunk_origin, 1));
}
float4x4 view_matrix() {
    return float4x4(u_view_x, -dot(u_view_x, u_eye), u_view_y, -dot(u_view_y, u_eye), u_view_z, -dot(u_view_z, u_eye), 0, 0, 0, 1);
}
float3 camera_position() { return u_eye; }

#define UNITY_MATRIX_M model_matrix()
#define UNITY_MATRIX_V view_matrix()
#define UNITY_MATRIX_P ((float4x4)u_pass.x)
#define _ProjectionParams u_pass.yyyy
#define _ScreenParams u_pass.zzzz
#define UNITY_MATRIX_VP transpose(u_view_projection)
#define _WorldSpaceCameraPos camera_position()

// For the passes that cast shadows, which are only compiled.
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define unity_WorldToObject model_matrix()
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER(output) output.pos = v.vertex;
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) output.pos = v.vertex + v.normal.xyzz;
#define SHADOW_CASTER_FRAGMENT(input) return 0;
float3 UnityWorldToObjectDir(float3 way) { return way; }
float3 ApplyShadowBias(float3 world, float3 normal, float3 to_light) { return world - normal + to_light; }
float4 TransformWorldToHClip(float3 world) { return mul(UNITY_MATRIX_VP, float4(world, 1.0)); }

// URP's own, for the DepthNormals pass. The last two have only their signatures.
#define TERRABAKE_DEPTH_NORMALS
float3 GetWorldSpaceViewDir(float3 world) { return u_eye - world; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyy; }
