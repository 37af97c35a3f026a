//# Water, lava, flames and clouds. A distortion `bend` stands still, and the two patterns `moving` that scroll through it
//# seem to ripple.

//#part flow_phases
//# Two copies drift along the flow map in turn. Each jumps back while the other hides it.
    float cycle = fract(hour * @CYCLES@);
    v_phases = vec3(cycle - 0.5, fract(cycle + 0.5) - 0.5, abs(cycle * 2.0 - 1.0));

//#part current_phases
//# As for a flow map. A river's normal leans downstream, by a half at its fastest.
    float surge = fract(hour * @CYCLES@);
    v_current = vec4(a_normal.xz * (2.0 / a_normal.y), surge - 0.5, fract(surge + 0.5) - 0.5);

//#part current
    vec2 current = v_current.xy * @REACH@;
    moving = mix(moving, mix(@FIRST@.rg,
                             @SECOND@.rg, abs(v_current.z) * 2.0), clamp(dot(v_current.xy, v_current.xy) * 12.0 - 0.01, 0.0, 1.0));

//#part flame_bend
    vec2 bend = (@FETCH@.bb - 0.5) * @DISTORTION@;

//#part noise_bend
//# Also gives `broad`.
    vec3 broad = @FETCH@.rgb - 0.5;
    vec2 bend = broad.rg * @DISTORTION@;

//#part flow
    vec2 flow = (@MAP@.rg - 0.5) * (@REACH@);
    vec2 moving = mix(@FIRST@.rg,
                      @SECOND@.rg, v_phases.z);

//#part crust
//# Gives `cover`. The melt rises through the cracks first.
    float molten = v_color.g - bed;
    float cover = clamp(v_color.g + molten * 7.0, 0.0, 1.0);
    moving.y *= clamp(molten * 2.0, 0.0, 1.0) + 0.15;

//#part liquid
//# Gives `color` and `froth`.
    vec3 color = mix(u_bed_color * bed, mix(u_color, u_crest_color, moving.y + broad.b * 0.3), cover);
    float froth = clamp((moving.x + foam * 1.05 - 1.0) * 4.0, 0.0, min(foam * 4.0, 1.0));
    color = mix(color, u_foam_color * 1.15, froth);

//#part highlights
    float glitter = @FIRST@.r * @SECOND@.g;
    color += clamp((glitter + broad.b * 0.35 - 0.56) * 16.0, 0.0, 1.0) * @STRENGTH@;

//#part sheen
    float sheen = (1.0 - froth) * (0.7 + 0.6 * moving.y) * @STRENGTH@;

//#part soft_edge
    float opacity = min(v_color.a * (1.0 + 3.0 * froth), 1.0);

//#part swell
//# Gives the stylised water a `normal` and a `rough`ness, by which an engine has it mirror the sky and the sun.
    vec3 normal = normalize(vec3(broad.r * 0.2 + moving.y * 0.12 - 0.04, 1.0, broad.g * 0.2 + moving.y * 0.08 - 0.03));
    float rough = 0.16 + 0.7 * froth;

//#part waves
//# Gives `tilt`, `glancing` and `normal`. The two noises are taken for the slopes of waves, which the broad one calms in
//# patches. From low down the backs of waves are hidden, so they are flattened before they can mirror what is below.
    vec2 tilt = (moving - 0.5) * (0.62 + broad.b * 0.9) + broad.rg * 0.07;
    float glancing = 1.0 - abs(normalize(@VIEW@).y);
    vec3 normal = normalize(vec3(tilt.x, 1.2 + glancing * glancing * glancing * 2.2, tilt.y));

//#part natural
//# Gives `color`, `froth` and `rough`. The waves bend the bed, and tear the foam.
    vec3 pattern = @PATTERN@.rgb;
    float cover = v_color.g;
    vec3 color = mix(u_bed_color * pattern.b, mix(u_color, u_crest_color, clamp(0.4 + broad.b + tilt.x * 2.0, 0.0, 1.0)), cover);
    float froth = clamp((pattern.r * 0.6 + moving.x + foam * 0.75 - 1.22) * 3.0, 0.0, min(foam * 3.0, 0.8));
    color = mix(color, u_foam_color, froth);
    float rough = 0.1 + 0.8 * froth;

//#part clear_shallows
//# The real bed shows through, but less where the view grazes the water.
    float opacity = min(v_color.a * (0.3 + cover * 0.8 + glancing * glancing * glancing * 0.6) + froth * min(v_color.a * 8.0, 1.0), 1.0);

//#part flame
//# Gives `color` and `opacity`. It is hottest near the foot of the UV, and the pattern eats into it higher up.
    vec2 middle = v_splat_uv * 2.0 - 1.0;
    float side = middle.x + bend.x * 2.5 * (1.0 - v_splat_uv.y);
    float fuel = (v_splat_uv.y - side * side * 1.1) * min((1.0 - v_splat_uv.y) * 7.0, 1.0);
    float heat = clamp(fuel * 1.7 - moving.x * 0.9 - 0.05, 0.0, 1.0);
    float spark = moving.y * (1.0 - middle.x * middle.x) * clamp((1.0 - abs(middle.y)) * 3.0, 0.0, 1.0);
    vec3 color = mix(u_foam_color, mix(u_color, u_crest_color, heat), min(heat * 8.0, 1.0)) * v_color.rgb;
    float opacity = max(min(heat * 6.0, 1.0), spark) * v_color.a;

//#part clouds
//# Gives `color` and `opacity`.
    vec2 middle = v_splat_uv * 2.0 - 1.0;
    float density = moving.x * 0.75 + moving.y * 0.25 - dot(middle * middle, middle * middle) * 0.55;
    vec3 color = mix(u_color, u_crest_color, clamp(density * 2.6 - 1.45, 0.0, 1.0)) * v_color.rgb;
    float opacity = smoothstep(0.45, 0.62, density) * v_color.a;
