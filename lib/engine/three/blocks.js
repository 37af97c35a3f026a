// Loads the blocks of a scattered model as they are asked for, and keeps those that are in use.

import { inTurn } from './downloads.js';
import { archiveName } from './files.js';
import { blockName, cellsIn } from './gather.js';
import { LruCache } from './lru_cache.js';

/**
 * @typedef {import('./gather.js').Cell} Cell
 * @typedef {Map<string, { place: number[], cells: Cell[] | undefined }>} Asked by name; a place is a level, a column and a row
 */

/** So many take about a millisecond to decode. */
const instancesATask = 4096;

/**
 * Decodes them between frames, so that a frame has only to copy them.
 * @param {Cell[]} cells
 */
async function decodeAll(cells) {
  let decoded = 0;
  for (const cell of cells) {
    if (decoded >= instancesATask) decoded = await new Promise((resume) => setTimeout(resume, 0, 0));
    decoded += cell.instances().far.length / 4;
  }
  return cells;
}

export class Blocks {
  /**
   * @param {import('./gather.js').ScatterEntry} entry
   * @param {import('./files.js').Files} files
   * @param {() => void} onLoad
   */
  constructor(entry, files, onLoad) {
    this.entry = entry;
    this.files = files;
    this.onLoad = onLoad;
    /** @type {LruCache<Cell[]>} */
    this.cache = new LruCache(16);
  }

  /** @param {number[]} place */
  async load([level, column, row]) {
    const { entry, files, cache } = this;
    const [name, side] = [blockName(entry, level, column, row), entry.archive_blocks];
    const archive = side ? archiveName('scatter', ...[column, row].map((block) => Math.floor((block << level) / side))) : undefined;
    /** @param {Response} response */
    const read = async (response) => cellsIn(entry, level, column, row, await response.arrayBuffer());
    const job = async () => {
      const cells = cache.put(name, await decodeAll(await inTurn(() => files.load(name, archive, read))));
      this.onLoad();
      return cells;
    };
    return cache.get(name) ?? cache.load(name, job);
  }

  /**
   * Runs a search on the blocks that are there.
   * @template T
   * @param {(blockAt: import('./gather.js').BlockAt) => T} search
   * @param {Asked} [before] by the last such search, which keeps those however long the camera has rested
   * @returns {{ found: T, asked: Asked }}
   */
  search(search, before) {
    /** @type {Asked} */
    const asked = new Map();
    /** @type {Map<number, Cell[] | undefined>} since a search asks once for each cell */
    const known = new Map();
    const found = search((level, column, row) => {
      const key = (row * this.entry.block_grid[0] + column) * 32 + level;
      if (!known.has(key)) {
        const name = blockName(this.entry, level, column, row);
        known.set(key, this.cache.get(name) ?? this.cache.put(name, before?.get(name)?.cells) ?? undefined);
        asked.set(name, { place: [level, column, row], cells: known.get(key) });
      }
      return known.get(key);
    });
    return { found, asked };
  }

  /**
   * Starts to load those that a search lacked, or tries again after a failure, of which the cache warns.
   * @param {Asked} [asked]
   */
  request(asked) {
    for (const { place, cells } of asked?.values() ?? []) if (!cells) this.load(place).catch(() => null);
  }

  /**
   * Whether any that a search lacked is there.
   * @param {Asked} asked
   */
  hasArrived(asked) {
    for (const [name, { cells }] of asked) if (!cells && this.cache.get(name)) return true;
    return false;
  }

  /**
   * Runs a search once it has all its blocks.
   * @template T
   * @param {(blockAt: import('./gather.js').BlockAt) => T} search
   */
  async searchAll(search) {
    const { asked } = this.search(search);
    await Promise.all([...asked.values()].map(async (block) => (block.cells ??= (await this.load(block.place)) ?? undefined)));
    return this.search(search, asked).found;
  }
}
