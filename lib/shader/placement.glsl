//# From an engine's `model` matrix and `camera` position back to the terrain's own space, however it is turned or scaled.
//#if ORIGIN
    mat3 axes = mat3(model[0].xyz, model[1].xyz, model[2].xyz) * (1.0 / dot(model[0].xyz, model[0].xyz));
    vec3 u_chunk_origin = (model[3].xyz - u_terrain_position) * axes;
//#end
//#if VIEW
    vec3 u_eye = (camera - u_terrain_position) * axes;
//#end
