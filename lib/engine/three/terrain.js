// Loads the terrain that terrabake baked into this folder:
//
//   const terrain = await loadTerrain();
//   scene.add(terrain);

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadInTurn } from './downloads.js';
import { Files } from './files.js';
//#if TUFT
//#if TILES
import { TileGrass } from './tile_grass.js';
//#else
import { Grass, loadGrassFiles } from './grass.js';
//#end
//#end
import { Ground } from './ground.js';
import { loadMaterials, prepare, requireWebGl } from './materials.js';
//#if SCATTER
import { Scatter } from './scatter.js';
//#end
import { surfaceOf } from './streams.js';
//#if TILES
import { chunksOf, loadTiles } from './tiles.js';
//#end

/** @type {Record<string, import('./materials.js').Shader>} by material */
const shaders = {
//#each SHADERS
  '@NAME@': {
    vertexShader: `@THREE_VERTEX@`,
    fragmentShader: `@THREE_FRAGMENT@`,
//#if LIT
    lit: true,
//#end
  },
//#end
};

/**
 * @typedef {THREE.RawShaderMaterial | import('./light.js').LitMaterial} TerrainMaterial
 *
 * The parts of manifest.json that are used here. With --hlod they come from tileset.json, and the lists of chunks are empty.
 * @typedef {{ min: number[], max: number[] }} Bounds
 * @typedef {{ file: string, offset: number, count: number, cells: number[][] }} Tufts
 * @typedef {{ file: string, switch_distance_m: number }} Level
 * @typedef {{ name: string, origin_m: number[], bounds_m: Bounds, levels: Level[], grass?: Tufts, material?: string }} Chunk
 * @typedef {{ file: string, uniform: string | null, wrap: string, anisotropy?: number, nearest?: boolean, astc_file?: string, slices?: number }} TextureEntry
 * @typedef {{ name: string, material: string, file: string }} Sheet
 * @typedef {object} MaterialEntry
 * @property {string} name
 * @property {TextureEntry[]} textures
 * @property {Record<string, number[]>} uniforms
 * @property {{ name: string, tints?: number[][], shift?: number[] }[]} [palettes]
 * @property {{ name: string }[]} [layers]
 * @property {boolean} [blends]
 * @property {boolean} [two_sided]
 * @typedef {object} Manifest
 * @property {{ size_m: number[], chunk_size_m: number, compress: boolean, pixel_error?: number, archive?: boolean, region_level?: number }} settings
 * @property {{ world_origin_m?: number[] }} [heightmap]
 * @property {Bounds} bounds_m
 * @property {{ chunks_x: number, chunks_z: number }} grid
 * @property {{ size: number[], block_texels: number }} [layer_map]
 * @property {Chunk[]} chunks
 * @property {MaterialEntry[]} materials
 * @property {{ bounds_m: Bounds, children?: number[], chunk?: number }[]} quadtree
 * @property {Sheet[]} [liquids]
 * @property {Sheet[]} [scenery]
 * @property {import('./tufts.js').GrassEntry} [grass]
 * @property {import('./gather.js').ScatterEntry[]} [scatter]
 * @property {{ count: number, start_m: number, span_m: number }} [actors]
 */

/** A chunk, which leaves it to its levels to say which of them a ray hits. */
class ChunkLevels extends THREE.LOD {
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

/** A level of a chunk. three.js casts rays at hidden meshes too, and a coarse level may lie above the ground. */
class LevelMesh extends THREE.Mesh {
  /** @param {THREE.WebGLRenderer} renderer */
  onBeforeRender(renderer) {
    requireWebGl(renderer);
  }

  /**
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} hits
   */
  raycast(raycaster, hits) {
    const chunk = this.parent;
    if (chunk instanceof THREE.LOD) {
      const finest = chunk.parent instanceof Terrain && chunk.parent.raycastFinest;
      if (chunk.levels.find(({ object }) => finest || object.visible)?.object !== this) return;
    }
    super.raycast(raycaster, hits);
  }
}

const place = new THREE.Vector3();

/** Its children are the chunks, each a THREE.LOD that the renderer switches by itself, or the tiles, and then the rest of the landscape. */
export class Terrain extends THREE.Group {
  /**
   * @param {Manifest} manifest
   * @param {Record<string, TerrainMaterial>} materials
   * @param {Ground} ground
   * @param {URL} base of its folder
   */
  constructor(manifest, materials, ground, base) {
    super();
    [this.position.x, this.position.z] = manifest.heightmap?.world_origin_m ?? [0, 0];
    this.base = base;
    this.manifest = manifest;
    this.materials = materials;
    this.material = materials.terrain;
    this.ground = ground;
    /** @type {number | undefined} in seconds; while it is unset, the page's clock runs the animation */
    this.time = undefined;
    /** Whether rays hit each chunk's finest level, instead of the one that was last drawn. */
    this.raycastFinest = false;
//#if TILES
    /** @type {import('./tiles.js').Tiles | undefined} the child that stands in for the chunks */
    this.tiles = undefined;
//#end
//#if SCATTER
    /** @type {Scatter[]} the children that draw the scattered models, in the bake's order */
    this.scatter = [];
//#end
//#if FOLLOWS_SUN
    /** @type {import('./materials.js').Sun | undefined} whose direction, colour and intensity the terrain follows */
    this.sun = undefined;
//#end
  }

  /**
   * Of the finest mesh, in world space. The terrain may be moved, turned and scaled, but must stand upright.
   * @param {number} x
   * @param {number} z
   * @returns {number | null | undefined} null off the map or over a hole; undefined while that ground is being loaded
   */
  heightAt(x, z) {
    const surface = this.findUnder(x, z);
    return surface && place.setY(surface.origin.y + surface.value(surface.streams.position, 3, 1)).applyMatrix4(this.matrixWorld).y;
  }

  /**
   * The one that lights the ground, and so smooth.
   * @param {number} x
   * @param {number} z
   * @param {THREE.Vector3} [target]
   * @returns {THREE.Vector3 | null | undefined} as for `heightAt`
   */
  normalAt(x, z, target = new THREE.Vector3()) {
    const surface = this.findUnder(x, z);
    return surface && target.fromArray([0, 1, 2].map((axis) => surface.value(surface.streams.normal, 3, axis))).transformDirection(this.matrixWorld);
  }

  /**
   * The one with the most weight, counted from 1, or 0 if there are no layers.
   * @param {number} x
   * @param {number} z
   * @returns {number | null | undefined} as for `heightAt`
   */
  layerAt(x, z) {
    const surface = this.findUnder(x, z);
    if (surface === null) return null;
    const layer = this.ground.layerAt(place.x, place.z);
    return surface && layer;
  }

  /**
   * Loads the finest ground around a place, so that the three above have their answers.
   * @param {number} x
   * @param {number} z
   * @param {number} [radius]
   * @returns {Promise<{ origin: THREE.Vector3, positions: Float32Array, indices: Uint16Array | Uint32Array }[]>}
   *   its chunks, in the terrain's own space, for a physics engine
   */
  async loadGround(x, z, radius = 0) {
    this.worldToLocal(place.set(x, 0, z));
    const surfaces = await this.ground.load(place.x, place.z, radius / this.matrixWorld.getMaxScaleOnAxis());
    return surfaces.map(({ origin, streams, indices }) => ({ origin: new THREE.Vector3().copy(origin), positions: streams.position, indices }));
  }

//#if PATHS
  /**
   * The roads, rivers and pads, in the terrain's own space.
   * @returns {Promise<{ name: string, kind: string, width: number, points: THREE.Vector3[], bridges: THREE.Vector3[][] }[]>}
   */
  async loadPaths() {
    /** @type {{ paths: { name: string, kind: string, width_m: number, points_m: number[][], bridges: Record<string, number[]>[] }[] }} */
    const { paths } = await loadJson(new URL('paths.json', this.base));
    const vectors = (/** @type {number[][]} */ points) => points.map((point) => new THREE.Vector3().fromArray(point));
    return paths.map(({ name, kind, width_m: width, points_m, bridges }) => ({
      name,
      kind,
      width,
      points: vectors(points_m),
      bridges: bridges.map(({ from_m, to_m }) => vectors([from_m, to_m])),
    }));
  }

//#end
  /**
   * Leaves the place in `place`, in the terrain's own space.
   * @private
   * @param {number} x
   * @param {number} z
   */
  findUnder(x, z) {
    this.worldToLocal(place.set(x, 0, z));
    return this.ground.find(place.x, place.z);
  }
//#if ACTOR_COUNT

  /**
   * @param {THREE.Vector3[]} places of the actors in the world
   * @param {THREE.Vector3[]} [starts] of their trails
   */
  setActors(places, starts = []) {
    const { count = 0, start_m: start = 0, span_m: span = 1 } = this.manifest.actors ?? {};
    const texture = (this.materials.grass ?? this.materials.water).uniforms.u_actors.value;
    const texels = new DataView(texture.image.data.fill(0).buffer);
    places.slice(0, count).forEach((actor, slot) =>
      [actor, starts[slot] ?? actor].forEach((point, row) => {
        const { x, z } = this.worldToLocal(point.clone());
        [x, z].forEach((at, axis) => {
          const steps = THREE.MathUtils.clamp(((at - start) / span) * 65536, 0, 65535);
          texels.setUint16(80 * row + 4 * slot + 2 * axis, Math.round(steps));
        });
      }),
    );
    texture.needsUpdate = true;
  }
//#end

  /**
   * Tints the layers, the water and the grass with one palette, or with a blend of two.
   * @param {string} from
   * @param {string} [to]
   * @param {number} [share] of `to`, from 0 to 1
   */
  setPalette(from, to = from, share = 0) {
    const [first, second] = [from, to].map((name) => {
      const palette = this.manifest.materials[0].palettes?.find((entry) => entry.name === name);
      if (!palette) throw new Error(`the terrain has no palette "${name}"`);
      return (palette.tints ?? []).map((tint) => new THREE.Vector3().fromArray(tint));
    });
    for (const { uniforms } of Object.values(this.materials)) {
      first.forEach((tint, i) => uniforms[`u_tint${i + 1}`]?.value.lerpVectors(tint, second[i], share));
    }
    for (const { name, palettes = [] } of this.manifest.materials) {
      const shifts = [from, to].map((wanted) => palettes.find((entry) => entry.name === wanted)?.shift ?? [0, 0, 0]);
      const [start, end] = shifts.map((shift) => new THREE.Vector3().fromArray(shift));
      this.materials[name].uniforms.u_palette_shift?.value.lerpVectors(start, end, share);
    }
  }

  /** Frees what the terrain holds on the GPU. */
  dispose() {
//#if TILES
    this.tiles?.dispose();
//#end
//#if SCATTER
    for (const each of this.scatter) each.dispose();
//#end
    this.traverse((object) => object instanceof THREE.Mesh && object.geometry.dispose());
    for (const material of Object.values(this.materials)) {
      Object.values(material.uniforms).forEach(({ value }) => value instanceof THREE.Texture && value.dispose());
      material.dispose();
    }
  }
}

/** @type {(manifest: Manifest) => Sheet[]} those that are in no tile */
const sheetsOf = ({ liquids = [], scenery = [] }) => [...liquids, ...scenery];

/** @param {Manifest} manifest */
async function makeLoader(manifest) {
  // The glTF's own materials are for viewers, and loading them would fetch their textures for nothing.
  const loader = new GLTFLoader().register(({ json }) => ({
    name: 'terrabake',
    loadMaterial: async (index) => Object.assign(new THREE.Material(), { name: json.materials[index].name }),
  }));
  if (manifest.settings.compress) {
    loader.setMeshoptDecoder((await import('three/addons/libs/meshopt_decoder.module.js')).MeshoptDecoder);
  }
  return loader;
}

/**
 * @param {Manifest} manifest
 * @param {URL} base
 * @returns {Promise<Map<string, Map<string, THREE.Object3D>>>} each file's meshes by name
 */
async function loadMeshes(manifest, base) {
  const loader = await makeLoader(manifest);
  const entries = [...manifest.chunks.flatMap((chunk) => chunk.levels), ...sheetsOf(manifest)];
  const models = (manifest.scatter ?? []).map((entry) => entry.model);
  const files = new Set([...entries.map((entry) => entry.file), ...models, ...(manifest.grass ? [manifest.grass.mesh] : [])]);
  const meshes = new Map();
  await Promise.all(
    [...files].map(async (file) => {
      const { scene } = await loadInTurn(new URL(file, base), (url) => loader.loadAsync(url));
      meshes.set(file, new Map(scene.children.map((mesh) => [mesh.name, mesh])));
    }),
  );
  return meshes;
}

/**
 * @param {URL} url
 * @returns {Promise<any>}
 */
async function loadJson(url) {
  const response = await fetch(url);
  // Many servers answer with the site's front page for a file that they lack.
  const json = response.ok ? await response.json().catch(() => null) : null;
  if (json) return json;
  const cause = response.ok ? 'it is not JSON' : `${response.status} ${response.statusText}`;
  throw new Error(`cannot load ${url}: ${cause}; serve the whole baked folder, and give loadTerrain the URL of its manifest.json`);
}

/**
 * @param {string | URL} [manifestUrl] needed only if this module has been moved or bundled
 * @returns {Promise<Terrain>}
 */
export async function loadTerrain(manifestUrl = new URL(/* @vite-ignore */ '../../manifest.json', import.meta.url)) {
  const base = new URL(manifestUrl, globalThis.location.href);
  let listing = base;
//#if TILES
  // The manifest grows with the world. The tileset's extras hold what a game needs of it.
  listing = new URL('tileset.json', base);
//#end
  const json = await loadJson(listing);
  /** @type {Manifest} */
  const manifest = json.root ? { chunks: [], ...json.extras } : json;
  const files = new Files(base);
  const ground = new Ground(manifest, files, { now: (x, z) => finestOf(x, z), later: async () => undefined });
  const [materials, meshes] = await Promise.all([loadMaterials(manifest.materials, shaders, base), loadMeshes(manifest, base)]);
  // A game that never asks for a layer must not fail for the lack of these.
  if (!json.root) await ground.loadLayers(0, 0, Infinity).catch(() => null);
  const terrain = new Terrain(manifest, materials, ground, base);
  for (const material of Object.values(materials)) {
    material.onBeforeRender = (renderer, scene) => prepare(material, terrain, renderer, scene);
  }
  /**
   * @param {string} file
   * @param {string} name
   * @param {string} material
   * @returns {THREE.Mesh}
   */
  const meshOf = (file, name, material) => {
    const mesh = meshes.get(file)?.get(name);
    if (!(mesh instanceof THREE.Mesh)) throw new Error(`${file} has no ${name}; bake the terrain again`);
    return Object.assign(mesh, { material: materials[material], onBeforeRender: requireWebGl });
  };
  /** @type {(x: number, z: number) => import('./surface.js').Surface | null} */
  const finestOf = (x, z) => {
    const { name, levels, material = 'terrain' } = manifest.chunks[z * manifest.grid.chunks_x + x];
    if (levels.length === 0) return null;
    const { geometry, position } = meshOf(levels[0].file, name, material);
    return surfaceOf(geometry, position);
  };
  for (const { name, bounds_m: bounds, levels, material = 'terrain' } of manifest.chunks.filter((chunk) => chunk.levels.length > 0)) {
    const lod = new ChunkLevels();
    lod.name = name;
    lod.position.fromArray(bounds.min).lerp(new THREE.Vector3().fromArray(bounds.max), 0.5);
    for (const level of levels) {
      const mesh = new LevelMesh().copy(meshOf(level.file, name, material));
      mesh.position.sub(lod.position);
      mesh.visible = level === levels[0];
      lod.addLevel(mesh, level.switch_distance_m);
    }
    terrain.add(lod);
  }
//#if TILES
  terrain.add((terrain.tiles = await loadTiles(terrain, json.root, files)));
  ground.chunks = chunksOf(terrain.tiles);
//#end
  for (const { file, name, material } of sheetsOf(manifest)) terrain.add(meshOf(file, name, material));
//#if TUFT
  if (manifest.grass) {
    const look = { entry: manifest.grass, tuft: meshOf(manifest.grass.mesh, 'tuft', 'grass').geometry, material: materials.grass };
//#if TILES
    terrain.add((terrain.tiles.grass = new TileGrass(ground, look)));
//#else
    terrain.add(new Grass(ground, await loadGrassFiles(manifest, manifest.grass, base), look));
//#end
  }
//#end
//#if SCATTER
  for (const entry of manifest.scatter ?? []) {
    /** @param {string} name */
    const nodeOf = (name) => {
      const node = meshes.get(entry.model)?.get(name);
      if (!node) throw new Error(`${entry.model} has no ${name}; bake the terrain again`);
      node.traverse((part) => part instanceof THREE.Mesh && (part.material = materials[part.material.name]));
      return node;
    };
    terrain.scatter.push(new Scatter(terrain, entry, files, nodeOf));
  }
  terrain.add(...terrain.scatter);
//#end
//#if ENGINE_LIGHT
  // A horizon map has the hills' shadows already.
  const castShadow = !('u_horizon' in terrain.material.uniforms);
  terrain.traverse((part) => Object.assign(part, { receiveShadow: true, castShadow: castShadow && part instanceof LevelMesh }));
//#if TILES
  for (const part of [terrain.tiles, ...terrain.tiles.children]) part.castShadow = castShadow;
//#end
//#if SCATTER
  for (const each of terrain.scatter) each.castShadow = true;
//#end
//#end
  return terrain;
}
