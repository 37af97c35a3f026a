// What the page carries.

/**
 * @typedef {{ triangles: number, vertices: number, max_error_m: number, switch_distance_m: number }} ChunkLevel
 * @typedef {object} Chunk
 * @property {string} name
 * @property {number[]} origin_m
 * @property {{ min: number[], max: number[] }} bounds_m
 * @property {ChunkLevel[]} levels
 * @property {{ file: string, offset: number, count: number }} [grass]
 * @typedef {object} Material
 * @property {string} name
 * @property {boolean} [blends]
 * @property {unknown[]} [scrolls]
 * @property {{ file: string, uniform: string | null, wrap: string }[]} textures
 * @property {Record<string, number[]>} uniforms
 * @property {{ name: string, tints: number[][] }[]} palettes
 * @typedef {object} Manifest
 * @property {{ size_m: number[] }} settings
 * @property {{ min: number[], max: number[] }} bounds_m
 * @property {{ bound_m: number }[]} levels
 * @property {Material[]} materials
 * @property {Chunk[]} chunks
 * @property {{ name: string, material: string }[]} [liquids]
 * @property {{ thinning_m: number, far_m: number }} [grass]
 * @typedef {Record<string, number | null | undefined>} Figures null is an overflow
 * @typedef {object} Check
 * @property {string} target
 * @property {number} most_triangles
 * @property {Record<string, number>} budgets
 * @property {Record<string, Figures>} models
 * @property {{ figure: string, chunk: string, level: number, message: string, advice: string }[]} failures
 * @typedef {{ id: string, vertices: number, origin_m: number[] }} MeshEntry
 * @typedef {object} Data
 * @property {string} name
 * @property {Manifest} manifest
 * @property {Check} check
 * @property {Record<string, Figures>[]} figures by level and chunk
 * @property {Record<string, MeshEntry>[]} meshes by level and chunk
 * @property {Record<string, MeshEntry>} landscape by name
 * @property {Record<string, string>} files the asset of each
 * @property {string[]} errors the asset of each level
 * @property {boolean} errors_by_sample
 * @property {number[][]} heat_colours
 */

/** @param {string} id */
export const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
export const data = JSON.parse(element('data').textContent ?? '');

/** @param {string} id */
export function asset(id) {
  const text = atob(element(id).textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
