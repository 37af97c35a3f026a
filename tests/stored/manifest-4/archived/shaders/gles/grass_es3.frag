#version 300 es
precision mediump float;
uniform sampler2D u_grass_ground;
uniform vec3 u_sky_color;
in vec4 v_color;
in float v_height;
in vec2 v_overlay_uv;
in float v_sun;
in vec3 v_view;
out vec4 pixel;

void main() {
    vec3 color = v_color.rgb;
    float sheen = v_height * v_height * 0.25;
    vec4 overlay = texture(u_grass_ground, v_overlay_uv);
    color *= overlay.rgb + (1.0 - overlay.a);
    vec3 reach = abs(v_view);
    float longest = max(max(reach.x, reach.y), max(reach.z, 0.001));
    vec3 view = v_view / longest;
    float light = max(v_sun, 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    float grazing = 1.0 - abs(normalize(view).y);
    grazing *= grazing;
    color = mix(color, u_sky_color, min(grazing * grazing * sheen, 1.0));
    pixel = vec4(color, 1.0);
}
