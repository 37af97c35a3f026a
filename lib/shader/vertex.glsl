//# The vertex stage of every engine. A wrapper gives it the attributes, u_chunk_origin and u_eye in the terrain's own
//# space. It keeps to what GLSL ES 1.00, Godot's language and HLSL share: no mod, and every vector written out in full.
//#if SPLAT
    v_splat_uv = a_splat_uv;
//#end
//#if MAPS
    v_map_uv = a_splat_uv * vec2(@MAP_SCALE@) + vec2(@MAP_OFFSET@);
//#end
//#if VERTEX_COLOR
    v_color = a_color;
//#end
//#if FROM_POSITION
//# Only the part of a repeat is taken from the origin, so that the UV stays near zero.
    vec2 start = u_chunk_origin.xz - @ANCHOR@;
    vec2 place = a_position.xz;
//#if ISLANDS
//# UV2 has lost whole repeats in each island. Every tile size starts again there.
    vec2 phase = fract(start / @DETAIL_SIZE@ + 0.5) - 0.5;
    vec2 island = (floor(place / @DETAIL_SIZE@ + phase - a_detail_uv + 0.5) - phase) * @DETAIL_SIZE@;
    start += island;
    place -= island;
//#end
//#end
//#each TILINGS
//#if SIZE
    @UV@ = place / @SIZE@ + fract(start / @SIZE@ + 0.5) - 0.5;
//#else
    @UV@ = a_detail_uv;
//#end
//#end
//#if STOCHASTIC
//# Four waves whose lengths share no multiple, so that their sum never repeats.
    vec4 along_x = vec4(@WAVES_X@);
    vec4 along_z = vec4(@WAVES_Z@);
    v_waves = (along_x * a_position.x + along_z * a_position.z
             + fract(along_x * u_chunk_origin.x + along_z * u_chunk_origin.z)) * 6.283185;
//#end
//#if GRADIENT
    v_height = (a_position.y + u_chunk_origin.y - (@LOWEST@)) / @RELIEF@;
//#end
//#if VERTEX_SUN
    v_sun = dot(a_normal, u_sun_direction);
//#end
//#if VERTEX_NORMAL
    v_normal = a_normal;
//#end
//#if FLAT
    v_place = a_position;
//#end
//#if VIEW
//# In steps of 16 m, which takes a half float beyond any horizon.
    v_view = (u_eye - u_chunk_origin - a_position) / 16.0;
//#end
