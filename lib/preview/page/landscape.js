import { data, sheetsWith } from 'preview/data.js';
import { bindMesh, useProgram } from 'preview/gpu.js';
import { drawGrass } from 'preview/grass.js';
import { drawScatter } from 'preview/scatter.js';

/**
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {import('preview/gpu.js').View} view
 */
export function drawLandscape(renderer, view) {
  const { gl } = renderer;
  const { grass, materials } = data.manifest;
  const sheets = sheetsWith(view.shown);
  if (grass) drawGrass(renderer, view, grass);
  drawScatter(renderer, view, false);
  for (const { name, blends } of materials.slice(1)) {
    const uniform = useProgram(renderer, view, name);
    if (blends) gl.enable(gl.BLEND);
    for (const sheet of sheets.filter(({ material }) => material === name)) {
      gl.uniform3fv(uniform('u_chunk_origin'), data.landscape[sheet.name].origin_m);
      gl.drawElements(gl.TRIANGLES, bindMesh(renderer, data.landscape[sheet.name]).indices.length, gl.UNSIGNED_INT, 0);
    }
    gl.disable(gl.BLEND);
  }
  gl.enable(gl.BLEND);
  gl.depthMask(false);
  drawScatter(renderer, view, true);
  gl.depthMask(true);
  gl.disable(gl.BLEND);
}
