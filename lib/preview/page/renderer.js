import { eyeOf, viewProjection } from 'preview/camera.js';
import { asset, data } from 'preview/data.js';
import { makePrograms } from 'preview/programs.js';

/**
 * @typedef {{ chunk: import('preview/data.js').Chunk, level: number }} Shown
 * @typedef {object} View
 * @property {import('preview/camera.js').Camera} camera
 * @property {Shown[]} shown
 * @property {string | undefined} chosen
 * @property {number} palette
 * @property {boolean} wireframe
 * @property {boolean} borders
 * @property {boolean} half
 * @property {boolean} heat
 * @typedef {{ array: WebGLVertexArrayObject, indices: Uint32Array, triangles: WebGLBuffer, lines?: WebGLBuffer }} Mesh
 * @typedef {object} Renderer
 * @property {WebGL2RenderingContext} gl
 * @property {Record<string, WebGLProgram>[]} programs exact, and in half floats
 * @property {(WebGLTexture | null)[]} textures the material's
 * @property {WebGLTexture[]} errors by level
 * @property {Map<string, Mesh>} meshes those that have been drawn
 * @property {WebGLFramebuffer} probe one pixel
 * @typedef {(name: string) => WebGLUniformLocation | null} Uniforms
 */

const vertexBytes = 40;
const material = data.manifest.materials[0];

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} id
 * @param {boolean} repeats
 */
async function loadTexture(gl, id, repeats) {
  const image = await createImageBitmap(new Blob([asset(id)]), { colorSpaceConversion: 'none', premultiplyAlpha: 'none' });
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(gl.TEXTURE_2D, axis, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  return texture;
}

/** @param {WebGL2RenderingContext} gl */
function makeProbe(gl) {
  const probe = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, probe);
  for (const [attachment, format] of [[gl.COLOR_ATTACHMENT0, gl.RGBA32UI], [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24]]) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  return probe;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Renderer>}
 */
export async function makeRenderer(canvas) {
  const gl = canvas.getContext('webgl2', { alpha: false });
  if (!gl) throw new Error('This browser has no WebGL 2.');
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  const textures = material.textures.map(({ uniform, wrap }, i) =>
    uniform ? loadTexture(gl, `texture-${i}`, wrap === 'repeat') : null,
  );
  return {
    gl,
    programs: [makePrograms(gl, false), makePrograms(gl, true)],
    textures: await Promise.all(textures),
    errors: await Promise.all(data.meshes.map((_, level) => loadTexture(gl, `errors-${level}`, false))),
    meshes: new Map(),
    probe: makeProbe(gl),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {ArrayBufferView} content
 */
function upload(gl, target, content) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, content, gl.STATIC_DRAW);
  return buffer;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {import('preview/data.js').MeshEntry} entry
 * @returns {Mesh}
 */
function loadMesh(gl, { id, vertices }) {
  const bytes = asset(id);
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  upload(gl, gl.ARRAY_BUFFER, bytes.subarray(0, vertices * vertexBytes));
  const layout = [[3, gl.FLOAT, 0], [2, gl.FLOAT, 12], [2, gl.FLOAT, 20], [3, gl.SHORT, 28], [4, gl.UNSIGNED_BYTE, 36]];
  layout.forEach(([size, type, offset], location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, vertexBytes, offset);
  });
  const indices = new Uint32Array(bytes.buffer.slice(vertices * vertexBytes));
  return { array, indices, triangles: upload(gl, gl.ELEMENT_ARRAY_BUFFER, indices) };
}

/** @param {Uint32Array} indices */
function linesOf(indices) {
  return new Uint32Array(2 * indices.length).map((_, i) => indices[3 * Math.floor(i / 6) + ((((i % 6) + 1) >> 1) % 3)]);
}

/**
 * @param {Renderer} renderer
 * @param {View} view
 * @param {string} name of the program
 * @param {(uniform: Uniforms, shown: Shown, index: number) => void} [prepare] called before each chunk
 */
function drawPass({ gl, programs, meshes }, view, name, prepare) {
  const program = programs[Number(view.half)][name];
  /** @type {Record<string, WebGLUniformLocation | null>} */
  const locations = {};
  /** @type {Uniforms} */
  const uniform = (key) => (locations[key] ??= gl.getUniformLocation(program, key));
  gl.useProgram(program);
  gl.uniformMatrix4fv(uniform('u_view_projection'), false, viewProjection(view.camera, gl.canvas.width / gl.canvas.height));
  view.shown.forEach((shown, index) => {
    const entry = data.meshes[shown.level][shown.chunk.name];
    if (!entry) return;
    const mesh = meshes.get(entry.id) ?? loadMesh(gl, entry);
    meshes.set(entry.id, mesh);
    prepare?.(uniform, shown, index);
    gl.uniform3fv(uniform('u_chunk_origin'), entry.origin_m);
    gl.bindVertexArray(mesh.array);
    if (name === 'wire') {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (mesh.lines ??= upload(gl, gl.ELEMENT_ARRAY_BUFFER, linesOf(mesh.indices))));
      gl.drawElements(gl.LINES, 2 * mesh.indices.length, gl.UNSIGNED_INT, 0);
    } else {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles);
      gl.drawElements(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0);
    }
  });
}

/**
 * @param {Renderer} renderer
 * @param {View} view
 */
function drawGround(renderer, view) {
  const { gl } = renderer;
  if (view.heat) {
    gl.activeTexture(gl.TEXTURE0);
    drawPass(renderer, view, 'heat', (uniform, { level }) => {
      gl.bindTexture(gl.TEXTURE_2D, renderer.errors[level]);
      gl.uniform2fv(uniform('u_size'), data.manifest.settings.size_m);
    });
    return;
  }
  const program = renderer.programs[Number(view.half)].terrain;
  const tints = material.palettes[view.palette].tints.map((tint, i) => [`u_tint${i + 1}`, tint]);
  gl.useProgram(program);
  for (const [name, value] of Object.entries({ ...material.uniforms, ...Object.fromEntries(tints), u_eye: eyeOf(view.camera) })) {
    gl.uniform3fv(gl.getUniformLocation(program, name), value);
  }
  material.textures.forEach(({ uniform }, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, renderer.textures[unit]);
    if (uniform) gl.uniform1i(gl.getUniformLocation(program, uniform), unit);
  });
  drawPass(renderer, view, 'terrain');
}

/**
 * @param {Renderer} renderer
 * @param {View} view
 */
export function draw(renderer, view) {
  const { gl } = renderer;
  const [red, green, blue] = material.uniforms.u_sky_color ?? [0.74, 0.84, 0.92];
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
  gl.clearColor(red, green, blue, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  // The ground is pushed back, so that what is drawn on it wins.
  gl.polygonOffset(1, 2);
  drawGround(renderer, view);
  gl.polygonOffset(0, 0);
  gl.enable(gl.BLEND);
  gl.depthMask(false);
  if (view.wireframe) drawPass(renderer, view, 'wire');
  const outlined = view.shown.filter(({ chunk }) => view.borders || chunk.name === view.chosen);
  drawPass(renderer, { ...view, shown: outlined }, 'border', (uniform, { chunk: { name, bounds_m: box } }) => {
    gl.uniform4f(uniform('u_box'), box.min[0], box.min[2], box.max[0], box.max[2]);
    gl.uniform1i(uniform('u_chosen'), Number(name === view.chosen));
  });
  gl.depthMask(true);
  gl.disable(gl.BLEND);
}

/**
 * @param {Renderer} renderer
 * @param {View} view
 * @param {number} x from 0 at the canvas's left to 1
 * @param {number} y from 0 at its top to 1
 * @returns {{ name: string, at: number[] } | undefined} the chunk there, and the point on it
 */
export function pick(renderer, view, x, y) {
  const { gl } = renderer;
  const { width, height } = gl.canvas;
  const pixel = new Uint32Array(4);
  gl.bindFramebuffer(gl.FRAMEBUFFER, renderer.probe);
  gl.viewport(-Math.floor(x * width), -Math.floor((1 - y) * height), width, height);
  gl.clearBufferuiv(gl.COLOR, 0, pixel);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  drawPass(renderer, view, 'pick', (uniform, _, index) => gl.uniform1ui(uniform('u_id'), index + 1));
  gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, pixel);
  const shown = view.shown[pixel[3] - 1];
  return shown && { name: shown.chunk.name, at: [...new Float32Array(pixel.buffer, 0, 3)] };
}
