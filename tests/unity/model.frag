#version 300 es
//# The other stage of model.vert, under the light of light.hlsl.
precision highp float;
//#each SAMPLERS
uniform highp sampler2D @NAME@;
//#end
//#each VARYINGS
in @TYPE@ @NAME@;
//#end
out vec4 pixel;

void main() {
    vec2 screen_px = gl_FragCoord.xy;
    float facing_sign = gl_FrontFacing ? 1.0 : -1.0;
@FRAGMENT@
    float sun = max(dot(@NORMAL@, vec3(-0.5417, 0.6428, -0.5417)), 0.0);
    pixel = vec4(@ALBEDO@ * (vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * sun), 1.0);
}
