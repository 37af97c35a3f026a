#version 100
precision mediump float;
varying float v_sun;
//#if layers
varying vec2 v_splat_uv;
varying vec2 v_detail_uv;
//#if centred
uniform sampler2D u_splat;  // textures/splat.png, repeated
//#else
uniform sampler2D u_splat;  // textures/splat.png, clamped
//#endif
uniform sampler2D u_layers; // textures/layers.png, repeated
//#else
varying float v_height;
//#endif

@SHADING@
void main() {
//#if layers
    vec3 color = ground(texture2D(u_splat, v_splat_uv), texture2D(u_layers, v_detail_uv));
//#else
    vec3 color = ground(v_height);
//#endif
    gl_FragColor = vec4(lit(color, v_sun), 1.0);
}
