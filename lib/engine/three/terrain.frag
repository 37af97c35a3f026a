precision mediump float;
uniform float u_linear;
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
in @PRECISION@@TYPE@ @NAME@;
//#end
out vec4 pixel;
//#if HOOK

precision highp float;
@HOOK@precision mediump float;
//#end

void main() {
@FRAGMENT@@LINEAR@    pixel = vec4(mix(@COLOR@, linear_color, u_linear), @OPACITY@);
}
