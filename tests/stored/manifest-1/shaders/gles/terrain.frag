#version 100
precision mediump float;
varying float v_sun;
varying float v_height;

// From 0 at the lowest point to 1 at the highest: sand, grass, rock, snow.
vec3 ground(float height) {
    vec3 color = mix(vec3(0.76, 0.7, 0.5), vec3(0.33, 0.48, 0.22), smoothstep(0.0, 0.12, height));
    color = mix(color, vec3(0.52, 0.46, 0.4), smoothstep(0.3, 0.65, height));
    return mix(color, vec3(0.95), smoothstep(0.75, 0.92, height));
}

// A cool sky and a warm sun, which add up to white on ground that faces the sun.
vec3 lit(vec3 color, float sun) {
    return color * (vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * max(sun, 0.0));
}

void main() {
    vec3 color = ground(v_height);
    gl_FragColor = vec4(lit(color, v_sun), 1.0);
}
