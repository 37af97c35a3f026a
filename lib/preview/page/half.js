// What the Half floats switch changes.

import { data } from 'preview/data.js';
import { draw } from 'preview/renderer.js';
import { shown } from 'preview/words.js';

/** In words, from the check's figures for the whole terrain. */
export function halfFigures() {
  const { half, float } = data.check.models;
  const { splat_uv_error_texels: map, detail_uv_error_texels: pattern } = data.worst_in_half;
  const { layers = [], textures } = data.manifest.materials[0];
  const hasSplat = layers.length > 1 && textures.some(({ uniform }) => uniform === 'u_splat');
  const sheet = data.manifest.liquids?.find(({ name }) => name === pattern?.chunk);
  /** @type {(key: string) => number | null | undefined} */
  const changed = (key) => (half[key] === float[key] ? undefined : half[key]);
  const changes = [
    { what: 'vertices move', value: changed('position_error_m'), unit: 'm' },
    { what: 'seams open', value: changed('seam_gap_m'), unit: 'm' },
    { what: hasSplat ? 'the splat map shifts' : 'the maps of light and colour shift', value: map?.value, unit: 'texels' },
    { what: sheet ? `the ${sheet.material}'s pattern shifts` : 'the layers shift', value: pattern?.value, unit: 'texels' },
  ]
    .filter(({ value }) => value !== undefined)
    .map(({ what, value, unit }) => `${what} ${value === null ? 'without limit (an overflow)' : `up to ${shown(value)} ${unit}`}`);
  if (changes.length === 0) return 'Half floats change nothing: no vertex moves, and no texture shifts.';
  return `In half floats ${half.position_error_m === 0 ? 'no vertex moves; ' : ''}${changes.join(', ')}.`;
}

/** @returns {{ place: import('preview/data.js').Place, distance: number } | undefined} from where the change shows best */
export function halfSpot() {
  const { half } = data.check.models;
  const { position_error_m: moved, detail_uv_error_texels: layers, splat_uv_error_texels: splat } = data.worst_in_half;
  if (moved) return { place: moved, distance: Math.max(100 * (half.position_error_m ?? 0), 1.5) };
  if (layers) return { place: layers, distance: 1.5 };
  return splat && { place: splat, distance: 10 };
}

/**
 * In words, from drawing the view both ways as a game would, since an overlay hides the textures. It leaves the view on the canvas.
 * @param {import('preview/gpu.js').Renderer} renderer
 * @param {import('preview/gpu.js').View} view
 */
export function halfPixels(renderer, view) {
  const { gl } = renderer;
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  const [exact, half] = [false, true].map((isHalf) => {
    const pixels = new Uint8Array(4 * width * height);
    draw(renderer, { ...view, half: isHalf, heat: false, byLevel: false, wireframe: false, borders: false, chosen: undefined });
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  });
  draw(renderer, view);
  // Up to this many levels of 255 are lost on the eye.
  const unseen = 3;
  /** @param {number} i */
  const differs = (i) => Math.abs(exact[i] - half[i]) > unseen;
  let changed = 0;
  for (let i = 0; i < exact.length; i += 4) if (differs(i) || differs(i + 1) || differs(i + 2)) changed++;
  if (changed === 0) return 'Nothing visible changed in this view.';
  const overlay = (view.heat && 'the heat map') || (view.byLevel && 'Colour by level');
  const percent = (100 * changed) / (width * height);
  return `${percent < 0.1 ? 'Under 0.1' : percent.toFixed(1)}% of this view changed${overlay ? `; switch off ${overlay} to see it` : ''}.`;
}
