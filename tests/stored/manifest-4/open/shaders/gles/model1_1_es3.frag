#version 300 es
precision highp float;
uniform vec3 u_sun_direction;
in vec2 v_fade;
in vec3 v_normal;
in vec4 v_tint;
out vec4 pixel;

void main() {
    vec2 screen_px = gl_FragCoord.xy;
    float facing_sign = gl_FrontFacing ? 1.0 : -1.0;
    float dither = fract(52.9829189 * fract(dot(screen_px, vec2(0.06711056, 0.00583715)))) * 0.998 + 0.001;
    bool is_faded = dither > v_fade.x || dither <= v_fade.y;
    vec4 paint = vec4(1.0, 1.0, 1.0, 1.0);
    vec3 color = max((paint.rgb + 0.055) * v_tint.rgb - 0.055, 0.0);
    vec3 model_normal = normalize(v_normal);
    if (is_faded) { discard; }
    float light = max(dot(model_normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
