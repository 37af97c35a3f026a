import { data, shaderOf } from 'preview/data.js';

/** Their places in this list are their locations in every program. */
export const attributes = ['a_position', 'a_splat_uv', 'a_detail_uv', 'a_normal', 'a_color', 'a_root', 'a_form', 'a_look', 'a_far', 'a_matrix'];

// Towards zero, which is the worse of the ways that engines convert.
const stored = `
vec3 stored(vec3 value) { return uintBitsToFloat(floatBitsToUint(value) & 0xFFFFE000u); }
vec2 stored(vec2 value) { return stored(value.xyy).xy; }
`;

const rounded = 'highp vec2 rounded(highp vec2 value) { return unpackHalf2x16(packHalf2x16(value)); }\n';

const overlayVertex = `#version 300 es
uniform mat4 u_view_projection;
uniform vec3 u_chunk_origin;
in vec3 a_position;
in vec3 a_normal;
out vec3 v_world;
out float v_light;
void main() {
    v_world = a_position + u_chunk_origin;
    v_light = 0.6 + 0.5 * max(dot(a_normal, vec3(-0.5, 0.707, -0.5)), 0.0);
    gl_Position = u_view_projection * vec4(v_world, 1.0);
}`;

/** Each follows the same declarations. */
const overlays = {
  wire: 'out vec4 pixel; void main() { pixel = vec4(0.0, 0.0, 0.0, 0.45); }',
  heat: `uniform sampler2D u_errors; uniform vec2 u_size; out vec4 pixel;
    void main() { pixel = vec4(texture(u_errors, v_world.xz / u_size).rgb * v_light, 1.0); }`,
  level: 'uniform vec3 u_colour; out vec4 pixel; void main() { pixel = vec4(u_colour * v_light, 1.0); }',
  border: `uniform vec4 u_box; uniform bool u_chosen; out vec4 pixel;
    void main() {
        vec2 pixels = min(v_world.xz - u_box.xy, u_box.zw - v_world.xz) / max(fwidth(v_world.xz), 1e-6);
        float line = clamp((u_chosen ? 3.0 : 1.2) - min(pixels.x, pixels.y), 0.0, 1.0);
        pixel = u_chosen ? vec4(1.0, 0.55, 0.1, line) : vec4(1.0, 1.0, 1.0, 0.8 * line);
    }`,
};

/**
 * Puts every use of the names in `main` through a function.
 * @param {string} source
 * @param {string} definition
 * @param {RegExp} names
 * @param {string} call
 */
function wrapped(source, definition, names, call) {
  const start = source.indexOf('void main()');
  return source.slice(0, start) + definition + source.slice(start).replace(names, `${call}($&)`);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} vertex
 * @param {string} fragment
 */
function link(gl, vertex, fragment) {
  const program = gl.createProgram();
  [vertex, fragment].forEach((source, stage) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? '');
    gl.attachShader(program, shader);
  });
  attributes.forEach((name, location) => gl.bindAttribLocation(program, location, name));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? '');
  return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {boolean} half whether positions, UVs and the UVs' varyings are half floats; if not, the shader is the bundle's
 * @returns {Record<string, WebGLProgram>} each material's, and each overlay's
 */
export function makePrograms(gl, half) {
  /** @param {string} source */
  const vertexOf = (source) => (half ? wrapped(source, stored, /\ba_(position|\w+_uv)\b/g, 'stored') : source);
  const start = '#version 300 es\nprecision highp float; precision highp int; in vec3 v_world; in float v_light;\n';
  const materials = data.manifest.materials.map(({ name }) => {
    const [vertex, fragment] = [shaderOf(name, 'vert'), shaderOf(name, 'frag')];
    // No budget holds a model's precision.
    if (data.models.flat().some(({ material }) => material === name)) return [name, link(gl, vertex, fragment)];
    return [name, link(gl, vertexOf(vertex), half ? wrapped(fragment, rounded, /\bv_\w*uv\w*/g, 'rounded') : fragment)];
  });
  return Object.fromEntries([
    ...materials,
    ...Object.entries(overlays).map(([name, text]) => [name, link(gl, vertexOf(overlayVertex), start + text)]),
  ]);
}
