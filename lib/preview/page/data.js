// What the page carries.

/**
 * @typedef {{ min: number[], max: number[] }} Box
 * @typedef {{ switch_distance_m: number }} ChunkLevel
 * @typedef {object} Chunk
 * @property {string} name
 * @property {number[]} origin_m
 * @property {Box} bounds_m
 * @property {ChunkLevel[]} levels
 * @property {string} [material] if it is not the terrain's
 * @property {{ file: string, offset: number, count: number, cells: number[][] }} [grass]
 * @typedef {{ name: string, material: string, bounds_m: Box }} Sheet of water, lava or scenery
 * @typedef {object} Tile
 * @property {string} name
 * @property {number} level
 * @property {Box} bounds_m
 * @property {number} triangles
 * @property {number} max_error_m
 * @property {number} geometric_error_m
 * @property {string | null} material
 * @property {Record<string, string>} [maps] the files that stand in for the material's, by uniform
 * @property {Sheet[]} [sheets]
 * @property {string[]} children the page has all of them or none
 * @typedef {object} Material
 * @property {string} name
 * @property {boolean} [blends]
 * @property {boolean} [two_sided]
 * @property {unknown[]} [layers]
 * @property {{ file: string, uniform: string | null, wrap: string, anisotropy?: number, nearest?: boolean, slices?: number }[]} textures
 * @property {Record<string, number[]>} uniforms
 * @property {{ name: string, tints?: number[][], shift?: number[] }[]} [palettes] tints for the ground, a shift for the rest
 * @typedef {object} Manifest
 * @property {{ size_m: number[] }} settings
 * @property {Box} bounds_m
 * @property {{ bound_m: number }[]} levels
 * @property {{ world_origin_m?: number[] }} heightmap
 * @property {Material[]} materials
 * @property {Chunk[]} chunks
 * @property {(Sheet & { origin_m: number[], file: string })[]} [liquids]
 * @property {Sheet[]} [scenery]
 * @property {import('preview/tufts.js').GrassEntry} [grass]
 * @property {import('preview/gather.js').ScatterEntry[]} [scatter]
 * @typedef {Record<string, number | null | undefined>} Figures null is an overflow
 * @typedef {{ chunk: string, level: number, at_m: number[] }} Place
 * @typedef {Place & { value: number | null }} Peak
 * @typedef {Place & { figure: string, value: number | null, budget: number | null, message: string, advice: string }} Failure
 *   its chunk may also be a file, or the terrain
 * @typedef {{ value: number, eye_m: number[], ahead: number[] }} WorstView
 * @typedef {object} Frames
 * @property {number} height_px
 * @property {number} fov_y_degrees
 * @property {number} camera_height_m
 * @property {number | null} view_distance_m
 * @property {number | null} pixel_error
 * @property {Record<string, Record<string, WorstView>>} worst by engine and figure
 * @property {unknown[]} places
 * @property {unknown[]} directions
 * @typedef {object} Check
 * @property {Frames} frames
 * @property {string} target
 * @property {number} most_triangles
 * @property {Record<string, number>} budgets
 * @property {Record<string, Figures>} models
 * @property {Failure[]} failures
 * @typedef {{ id: string, vertices: number, origin_m: number[] }} MeshEntry
 * @typedef {object} Data
 * @property {string} name
 * @property {Manifest} manifest
 * @property {Record<string, Tile>} tiles those of --hlod that the page carries, by name, the root first
 * @property {Check} check
 * @property {Record<string, Figures>[]} figures under the target, by level and chunk
 * @property {Record<string, Peak>} worst under the target, by figure; absent where that is 0, or is of a texture that the terrain lacks
 * @property {Record<string, Peak>} worst_in_half the same in half floats
 * @property {string[]} warnings
 * @property {Record<string, MeshEntry>[]} meshes by level and chunk; every tile is with level 0
 * @property {Record<string, MeshEntry>} landscape the tuft and the sheets, by name
 * @property {(MeshEntry & { node: string, material: string })[][]} models the parts of each scattered one
 * @property {Record<string, string>} files the asset of each
 * @property {string[]} errors the asset of each level
 * @property {boolean} errors_by_sample
 * @property {number[][]} heat_colours
 */

/** @param {string} id */
export const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
export const data = JSON.parse(element('data').textContent ?? '');

/** Those that are not all hole. */
export const chunks = data.manifest.chunks.filter(({ levels }) => levels.length > 0);

export const tiles = Object.values(data.tiles);

/** Of every tile, chunk and sheet of a liquid, by name. */
export const boxes = new Map([...tiles, ...chunks, ...(data.manifest.liquids ?? [])].map(({ name, bounds_m }) => [name, bounds_m]));

const looseSheets = [...(data.manifest.liquids ?? []).filter(({ file }) => !file.startsWith('tiles/')), ...(data.manifest.scenery ?? [])];

/** @type {(shown: { tile?: Tile }[]) => Sheet[]} those of the tiles shown, and any that are in no tile */
export const sheetsWith = (shown) => [...looseSheets, ...shown.flatMap(({ tile }) => tile?.sheets ?? [])];

/** @type {(box: Box, point: number[]) => number} */
export const distanceTo = ({ min, max }, point) => Math.hypot(...point.map((at, i) => Math.max(min[i] - at, at - max[i], 0)));

/** @param {string} id */
export function asset(id) {
  const text = atob(element(id).textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @type {(material: string, stage: 'vert' | 'frag') => string} */
export const shaderOf = (material, stage) => new TextDecoder().decode(asset(data.files[`shaders/gles/${material}_es3.${stage}`]));

/** A vertex starts with its position. */
export const vertexBytes = 40;

/** @type {Map<string, { vertices: Float32Array, indices: Uint32Array }>} */
const decoded = new Map();

/** @param {MeshEntry} entry */
export function meshOf({ id, vertices }) {
  let mesh = decoded.get(id);
  if (!mesh) {
    const { buffer } = asset(id);
    mesh = { vertices: new Float32Array(buffer, 0, (vertices * vertexBytes) / 4), indices: new Uint32Array(buffer, vertices * vertexBytes) };
    decoded.set(id, mesh);
  }
  return mesh;
}
