//#if URP
Shader "terrabake/@TITLE@ URP" {
//#else
Shader "terrabake/@TITLE@ Built-in" {
//#end
    Properties {
//#each SAMPLERS
//#if ARRAY
        [NoScaleOffset] @NAME@ ("@NAME@", 2DArray) = "" {}
//#else
        [NoScaleOffset] @NAME@ ("@NAME@", 2D) = "gray" {}
//#end
//#end
//# Vectors, since Unity would convert colours to linear light.
//#each UNIFORMS
        @NAME@ ("@NAME@", Vector) = (@VALUE@, 0.0)
//#end
        u_terrain_position ("u_terrain_position", Vector) = (0.0, 0.0, 0.0, 0.0)
//#if MORPHS
        [HideInInspector] u_morph ("u_morph", Float) = 0.0
//#end
//#if CLOCK
        u_time ("u_time", Float) = 0.0
        u_time_rate ("u_time_rate", Float) = 1.0
//#end
    }
    SubShader {
//#if URP
//# ShaderLab refuses this anywhere but first in its block.
        PackageRequirements { "com.unity.render-pipelines.universal" }
//#end
//#if TWO_SIDED
        Cull Off
//#end
//#if URP
        Tags { @UNITY_QUEUE@ "RenderPipeline" = "UniversalPipeline" "DisableBatching" = "True" }
//#if LIT
@LIT_PASSES@
//#else
        Pass {
//#if BLENDS
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
//#end
            HLSLPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma vertex vert
            #pragma fragment frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "@TITLE@.hlsl"
            ENDHLSL
        }
//#if BLENDS
//#else
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma vertex caster_vert
            #pragma fragment depth_frag
            #define TERRABAKE_URP_CASTER
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "@TITLE@.hlsl"
            ENDHLSL
        }
//#end
//#end
        Pass {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            HLSLPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma vertex vert
            #pragma fragment depth_frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "@TITLE@.hlsl"
            ENDHLSL
        }
//# The forward renderer draws either tag. The deferred one draws only this, for a shader with no G-buffer pass.
        Pass {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }
            HLSLPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #pragma vertex normals_vert
            #pragma fragment normals_frag
            #define TERRABAKE_DEPTH_NORMALS
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "@TITLE@.hlsl"
            ENDHLSL
        }
//#else
        Tags { @UNITY_QUEUE@ "DisableBatching" = "True" }
//#if LIT
@LIT_PASSES@
//#else
        Pass {
//#if BLENDS
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
//#end
            CGPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            #include "@TITLE@.hlsl"
            ENDCG
        }
//#if BLENDS
//#else
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma target @TARGET@
//#if INSTANCED
            #pragma multi_compile_instancing
//#end
            #pragma vertex caster_vert
            #pragma fragment caster_frag
            #pragma multi_compile_shadowcaster
            #define TERRABAKE_BUILT_IN_CASTER
            #include "UnityCG.cginc"
            #include "@TITLE@.hlsl"
            ENDCG
        }
//#end
//#end
//#end
    }
//#if URP
//# This stops Unity from finding no SubShader in a project without URP. Most others would lend their pass for shadows.
    Fallback "Hidden/InternalErrorShader"
//#end
}
