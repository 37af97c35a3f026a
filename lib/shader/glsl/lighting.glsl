//# The bundle's own light, weather and fog, which change @COLOR@ in place.

//#part view
//# Gives `view`, towards the eye, and the scale `longest` that was taken out of it, since the square of a distance would
//# overflow a half float.
    vec3 reach = abs(v_view);
    float longest = max(max(reach.x, reach.y), max(reach.z, 0.001));
    vec3 view = v_view / longest;

//#part hook
    vec3 hooked_normal = @NORMAL@;
    float hooked_roughness = @ROUGHNESS@;
    vec3 hooked_emission = vec3(0.0, 0.0, 0.0);
    change_surface(v_position, hooked_normal, @COLOR@, hooked_roughness, hooked_emission);
    hooked_normal = normalize(hooked_normal);
    hooked_roughness = clamp(hooked_roughness, 0.0, 1.0);

//#part horizon_place
//# In the vertex stage. Gives `horizon_uv`, in the tile that has the two directions beside the sun, and `horizon_gauge`,
//# which weighs them against its height. The sun counts as three degrees wide.
    float sun_sector = fract(atan(u_sun_direction.x, 0.00001 - u_sun_direction.z) * 0.159155 + 1.0) * 8.9999;
    float horizon_row = floor(sun_sector / 3.0);
    vec2 horizon_uv = clamp(@PLACE@ / vec2(@SIZE@), 0.0, 1.0) * vec2(@SPAN@) + vec2(@HALF_TEXEL@)
                    + vec2(floor(sun_sector) - horizon_row * 3.0, horizon_row) / 3.0;
    vec4 horizon_gauge = vec4(min(abs(fract(sun_sector) * 2.0 - vec3(0.0, 1.0, 2.0)) - 1.0, 0.0), u_sun_direction.y + 0.025) * 20.0;
//#if BEYOND
//# The rim's shadows would run on to the horizon.
    vec2 beyond_rim = abs(@PLACE@ / vec2(@SIZE@) - 0.5);
    horizon_gauge.xyz *= clamp(11.0 - max(beyond_rim.x, beyond_rim.y) * 20.0, 0.0, 1.0);
//#end

//#part model_place
//# Gives `planted`, a model's foot in the terrain's own space.
    vec2 from_terrain = foot.xz - u_terrain_position.xz;
    vec2 planted = vec2(dot(from_terrain, u_terrain_east.xz), dot(from_terrain, vec2(-u_terrain_east.z, u_terrain_east.x)));

//#part daylight
//# Gives `sunlight` and `daylight`, by which the game's sun scales the bake's sun and sky. The sun goes out at the
//# horizon, and the sky takes some of its hue and fades through the twilight.
    vec3 sunlight = u_sun_color * clamp(u_sun_direction.y * 20.0 + 0.7, 0.0, 1.0);
    vec3 daylight = u_sun_color * 0.35 + max(u_sun_color.r, max(u_sun_color.g, u_sun_color.b)) * 0.65;
    daylight = max(min(daylight, 1.0) * smoothstep(-0.3, 0.15, u_sun_direction.y), u_night_color);

//#part lambert
//# Gives `light`. A cool sky and a warm sun, which add up to white on ground that faces the sun.
    float light = max(@SUN@, 0.0)@BY_HILLS@;
    @COLOR@ *= vec3(0.3, 0.34, 0.42)@BY_DAY@@BY_OCCLUSION@ + vec3(0.7, 0.66, 0.58) * light@BY_SUN@;

//#part baked
//# Gives `light`. The same two colours, from one number.
    float light = @SHADE@;
    @COLOR@ *= light + light * (1.0 - light) * vec3(-0.18, 0.0, 0.36);

//#part cloud_shadows
    @COLOR@ *= 1.0 - smoothstep(0.48, 0.64, cloud.x) * @DARKNESS@ * vec3(1.0, 0.93, 0.78);

//#part specular
//# A squared ramp has the shape of a power. The ground's own brightness breaks it up.
    float glint = max(dot(@NORMAL@, normalize(normalize(view) + u_sun_direction)) * @STEEPNESS@ - @START@, 0.0);
    @COLOR@ += glint * glint * @LIGHT@@COLOR@.g * @STRENGTH@@BY_SUN@;

//#part rim
    float rim = 1.0 - abs(dot(@NORMAL@, normalize(view)));
    rim *= rim;
    @COLOR@ += @SKY@ * (rim * rim * @STRENGTH@);

//#part sheen
//# Water and grass take on the sky as if they were level.
    float grazing = 1.0 - abs(normalize(view).y);
    grazing *= grazing;
    @COLOR@ = mix(@COLOR@, @SKY@, min(grazing * grazing * @SHEEN@, 1.0));

//#part mirror
//# Gives `bounced`, the way that the view goes on. The sky is deeper overhead. Fresnel's curve has a lower power than
//# in linear light, which comes to about the same.
    float facing = dot(@NORMAL@, normalize(view));
    vec3 bounced = @NORMAL@ * (2.0 * facing) - normalize(view);
    float slant = 1.0 - clamp(facing, 0.0, 1.0);
    vec3 overhead = mix(vec3(1.0, 1.0, 1.0), vec3(0.55, 0.7, 0.86), clamp(abs(bounced.y) * 2.2, 0.0, 1.0));
    @COLOR@ = mix(@COLOR@, @SKY@ * overhead, (0.06 + 0.88 * slant * slant * slant) * @MIRROR@);

//#part glint
//# A bright core in a faint halo. The distance between two directions keeps what their product loses in a half float.
    vec3 astray = bounced - u_sun_direction;
    vec2 glints = max(1.0 - dot(astray, astray) * vec2(160.0, 9.0), 0.0);
//#if SUNLIT
    glints *= @SUNLIT@;
//#end
//#if SHADED
    glints *= smoothstep(0.42, 0.52, light);
//#end
    @COLOR@ += vec3(1.0, 0.95, 0.84) * (dot(glints * glints, vec2(1.1, 0.13)) * @GLINT@)@BY_SUN@;

//#part fog_noise
    longest *= max(1.0 + (cloud.x * 0.7 + cloud.y * 0.3 - 0.5) * @STRENGTH@, 0.0);

//#part fog
    @COLOR@ = mix(@SKY@, @COLOR@, exp2(longest / @HALVING@ * length(view)));
