// A tile that is loaded.

import * as THREE from 'three';
import { meetsBox } from './culling.js';
import { requireWebGl } from './materials.js';

/** @typedef {import('./tileset.js').Tile} Tile */

/** @param {Tile} tile */
export function hasChildrenLoaded({ children }) {
  return children.length > 0 && children.every((child) => child.mesh);
}

/** @param {Tile} tile */
function isFinestLoaded(tile) {
  for (let above = tile.parent; above; above = above.parent) if (!hasChildrenLoaded(above)) return false;
  return !hasChildrenLoaded(tile);
}

export class TileMesh extends THREE.Mesh {
  /**
   * @param {Tile} tile
   * @param {THREE.Mesh} loaded
   * @param {THREE.Material} material
   * @param {{ raycastFinest: boolean }} terrain
   */
  constructor(tile, { geometry, name, position, userData }, material, terrain) {
    super(geometry, material);
    this.name = name;
    this.position.copy(position);
    this.updateMatrix();
    this.matrixAutoUpdate = false;
    geometry.boundingBox = tile.box.clone().translate(position.clone().negate());
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
    this.tile = tile;
    this.terrain = terrain;
    /** @type {import('./morph.js').Ground} */
    this.ground = { geometry, origin: position, vertices: userData.ground_vertices, triangles: userData.ground_triangles };
  }

  /** @param {THREE.WebGLRenderer} renderer */
  onBeforeRender(renderer) {
    requireWebGl(renderer);
  }

  /** @param {THREE.Frustum | THREE.FrustumArray} frustum */
  intersectsFrustum(frustum) {
    return meetsBox(frustum, /** @type {THREE.Box3} */ (this.geometry.boundingBox), this.matrixWorld);
  }

  /**
   * three.js casts rays at hidden meshes too. Skirts are never hit.
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} hits
   */
  raycast(raycaster, hits) {
    if (this.terrain.raycastFinest ? !isFinestLoaded(this.tile) : !this.visible) return;
    this.geometry.drawRange.count = 3 * this.ground.triangles;
    super.raycast(raycaster, hits);
    this.geometry.drawRange.count = Infinity;
  }
}
