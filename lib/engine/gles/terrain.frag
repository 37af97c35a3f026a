//#if ES3
#version 300 es
//#else
#version 100
//#if DERIVATIVES
#extension GL_OES_standard_derivatives : require
//#end
//#end
//#if SCATTERED
precision highp float;
//#else
precision mediump float;
//#end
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
@VARYING_IN@ @PRECISION@@TYPE@ @NAME@;
//#end
//#if ES3
out vec4 pixel;
//#end
//#if HOOK

precision highp float;
@HOOK@precision mediump float;
//#end

void main() {
//#if SCATTERED
    vec2 screen_px = gl_FragCoord.xy;
    float facing_sign = gl_FrontFacing ? 1.0 : -1.0;
//#end
//#if ES3
@FRAGMENT@    pixel = vec4(@COLOR@, @OPACITY@);
//#else
@FRAGMENT@    gl_FragColor = vec4(@COLOR@, @OPACITY@);
//#end
}
