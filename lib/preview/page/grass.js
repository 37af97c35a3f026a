import { eyeOf } from 'preview/camera.js';
import { asset, data, distanceTo, meshOf, vertexBytes } from 'preview/data.js';
import { bindMesh, setAttributes, upload, useProgram } from 'preview/gpu.js';
import { Surface } from 'preview/surface.js';
import { cellsOf, runtimeTufts, tuftBytes } from 'preview/tufts.js';

/** @typedef {import('preview/tufts.js').GrassEntry} GrassEntry */

/**
 * @param {GrassEntry} entry
 * @param {string} name of the chunk
 * @param {string} file its map of the cover
 */
function sourceOf(entry, name, file) {
  const { origin_m: [x, y, z], vertices: count } = data.meshes[0][name];
  const { vertices, indices } = meshOf(data.meshes[0][name]);
  const shorts = new Int16Array(vertices.buffer);
  const position = Float32Array.from({ length: 3 * count }, (_, i) => vertices[(Math.floor(i / 3) * vertexBytes) / 4 + (i % 3)]);
  const normal = position.map((_, i) => shorts[(Math.floor(i / 3) * vertexBytes + 28) / 2 + (i % 3)]);
  const texels = asset(data.files[file]);
  // It is one square, or two.
  const width = Number.isInteger(Math.sqrt(texels.length)) ? Math.sqrt(texels.length) : Math.sqrt(texels.length / 2);
  return runtimeTufts(entry, { width, height: texels.length / width, texels }, new Surface({ position, normal }, indices, { x, y, z }));
}

/**
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {import('preview/gpu.js').View} view
 * @param {GrassEntry} entry
 */
export function drawGrass(renderer, view, entry) {
  const { gl, tufts } = renderer;
  const uniform = useProgram(renderer, view, 'grass');
  const { indices } = bindMesh(renderer, data.landscape.tuft);
  const eye = eyeOf(view.camera);
  const used = new Set();
  /** @type {(key: string, box: import('preview/data.js').Box, start: number, count: number, make: () => Uint8Array) => void} */
  const drawPart = (key, box, start, count, make) => {
    const distance = distanceTo(box, eye);
    if (distance >= entry.far_m) return;
    used.add(key);
    if (!tufts.has(key)) tufts.set(key, upload(gl, gl.ARRAY_BUFFER, make()));
    gl.bindBuffer(gl.ARRAY_BUFFER, tufts.get(key) ?? null);
    setAttributes(gl, 'a_root', tuftBytes, [[3, gl.UNSIGNED_SHORT, start], [2, gl.UNSIGNED_BYTE, start + 6], [4, gl.UNSIGNED_BYTE, start + 8]], 1);
    gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0, Math.ceil(count * Math.min(entry.thinning_m / distance, 1) ** 2));
  };
  for (const { name, grass, origin_m: origin, bounds_m: box } of data.manifest.chunks) {
    if (!grass || !data.files[grass.file] || distanceTo(box, eye) >= entry.far_m) continue;
    gl.uniform3fv(uniform('u_chunk_origin'), origin);
    if (!entry.runtime) drawPart(grass.file, box, grass.offset, grass.count, () => asset(data.files[grass.file]));
    /** @type {import('preview/tufts.js').Source | undefined} */
    let source;
    for (const cell of entry.runtime ? cellsOf(entry, origin, grass.cells) : []) {
      drawPart(`${name} ${cell.index}`, cell, 0, cell.count, () => {
        const bytes = new Uint8Array(cell.count * tuftBytes);
        (source ??= sourceOf(entry, name, grass.file))(cell)(bytes, cell.count);
        return bytes;
      });
    }
  }
  for (const [key, buffer] of entry.runtime ? tufts : []) {
    if (!used.has(key) && tufts.delete(key)) gl.deleteBuffer(buffer);
  }
}
