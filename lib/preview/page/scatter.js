// The scattered models, in the batches that a game draws.

import { eyeOf } from 'preview/camera.js';
import { asset, data } from 'preview/data.js';
import { blockName, cellsIn, copyRuns, countOf, gatherImpostors, gatherMeshes, zoomOf } from 'preview/gather.js';
import { bindMesh, setAttributes, upload, useProgram } from 'preview/gpu.js';

/**
 * @typedef {import('preview/gather.js').ScatterEntry} ScatterEntry
 * @typedef {{ node: string, count: number, matrices: WebGLBuffer, far: WebGLBuffer }} Batch
 */

/** @type {Map<string, import('preview/gather.js').Cell[]>} by file */
const blocks = new Map();

/** @type {(entry: ScatterEntry) => import('preview/gather.js').BlockAt} */
const blocksOf = (entry) => (level, column, row) => {
  const name = blockName(entry, level, column, row);
  if (!blocks.has(name) && data.files[name]) blocks.set(name, cellsIn(entry, level, column, row, asset(data.files[name]).buffer));
  return blocks.get(name);
};

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ScatterEntry} entry
 * @param {import('preview/gather.js').Viewer} viewer
 * @returns {Batch[]}
 */
function gatherBatches(gl, entry, viewer) {
  const meshes = gatherMeshes(entry, blocksOf(entry), viewer).map((runs, level) => ({ node: `lod${level}`, runs }));
  return [...meshes, { node: 'impostor', runs: gatherImpostors(entry, blocksOf(entry), viewer) }].map(({ node, runs }) => {
    const count = countOf(runs);
    const instances = { matrices: new Float32Array(16 * count), far: new Uint8Array(4 * count) };
    copyRuns(runs, instances);
    return { node, count, matrices: upload(gl, gl.ARRAY_BUFFER, instances.matrices), far: upload(gl, gl.ARRAY_BUFFER, instances.far) };
  });
}

/**
 * Keeps them for as long as the camera rests.
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {ScatterEntry} entry
 * @param {import('preview/gather.js').Viewer} viewer
 */
function batchesFor({ gl, scatter }, entry, viewer) {
  const key = [...viewer.eye, viewer.zoom, entry.distance_m].join();
  const last = scatter.get(entry.name);
  if (last?.key === key) return last.batches;
  for (const { matrices, far } of last?.batches ?? []) [matrices, far].forEach((buffer) => gl.deleteBuffer(buffer));
  const batches = gatherBatches(gl, entry, viewer);
  scatter.set(entry.name, { key, batches });
  return batches;
}

/**
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {import('preview/gpu.js').View} view
 * @param {boolean} blending whether to draw the materials that blend, or the others
 */
export function drawScatter(renderer, view, blending) {
  const { gl } = renderer;
  const viewer = { eye: eyeOf(view.camera), zoom: zoomOf(view.camera.focal) };
  data.manifest.scatter?.forEach((baked, index) => {
    // From further off than a game draws them, they would all be gone.
    const entry = { ...baked, distance_m: Math.max(baked.distance_m, 2 * view.camera.distance) };
    for (const { node, count, matrices, far } of batchesFor(renderer, entry, viewer)) {
      for (const part of count > 0 ? data.models[index].filter((each) => each.node === node) : []) {
        const { blends = false, two_sided: twoSided } = data.manifest.materials.find(({ name }) => name === part.material) ?? {};
        if (blends !== blending) continue;
        const uniform = useProgram(renderer, view, part.material);
        gl.uniform3fv(uniform('u_viewer'), viewer.eye);
        gl.uniform3f(uniform('u_detail'), viewer.zoom, entry.thinning_m * viewer.zoom, entry.distance_m);
        const { indices } = bindMesh(renderer, part);
        gl.bindBuffer(gl.ARRAY_BUFFER, matrices);
        // A matrix takes a location for each column.
        setAttributes(gl, 'a_matrix', 64, [0, 16, 32, 48].map((offset) => [4, gl.FLOAT, offset]), 1);
        gl.bindBuffer(gl.ARRAY_BUFFER, far);
        setAttributes(gl, 'a_far', 4, [[4, gl.UNSIGNED_BYTE, 0]], 1);
        if (!twoSided) gl.enable(gl.CULL_FACE);
        gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0, count);
        gl.disable(gl.CULL_FACE);
      }
    }
  });
}
