//# Scattered models. docs/formats.md says what a script gives them. They need OpenGL ES 3.

//#part stand
//# Gives the instance's `foot` and its axes in the world, how far `away` it is, and its `size`, which is 0 if it is hidden.
    float scale = length(model[1].xyz);
    vec3 axis_x = model[0].xyz / scale;
    vec3 axis_y = model[1].xyz / scale;
    vec3 axis_z = model[2].xyz / scale;
    vec3 foot = model[3].xyz;
    float away = max(length(u_viewer - foot), 0.001);
//# How far it has faded in, and how far out. The next level takes just the pixels that this one gives up.
    v_fade = clamp((away / (scale * u_detail.x) - @RANGE@ * @FADE_START@) / (@RANGE@ * @FADE_SPAN@ + 0.000001), 0.0, 1.0);
    float size = clamp((u_detail.z - away) / (0.15 * u_detail.z), 0.0, 1.0) * step(0.001, v_fade.x - v_fade.y);

//#part mesh
    vec3 moved = a_position;
    v_normal = axis_x * a_normal.x + axis_y * a_normal.y + axis_z * a_normal.z;
    v_tint = vec4(@COLOUR@)@BY_VERTEX@;
//# Above its toe, sRGB is a power with an offset, so a product of linear colours is one of their roots.
    v_tint.rgb = pow(max(v_tint.rgb, 0.00001), vec3(0.416667, 0.416667, 0.416667));

//#part card
//# Gives the corner of a card that faces the camera, and the frame that shows the model from there.
    vec3 middle = vec3(0.0, @MIDDLE@, 0.0);
    vec3 to_camera = mix((camera - foot) / scale - axis_y * middle.y, camera_axis * @FAR_OFF@, camera_is_parallel);
    vec3 eye = vec3(dot(to_camera, axis_x), dot(to_camera, axis_y), dot(to_camera, axis_z));
    float eye_distance = max(length(eye), 0.001);
    vec2 ahead = normalize(eye.xz + vec2(0.0, 0.0001));
    float rise = clamp(eye.y / eye_distance, 0.0, 0.9999);
    float run = sqrt(1.0 - rise * rise);
    v_frame = vec2(atan(ahead.x, ahead.y) * @TURNS_A_RADIAN@ + @TURNS@, atan(rise, run) * @ROWS_A_RADIAN@);
//# Far off it stands for `crowd` instances: a row of some of them, which grows taller as one looks down on the others.
    float thinned = log2(away / u_detail.y) * 16.0;
    size *= clamp((a_far.x * 255.0 - thinned) * 0.5, 0.0, 1.0);
    float crowd_side = exp2(max(thinned - a_far.y * 255.0, 0.0) / 16.0);
    float crowd = crowd_side * crowd_side;
    float row = min(crowd, crowd_side * @ROW_IN_SQUARE@);
    float depth = (crowd_side - 1.0) * @SQUARE@;
    vec2 slope = (a_far.zw * 255.0 - 128.0) / 64.0 * min(row - 1.0, 1.0);
    float steepness = max(dot(eye / eye_distance, normalize(vec3(-slope.x, 1.0, -slope.y))), 0.0);
    vec2 corner = (a_position.xy - middle.xy) * vec2(row, min(crowd / row, 1.0 + depth * steepness / @HEIGHT@));
    v_card = vec2(corner.x / @WIDTH@, 0.5 - (a_position.y - middle.y) / @HEIGHT@);
    vec3 moved = vec3(ahead.y, dot(slope, vec2(ahead.y, -ahead.x)), -ahead.x) * corner.x
               + vec3(-ahead.x * rise, run, -ahead.y * rise) * corner.y;
//# Sliding along the view changes no pixel. It stands the card up, so that its shadow starts at its foot. The one for the
//# eye also comes forward, out of the slope and out of that shadow.
    float slide = corner.y * rise * min(1.0 / run, 1.3 * run) + a_detail_uv.y * (@FORWARD@ + 0.5 * depth);
    moved += middle + (eye - moved) * min(slide / eye_distance, 0.5);
    v_right = vec2(ahead.y, -ahead.x);
    v_axis_x = axis_x;
    v_axis_y = axis_y;

//#part sway
//# The grass's gusts bend it from its foot up, and their flutter runs through its crown.
    vec2 place = foot.xz - u_terrain_position.xz;
    vec2 twig = place + (moved.xz + moved.y * 0.5) * @TWIGS@;
    vec2 waves = sin(fract(vec2(dot(place, vec2(@GUST@)), dot(twig, vec2(@FLUTTER@))) - hour * vec2(@WAVE_TURNS@)) * 6.283185);
    float tip = max(moved.y, 0.0) / @TALL@;
    vec2 push = vec2(@WIND@) * ((0.5 + 0.35 * waves.x + 0.15 * waves.y) * tip * tip);
    moved += vec3(dot(push, axis_x.xz), dot(push, axis_y.xz), dot(push, axis_z.xz));

//#part hide
    moved *= size;

//#part fade
//# Gives `dither`, from 0 up to 1: interleaved gradient noise.
    float dither = fract(52.9829189 * fract(dot(screen_px, vec2(0.06711056, 0.00583715)))) * 0.998 + 0.001;
    bool is_faded = dither > v_fade.x || dither <= v_fade.y;

//#part mip
//# Gives `mip`, the mipmap that is read at these texels, and the `cutoff` at which that covers as much as the image.
    vec2 texels_right = dFdx(@TEXELS@);
    vec2 texels_down = dFdy(@TEXELS@);
    float mip = min(0.5 * log2(max(max(dot(texels_right, texels_right), dot(texels_down, texels_down)), 1.0)), @LAST_MIP@);
    float cutoff = @FIRST@ + dot(clamp(mip - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0), vec4(@NEAR_STEPS@))
                 + dot(clamp(mip - vec4(4.0, 5.0, 6.0, 7.0), 0.0, 1.0), vec4(@FAR_STEPS@));

//#part paint
    vec4 paint = @PAINT@;
    vec3 color = max((paint.rgb + 0.055) * v_tint.rgb - 0.055, 0.0);
    vec3 model_normal = normalize(v_normal)@BY_SIDE@;

//#part bumps
//# The map's right and up follow from how its UV runs over the surface, so the mesh needs no tangents.
    vec3 bump = @FETCH@.xyz * 2.0 - 1.0;
    vec2 uv_right = dFdx(@UV@);
    vec2 uv_down = dFdy(@UV@);
    float handed = sign(uv_right.x * uv_down.y - uv_right.y * uv_down.x) * facing_sign;
    vec3 along_u = (dFdx(v_offset) * uv_down.y - dFdy(v_offset) * uv_right.y) * handed;
    vec3 against_v = (dFdx(v_offset) * uv_down.x - dFdy(v_offset) * uv_right.x) * handed;
    vec3 tilt = along_u * (bump.x / max(length(along_u), 0.000000000001)) + against_v * (bump.y / max(length(against_v), 0.000000000001));
    model_normal = normalize(tilt * @STRENGTH@ + model_normal * max(bump.z, 0.01));

//#part frame
//# Near the change from one frame to the next, some pixels take each. A small card needs no such help.
    vec2 frame = floor(v_frame + 0.5 + (fract(dither * 7.0) - 0.5) * max(0.2 - 0.1 * mip, 0.0));
    float number = frame.x - floor(frame.x / @TURNS@) * @TURNS@ + clamp(frame.y, 0.0, @LAST_ROW@) * @TURNS@;
    float atlas_row = floor(number / @SIDE@);
    float margin = exp2(mip) * @HALF_TEXEL@;
    vec2 in_frame = clamp(vec2(fract(v_card.x + 0.5), v_card.y), margin, 1.0 - margin);
    vec2 in_atlas = (vec2(number - atlas_row * @SIDE@, atlas_row) + in_frame) / @SIDE@;
    vec4 paint = textureLod(@COLOURS@, in_atlas, mip);
    vec4 form = textureLod(@NORMALS@, in_atlas, mip);
    vec3 color = paint.rgb;
    vec3 own_normal = form.xyz * 2.0 - 1.0;
//# A short normal is the mean of leaves that face many ways. At full length it would catch too much light, so it is made
//# to lean left and right in turn, up the card.
    own_normal.xz += v_right * (sin(v_card.y * 18.85) * (2.4 - 2.4 * dot(own_normal, own_normal)));
    vec3 model_normal = normalize(v_axis_x * own_normal.x + v_axis_y * own_normal.y + cross(v_axis_x, v_axis_y) * own_normal.z);

//#part cut
//# After all that needs its neighbours' derivatives.
    if (is_faded@OR_CLEAR@) { discard; }
