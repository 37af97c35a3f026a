// From the blocks of a scattered model to batches of instances around an eye, all in the terrain's own space. It needs
// nothing of three.js, so that the preview can use it too.

/**
 * @typedef {object} ScatterEntry
 * @property {string} name
 * @property {string} model
 * @property {number} distance_m
 * @property {number[]} scale
 * @property {number} height_m
 * @property {number} reach_m
 * @property {{ from_m: number, to_m: number }[]} levels the meshes, and where each is drawn at a scale and a zoom of 1
 * @property {boolean} mesh_shadows
 * @property {number} shadow_m
 * @property {number} thinning_m
 * @property {number} step_m
 * @property {number} block_m
 * @property {number} far_levels
 * @property {number[]} block_grid the blocks of level 0 along x and z, each of which has a file
 * @property {number} [archive_blocks] along the side of an archive
 * @property {number} [collision_radius_m]
 * @property {{ shape: string, points: number[][], triangles: number[] }[]} [colliders]
 *
 * @typedef {{ matrices: Float32Array, far: Uint8Array }} Instances 16 numbers and 4 bytes for each
 * @typedef {{ count: number, low: number, high: number, records: DataView, instances: () => Instances }} Cell with its feet's heights
 * @typedef {{ cell: Cell, first: number, count: number }} Run of a cell's instances
 * @typedef {(level: number, column: number, row: number) => Cell[] | undefined} BlockAt undefined while that block is missing
 * @typedef {{ eye: number[], zoom: number }} Viewer
 */

const blockMark = 0x43534254;
const version = 2;
const cellsASide = 8;
const cellBytes = 12;
const headerBytes = 8 + cellsASide ** 2 * cellBytes;
const recordBytes = 20;
/** The shader fades a level in and out within this fraction of each end of its range. */
const fade = 0.06;

/**
 * How much larger than usual things are on screen.
 * @param {number} focal one over the tangent of half the camera's vertical field
 */
export const zoomOf = (focal) => Math.min(Math.max(focal / 1.732, 0.5), 2);

/**
 * How far the eye may move before the cards must be gathered again.
 * @param {ScatterEntry} entry
 */
export const farStep = (entry) => entry.block_m / 16;

/** @type {(entry: ScatterEntry, level: number, column: number, row: number) => string} */
export const blockName = (entry, level, column, row) => entry.model.replace(/\.glb$/, `${level > 0 ? `_far${level}` : ''}_${column}_${row}.bytes`);

/**
 * @param {DataView} records
 * @param {number} size of their block
 * @param {number} column of their block, like the next
 * @param {number} row
 * @returns {Instances}
 */
function decode(records, size, column, row) {
  const count = records.byteLength / recordBytes;
  const [matrices, far] = [new Float32Array(16 * count), new Uint8Array(4 * count)];
  for (let i = 0, at = 0, to = 0; i < count; i++, at += recordBytes, to += 16) {
    const scale = records.getFloat32(at + 8, true);
    const turn = (records.getUint16(at + 12, true) / 32768) * Math.PI;
    const upX = records.getInt8(at + 14) / 127;
    const upZ = records.getInt8(at + 15) / 127;
    const upY = Math.sqrt(Math.max(1 - upX * upX - upZ * upZ, 0));
    // Its x and z axes are level directions, which the shortest turn from y to its up takes along.
    for (let axis = to, x = Math.cos(turn), z = -Math.sin(turn); axis <= to + 8; axis += 8, [x, z] = [-z, x]) {
      const along = x * upX + z * upZ;
      matrices[axis] = scale * (x - (upX * along) / (1 + upY));
      matrices[axis + 1] = scale * -along;
      matrices[axis + 2] = scale * (z - (upZ * along) / (1 + upY));
    }
    matrices[to + 4] = scale * upX;
    matrices[to + 5] = scale * upY;
    matrices[to + 6] = scale * upZ;
    matrices[to + 12] = (column + records.getUint16(at, true) / 65536) * size;
    matrices[to + 13] = records.getFloat32(at + 4, true);
    matrices[to + 14] = (row + records.getUint16(at + 2, true) / 65536) * size;
    matrices[to + 15] = 1;
    for (let k = 0; k < 4; k++) far[4 * i + k] = records.getUint8(at + 16 + k);
  }
  return { matrices, far };
}

/**
 * Throws if the file is not a whole block. A cell's instances are decoded when they are first asked for.
 * @type {(entry: ScatterEntry, level: number, column: number, row: number, file: ArrayBuffer) => Cell[]}
 */
export function cellsIn(entry, level, column, row, file) {
  const header = new DataView(file);
  if (file.byteLength < headerBytes || header.getUint32(0, true) !== blockMark || header.getUint32(4, true) !== version) {
    throw new Error('it is not the block of instances that the bake wrote');
  }
  let end = headerBytes;
  return Array.from({ length: cellsASide ** 2 }, (_, index) => {
    const at = 8 + index * cellBytes;
    const [count, low, high] = [header.getUint32(at, true), header.getFloat32(at + 4, true), header.getFloat32(at + 8, true)];
    if (end + count * recordBytes > file.byteLength) throw new Error('it is cut short');
    const records = new DataView(file, end, count * recordBytes);
    end += records.byteLength;
    /** @type {Instances | undefined} */
    let decoded;
    return { count, low, high, records, instances: () => (decoded ??= decode(records, entry.block_m * 2 ** level, column, row)) };
  });
}

/** @type {(at: number, low: number, high: number) => number} */
const beyond = (at, low, high) => Math.max(low - at, at - high, 0);

/** @type {(eye: number[], size: number, column: number, row: number) => number} on the plan, to one square of a grid */
const toSquare = (eye, size, column, row) =>
  Math.hypot(beyond(eye[0], column * size, (column + 1) * size), beyond(eye[2], row * size, (row + 1) * size));

/** @type {(entry: ScatterEntry, level: number) => number[]} how many blocks a level has along x and z */
const gridOf = (entry, level) => entry.block_grid.map((blocks) => ((blocks - 1) >> level) + 1);

/**
 * The cells of each block of a level that comes within a radius of the eye on the plan.
 * @type {(entry: ScatterEntry, level: number, eye: number[], radius: number) => Generator<number[]>} their columns and rows in the level
 */
function* placesAround(entry, level, eye, radius) {
  const size = entry.block_m * 2 ** level;
  const [columns, rows] = gridOf(entry, level);
  /** @type {(at: number) => number} */
  const first = (at) => Math.max(Math.ceil((at - radius) / size) - 1, 0);
  for (let row = first(eye[2]); row < rows && row * size <= eye[2] + radius; row++) {
    for (let column = first(eye[0]); column < columns && column * size <= eye[0] + radius; column++) {
      if (toSquare(eye, size, column, row) > radius) continue;
      for (let i = 0; i < cellsASide ** 2; i++) yield [column * cellsASide + (i % cellsASide), row * cellsASide + Math.floor(i / cellsASide)];
    }
  }
}

/** @type {(blockAt: BlockAt, level: number, column: number, row: number) => Cell | undefined} */
const cellAt = (blockAt, level, column, row) =>
  blockAt(level, Math.floor(column / cellsASide), Math.floor(row / cellsASide))?.[(row % cellsASide) * cellsASide + (column % cellsASide)];

/**
 * The cells of level 0 that have instances, and come within a radius of the eye on the plan.
 * @type {(entry: ScatterEntry, blockAt: BlockAt, eye: number[], radius: number) => Generator<{ cell: Cell, distance: number }>} to its box
 */
export function* cellsAround(entry, blockAt, eye, radius) {
  for (const [column, row] of placesAround(entry, 0, eye, radius)) {
    const plan = toSquare(eye, entry.block_m / cellsASide, column, row);
    const cell = plan <= radius ? cellAt(blockAt, 0, column, row) : undefined;
    if (cell?.count) yield { cell, distance: Math.hypot(plan, beyond(eye[1], cell.low, cell.high)) };
  }
}

/**
 * For each level of the mesh, the instances that may show in it before the eye has moved by `step_m`.
 * @type {(entry: ScatterEntry, blockAt: BlockAt, viewer: Viewer) => Run[][]}
 */
export function gatherMeshes(entry, blockAt, { eye, zoom }) {
  const { levels, step_m: step } = entry;
  /** @type {(to: number, scale: number) => number} */
  const endOf = (to, scale) => Math.min((1 + fade) * to * scale * zoom, entry.distance_m) + step;
  const reach = endOf(Math.max(...levels.map(({ to_m: to }) => to)), entry.scale[1]);
  const batches = levels.map(() => /** @type {Run[]} */ ([]));
  for (const { cell, distance: nearest } of cellsAround(entry, blockAt, eye, reach)) {
    if (nearest >= reach) continue;
    const { matrices } = cell.instances();
    for (let i = 0; i < cell.count; i++) {
      const distance = Math.sqrt((matrices[16 * i + 12] - eye[0]) ** 2 + (matrices[16 * i + 13] - eye[1]) ** 2 + (matrices[16 * i + 14] - eye[2]) ** 2);
      const scale = cell.records.getFloat32(i * recordBytes + 8, true);
      for (let level = 0; level < levels.length; level++) {
        const { from_m: from, to_m: to } = levels[level];
        if (to <= from || distance < (1 - fade) * from * scale * zoom - step || distance >= endOf(to, scale)) continue;
        const run = batches[level].at(-1);
        if (run?.cell === cell && run.first + run.count === i) run.count += 1;
        else batches[level].push({ cell, first: i, count: 1 });
      }
    }
  }
  return batches;
}

/**
 * How many of a cell's instances outlast thinning. They come first, so a binary search finds their end.
 * @param {Cell} cell
 * @param {number} ratio of its distance to that at which thinning starts
 */
function survivors({ count, records }, ratio) {
  const thinned = ratio > 1 ? Math.min(16 * Math.log2(ratio), 254) : -1;
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (records.getUint8(middle * recordBytes + 16) > thinned) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The instances that may show as impostors before the eye has moved by `farStep`. Each level of blocks serves twice as
 * far as the one below it, and stands in for those while they are missing.
 * @type {(entry: ScatterEntry, blockAt: BlockAt, viewer: Viewer) => Run[]}
 */
export function gatherImpostors(entry, blockAt, { eye, zoom }) {
  const [step, thinning] = [farStep(entry), entry.thinning_m * zoom];
  /** @type {Run[]} */
  const runs = [];
  /** @type {(level: number, column: number, row: number) => boolean} whether any block that holds it is there */
  const visit = (level, column, row) => {
    const [columns, rows] = gridOf(entry, level);
    const plan = toSquare(eye, (entry.block_m * 2 ** level) / cellsASide, column, row);
    if (column >= columns * cellsASide || row >= rows * cellsASide || plan - step >= entry.distance_m) return false;
    const cell = cellAt(blockAt, level, column, row);
    const refined = level > 0 && plan - step < thinning * 2 ** level;
    if (refined && [0, 1, 2, 3].map((i) => visit(level - 1, 2 * column + (i & 1), 2 * row + (i >> 1))).includes(true)) return true;
    const distance = cell?.count ? Math.hypot(plan, beyond(eye[1], cell.low, cell.high)) - step : Infinity;
    if (cell && distance < entry.distance_m) runs.push({ cell, first: 0, count: survivors(cell, distance / thinning) });
    return cell !== undefined;
  };
  for (const [column, row] of placesAround(entry, entry.far_levels, eye, entry.distance_m + step)) visit(entry.far_levels, column, row);
  return runs;
}

/**
 * The instances whose cards cast shadows, before the eye has moved by `farStep`.
 * @type {(entry: ScatterEntry, blockAt: BlockAt, viewer: Viewer) => Run[]}
 */
export function gatherShadows(entry, blockAt, { eye }) {
  const [far, step] = [Math.min(entry.shadow_m, entry.distance_m), farStep(entry)];
  const cells = [...cellsAround(entry, blockAt, eye, far + step)].filter(({ distance }) => Math.max(distance - step, 0) < far);
  return cells.map(({ cell }) => ({ cell, first: 0, count: cell.count }));
}

/** @param {Run[]} runs */
export const countOf = (runs) => runs.reduce((sum, { count }) => sum + count, 0);

/**
 * @param {Run[]} runs
 * @param {Instances} into with room for them
 */
export function copyRuns(runs, into) {
  let at = 0;
  for (const { cell, first, count } of runs) {
    const { matrices, far } = cell.instances();
    into.matrices.set(matrices.subarray(16 * first, 16 * (first + count)), 16 * at);
    into.far.set(far.subarray(4 * first, 4 * (first + count)), 4 * at);
    at += count;
  }
}
