// Draws a terrain baked with --hlod: loads the tiles that the cameras need, and unloads the rest.

import * as THREE from 'three';
import { Downloads } from './downloads.js';
import { surfaceOf } from './streams.js';
import { Switcher } from './switcher.js';
import { bytesHeld, geometryOf, readTileFile } from './tile_file.js';
import { texelBytes, TileMaps } from './tile_maps.js';
import { hasChildrenLoaded, makeTileMesh, TileMesh } from './tile_mesh.js';
import { Tile, tooCoarse, View } from './tileset.js';

/**
 * @typedef {import('./terrain.js').Terrain} Terrain
 * @typedef {import('./files.js').Files} Files
 * @typedef {THREE.Object3DEventMap & { change: {}, tileload: { mesh: THREE.Mesh }, loaderror: { error: Error } }} Events
 * @typedef {{ thing: object, box: THREE.Box3, job: () => Promise<unknown> }} Want something to load, and where it is needed
 */

/** A mirror, a map or a second player each has a camera. One counts until the terrain is drawn this often without it. */
const drawsRemembered = 16;

/** @param {import('./tileset.js').Extras} extras */
function verticesOf({ vertices, sheets = [] }) {
  return sheets.reduce((sum, sheet) => sum + sheet.vertices, vertices);
}

/**
 * Its children are the tiles that are loaded. It is a LOD so that the renderer calls `update` with its camera.
 * @extends {THREE.LOD<Events>}
 */
export class Tiles extends THREE.LOD {
  /**
   * @param {Terrain} terrain
   * @param {Tile} root
   * @param {Files} files
   */
  constructor(terrain, root, files) {
    super();
    this.name = 'tiles';
    /** The most that a tile's error may cover, on a screen of 720 rows. */
    this.pixelError = terrain.manifest.settings.pixel_error ?? 2;
    /** A view with pages holds some seventy tiles of two maps, each in the page and on the GPU. */
    this.memoryBudgetMB = 96;
    this.morphSeconds = 0.4;
    /** Whether the last frame had all that it should, and nothing morphing. */
    this.complete = false;

    this.terrain = terrain;
    this.root = root;
    this.files = files;
    this.maps = new TileMaps(terrain.materials, files);
    this.switcher = new Switcher();
    /** @type {import('./tile_grass.js').TileGrass | undefined} */
    this.grass = undefined;
    this.downloads = new Downloads(
      () => this.carryOn(),
      (error) => this.announce({ type: 'loaderror', error }),
    );
    /** @type {Map<THREE.Camera, { view: View, draw: number }>} */
    this.cameras = new Map();
    /** @type {View[]} */
    this.views = [];
    /** @type {{ camera: THREE.Camera, resolve: (value?: undefined) => void }[]} for `loadView` */
    this.waiting = [];
    /** @type {Set<Tile>} those that should give way to their children */
    this.refined = new Set();
    /** @type {Map<Tile, number>} those loaded or on their way, with the draw in which each was last needed */
    this.held = new Map();
    /** The most that a loaded tile has taken for each vertex, by which the others are estimated. */
    this.vertexBytes = 0;
    this.draws = 0;
    this.changeIsDue = false;
  }

  /** What the tiles and their maps take, in the page and on the GPU together. */
  get memoryMB() {
    const counted = new Set();
    let sum = 0;
    for (const tile of this.held.keys()) sum += this.costOf(tile, counted);
    return sum / 1e6;
  }

  /**
   * @param {Tile} tile
   * @param {Set<string>} counted the maps that cost no more, to which it adds its own
   * @returns {number} bytes
   */
  costOf({ bytes, extras }, counted) {
    if (!extras) return 0;
    const { maps, map_pixels: pixels } = extras;
    const before = counted.size;
    for (const uniform in maps) counted.add(maps[uniform]);
    return (bytes ?? verticesOf(extras) * this.vertexBytes) + (pixels ? (counted.size - before) * pixels[0] * pixels[1] * texelBytes : 0);
  }

  /** @param {THREE.Camera} camera */
  update(camera) {
    this.look(camera);
    const hasAll = this.stream();
    const isMoving = this.switcher.advance(this, this.morphSeconds);
    this.complete = hasAll && !isMoving;
    if (isMoving) this.announceChange();
  }

  /**
   * Loads all that a camera needs, and shows it without morphing.
   * @param {THREE.Camera} camera
   * @returns {Promise<void>}
   */
  loadView(camera) {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, true);
    return new Promise((resolve) => {
      this.waiting.push({ camera, resolve });
      this.look(camera);
      this.stream();
    });
  }

  /** Stops loading, and frees the tiles. */
  dispose() {
    this.downloads.stopped = true;
    this.autoUpdate = false;
    for (const tile of this.held.keys()) this.unload(tile);
    this.clear();
    this.freeMaps();
    for (const { resolve } of this.waiting.splice(0)) resolve();
  }

  /** @param {THREE.Camera} camera */
  look(camera) {
    this.draws += 1;
    this.cameras.set(camera, { view: new View(camera, this.matrixWorld), draw: this.draws });
    for (const [other, { draw }] of this.cameras) {
      if (this.draws - draw >= drawsRemembered && !this.waiting.some((entry) => entry.camera === other)) this.cameras.delete(other);
    }
    this.views = [...this.cameras.values()].map(({ view }) => view);
  }

  /** Loading need not wait for a frame. */
  carryOn() {
    this.stream();
    this.announceChange();
  }

  /**
   * Apart from the work in hand, which a listener's error must not stop.
   * @param {Parameters<Tiles['dispatchEvent']>[0] & { mesh?: THREE.Mesh, error?: Error }} event
   */
  announce(event) {
    queueMicrotask(() => this.dispatchEvent(event));
  }

  /** For a page that draws only when something has changed. */
  announceChange() {
    if (this.changeIsDue) return;
    this.changeIsDue = true;
    requestAnimationFrame(() => {
      this.changeIsDue = false;
      if (!this.downloads.stopped) this.dispatchEvent({ type: 'change' });
    });
  }

  /** Where the budget is short, the tiles whose error shows least stay coarse. */
  choose() {
    const counted = new Set();
    let needed = this.costOf(this.root, counted);
    this.refined.clear();
    for (const tile of tooCoarse(this.root, this.views, this.pixelError)) {
      for (const child of tile.children) needed += this.costOf(child, counted);
      if (needed > this.memoryBudgetMB * 1e6) break;
      this.refined.add(tile);
      for (const child of tile.children) if (this.held.has(child)) this.held.set(child, this.draws);
    }
  }

  /**
   * Chooses the tiles, and loads and unloads to suit.
   * @returns {boolean} whether all that is needed is loaded
   */
  stream() {
    if (this.downloads.stopped) {
      this.dispose();
      return true;
    }
    this.choose();
    if (this.waiting.length > 0) this.switcher.advance(this, 0);
    this.makeRoom();
    /** @param {THREE.Box3} box */
    const distanceTo = (box) => this.views.reduce((least, { eye }) => Math.min(least, box.distanceToPoint(eye)), Infinity);
    const wants = this.grass?.stream(this.root, distanceTo) ?? [];
    for (const tile of this.refined) {
      if (hasChildrenLoaded(tile)) continue;
      // A tile is of no use without its siblings, so they go by their parent's place.
      for (const child of tile.children) if (!child.mesh) wants.push({ thing: child, box: tile.box, job: () => this.load(child) });
    }
    const ranked = wants.map((want) => ({ ...want, unseen: Number(!this.isSeen(want.box)), distance: distanceTo(want.box) }));
    for (const { thing, job } of ranked.sort((a, b) => a.unseen - b.unseen || a.distance - b.distance)) {
      if (!this.downloads.canStart(thing)) continue;
      if (thing instanceof Tile && thing.extras && !this.hold(thing)) break;
      this.downloads.start(thing, job);
    }
    if (wants.length === 0) for (const { resolve } of this.waiting.splice(0)) resolve();
    return wants.length === 0;
  }

  /** @param {THREE.Box3} box */
  isSeen(box) {
    return this.views.some(({ frustum }) => frustum.intersectsBox(box));
  }

  /**
   * @param {Tile} tile
   * @returns {boolean} whether there is room for it
   */
  hold(tile) {
    this.held.set(tile, this.draws);
    return this.makeRoom() || !this.held.delete(tile);
  }

  /**
   * Unloads spare tiles, the longest unused first.
   * @returns {boolean} whether the rest is within the budget
   */
  makeRoom() {
    if (this.memoryMB <= this.memoryBudgetMB) return true;
    const spare = [...this.held]
      .filter(([tile]) => tile.parent && !tile.parent.isSplit && !this.refined.has(tile.parent) && !this.downloads.open.has(tile))
      .sort((a, b) => b[1] - a[1]);
    while (spare.length > 0 && this.memoryMB > this.memoryBudgetMB) for (const [tile] of spare.splice(-4)) this.unload(tile);
    this.freeMaps();
    return this.memoryMB <= this.memoryBudgetMB;
  }

  /** @param {Tile} tile */
  unload(tile) {
    tile.mesh?.removeFromParent().traverse((part) => part instanceof TileMesh && part.geometry.dispose());
    tile.mesh = undefined;
    this.held.delete(tile);
  }

  freeMaps() {
    this.maps.keepOnly([...this.held.keys()].flatMap(({ extras }) => extras ?? []));
  }

  /** @param {Tile} tile */
  async load(tile) {
    const { file, archive, extras } = tile;
    if (!extras) return tile.loadSubtree(this.files);
    const [parts, material] = await Promise.all([this.files.load(file, archive, readTileFile), this.maps.materialFor(extras)]);
    if (this.downloads.stopped) return;
    const mesh = makeTileMesh(tile, parts, material, this.terrain);
    // What a game has set on every part of the terrain holds for those that come later. Only the ground casts shadows.
    const { castShadow, receiveShadow, renderOrder } = this;
    mesh.traverse((part) => (Object.assign(part, { receiveShadow, renderOrder }).layers.mask = this.layers.mask));
    Object.assign(mesh, { castShadow, visible: tile === this.root });
    tile.bytes = parts.reduce((sum, part) => sum + bytesHeld(part), 0);
    this.vertexBytes = Math.max(this.vertexBytes, tile.bytes / verticesOf(extras));
    tile.mesh = mesh;
    this.add(mesh);
    mesh.updateMatrixWorld(true);
    this.announce({ type: 'tileload', mesh });
  }

  /**
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} hits
   */
  raycast(raycaster, hits) {
    raycaster.intersectObjects(this.children, true, hits);
    // This keeps the raycaster from going through the children once more.
    return false;
  }
}

/** @param {import('./tile_file.js').Part} ground */
function groundSurface(ground) {
  return surfaceOf(geometryOf(ground), ground.origin, ground.extras.ground_triangles);
}

/**
 * @param {Tiles} tiles
 * @returns {import('./ground.js').Chunks} which loads a chunk by itself where no camera has
 */
export function chunksOf({ root, files }) {
  return {
    now(x, z) {
      const tile = root.descend(x, z);
      return tile ? tile.mesh && groundSurface(tile.mesh.part) : null;
    },
    async later(x, z) {
      let tile = root.descend(x, z);
      for (; tile && !tile.extras; tile = tile.descend(x, z)) await tile.loadSubtree(files);
      return tile ? groundSurface((await files.load(tile.file, tile.archive, readTileFile))[0]) : null;
    },
  };
}

/**
 * Loads the tile that covers the whole terrain.
 * @param {Terrain} terrain
 * @param {import('./tileset.js').TileEntry} root
 * @param {Files} files
 */
export async function loadTiles(terrain, root, files) {
  const tiles = new Tiles(terrain, new Tile(root), files);
  tiles.held.set(tiles.root, 0);
  await tiles.load(tiles.root);
  return tiles;
}
