// In the place of Unity's light, the sky and the default sun of lambert, so that a surface can be held against GLES.

struct LitVaryings {
    float4 position : SV_POSITION;
    SurfaceVaryings carried;
};

LitVaryings lit_vert(Attributes given) {
    LitVaryings result;
    float3 world, normal;
    result.carried = surface_vertex(given, world, normal);
    result.position = mul(UNITY_MATRIX_VP, float4(world, 1.0));
    return result;
}

float4 lit_frag(LitVaryings given TERRAIN_FACE) : SV_Target {
    TERRAIN_SETUP_PIXEL(given.position);
    TerrainSurface terrain = surface_of(given.carried);
    float sun = max(dot(terrain.normal, float3(0.5417, 0.6428, -0.5417)), 0.0);
    float3 light = float3(0.3, 0.34, 0.42) * terrain.occlusion + float3(0.7, 0.66, 0.58) * sun;
    return float4(terrain.albedo * light + terrain.emission, terrain.opacity);
}
