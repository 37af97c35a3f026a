#version 300 es
uniform mat4 u_view_projection;
in mat4 a_matrix;
uniform vec3 u_eye;
uniform vec3 u_detail;
uniform vec3 u_viewer;
in vec3 a_position;
in vec2 a_detail_uv;
in vec4 a_far;
out vec3 v_axis_x;
out vec3 v_axis_y;
out highp vec2 v_card;
out vec2 v_fade;
out highp vec2 v_frame;
out highp vec2 v_right;

void main() {
    mat4 model = a_matrix;
    vec3 u_chunk_origin = model[3].xyz;
    vec3 u_terrain_position = vec3(0.0);
    vec3 camera = u_eye;
    // Without perspective, w is the same everywhere, and z grows along the view.
    mat4 clip_rows = transpose(u_view_projection);
    float camera_is_parallel = float(clip_rows[3].xyz == vec3(0.0));
    vec3 camera_axis = -normalize(clip_rows[3].xyz + clip_rows[2].xyz * camera_is_parallel);
    float scale = length(model[1].xyz);
    vec3 axis_x = model[0].xyz / scale;
    vec3 axis_y = model[1].xyz / scale;
    vec3 axis_z = model[2].xyz / scale;
    vec3 foot = model[3].xyz;
    float away = max(length(u_viewer - foot), 0.001);
    v_fade = clamp((away / (scale * u_detail.x) - vec2(a_detail_uv.x, 1000000000.0) * 0.94) / (vec2(a_detail_uv.x, 1000000000.0) * 0.12 + 0.000001), 0.0, 1.0);
    float size = clamp((u_detail.z - away) / (0.15 * u_detail.z), 0.0, 1.0) * step(0.001, v_fade.x - v_fade.y);
    vec3 middle = vec3(0.0, 0.19023895, 0.0);
    vec3 to_camera = mix((camera - foot) / scale - axis_y * middle.y, camera_axis * 2195.3125, camera_is_parallel);
    vec3 eye = vec3(dot(to_camera, axis_x), dot(to_camera, axis_y), dot(to_camera, axis_z));
    float eye_distance = max(length(eye), 0.001);
    vec2 ahead = normalize(eye.xz + vec2(0.0, 0.0001));
    float rise = clamp(eye.y / eye_distance, 0.0, 0.9999);
    float run = sqrt(1.0 - rise * rise);
    v_frame = vec2(atan(ahead.x, ahead.y) * 2.546479 + 16.0, atan(rise, run) * 2.2918313);
    float thinned = log2(away / u_detail.y) * 16.0;
    size *= clamp((a_far.x * 255.0 - thinned) * 0.5, 0.0, 1.0);
    float crowd_side = exp2(max(thinned - a_far.y * 255.0, 0.0) / 16.0);
    float crowd = crowd_side * crowd_side;
    float row = min(crowd, crowd_side * 4.5295095);
    float depth = (crowd_side - 1.0) * 7.071068;
    vec2 slope = (a_far.zw * 255.0 - 128.0) / 64.0 * min(row - 1.0, 1.0);
    float steepness = max(dot(eye / eye_distance, normalize(vec3(-slope.x, 1.0, -slope.y))), 0.0);
    vec2 corner = (a_position.xy - middle.xy) * vec2(row, min(crowd / row, 1.0 + depth * steepness / 2.2627888));
    v_card = vec2(corner.x / 2.3416667, 0.5 - (a_position.y - middle.y) / 2.2627888);
    vec3 moved = vec3(ahead.y, dot(slope, vec2(ahead.y, -ahead.x)), -ahead.x) * corner.x
               + vec3(-ahead.x * rise, run, -ahead.y * rise) * corner.y;
    float slide = corner.y * rise * min(1.0 / run, 1.3 * run) + a_detail_uv.y * (0.5854167 + 0.5 * depth);
    moved += middle + (eye - moved) * min(slide / eye_distance, 0.5);
    v_right = vec2(ahead.y, -ahead.x);
    v_axis_x = axis_x;
    v_axis_y = axis_y;
    moved *= size;
    gl_Position = u_view_projection * (model * vec4(moved, 1.0));
}
