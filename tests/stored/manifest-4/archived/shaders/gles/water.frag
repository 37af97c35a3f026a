#version 100
precision mediump float;
uniform sampler2D u_noise;
uniform sampler2D u_water;
uniform vec3 u_bed_color;
uniform vec3 u_color;
uniform vec3 u_crest_color;
uniform vec3 u_foam_color;
uniform vec3 u_sky_color;
varying highp vec2 v_bend_uv;
varying vec4 v_color;
varying vec4 v_current;
varying highp vec2 v_current_uv;
varying highp vec2 v_first_uv;
varying highp vec2 v_second_uv;
varying highp vec2 v_still_uv;
varying float v_sun;
varying vec3 v_view;

void main() {
    vec3 broad = texture2D(u_noise, v_bend_uv).rgb - 0.5;
    vec2 bend = broad.rg * 0.44;
    vec2 moving = vec2(texture2D(u_water, v_first_uv + bend).r, texture2D(u_water, v_second_uv + bend).g);
    vec2 current = v_current.xy * 0.65;
    moving = mix(moving, mix(texture2D(u_water, v_current_uv + (bend - current * v_current.z)).rg,
                             texture2D(u_water, v_current_uv + (bend - current * v_current.w + 0.5)).rg, abs(v_current.z) * 2.0), clamp(dot(v_current.xy, v_current.xy) * 12.0 - 0.01, 0.0, 1.0));
    float foam = v_color.r;
    float bed = texture2D(u_water, v_still_uv + bend).b;
    float cover = v_color.g;
    vec3 color = mix(u_bed_color * bed, mix(u_color, u_crest_color, moving.y + broad.b * 0.3), cover);
    float froth = clamp((moving.x + foam * 1.05 - 1.0) * 4.0, 0.0, min(foam * 4.0, 1.0));
    color = mix(color, u_foam_color * 1.15, froth);
    float sheen = (1.0 - froth) * (0.7 + 0.6 * moving.y) * 0.7;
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
