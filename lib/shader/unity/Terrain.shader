//#if URP
Shader "terrabake/Terrain URP" {
//#else
Shader "terrabake/Terrain Built-in" {
//#end
    Properties {
//#each SAMPLERS
        [NoScaleOffset] @NAME@ ("@NAME@", 2D) = "gray" {}
//#end
//# Vectors, since Unity would convert colours to linear light.
//#each UNIFORMS
        @NAME@ ("@NAME@", Vector) = (@VALUE@, 0.0)
//#end
        u_terrain_position ("u_terrain_position", Vector) = (0.0, 0.0, 0.0, 0.0)
    }
    SubShader {
//#if URP
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" "DisableBatching" = "True" }
        Pass {
            HLSLPROGRAM
            #pragma target 3.0
            #pragma vertex vert
            #pragma fragment frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Terrain.hlsl"
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            HLSLPROGRAM
            #pragma target 3.0
            #pragma vertex vert
            #pragma fragment depth_frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Terrain.hlsl"
            ENDHLSL
        }
//#else
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        Pass {
            CGPROGRAM
            #pragma target 3.0
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            #include "Terrain.hlsl"
            ENDCG
        }
//#end
    }
//# For URP, this is what stops Unity from finding no SubShader in a project without it.
    Fallback "Legacy Shaders/VertexLit"
}
