// What the page keeps on the GPU.

import { eyeOf, viewProjection } from 'preview/camera.js';
import { asset, data, meshOf, tiles, vertexBytes } from 'preview/data.js';
import { attributes, makePrograms } from 'preview/programs.js';

/**
 * @typedef {object} Shown
 * @property {{ name: string, bounds_m: import('preview/data.js').Box, material?: string | null }} chunk or a tile, or a sheet
 * @property {number} lod of the chunk, and 0 for any tile
 * @property {import('preview/data.js').Tile} [tile]
 * @property {boolean} [isStandIn] for finer tiles that the page does not carry
 * @typedef {object} View
 * @property {import('preview/camera.js').Camera} camera
 * @property {Shown[]} shown
 * @property {string | undefined} chosen
 * @property {number} palette
 * @property {boolean} wireframe
 * @property {boolean} borders
 * @property {boolean} half
 * @property {boolean} heat
 * @property {boolean} byLevel
 * @property {boolean} landscape
 * @property {number} time in seconds
 * @typedef {{ array: WebGLVertexArrayObject, indices: Uint32Array, triangles: WebGLBuffer, lines?: WebGLBuffer }} Mesh
 * @typedef {object} Renderer
 * @property {WebGL2RenderingContext} gl
 * @property {Record<string, WebGLProgram>[]} programs exact, and in half floats
 * @property {Map<string, WebGLTexture>} textures by file
 * @property {WebGLTexture[]} errors by level of detail
 * @property {Map<string, Mesh>} meshes those that have been drawn
 * @property {Map<string, WebGLBuffer>} tufts by file
 * @property {Map<string, { key: string, batches: import('preview/scatter.js').Batch[] }>} scatter by model, for the last view
 * @typedef {(name: string) => WebGLUniformLocation | null} Uniforms
 */

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} id
 * @param {{ wrap?: string, anisotropy?: number, nearest?: boolean, slices?: number }} [sampler]
 */
async function loadTexture(gl, id, { wrap, anisotropy = 1, nearest, slices } = {}) {
  // An element keeps the colours under zero alpha, which an ImageBitmap loses in Safari.
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([asset(id)])) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const texture = gl.createTexture();
  const target = slices ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
  gl.bindTexture(target, texture);
  if (slices) gl.texImage3D(target, 0, gl.RGBA, image.width, image.height / slices, slices, 0, gl.RGBA, gl.UNSIGNED_BYTE, image);
  else gl.texImage2D(target, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, nearest ? gl.NEAREST : gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
  const anisotropic = gl.getExtension('EXT_texture_filter_anisotropic');
  if (anisotropic) gl.texParameterf(target, anisotropic.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(target, axis, wrap === 'repeat' ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  return texture;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Renderer>}
 */
export async function makeRenderer(canvas) {
  const gl = canvas.getContext('webgl2', { alpha: false });
  if (!gl) throw new Error('This browser has no WebGL 2.');
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  const textures = new Map();
  for (const { file, uniform, ...sampler } of data.manifest.materials.flatMap((material) => material.textures)) {
    if (uniform && !textures.has(file)) textures.set(file, await loadTexture(gl, data.files[file], sampler));
  }
  for (const [uniform, file] of tiles.flatMap(({ maps }) => Object.entries(maps ?? {}))) {
    const { anisotropy } = data.manifest.materials.flatMap((material) => material.textures).find((texture) => texture.uniform === uniform) ?? {};
    if (!textures.has(file)) textures.set(file, await loadTexture(gl, data.files[file], { anisotropy }));
  }
  return {
    gl,
    programs: [makePrograms(gl, false), makePrograms(gl, true)],
    textures,
    errors: await Promise.all(data.errors.map((id) => loadTexture(gl, id))),
    meshes: new Map(),
    tufts: new Map(),
    scatter: new Map(),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {ArrayBufferView} content
 */
export function upload(gl, target, content) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, content, gl.STATIC_DRAW);
  return buffer;
}

/**
 * Points the attributes from `first` on into the bound buffer. Whole numbers are read as shares of their range.
 * @type {(gl: WebGL2RenderingContext, first: string, stride: number, layout: number[][], divisor: number) => void}
 */
export function setAttributes(gl, first, stride, layout, divisor) {
  layout.forEach(([size, type, offset], i) => {
    const location = attributes.indexOf(first) + i;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, stride, offset);
    gl.vertexAttribDivisor(location, divisor);
  });
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {import('preview/data.js').MeshEntry} entry
 * @returns {Mesh}
 */
function loadMesh(gl, entry) {
  const { vertices, indices } = meshOf(entry);
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  upload(gl, gl.ARRAY_BUFFER, vertices);
  const layout = [[3, gl.FLOAT, 0], [2, gl.FLOAT, 12], [2, gl.FLOAT, 20], [3, gl.SHORT, 28], [4, gl.UNSIGNED_BYTE, 36]];
  setAttributes(gl, 'a_position', vertexBytes, layout, 0);
  return { array, indices, triangles: upload(gl, gl.ELEMENT_ARRAY_BUFFER, indices) };
}

/**
 * Makes it the one to draw.
 * @param {Renderer} renderer
 * @param {import('preview/data.js').MeshEntry} entry
 */
export function bindMesh({ gl, meshes }, entry) {
  const mesh = meshes.get(entry.id) ?? loadMesh(gl, entry);
  meshes.set(entry.id, mesh);
  gl.bindVertexArray(mesh.array);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles);
  return mesh;
}

/**
 * Each goes to the unit of its place among those that are sampled.
 * @param {Renderer} renderer
 * @param {string} name of the material
 * @param {Record<string, string>} [maps] a tile's own files, by uniform
 * @returns {string[]} their uniforms
 */
export function bindTextures({ gl, textures }, name, maps = {}) {
  const listed = data.manifest.materials.find((entry) => entry.name === name)?.textures ?? [];
  return listed
    .flatMap(({ file, uniform, slices }) => (uniform ? [{ file: maps[uniform] ?? file, uniform, slices }] : []))
    .map(({ file, uniform, slices }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(slices ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D, textures.get(file) ?? null);
      return uniform;
    });
}

/**
 * @param {Renderer} renderer
 * @param {View} view
 * @param {string} name of a material or an overlay
 * @returns {Uniforms}
 */
export function useProgram(renderer, view, name) {
  const { gl, programs } = renderer;
  const program = programs[Number(view.half)][name];
  /** @type {Record<string, WebGLUniformLocation | null>} */
  const locations = {};
  /** @type {Uniforms} */
  const uniform = (key) => (locations[key] ??= gl.getUniformLocation(program, key));
  gl.useProgram(program);
  gl.uniformMatrix4fv(uniform('u_view_projection'), false, viewProjection(view.camera));
  gl.uniform3fv(uniform('u_eye'), eyeOf(view.camera));
  gl.uniform1f(uniform('u_time'), view.time);
  const { materials } = data.manifest;
  const material = materials.find((entry) => entry.name === name);
  for (const [key, value] of Object.entries(material?.uniforms ?? {})) gl.uniform3fv(uniform(key), value);
  const palette = materials[0].palettes?.[view.palette];
  palette?.tints?.forEach((tint, i) => gl.uniform3fv(uniform(`u_tint${i + 1}`), tint));
  gl.uniform3fv(uniform('u_palette_shift'), material?.palettes?.find((entry) => entry.name === palette?.name)?.shift ?? [0, 0, 0]);
  bindTextures(renderer, name).forEach((sampler, unit) => gl.uniform1i(uniform(sampler), unit));
  return uniform;
}
