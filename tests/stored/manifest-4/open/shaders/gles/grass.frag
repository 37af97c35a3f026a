#version 100
precision mediump float;
uniform vec3 u_sky_color;
varying vec4 v_color;
varying float v_height;
varying float v_sun;
varying vec3 v_view;

void main() {
    vec3 color = v_color.rgb;
    float sheen = v_height * v_height * 0.25;
    vec3 reach = abs(v_view);
    float longest = max(max(reach.x, reach.y), max(reach.z, 0.001));
    vec3 view = v_view / longest;
    float light = max(v_sun, 0.0);
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
    float grazing = 1.0 - abs(normalize(view).y);
    grazing *= grazing;
    color = mix(color, u_sky_color, min(grazing * grazing * sheen, 1.0));
    gl_FragColor = vec4(color, 1.0);
}
