// Draws one scattered model: a batch for each level of its mesh, one of impostors, and one of cards that cast shadows.

import * as THREE from 'three';
import { Batch } from './batch.js';
import { Blocks } from './blocks.js';
import { cellsAround, farStep, gatherImpostors, gatherMeshes, gatherShadows, zoomOf } from './gather.js';
import { placeAndTime } from './materials.js';

/**
 * @typedef {import('./gather.js').ScatterEntry} ScatterEntry
 * @typedef {import('./gather.js').Viewer} Viewer
 *
 * @typedef {object} Range batches that are gathered together
 * @property {Batch[]} batches
 * @property {number} step by which the eye must move for that
 * @property {(blockAt: import('./gather.js').BlockAt, viewer: Viewer) => import('./gather.js').Run[][]} gather
 * @property {Viewer & { asked: import('./blocks.js').Asked }} [last]
 *
 * @typedef {{ shape: string, positions: Float32Array, indices: Uint32Array }} Collider turned and scaled, around the instance's position
 * @typedef {{ matrix: THREE.Matrix4, position: THREE.Vector3, height: number, radius: number, colliders: Collider[] }} Instance
 */

/** The fraction by which the zoom must change for the batches to be gathered again. */
const zoomStep = 0.03;

/**
 * @param {ScatterEntry} entry
 * @param {THREE.Matrix4} matrix to the world
 * @returns {Instance}
 */
function instanceOf({ height_m: height, collision_radius_m: radius = 0, colliders = [] }, matrix) {
  const scale = matrix.getMaxScaleOnAxis();
  /** @type {Collider[] | undefined} */
  let placed;
  return {
    matrix,
    position: new THREE.Vector3().setFromMatrixPosition(matrix),
    height: scale * height,
    radius: scale * radius,
    // They are made when they are read, since most games never do.
    get colliders() {
      return (placed ??= colliders.map(({ shape, points, triangles }) => {
        const positions = new Float32Array(points.flat());
        new THREE.BufferAttribute(positions, 3).applyMatrix4(matrix.clone().setPosition(0, 0, 0));
        return { shape, positions, indices: new Uint32Array(triangles) };
      }));
    },
  };
}

/**
 * It is a LOD so that the renderer calls `update` with its camera.
 * @extends {THREE.LOD<THREE.Object3DEventMap & { change: {} }>}
 */
export class Scatter extends THREE.LOD {
  /**
   * @param {import('./terrain.js').Terrain} terrain
   * @param {ScatterEntry} entry
   * @param {import('./files.js').Files} files
   * @param {(name: string) => THREE.Object3D} nodeOf the model, with the terrain's materials
   */
  constructor(terrain, entry, files, nodeOf) {
    super();
    this.name = entry.name;
    this.terrain = terrain;
    this.entry = entry;
    /** Multiplies the distances at which the levels change and the forest thins. */
    this.detail = 1;
    this.blocks = new Blocks(entry, files, () => this.dispatchEvent({ type: 'change' }));
    const meshes = entry.levels.map((_, i) => new Batch(this, nodeOf(`lod${i}`), { castsShadows: entry.mesh_shadows }));
    const impostors = new Batch(this, nodeOf('impostor'), { cards: true });
    const shadows = new Batch(this, nodeOf('shadow'), { cards: true, castsShadows: true, onlyShadows: true });
    this.batches = [...meshes, impostors, shadows];
    this.materials = new Set(this.batches.flatMap(({ parts }) => parts.map(({ material }) => material)));
    /** @type {Range[]} */
    this.ranges = [
      { batches: meshes, step: entry.step_m, gather: (blockAt, viewer) => gatherMeshes(entry, blockAt, viewer) },
      {
        batches: [impostors, shadows],
        step: farStep(entry),
        gather: (blockAt, viewer) => [gatherImpostors(entry, blockAt, viewer), gatherShadows(entry, blockAt, viewer)],
      },
    ];
  }

  /**
   * The instances around a place, for a physics engine. It loads them if it must.
   * @param {number} x in world space, like the next two and the result
   * @param {number} z
   * @param {number} radius
   * @returns {Promise<Instance[]>}
   */
  async near(x, z, radius) {
    const place = this.worldToLocal(new THREE.Vector3(x, 0, z)).toArray();
    const reach = radius / this.matrixWorld.getMaxScaleOnAxis();
    const found = [];
    for (const { cell } of await this.blocks.searchAll((blockAt) => [...cellsAround(this.entry, blockAt, place, reach)])) {
      const { matrices } = cell.instances();
      for (let at = 0; at < matrices.length; at += 16) {
        if (Math.hypot(matrices[at + 12] - place[0], matrices[at + 14] - place[2]) > reach) continue;
        found.push(instanceOf(this.entry, new THREE.Matrix4().fromArray(matrices, at).premultiply(this.matrixWorld)));
      }
    }
    return found;
  }

  /**
   * Loads what a camera needs.
   * @param {THREE.Camera} camera
   */
  async loadView(camera) {
    camera.updateWorldMatrix(true, false);
    const viewer = this.viewerOf(camera);
    await Promise.all(this.ranges.map(({ gather }) => this.blocks.searchAll((blockAt) => gather(blockAt, viewer))));
    for (const range of this.ranges) this.refill(range, viewer);
  }

  /**
   * @param {THREE.Camera} camera
   * @returns {Viewer}
   */
  viewerOf({ matrixWorld, projectionMatrix: { elements } }) {
    const eye = this.worldToLocal(new THREE.Vector3().setFromMatrixPosition(matrixWorld)).toArray();
    const hasPerspective = elements[11] !== 0;
    return { eye, zoom: this.detail * (hasPerspective ? zoomOf(elements[5]) : 1) };
  }

  /**
   * @param {Range} range
   * @param {Viewer} viewer
   */
  refill(range, viewer) {
    const { found, asked } = this.blocks.search((blockAt) => range.gather(blockAt, viewer), range.last?.asked);
    range.batches.forEach((batch, i) => batch.fill(found[i], this.entry.reach_m));
    range.last = { ...viewer, asked };
  }

  /** @param {THREE.Camera} camera */
  update(camera) {
    const viewer = this.viewerOf(camera);
    for (const range of this.ranges) {
      const { last } = range;
      const moved = !last || Math.hypot(...viewer.eye.map((at, axis) => at - last.eye[axis])) >= range.step;
      if (moved || Math.abs(viewer.zoom - last.zoom) > zoomStep * last.zoom || this.blocks.hasArrived(last.asked)) this.refill(range, viewer);
      this.blocks.request(range.last?.asked);
    }
    for (const batch of this.batches) batch.follow();
    // The shadows are drawn before any material is told of the frame.
    const scale = this.matrixWorld.getMaxScaleOnAxis();
    for (const material of this.materials) {
      placeAndTime(material, this.terrain);
      material.uniforms.u_viewer?.value.setFromMatrixPosition(camera.matrixWorld);
      material.uniforms.u_detail?.value.set(viewer.zoom, this.entry.thinning_m * viewer.zoom * scale, this.entry.distance_m * scale);
    }
  }

  /** Frees its instances on the GPU. */
  dispose() {
    for (const mesh of this.batches.flatMap(({ meshes }) => meshes)) mesh.dispose();
  }
}
