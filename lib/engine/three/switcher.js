// Shows the tiles that were chosen in the place of those that are drawn, once they are loaded, by way of a morph.
// To keep the seams shut, a tile's children morph together, and only while it is at rest and none of them is split.

import * as THREE from 'three';
import { Fade } from './fade.js';
import { Morph } from './morph.js';
import { hasChildrenLoaded } from './tile_mesh.js';
import { screenSpaceError } from './tileset.js';

/**
 * @typedef {import('./tileset.js').Tile} Tile
 * @typedef {import('./tiles.js').Tiles} Tiles
 */

/** A hitch must not swallow a morph. */
const longestStepMs = 100;
/** A tile whose error covers less takes over at once, as after a jump of the camera. */
const unseenPixels = 0.25;

/** @param {Tile} tile one that is loaded */
function meshOf(tile) {
  return /** @type {import('./tile_mesh.js').TileMesh} */ (tile.mesh);
}

export class Switcher {
  constructor() {
    /** @type {Map<Tile, { progress: number, parts: (Morph | Fade)[] }>} by parent: how far its children are from its shape to their own */
    this.morphing = new Map();
    this.lastMs = 0;
    /** A morph copies and uploads its vertices, so only one starts in a frame. */
    this.mayStart = false;
  }

  /**
   * @param {Tiles} tiles
   * @param {number} seconds that a morph takes
   * @returns {boolean} whether there are more steps to take
   */
  advance(tiles, seconds) {
    const now = performance.now();
    const step = seconds > 0 ? Math.min(now - this.lastMs, longestStepMs) / (1000 * seconds) : Infinity;
    this.lastMs = now;
    this.mayStart = true;
    return this.advanceTile(tiles, tiles.root, step);
  }

  /**
   * @param {Tiles} tiles
   * @param {Tile} tile
   * @param {number} step the fraction of a morph that has passed
   * @returns {boolean}
   */
  advanceTile(tiles, tile, step) {
    const splits = tiles.refined.has(tile) && hasChildrenLoaded(tile);
    if (!splits && !tile.isSplit) return false;
    const advanceChildren = () => tile.children.filter((child) => this.advanceTile(tiles, child, step)).length > 0;
    let state = this.morphing.get(tile);
    if (tile.isSplit && !state) {
      const isMoving = advanceChildren();
      if (splits || isMoving) return isMoving;
    }
    if (step === Infinity || !tiles.isSeen(tile.box) || screenSpaceError(tile, tiles.views) < unseenPixels) {
      this.show(tile, splits);
      return splits && advanceChildren();
    }
    if (!state) {
      if (!this.mayStart) return true;
      this.mayStart = false;
      this.show(tile, true);
      const meshes = tile.children.map(meshOf);
      // A road's texture is a child of its ground, and has targets too.
      const shaped = meshes.flatMap((mesh) => [mesh, .../** @type {typeof meshes} */ (mesh.children)]).filter(({ part }) => part?.streams._PARENT_RISE);
      const parts = [new Fade(meshOf(tile), meshes), ...shaped.map((mesh) => new Morph(mesh))];
      state = { progress: splits ? 0 : 1, parts };
      this.morphing.set(tile, state);
    } else if (splits ? state.progress + step >= 1 : state.progress === 0) {
      this.show(tile, splits);
      return true;
    } else {
      state.progress = Math.max(state.progress + (splits ? step : -step), 0);
    }
    for (const part of state.parts) part.pose(THREE.MathUtils.smoothstep(state.progress, 0, 1));
    return true;
  }

  /**
   * Shows a tile or its children, as they were baked.
   * @param {Tile} tile
   * @param {boolean} isSplit
   */
  show(tile, isSplit) {
    for (const part of this.morphing.get(tile)?.parts ?? []) part.end();
    this.morphing.delete(tile);
    tile.isSplit = isSplit;
    meshOf(tile).visible = !isSplit;
    for (const child of tile.children) meshOf(child).visible = isSplit;
  }
}
