//# From an engine's `model` matrix and `camera` position back to the terrain's own space, however it is turned or scaled.
//#if SCATTERED
//# A model's code works with the matrix itself. Only the bundle's own fog and sky ask for these.
//#if ORIGIN
    vec3 u_chunk_origin = model[3].xyz - u_terrain_position;
    vec3 u_eye = camera - u_terrain_position;
//#end
//#else
//#if PROP
//# A prop may be turned any way, so it is the terrain that must not be.
    mat3 axes = mat3(model[0].xyz, model[1].xyz, model[2].xyz);
//#if PLACED
    a_position = axes * a_position;
//#end
//#if TURNED
    a_normal = axes * a_normal;
    a_normal /= max(length(a_normal), 0.000001);
//#end
    vec3 u_chunk_origin = model[3].xyz - u_terrain_position;
//#if VIEW
    vec3 u_eye = camera - u_terrain_position;
//#end
//#else
//#if ORIGIN
    mat3 axes = mat3(model[0].xyz, model[1].xyz, model[2].xyz) * (1.0 / dot(model[0].xyz, model[0].xyz));
    vec3 u_chunk_origin = (model[3].xyz - u_terrain_position) * axes;
//#end
//#if VIEW
    vec3 u_eye = (camera - u_terrain_position) * axes;
//#end
//#end
//#end
