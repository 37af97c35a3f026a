// The scattered models, in their base colours under the overlays' light.

import { eyeOf } from 'preview/camera.js';
import { asset, data } from 'preview/data.js';
import { cellsIn, copyMatrices, gather } from 'preview/gather.js';
import { bindMesh, setAttributes, upload, useProgram } from 'preview/gpu.js';

const species = (data.manifest.scatter ?? []).map((entry) => ({
  entry,
  cells: (entry.blocks ?? []).flatMap(({ file, place }) => (data.files[file] ? cellsIn(entry, place, asset(data.files[file]).buffer) : [])),
}));

/**
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {import('preview/gpu.js').View} view
 */
export function drawScatter(renderer, view) {
  const { gl } = renderer;
  species.forEach(({ entry, cells }, index) => {
    const uniform = useProgram(renderer, view, 'scatter');
    // From further off than a game draws them, they would all be gone.
    for (const batch of gather(cells, eyeOf(view.camera), Math.max(entry.distance_m, 2 * view.camera.distance)).values()) {
      const matrices = upload(gl, gl.ARRAY_BUFFER, copyMatrices(batch, new Float32Array(16 * batch.count)));
      for (const part of data.models[index].filter(({ level }) => level === batch.level)) {
        const { indices } = bindMesh(renderer, part);
        gl.bindBuffer(gl.ARRAY_BUFFER, matrices);
        // A matrix takes a location for each column.
        setAttributes(gl, 'a_matrix', 64, [0, 16, 32, 48].map((offset) => [4, gl.FLOAT, offset]), 1);
        gl.activeTexture(gl.TEXTURE0);
        gl.bindTexture(gl.TEXTURE_2D, renderer.textures.get(part.image ?? '') ?? renderer.errors[0]);
        gl.uniform1f(uniform('u_textured'), Number(Boolean(part.image)));
        gl.uniform4fv(uniform('u_colour'), part.colour);
        gl.uniform1f(uniform('u_cutoff'), part.cutoff);
        gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0, batch.count);
      }
      gl.deleteBuffer(matrices);
    }
  });
}
