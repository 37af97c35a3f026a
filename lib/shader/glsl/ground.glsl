//# The ground, and props in its material. Each part says what it gives the next.

//#part painted_weights
//# Gives `painted`, in the vertex stage. A prop's colours need not add up to 1.
    vec3 painted = a_color.rgb * vec3(@CHANNELS@);
    painted /= max(painted.r + painted.g + painted.b, 1.0);

//#part tiling_origin
//# Gives `start` and `place`, in the vertex stage. Only the part of a repeat is taken from the first, so that a UV stays
//# near zero.
    vec2 start = u_chunk_origin.xz - @ANCHOR@;
    vec2 place = a_position.xz;

//#part island_origin
//# UV2 has lost whole repeats in each island. Every tile size starts again there.
    vec2 phase = fract(start / @SIZE@ + 0.5) - 0.5;
    vec2 island = (floor(place / @SIZE@ + phase - a_detail_uv + 0.5) - phase) * @SIZE@;
    start += island;
    place -= island;

//#part stochastic_waves
//# Four waves whose lengths share no multiple, so that their sum never repeats.
    vec4 along_x = vec4(@X@);
    vec4 along_z = vec4(@Z@);
    v_waves = (along_x * a_position.x + along_z * a_position.z
             + fract(along_x * u_chunk_origin.x + along_z * u_chunk_origin.z)) * 6.283185;

//#part stochastic_shifts
//# Gives the shifts `even` and `odd` of two copies, which take turns by `oddness`. Each jumps to its next shift only
//# while the other hides it, so no gradients are needed.
    float turn = dot(sin(v_waves), vec4(0.7, 0.6, 0.5, 0.4));
    vec2 even = fract(floor(turn * 0.5 + 0.5) * vec2(0.40625, 0.71875));
    vec2 odd = fract(floor(turn * 0.5) * vec2(0.28125, 0.59375) + 0.53125);
    float oddness = clamp(2.0 - abs(fract(turn * 0.5) - 0.5) * 6.0, 0.0, 1.0);

//#part sides
//# Gives the `shares` of three projections, and the ways along u and v of the two from the side. One of those faces the
//# nearest axis and the other the nearest diagonal. Each turns to its next direction only while its share is zero.
//# They lean back, to suit slopes short of sheer. Their factors are quarters, so four repeats along any axis move a UV
//# by whole repeats, and each chunk may count from near its own origin.
    vec3 leaning = normalize(v_normal);
    vec2 lean = abs(leaning.xz);
    float faces_x = step(lean.y, lean.x);
    vec2 diagonal = sign(leaning.xz);
    vec2 axis = diagonal * vec2(faces_x, 1.0 - faces_x);
    vec3 axis_u = vec3(axis.y, 0.0, -axis.x);
    vec3 axis_v = vec3(axis.x, -4.0, axis.y) * 0.25;
    vec3 diagonal_u = vec3(diagonal.y, 0.0, -diagonal.x) * 0.75;
    vec3 diagonal_v = vec3(diagonal.x, -4.0, diagonal.y) * 0.25;
    float from_above = smoothstep(@STEEP@, @GENTLE@, leaning.y);
    float slant = smoothstep(0.28, 0.56, min(lean.x, lean.y) / max(max(lean.x, lean.y), 0.001));
    vec3 shares = vec3(from_above, vec2(1.0 - slant, slant) * (1.0 - from_above));

//#part blend_sides
    vec4 @TEXEL@ = @TEXEL@_top * shares.x + @TEXEL@_axis * shares.y + @TEXEL@_diagonal * shares.z;

//#part pull_to_eye
//# In the vertex stage. Gives `pulled`, which is on the same pixel but nearer, by more than a depth buffer's step there.
    vec3 to_eye = u_eye - u_chunk_origin - a_position;
    vec3 pulled = a_position + to_eye * min(0.002 + length(to_eye) * 0.000004, 0.05);

//#part remoteness
//# Gives `remoteness`, which reaches 1 where far tiles may start, and the layers' `blur` in mipmaps.
    float remoteness = clamp(dot(v_remote, v_remote) * 1.15 - 0.15, 0.0, 1.0);
    float blur = remoteness * 6.0;

//#part far_scale
//# Gives `distant`, the layers' grays at the far scale, which are 1 on average, and the share `farness` that they have.
    vec4 distant = @TEXEL@ * 2.0;
    float farness = smoothstep(0.4, 1.6, longest / @DISTANCE@ * length(view));

//#part weigh_by_height
//# A layer's bumps raise its weight and its pits lower it.
    @WEIGHTS@ *= max(@HEIGHTS@, @LEAST@);

//#part height_cut
//# Gives `cut`. What is that far below the highest weight is cut away.
    vec2 most = @MOST@;
    float cut = max(most.x, most.y) * @SHARPNESS@;

//#part colour_map
//# Its colour is multiplied by its alpha, so the ground stays as it is where that is zero.
    vec4 overlay = @FETCH@;
//#if MEAN
    color *= overlay.rgb / max(@MEAN@, @LEAST@) + (1.0 - overlay.a);
//#else
    color *= overlay.rgb + (1.0 - overlay.a);
//#end

//#part tilt
//# Gives `tilt`, the way that the normal maps lean. Their green points against v.
//#if SIDES
    vec3 tilt = (vec3(bump_top.x, 0.0, -bump_top.y) * shares.x + (axis_u * bump_axis.x - axis_v * bump_axis.y) * shares.y
               + (diagonal_u * bump_diagonal.x - diagonal_v * bump_diagonal.y) * shares.z) * 2.0;
//#else
    vec3 tilt = vec3(bump.x, 0.0, -bump.y) * 2.0;
//#end
//#if FAR
    tilt *= 1.0 - farness;
//#end

//#part tilt_normal
//# Only what lies along the ground counts, so no tangents are needed.
    tilt -= normal * dot(normal, tilt);
    normal = normalize(normal * sqrt(max(1.0 - dot(tilt, tilt), 0.01)) + tilt);

//#part facet_normal
//# Gives `normal`. Which way the product points depends on the graphics API.
    vec3 normal = normalize(cross(dFdx(v_place), dFdy(v_place)));

//#part face_up
    normal *= sign(normal.y);

//#part face_out
//# A prop has walls and undersides. Its own normals tell their fronts or, if it has none, the camera does.
    normal *= step(0.0, dot(normal, v_normal + @VIEW@ * 0.01)) * 2.0 - 1.0;
