// The names of flags and figures, as an artist would say them.

import { data } from 'preview/data.js';

/** @type {Record<string, string>} */
export const labels = {
  max_error_m: 'Height error, m',
  position_error_m: 'Vertex moved, m',
  seam_gap_m: 'Seam gap, m',
  splat_uv_error_texels: 'Map shift, texels',
  detail_uv_error_texels: 'Pattern shift, texels',
  triangles: 'Triangles',
};

/** @type {Record<string, string>} */
export const engines = { gles: 'OpenGL ES', godot3: 'Godot 3', godot4: 'Godot 4', unity: 'Unity', three: 'three.js' };

/** Where the figures hold. */
export const onTarget =
  { float: 'at full precision', half: "with a phone's half floats" }[data.check.target] ?? `as ${engines[data.check.target]} imports it`;

/** @param {number | null | undefined} value */
export function shown(value) {
  if (value === undefined) return '–';
  return value === null ? 'overflow' : String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
}

/**
 * @param {import('preview/data.js').Figures[]} meshes
 * @param {string} key
 * @returns {number | null | undefined} undefined if none of them has that figure
 */
export function worstOf(meshes, key) {
  const values = meshes.map((figures) => figures[key]).filter((value) => value !== undefined);
  return values.length === 0 ? undefined : values.reduce((most, value) => (most === null || value === null ? null : Math.max(most, value)));
}
