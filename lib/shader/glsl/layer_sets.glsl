//# Ground whose blocks each have their own four layers. Each part says what it gives the next. They need OpenGL ES 3.

//#part slots
//# Gives `slots`, `weights` and `pair`. A block's three cells lie between the centres of its four texels.
    highp vec2 block = floor(v_blocks);
    vec4 stored = textureLod(@WEIGHTS@, (block * 0.25 + v_blocks * 0.75 + 0.125) / vec2(@BLOCKS@), 0.0);
    vec4 slots = textureLod(@LAYERS@, (block + 0.5) / vec2(@BLOCKS@), 0.0) * 255.0;
    vec4 weights = vec4(stored.rgb, max(1.0 - stored.r - stored.g - stored.b, 0.0));
//#if SIDES
    vec2 pair = vec2(1.0 - stored.a, stored.a);
//#end

//#part first_slots
    vec4 slots = vec4(0.0, 1.0, 2.0, 3.0);
    vec4 weights = @WEIGHTS@;

//#part sizes
    highp vec4 whole_slots = floor(slots + 0.5);
    highp vec4 repeats = @REPEATS@;

//#part gradients
    highp vec2 @NAME@_place = @PLACE@;
    highp vec2 @NAME@_right = dFdx(@NAME@_place)@BY_BLUR@;
    highp vec2 @NAME@_down = dFdy(@NAME@_place)@BY_BLUR@;

//#part blend
//# Gives `color`, and what each slot has `shown` of it.
//#if SHARPNESS
    weights *= vec4(paint1.a, paint2.a, paint3.a, paint4.a);
    vec2 most = max(weights.rg, weights.ba);
    weights = max(weights - max(most.x, most.y) * @SHARPNESS@, 0.0);
    weights /= dot(weights, vec4(1.0, 1.0, 1.0, 1.0));
//#end
    vec3 color = paint1.rgb * weights.x + paint2.rgb * weights.y + paint3.rgb * weights.z + paint4.rgb * weights.w;
//#if SIDES
    vec4 side1 = mix(paint1_axis, paint1_diagonal, slant);
    vec4 side2 = mix(paint2_axis, paint2_diagonal, slant);
//#if SHARPNESS
    pair *= vec2(side1.a, side2.a);
    pair = max(pair - max(pair.x, pair.y) * @SHARPNESS@, 0.0);
    pair /= pair.x + pair.y;
//#end
    color = mix(side1.rgb * pair.x + side2.rgb * pair.y, color, from_above);
//#end
//#if SHOWN
//#if SIDES
    vec4 shown = mix(vec4(pair, 0.0, 0.0), weights, from_above);
//#else
    vec4 shown = weights;
//#end
//#end

//#part far_scale
    color = mix(color, mean_color * distant.r, farness);

//#part tints
    vec4 half_each = vec4(0.5, 0.5, 0.5, 0.5);
    color *= @SUM@;

//#part maps
//# Gives `layer_roughness`, and the bumps of each projection.
    vec3 form_top = form1.rgb * weights.x + form2.rgb * weights.y + form3.rgb * weights.z + form4.rgb * weights.w;
//#if SIDES
    vec3 form_axis = form1_axis.rgb * pair.x + form2_axis.rgb * pair.y;
    vec3 form_diagonal = form1_diagonal.rgb * pair.x + form2_diagonal.rgb * pair.y;
    float layer_roughness = dot(vec3(form_top.b, form_axis.b, form_diagonal.b), shares);
//#if TILTS
    vec2 bump_top = form_top.rg - 0.5;
    vec2 bump_axis = form_axis.rg - 0.5;
    vec2 bump_diagonal = form_diagonal.rg - 0.5;
//#end
//#else
    float layer_roughness = form_top.b;
//#if TILTS
    vec2 bump = form_top.rg - 0.5;
//#end
//#end
