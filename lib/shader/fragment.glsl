//# The fragment stage of every engine. It leaves `color` in the textures' own sRGB values, with no pow and no branch.
//#if STOCHASTIC
//# Two shifted copies take turns. Each jumps to its next shift only while the other hides it, so no gradients are needed.
    float turn = dot(sin(v_waves), vec4(0.7, 0.6, 0.5, 0.4));
    vec2 even = fract(floor(turn * 0.5 + 0.5) * vec2(0.40625, 0.71875));
    vec2 odd = fract(floor(turn * 0.5) * vec2(0.28125, 0.59375) + 0.53125);
    float oddness = clamp(2.0 - abs(fract(turn * 0.5) - 0.5) * 6.0, 0.0, 1.0);
//#end
//#each FETCHES
//#if STOCHASTIC
    vec4 @NAME@ = mix(texture(@SAMPLER@, @UV@ + even), texture(@SAMPLER@, @UV@ + odd), oddness);
//#else
    vec4 @NAME@ = texture(@SAMPLER@, @UV@);
//#end
//#if LUMA
    @NAME@.a = dot(@NAME@.rgb, vec3(0.2126, 0.7152, 0.0722));
//#end
//#end
//#each GROUPS
    vec4 @NAME@ = @WEIGHTS@;
//#end
//#if LAYERS
//#if HEIGHT_BLEND
//# A layer's bumps raise its weight and its pits lower it. What is far below the highest is then cut away.
//#each GROUPS
    @NAME@ *= max(vec4(@GRAYS@) * vec4(@GAINS@) - vec4(@BIASES@), @LEAST_HEIGHT@);
//#end
//#if TWO_GROUPS
    vec2 most = max(max(weights.rg, weights.ba), max(weights2.rg, weights2.ba));
//#else
    vec2 most = max(weights.rg, weights.ba);
//#end
    float cut = max(most.x, most.y) * @SHARPNESS@;
//#each GROUPS
    @NAME@ = max(@NAME@ - cut, 0.0);
//#end
//#end
    vec3 color = @TINTED_SUM@;
//#if HEIGHT_BLEND
//#if TWO_GROUPS
    color /= dot(weights + weights2, vec4(1.0, 1.0, 1.0, 1.0));
//#else
    color /= dot(weights, vec4(1.0, 1.0, 1.0, 1.0));
//#end
//#end
//#end
//#if GRADIENT
    vec3 ramp = vec3(@FIRST_COLOR@);
//#each STEPS
    ramp = mix(ramp, vec3(@COLOR@), smoothstep(@FROM@, @TO@, v_height));
//#end
//#if LAYERS
    color *= ramp;
//#else
    vec3 color = ramp;
//#end
//#end
//#if RIDGES
    color *= 0.7 + 0.6 * texture(u_ridges, v_map_uv).r;
//#end
//#if FLAT
//# Which way the product points depends on the graphics API, but all ground faces up.
    vec3 normal = normalize(cross(dFdx(v_place), dFdy(v_place)));
    normal *= sign(normal.y);
//#end
//#if NORMAL_MAP
    vec3 normal = normalize(texture(u_normals, v_map_uv).xyz - 0.5);
//#end
//#if VERTEX_NORMAL
    vec3 normal = normalize(v_normal);
//#end
//#if VIEW
//# Scaled down first, since the square of a distance would overflow a half float.
    vec3 reach = abs(v_view);
    float longest = max(max(reach.x, reach.y), max(reach.z, 0.001));
    vec3 view = v_view / longest;
//#end
//#if LAMBERT
//#if VERTEX_SUN
    float light = max(v_sun, 0.0);
//#else
    float light = max(dot(normal, u_sun_direction), 0.0);
//#end
//# A cool sky and a warm sun, which add up to white on ground that faces the sun.
    color *= vec3(0.3, 0.34, 0.42) + vec3(0.7, 0.66, 0.58) * light;
//#end
//#if BAKED
//#if SHADE_MAP
    float light = texture(u_shade, v_map_uv).r;
//#else
    float light = v_color.a;
//#end
//# The same two colours, from one number.
    color *= light + light * (1.0 - light) * vec3(-0.18, 0.0, 0.36);
//#end
//#if SPECULAR
//# A squared ramp has the shape of a power of about 20. The ground's own brightness breaks it up.
    float glint = max(dot(normal, normalize(normalize(view) + u_sun_direction)) * 8.0 - 7.0, 0.0);
//#if LIT
    color += glint * glint * light * color.g * @SPECULAR@;
//#else
    color += glint * glint * color.g * @SPECULAR@;
//#end
//#end
//#if RIM
    float rim = 1.0 - abs(dot(normal, normalize(view)));
    rim *= rim;
    color += u_sky_color * (rim * rim * @RIM@);
//#end
//#if FOG
    color = mix(u_sky_color, color, exp2(longest / @FOG@ * length(view)));
//#end
