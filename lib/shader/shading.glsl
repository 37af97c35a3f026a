//#if layers
// The weights add up to 1, and each channel of the layers is one gray texture.
vec3 ground(vec4 weights, vec4 layers) {
    vec4 amount = weights * layers;
    return @TINTED_SUM@;
}
//#else
// From 0 at the lowest point to 1 at the highest: sand, grass, rock, snow.
vec3 ground(float height) {
    vec3 color = mix(vec3(0.76, 0.7, 0.5), vec3(0.33, 0.48, 0.22), smoothstep(0.0, 0.12, height));
    color = mix(color, vec3(0.52, 0.46, 0.4), smoothstep(0.3, 0.65, height));
    return mix(color, vec3(0.95), smoothstep(0.75, 0.92, height));
}
//#endif

// A cool sky and a warm sun, which add up to white on ground that faces the sun.
vec3 lit(vec3 color, float sun) {
    return color * (vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * max(sun, 0.0));
}
