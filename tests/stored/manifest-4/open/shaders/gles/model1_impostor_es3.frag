#version 300 es
precision highp float;
uniform sampler2D u_model1_impostor;
uniform sampler2D u_model1_impostor_normals;
uniform vec3 u_sun_direction;
in vec3 v_axis_x;
in vec3 v_axis_y;
in highp vec2 v_card;
in vec2 v_fade;
in highp vec2 v_frame;
in highp vec2 v_right;
out vec4 pixel;

void main() {
    vec2 screen_px = gl_FragCoord.xy;
    float facing_sign = gl_FrontFacing ? 1.0 : -1.0;
    float dither = fract(52.9829189 * fract(dot(screen_px, vec2(0.06711056, 0.00583715)))) * 0.998 + 0.001;
    bool is_faded = dither > v_fade.x || dither <= v_fade.y;
    vec2 texels_right = dFdx(v_card * 32.0);
    vec2 texels_down = dFdy(v_card * 32.0);
    float mip = min(0.5 * log2(max(max(dot(texels_right, texels_right), dot(texels_down, texels_down)), 1.0)), 3.0);
    float cutoff = 0.49656862 + dot(clamp(mip - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0), vec4(-0.018627452, 0.0009803922, -0.04509804, 0.004901961))
                 + dot(clamp(mip - vec4(4.0, 5.0, 6.0, 7.0), 0.0, 1.0), vec4(0.0009803922, -0.0029411765, -0.011764706, -0.22303921));
    vec2 frame = floor(v_frame + 0.5 + (fract(dither * 7.0) - 0.5) * max(0.2 - 0.1 * mip, 0.0));
    float number = frame.x - floor(frame.x / 16.0) * 16.0 + clamp(frame.y, 0.0, 3.0) * 16.0;
    float atlas_row = floor(number / 8.0);
    float margin = exp2(mip) * 0.015625;
    vec2 in_frame = clamp(vec2(fract(v_card.x + 0.5), v_card.y), margin, 1.0 - margin);
    vec2 in_atlas = (vec2(number - atlas_row * 8.0, atlas_row) + in_frame) / 8.0;
    vec4 paint = textureLod(u_model1_impostor, in_atlas, mip);
    vec4 form = textureLod(u_model1_impostor_normals, in_atlas, mip);
    vec3 color = paint.rgb;
    vec3 own_normal = form.xyz * 2.0 - 1.0;
    own_normal.xz += v_right * (sin(v_card.y * 18.85) * (2.4 - 2.4 * dot(own_normal, own_normal)));
    vec3 model_normal = normalize(v_axis_x * own_normal.x + v_axis_y * own_normal.y + cross(v_axis_x, v_axis_y) * own_normal.z);
    if (is_faded || paint.a < cutoff) { discard; }
    float light = max(dot(model_normal, u_sun_direction), 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    pixel = vec4(color, 1.0);
}
